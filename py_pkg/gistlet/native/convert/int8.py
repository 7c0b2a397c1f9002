"""The CPU's weight form: int8 matrices, with activations quantized token by token.

A few channels of each activation are far larger than the rest. Mixing every block of channels with a
Hadamard matrix spreads them out before rounding; the weights are mixed the same way, so products are
unchanged. Each token has its own scale, so its result does not depend on the tokens read beside it.
"""

from functools import reduce

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from gistlet.errors import NotSupportedError
from gistlet.native.convert.checkpoint import Floats
from gistlet.native.convert.graph import MICROSOFT, Graph

_BLOCK = 32
_HADAMARD = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 5) / _BLOCK**0.5).astype(np.float32)
_ZERO = 128


def _quantize_rows(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    if matrix.shape[1] % _BLOCK:
        raise NotSupportedError(f"Unsupported architecture: a layer's width is not a multiple of {_BLOCK}.")
    mixed = (matrix.reshape(-1, _BLOCK) @ _HADAMARD).reshape(matrix.shape)
    scales = np.maximum(np.abs(mixed).max(axis=1), 1e-12) / 127
    return np.rint(mixed / scales[:, None]).astype(np.int8), scales


class Int8Weights:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._hadamard = graph.constant(_HADAMARD, np.float32)
        self._blocks = graph.constant([-1, _BLOCK])
        self._last_axis = graph.constant([-1])
        self._step = graph.constant(1 / 127, np.float32)
        self._tiny = graph.constant(1e-12, np.float32)
        self._zero = graph.constant(_ZERO, np.uint8)

    def linear(self, hidden: str, matrix: Floats) -> str:
        graph = self._graph
        rows, scales = _quantize_rows(matrix)
        rounded, largest = self._quantize_tokens(hidden, matrix.shape[1])
        weights = graph.constant(rows.T, np.int8), self._step, graph.constant(scales, np.float32)
        product = graph.op("MatMulIntegerToFloat", rounded, *weights, self._zero, domain=MICROSOFT)
        return graph.op("Mul", product, largest)

    def table(self, matrix: Floats) -> "Int8Table":
        return Int8Table(self, matrix)

    def _mix(self, hidden: str, width: int) -> str:
        """The Hadamard matrix is its own inverse, so this also undoes the mixing."""
        graph = self._graph
        mixed = graph.op("MatMul", graph.op("Reshape", hidden, self._blocks), self._hadamard)
        return graph.op("Reshape", mixed, graph.constant([1, -1, width]))

    def _quantize_tokens(self, hidden: str, width: int) -> tuple[str, str]:
        graph = self._graph
        mixed = self._mix(hidden, width)
        largest = graph.op("Add", graph.op("ReduceMax", graph.op("Abs", mixed), self._last_axis), self._tiny)
        return graph.op("QuantizeLinear", graph.op("Div", mixed, largest), self._step, self._zero), largest


class Int8Table:
    """One row per token. It serves both to embed and to score, so tied embeddings are stored once."""

    def __init__(self, weights: Int8Weights, matrix: Floats) -> None:
        rows, scales = _quantize_rows(matrix)
        self._weights = weights
        self._width = matrix.shape[1]
        self._rows = weights._graph.constant(rows.view(np.uint8) ^ _ZERO, np.uint8)
        self._scales = weights._graph.constant(scales[:, None], np.float32)

    def embed(self, ids: str) -> str:
        weights, graph = self._weights, self._weights._graph
        rows = graph.op(
            "DequantizeLinear",
            graph.op("Gather", self._rows, ids),
            graph.constant(1, np.float32),
            weights._zero,
        )
        return weights._mix(graph.op("Mul", rows, graph.op("Gather", self._scales, ids)), self._width)

    def score(self, hidden: str, vocabulary: str) -> str:
        weights, graph = self._weights, self._weights._graph
        rounded, largest = weights._quantize_tokens(hidden, self._width)
        columns = graph.op("Transpose", rounded, perm=[0, 2, 1])  # [1, width, positions]
        rows = graph.op("Gather", self._rows, vocabulary)  # [vocabulary, width]
        sums = graph.op("MatMulInteger", rows, columns, weights._zero, weights._zero)
        scaled = graph.op(
            "Mul", graph.op("Cast", sums, to=TensorProto.FLOAT), graph.op("Gather", self._scales, vocabulary)
        )
        return graph.op(
            "Mul", graph.op("Transpose", scaled, perm=[0, 2, 1]), graph.op("Mul", largest, weights._step)
        )
