"""Decoding a file's bytes to text, and refusing when the encoding is in doubt."""

import chardet

from foreword.errors import UnreadableError

# The encodings that people's writing is saved in. Each further one is another way to guess wrong.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("iso8859-2", "iso8859-5", "koi8-r", "koi8-u", "cp866", "mac-roman"),
    *("gb18030", "cp932", "cp949"),
)
# On chardet's scale. A right answer for a line or two scores barely more than this, and a guess
# between code pages scores less.
_LEAST_CONFIDENCE = 0.026
# In UTF-16, every space and line end brings a NUL. Fewer than this are strays.
_STRAY_NUL_SHARE = 0.04


def decode(data: bytes) -> str:
    """Return a file's text, without any byte order mark. Raise UnreadableError if in doubt."""
    return data.decode(encoding_of(data), "replace").removeprefix("\ufeff")


def encoding_of(data: bytes) -> str:
    """Detect the encoding of a file's bytes. Raise UnreadableError if it is in doubt."""
    if data.count(0) <= 2 + _STRAY_NUL_SHARE * len(data):
        data = data.translate(None, b"\0\x1a\x1b")
    guess = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )
    if not (encoding := guess["encoding"]):
        raise UnreadableError("is not text, or has an unknown encoding. Save it as UTF-8 text.")
    check_for_damage(data, encoding)
    if guess["confidence"] < _LEAST_CONFIDENCE:
        raise UnreadableError("has an encoding that cannot be told for sure. Save it as UTF-8.")
    return encoding


def check_for_damage(data: bytes, encoding: str) -> None:
    """Raise UnreadableError if data that was detected as `encoding` is really damaged UTF-8.

    One stray byte makes UTF-8 pass for a code page, which would garble every accent in it.
    """
    if encoding.startswith(("utf", "ascii")):
        return
    as_utf_8 = data.decode("utf-8", "replace")
    invalid = as_utf_8.count("\ufffd")
    valid_non_ascii = len(as_utf_8) - len(as_utf_8.encode("ascii", "ignore")) - invalid
    if valid_non_ascii >= max(invalid, 1):
        raise UnreadableError(
            "is UTF-8 with bytes of another encoding in it. Remove what your editor shows as "
            "\ufffd, and save it as UTF-8."
        )
