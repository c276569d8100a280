"""Matrix products in 8-bit integers, with one scale for each token and one for each output.

Such a product is twice as fast as one with a scale for each small block, but a few huge activations would
leave no precision for the others. So both sides are first rotated by a Hadamard matrix, block by block,
which spreads those out and leaves the product as it was (Ashkboos et al. 2024, QuaRot).
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foretype_models.pretrained.graph_writer import CONTRIB, GraphWriter

_MAX_BLOCK = 64
# Without VNNI, x86 sums two products in 16 bits. Codes of 0 to 180, times -90 to 90, cannot overflow that.
_LARGEST_CODE = 90


class Quantized(NamedTuple):
    codes: str  # [1, tokens, width]
    peaks: str  # [1, tokens, 1]: the value that the largest code stands for
    width: int


def quantize(graph: GraphWriter, x: str, width: int) -> Quantized:
    rotation = _hadamard(width)
    blocks = graph.node("Reshape", x, graph.constant(np.array([-1, len(rotation)])))
    blocks = graph.node("MatMul", blocks, graph.constant(rotation))
    x = graph.node("Reshape", blocks, graph.constant(np.array([1, -1, width])))
    peaks = graph.node("ReduceMax", graph.node("Abs", x), graph.constant(np.array([-1])))
    return Quantized(graph.node("QuantizeLinear", graph.node("Div", x, peaks), *_steps(graph)), peaks, width)


def multiply(graph: GraphWriter, x: Quantized, height: int, chunks: Iterable[NDArray[np.float32]]) -> str:
    """[1, tokens, height]: `x` times the transpose of a matrix that comes a few rows at a time."""
    rotation, end = _hadamard(x.width), 0
    codes, scales = np.empty((x.width, height), np.int8), np.empty(height, np.float32)
    for chunk in chunks:
        start, end = end, end + len(chunk)
        rows = (chunk.reshape(-1, len(rotation)) @ rotation).reshape(chunk.shape)
        scales[start:end] = np.maximum(np.abs(rows).max(-1), 1e-12) / _LARGEST_CODE
        codes[:, start:end] = np.rint(rows / scales[start:end, None]).astype(np.int8).T
    step, zero = _steps(graph)
    inputs = (x.codes, graph.constant(codes), step, graph.constant(scales), zero)
    return graph.node("Mul", graph.node("MatMulIntegerToFloat", *inputs, domain=CONTRIB), x.peaks)


def _steps(graph: GraphWriter) -> tuple[str, str]:
    """The scale and zero point of values from -1 to 1."""
    step, zero = np.array(1 / _LARGEST_CODE, np.float32), np.array(_LARGEST_CODE, np.uint8)
    return graph.constant(step), graph.constant(zero)


def _hadamard(width: int) -> NDArray[np.float32]:
    indices = np.arange(math.gcd(width, _MAX_BLOCK))
    signs = np.where(np.bitwise_count(indices[:, None] & indices) % 2, -1, 1)
    return (signs / math.sqrt(len(indices))).astype(np.float32)
