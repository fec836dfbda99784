"""`tokenise` for millions of words: each distinct piece of text is read once, and numbered."""

from collections import defaultdict
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import ModelIds
from foreword.text.markers import LINE_MARKER
from foreword.text.tokens import tokens_of

Places = NDArray[np.intp]

_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)  # masks, by how many
_NO_TEXT = 2**64 - 1  # these bytes are not UTF-8
_SLOT_BITS = 20
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)  # Knuth's multiplicative hashing


def tokenise_to_numbers(prose: str) -> tuple[list[str], ModelIds]:
    """The distinct tokens, and the text as indexes into them."""
    distinct, pieces = _numbered_pieces(prose)
    expansions = list(map(tokens_of, distinct))
    token_numbers: dict[str, int] = defaultdict(count().__next__)
    flat = np.fromiter(map(token_numbers.__getitem__, chain.from_iterable(expansions)), np.int32)
    sizes = np.fromiter(map(len, expansions), np.int32)
    lengths = sizes.take(pieces)
    shifts = sizes.cumsum(dtype=np.int32).take(pieces) - lengths.cumsum(dtype=np.int32)
    places = np.repeat(shifts, lengths) + np.arange(lengths.sum())
    return list(token_numbers), flat.take(places)


def _numbered_pieces(prose: str) -> tuple[list[str], Places]:
    """What stands between spaces, with few repeats; and the text as indexes into that."""
    data = f"\n{prose} ".encode().replace(b"\n", f" {LINE_MARKER} ".encode())
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord(" "))
    starts = np.append(0, ends[:-1] + 1)
    twins = _twins(data, starts, ends - starts)
    kept = np.flatnonzero(twins == np.arange(len(twins)))
    numbers = np.empty_like(twins)
    numbers[kept] = np.arange(len(kept))
    spans = zip(starts[kept].tolist(), ends[kept].tolist(), strict=True)
    return [data[start:end].decode() for start, end in spans], numbers.take(twins)


def _twins(data: bytes, starts: Places, lengths: Places) -> Places:
    """For each piece, an equal one to stand for it, or else itself.

    This is a hash table made of arrays, and several times as quick as a dict.
    """
    # The eight bytes from each place on, as a number. Two such hold a piece and its space.
    eights = np.ndarray(len(data) + 8, "<u8", data + bytes(16), strides=1)
    heads = eights[starts] & _FIRST_BYTES.take(lengths + 1, mode="clip")
    tails = eights[starts + 8] & _FIRST_BYTES.take(lengths - 7, mode="clip")
    too_long = np.flatnonzero(lengths >= 16)
    heads[too_long], tails[too_long] = _NO_TEXT, too_long
    twins = np.arange(len(starts))
    table = np.empty(1 << _SLOT_BITS, np.intp)
    waiting, their_heads, their_tails = twins.copy(), heads, tails
    hashes = heads + tails * _SCRAMBLER
    while len(waiting):  # those whose slot another piece took try again
        hashes *= _SCRAMBLER
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        table[slots] = waiting
        twins[waiting] = holders = table.take(slots)
        differs = (heads.take(holders) != their_heads) | (tails.take(holders) != their_tails)
        waiting, hashes = waiting[differs], hashes[differs]
        their_heads, their_tails = heads[waiting], tails[waiting]
    return twins
