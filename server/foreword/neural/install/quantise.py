"""Quantising weights to 4 or 8 bits, in the layout of ONNX Runtime's MatMulNBits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[Any]  # of any floating type
Quantised = tuple[NDArray[np.uint8], NDArray[np.float32]]

# Weights and activations are scaled in blocks this long, by bits. One scale for a whole row would
# let these networks' few huge activations drown the rest.
BLOCKS = {4: 32, 8: 64}
_ROWS_AT_ONCE = 128  # which bounds memory, and stays in the processor's cache
_STRETCHES = (1.0, 0.95, 0.9, 0.85, 1.07, 1.14)  # of a block's scale: the least error wins


def quantise(matrix: Weights, bits: int) -> Quantised:
    """Return a matrix's quantised codes, and the scale of each block of them."""
    convert = {4: _in_four_bits, 8: _in_eight_bits}[bits]
    parts = []
    for start in range(0, len(matrix), _ROWS_AT_ONCE):
        rows = matrix[start : start + _ROWS_AT_ONCE].astype(np.float32)
        parts.append(convert(rows.reshape(len(rows), -1, BLOCKS[bits])))
    codes, scales = zip(*parts, strict=True)
    return np.concatenate(codes), np.concatenate(scales)


def _in_eight_bits(blocks: Weights) -> Quantised:
    scales = np.maximum(np.abs(blocks).max(axis=2), 1e-12) / 127
    return (np.round(blocks / scales[..., None]) + 128).astype(np.uint8), scales


def _in_four_bits(blocks: Weights) -> Quantised:
    # The weight furthest from zero gets about the code -8, whatever its sign.
    furthest = np.take_along_axis(blocks, np.abs(blocks).argmax(axis=2)[..., None], axis=2)
    furthest[furthest == 0] = 1e-12
    choices = np.array([furthest * np.float32(stretch / -8) for stretch in _STRETCHES])
    errors = [np.square(_steps(blocks, s) * s - blocks).sum(2, keepdims=True) for s in choices]
    scales = np.take_along_axis(choices, np.argmin(errors, axis=0)[None], axis=0)[0]
    codes = (_steps(blocks, scales) + 8).astype(np.uint8)
    return codes[..., ::2] | (codes[..., 1::2] << np.uint8(4)), scales[..., 0]


def _steps(blocks: Weights, scales: Weights) -> Weights:
    return np.clip(np.round(blocks / scales), -8, 7)
