"""Helpers for reading tables, which several formats share.

While a table is read, `NEW_CELL` stands between cells and `NEW_ROW` between rows.
"""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

NEW_CELL, NEW_ROW = "\n", "\r"
# The line between two rows of a table that is drawn as a grid: `+----+----+`.
GRID_RULE = re.compile(r"\+[-=:+]+\+")


class CellCount(NamedTuple):
    """The position reached in a table whose rows end after so many cells, not at line ends."""

    width: int = 0  # cells in a row, or 0 while that is not known
    begun: int = 0  # cells in this row so far

    @property
    def column(self) -> int:
        return max(self.begun - 1, 0)

    def next_cell(self) -> tuple[str, "CellCount"]:
        """Return the separator that opens one more cell, and the position after that."""
        if not self.begun or self.begun == self.width:
            return NEW_ROW, self._replace(begun=1)
        return NEW_CELL, self._replace(begun=self.begun + 1)


def cells_between_bars(line: str) -> list[str]:
    return [cell.strip() for cell in line.removeprefix("|").removesuffix("|").split("|")]


def joined_by_column(lines: Sequence[str]) -> str:
    """Make one row of the lines over which its cells are wrapped side by side."""
    columns = zip_longest(*(line.split(NEW_CELL) for line in lines), fillvalue="")
    return NEW_CELL.join("\t".join(filter(None, column)) for column in columns)
