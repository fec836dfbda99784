"""Converting between the protocol's columns, in code units, and ours, in characters."""

from lsprotocol import types

from foreword.text.document import Document, Position

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class PositionCodec:
    """Converts positions for the encoding that the client has chosen, such as UTF-16."""

    def __init__(self, encoding: str) -> None:
        self._codec, self._unit_size = _CODECS[encoding]

    def read(self, document: Document, position: types.Position) -> Position:
        """Convert a client's position. One past the end of a line or document means that end."""
        if position.line >= len(document.lines):
            return document.end
        line = document.lines[position.line]
        length = len(line) - line.endswith(("\r", "\n")) - line.endswith("\r\n")
        column = position.character
        if not line.isascii():
            units = line[:column].encode(self._codec)[: column * self._unit_size]
            column = len(units.decode(self._codec, "ignore"))
        return Position(position.line, min(column, length))

    def range_of(
        self, document: Document, at: Position, before: str, after: str = ""
    ) -> types.Range:
        """Return the client's range for the texts `before` and `after`, on either side of `at`."""
        line = document.lines[at.line]
        column = at.column if line.isascii() else self._units(line[: at.column])
        start, end = column - self._units(before), column + self._units(after)
        return types.Range(types.Position(at.line, start), types.Position(at.line, end))

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec)) // self._unit_size
