"""Reading stored mail (.eml files, mboxes and Maildirs), to get what each sender wrote."""

import codecs
import email
import email.policy
import mailbox
import os
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from email.errors import MessageError
from email.message import Message
from email.parser import BytesHeaderParser
from itertools import pairwise
from pathlib import Path

from foreword.text.document import Document
from foreword.text.markers import OPAQUE_MARKER, QUOTE_MARKER
from foreword.text.syntaxes import MAIL

# `archive.mbox`, `Inbox`, `Sent Items`
_MBOX_NAME = re.compile(r".*\.mbo?x|mbox|inbox|sent(?:[ -](?:mail|items|messages))?", re.IGNORECASE)
_LONGEST_HEADER = 100_000  # bytes
# Mail that names these is nearly always in Windows-1252, as the WHATWG Encoding Standard has it.
_MEANT_AS_WINDOWS_1252 = ("iso8859-1", "ascii")
# The bits that mark a deleted message which Thunderbird has yet to remove from its mbox.
_THUNDERBIRD_DELETED = {"X-Mozilla-Status": 0x8, "X-Mozilla-Status2": 0x200000}


def is_maildir(folder: str) -> bool:
    return all(os.path.isdir(f"{folder}/{part}") for part in ("cur", "new"))  # noqa: PTH112


def is_mail(path: str) -> bool:
    """Tell whether a file is an .eml file, an mbox, or a message in a Maildir."""
    folder, name = os.path.split(path)
    if name.lower().endswith(".eml") or _is_mbox(path):
        return True
    parent, folder_name = os.path.split(folder)
    return folder_name in ("cur", "new") and is_maildir(parent)


def messages_in(path: Path) -> Iterator[bytes]:
    """Yield a file's messages, except those that are marked as deleted. Raises OSError."""
    if not _is_mbox(str(path)):
        if "T" not in path.name.partition(":2,")[2]:  # a Maildir's flag for a trashed message
            yield path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        return
    with suppress(mailbox.NoSuchMailboxError), closing(mailbox.mbox(path, create=False)) as box:
        messages = map(box.get_bytes, box.iterkeys())
        yield from (message for message in messages if not _is_deleted(headers_of(message)))


def headers_of(message: bytes) -> Message:
    return BytesHeaderParser().parsebytes(message[:_LONGEST_HEADER].partition(b"\n\n")[0])


def unquoted_prose(message: bytes) -> str:
    """Return the prose that a message's sender wrote, without quotes, signature or secrets.

    It is empty if the message is damaged or has no plain text.
    """
    try:
        parsed = email.message_from_bytes(message, policy=email.policy.default)
        body = parsed.get_body(("plain",))
        text = _text_of(body) if body else ""
        subject = " ".join(str(parsed.get("Subject", "")).split())
    except (MessageError, LookupError, ValueError, AttributeError, RecursionError):
        return ""  # a damaged message
    # The subject may be a label for the body. It may also be someone else's, so it is not kept.
    document = Document(f"Subject: {subject or OPAQUE_MARKER}\n\n{text}", MAIL)
    lines = "\n".join(document.all_prose()).split("\n")[1:]
    return "\n".join(line for line in lines if line and not line.startswith(QUOTE_MARKER))


def _is_mbox(path: str) -> bool:
    """Tell whether a file is an mbox. Thunderbird's have no suffix, but an index beside them."""
    name = os.path.basename(path)  # noqa: PTH119
    return bool(_MBOX_NAME.fullmatch(name)) or ("." not in name and os.path.lexists(f"{path}.msf"))


def _is_deleted(headers: Message) -> bool:
    for field, bit in _THUNDERBIRD_DELETED.items():
        with suppress(ValueError):
            if int(str(headers.get(field, 0)), 16) & bit:
                return True
    return "D" in str(headers.get("X-Status", ""))


def _text_of(body: Message) -> str:
    # With none named, UTF-8 serves, since it holds the standard's default of ASCII.
    charset = codecs.lookup(body.get_content_charset("utf-8")).name
    data = body.get_payload(decode=True)
    assert isinstance(data, bytes)
    text = data.decode("cp1252" if charset in _MEANT_AS_WINDOWS_1252 else charset, "replace")
    if str(body.get_param("format")).lower() != "flowed":
        return text
    return _unflowed(text, deletes_space=str(body.get_param("delsp")).lower() == "yes")


def _unflowed(text: str, deletes_space: bool) -> str:
    """Join the lines that `format=flowed` has wrapped, each of which ends in a space (RFC 3676)."""
    parts = []
    for line, following in pairwise([*re.split(r"\r?\n", text), ""]):
        is_quoted = line.startswith(">") or following.startswith(">")
        line = line.removeprefix(" ")  # which the sender's program has added
        if line.endswith(" ") and following and not is_quoted and "-- " not in (line, following):
            parts.append(line[:-1] if deletes_space else line)
        else:
            parts.append(f"{line}\n")
    return "".join(parts)
