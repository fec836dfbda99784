"""A fast `tokenise` for millions of words, which tokenises each distinct piece of text once.

A *piece* is what stands between two spaces, such as `dog,`.
"""

from collections import defaultdict
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import AnyIds
from foreword.text.markers import LINE_MARKER
from foreword.text.tokens import tokens_of

_Indexes = NDArray[np.intp]

_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)  # masks of n bytes
_NO_TEXT = 2**64 - 1  # these bytes are not UTF-8
_SLOT_BITS = 20
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Knuth's multiplicative hashing


def tokenise_to_numbers(prose: str) -> tuple[list[str], AnyIds]:
    """Return the distinct tokens of `prose`, and its tokens as indexes into that list."""
    distinct, pieces = _numbered_pieces(prose)
    expansions = list(map(tokens_of, distinct))
    token_numbers: dict[str, int] = defaultdict(count().__next__)
    flat = np.fromiter(map(token_numbers.__getitem__, chain.from_iterable(expansions)), np.int32)
    sizes = np.fromiter(map(len, expansions), np.int32)
    lengths = sizes.take(pieces)
    # Copy each piece's tokens from `flat`: a shift is where they end there, less where they end
    # in the result.
    shifts = sizes.cumsum(dtype=np.int32).take(pieces) - lengths.cumsum(dtype=np.int32)
    positions = np.repeat(shifts, lengths) + np.arange(lengths.sum())
    return list(token_numbers), flat.take(positions)


def _numbered_pieces(prose: str) -> tuple[list[str], _Indexes]:
    """Return a list of the pieces, and the text as indexes into it. Only long pieces repeat."""
    data = f"\n{prose} ".encode().replace(b"\n", f" {LINE_MARKER} ".encode())
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord(" "))
    starts = np.append(0, ends[:-1] + 1)
    representatives = _representatives(data, starts, ends - starts)
    kept = np.flatnonzero(representatives == np.arange(len(representatives)))
    numbers = np.empty_like(representatives)
    numbers[kept] = np.arange(len(kept))
    spans = zip(starts[kept].tolist(), ends[kept].tolist(), strict=True)
    return [data[start:end].decode() for start, end in spans], numbers.take(representatives)


def _representatives(data: bytes, starts: _Indexes, lengths: _Indexes) -> _Indexes:
    """Return, for each piece, the index of one equal piece that represents all its copies.

    This is a hash table made of arrays, which is several times as quick as a dict.
    """
    # The eight bytes from each offset on, as one number. Two of them hold a piece and its space.
    windows = np.ndarray(len(data) + 8, "<u8", data + bytes(16), strides=1)
    heads = windows[starts] & _FIRST_BYTES.take(lengths + 1, mode="clip")
    tails = windows[starts + 8] & _FIRST_BYTES.take(lengths - 7, mode="clip")
    # A longer piece is made to equal no other, so it represents itself.
    too_long = np.flatnonzero(lengths >= 16)
    heads[too_long], tails[too_long] = _NO_TEXT, too_long
    representatives = np.arange(len(starts))
    table = np.empty(1 << _SLOT_BITS, np.intp)
    waiting, waiting_heads, waiting_tails = representatives.copy(), heads, tails
    hashes = heads + tails * _HASH_MULTIPLIER
    while len(waiting):  # those whose slot another piece took try again
        hashes *= _HASH_MULTIPLIER
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        table[slots] = waiting
        representatives[waiting] = holders = table.take(slots)
        differs = (heads.take(holders) != waiting_heads) | (tails.take(holders) != waiting_tails)
        waiting, hashes = waiting[differs], hashes[differs]
        waiting_heads, waiting_tails = heads[waiting], tails[waiting]
    return representatives
