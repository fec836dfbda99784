"""Telling the writer's own messages from the rest of their stored mail."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from email.message import Message
from email.utils import getaddresses
from pathlib import Path
from typing import NamedTuple

from foreword.errors import describe_failure
from foreword.files.mail import headers_of, messages_in, unquoted_prose
from foreword.indexer.cache import Fingerprint

# These match the names of mail folders, in several languages.
_SENT = re.compile(
    r"\b(?:sent|outbox|gesendet\w*|envoy\w+|enviad[oa]s|inviat[ai]|verzonden|отправленные)\b",
    re.IGNORECASE,
)
_DRAFTS = re.compile(r"\bdrafts?\b", re.IGNORECASE)
_INBOX = re.compile(r"\binbox\b", re.IGNORECASE)
# Spam is often sent in its victim's name.
_DISCARDED = re.compile(
    r"\b(?:spam|junk|trash|deleted|papierkorb|gelöscht\w*|corbeille|papelera|cestino|lixeira"
    r"|корзина)\b",
    re.IGNORECASE,
)
# Gmail exports one file of this name, and says in each message where that was filed.
_GMAIL_EXPORT = re.compile(r"including spam and trash", re.IGNORECASE)


class _Envelope(NamedTuple):
    """What a message's headers and folder say about whose it is."""

    sender: str
    recipients: tuple[str, ...]
    was_sent: bool  # it is filed as the writer's own
    was_delivered: bool  # it has passed through a server
    was_received: bool


class Mailboxes:
    """Works out the writer's addresses, and reads only the messages that were sent from them."""

    def __init__(self, addresses: Sequence[str]) -> None:
        """Take the writer's stated addresses. With none, they are worked out from the mail."""
        self._stated = frozenset(address.strip().lower() for address in addresses)
        self.addresses = self._stated
        self._envelopes: dict[Fingerprint, list[_Envelope]] = {}
        self.errors: dict[str, str] = {}

    @property
    def is_writer_unknown(self) -> bool:
        return not self.addresses and any(self._envelopes.values())

    def with_own_messages(self, fingerprints: Sequence[Fingerprint]) -> list[Fingerprint]:
        """Take all the current mail files, and return those that hold a message by the writer."""
        known = self._envelopes
        self._envelopes = {
            s: known[s] if s in known else self._envelopes_in(s) for s in fingerprints
        }
        if not self._stated and known.keys() != self._envelopes.keys():
            self.addresses = _writers_addresses([e for f in self._envelopes.values() for e in f])
        return [
            s for s in fingerprints if any(e.sender in self.addresses for e in self._envelopes[s])
        ]

    def own_prose(self, fingerprint: Fingerprint) -> Iterator[str]:
        """Yield what the writer wrote in each of their messages in a file. Raises OSError."""
        for message in messages_in(Path(fingerprint.path)):
            envelope = _envelope_of(message, fingerprint.path)
            if envelope and envelope.sender in self.addresses:
                yield unquoted_prose(message)

    def _envelopes_in(self, fingerprint: Fingerprint) -> list[_Envelope]:
        try:
            envelopes = [
                _envelope_of(m, fingerprint.path) for m in messages_in(Path(fingerprint.path))
            ]
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                self.errors[fingerprint.path] = f"cannot be read: {error.strerror}."
            return []
        except Exception as error:
            self.errors[fingerprint.path] = describe_failure(error)
            return []
        return list(filter(None, envelopes))


def _envelope_of(message: bytes, path: str) -> _Envelope | None:
    """Read a message's headers. Return None for spam, deleted mail and mail with no sender."""
    headers = headers_of(message)

    def addresses(*fields: str) -> tuple[str, ...]:
        values = [str(value) for field in fields for value in headers.get_all(field, [])]
        return tuple(sorted({address.lower() for _, address in getaddresses(values) if address}))

    filed_under = _filed_under(headers, Path(path))
    if _DISCARDED.search(filed_under) or not (senders := addresses("From")):
        return None
    was_delivered = "Received" in headers or "Delivered-To" in headers
    # Some servers add `Received` to the copy in Sent, but none adds it to a draft.
    was_sent = bool(_SENT.search(filed_under)) and "Delivered-To" not in headers
    was_sent |= bool(_DRAFTS.search(filed_under)) and not was_delivered
    was_received = not was_sent and (was_delivered or bool(_INBOX.search(filed_under)))
    recipients = addresses("To", "Cc", "Delivered-To")
    return _Envelope(senders[0], recipients, was_sent, was_delivered, was_received)


def _filed_under(headers: Message, path: Path) -> str:
    """Return the names of the folders or labels under which a message was filed."""
    if "X-Gmail-Labels" not in headers:
        return _GMAIL_EXPORT.sub("", _mailbox_name(path))
    labels = [label.strip() for label in str(headers["X-Gmail-Labels"]).split(",")]
    # The writer's own labels, such as `Junk food`, say nothing of whose a message is.
    return " ".join(label for label in labels if " " not in label)


def _mailbox_name(path: Path) -> str:
    if path.parent.name in ("cur", "new"):
        return path.parent.parent.name
    return path.parent.name if path.suffix.lower() == ".eml" else f"{path.parent.name} {path.stem}"


def _writers_addresses(envelopes: list[_Envelope]) -> frozenset[str]:
    """Return the senders in a Sent folder, or else the one address that is in most messages."""
    if filed_as_sent := [envelope for envelope in envelopes if envelope.was_sent]:
        sure = {envelope.sender for envelope in filed_as_sent if not envelope.was_delivered}
        uses = Counter(envelope.sender for envelope in filed_as_sent)
        sure.add(max(uses, key=lambda address: (address in sure, uses[address])))
        # A message that was delivered to one of the writer's addresses has only been misfiled.
        others = {e.sender for e in filed_as_sent if sure.isdisjoint(e.recipients)}
        return frozenset(sure | others)
    party_to: Counter[str] = Counter()
    sent: Counter[str] = Counter()
    for sender, recipients, *_, was_received in envelopes:
        party_to.update(recipients if was_received else {sender, *recipients})
        sent[sender] += not was_received
    most = max(party_to.values(), default=0)
    likeliest = [address for address, messages in party_to.items() if messages == most]
    if len(likeliest) > 1:
        likeliest = [address for address in likeliest if sent[address]]
    return frozenset(likeliest if len(likeliest) == 1 else ())
