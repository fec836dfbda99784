"""Stored mail: .eml files, mboxes and Maildirs, read by the standard library."""

import email
import email.policy
import mailbox
import os
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from email.errors import MessageError
from pathlib import Path

from foreword.text.document import Document
from foreword.text.syntaxes import MAIL
from foreword.text.tokens import QUOTED_SIGN

_MBOX_NAME = re.compile(r".*\.mbo?x|mbox|inbox|sent(?:[ -](?:mail|items|messages))?", re.IGNORECASE)


def is_maildir(folder: str) -> bool:
    return all(os.path.isdir(f"{folder}/{part}") for part in ("cur", "new"))  # noqa: PTH112


def is_mail(path: str) -> bool:
    folder, name = os.path.split(path)
    if name.lower().endswith(".eml") or _MBOX_NAME.fullmatch(name):
        return True
    parent, folder_name = os.path.split(folder)
    return folder_name in ("cur", "new") and is_maildir(parent)


def messages_in(path: Path) -> Iterator[bytes]:
    """Raises OSError."""
    if not _MBOX_NAME.fullmatch(path.name):
        yield path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        return
    with suppress(mailbox.NoSuchMailboxError), closing(mailbox.mbox(path, create=False)) as box:
        yield from map(box.get_bytes, box.iterkeys())


def unquoted_prose(message: bytes) -> str:
    """What its sender wrote, less secrets. It is empty if there is no plain text."""
    try:
        body = email.message_from_bytes(message, policy=email.policy.default).get_body(("plain",))
        if body and not body.get_content_charset():
            body.set_param("charset", "utf-8")  # which holds ASCII, the standard's default
        text = body.get_content() if body else ""
    except (MessageError, LookupError, ValueError, AttributeError):  # a damaged message
        return ""
    document = Document(f"\n{text}", MAIL)  # the blank line says that no header follows
    parts = (part for block in range(document.block_count) for part in document.prose(block))
    lines = (line for part in parts for line in part.split("\n"))
    return "\n".join(line for line in lines if line and not line.startswith(QUOTED_SIGN))
