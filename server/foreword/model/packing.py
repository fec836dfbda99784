"""The two compact arrays that a model file is made of. See docs/model-format.md."""

from bisect import bisect_left, bisect_right

import numpy as np
from numpy.typing import NDArray

# A code is a quantised probability or back-off weight: an index into a table of values.
CODE_BITS = 7
CODES = 1 << CODE_BITS
Bytes = NDArray[np.uint8]


def entry_width(vocabulary_size: int) -> int:
    """Return the number of bytes that hold a token's id together with a code."""
    return 3 if vocabulary_size <= 1 << (24 - CODE_BITS) else 4


def pack_entries(ids: NDArray[np.integer], codes: NDArray[np.integer], width: int) -> bytes:
    """Pack ids and codes into `width` bytes each, as `Entries` reads them."""
    packed = (ids.astype("<u4") << CODE_BITS) | codes.astype("<u4")
    return packed.view(np.uint8).reshape(-1, 4)[:, :width].tobytes()


class Entries:
    """Pairs of a token's id and a code, sorted by id within each row."""

    def __init__(self, data: Bytes, width: int) -> None:
        # Each is read as four bytes and masked, so `data` ends with one byte of padding.
        self._raw = np.ndarray((len(data) - 1) // width, "<u4", data.data, strides=(width,))
        self._mask = (1 << 8 * width) - 1

    def __len__(self) -> int:
        return len(self._raw)

    def __getitem__(self, index: int) -> int:
        return (int(self._raw.item(index)) & self._mask) >> CODE_BITS

    def code(self, index: int) -> int:
        return int(self._raw.item(index)) % CODES

    def find(self, token: int, start: int, stop: int) -> int | None:
        index = bisect_left(self, token, start, stop)
        return index if index < stop and self[index] == token else None

    def unpack(self, start: int, stop: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return the ids and the codes of a run of entries."""
        packed = self._raw[start:stop].astype(np.int64)
        return (packed & self._mask) >> CODE_BITS, packed & (CODES - 1)


class Offsets:
    """A rising sequence, kept as its low bytes and the indexes at which they wrap round.

    After Raj and Whittaker, "Lossless compression of language model structure and word
    identifiers", 2003.
    """

    def __init__(self, low_bytes: Bytes, wraps: Bytes) -> None:
        self._low = low_bytes.data
        self._wraps = wraps.data.cast("I")

    def row(self, index: int) -> tuple[int, int]:
        """Return the start and stop of a row's entries."""
        return (
            self._low[index] + 256 * bisect_right(self._wraps, index),
            self._low[index + 1] + 256 * bisect_right(self._wraps, index + 1),
        )

    def owners(self, entries: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the row in which each entry lies. The entries must be in rising order."""
        rows = range(len(self._low) - 1)
        first, last = (
            bisect_right(rows, e, key=lambda r: self.row(r)[1]) for e in entries[[0, -1]]
        )
        high = np.searchsorted(np.asarray(self._wraps), np.arange(first, last + 1), "right")
        starts = np.asarray(self._low[first : last + 1]) + 256 * high
        return first + starts.searchsorted(entries, "right") - 1
