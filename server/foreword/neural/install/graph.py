"""Writing a Llama-style network's tensors as an ONNX graph, without needing PyTorch."""

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from foreword.neural import store
from foreword.neural.install.quantise import BLOCKS, Weights, quantise
from foreword.neural.network import WINDOW, rotation_speeds

_ALIGNMENT = 1 << 16  # bytes: Windows maps a file from such offsets only
_INT8_ARITHMETIC = 4  # MatMulNBits's accuracy level
_CONTRIB = "com.microsoft"


def build_graph(
    config: Mapping[str, Any],
    tensor: Callable[[str], Weights],
    weights_file: BinaryIO,
    expansion_bits: int,
    report: Callable[[float], None],
) -> onnx.ModelProto:
    """Build a graph from a tree of tokens and the attention cache to the logits that are wanted.

    The matrices go to `weights_file` one at a time, so that memory never holds them all.
    `expansion_bits` is for the two that widen the state in each layer. The others have 8.
    """
    graph = _Graph(config["rms_norm_eps"], weights_file)
    heads, shared_heads = config["num_attention_heads"], config["num_key_value_heads"]
    head_size = config["hidden_size"] // heads
    angles = np.outer(np.arange(WINDOW), rotation_speeds(config))
    rotation = [graph.constant(turn(angles).astype(np.float32)) for turn in (np.cos, np.sin)]

    def declare(name: str, kind: int, *shape: int | str) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, kind, shape)

    inputs = [
        declare("embeddings", TensorProto.FLOAT, 1, "tokens", config["hidden_size"]),
        declare("last_place", TensorProto.INT32, 1),
        declare("length", TensorProto.INT32),
        declare("places", TensorProto.INT64, 1, "tokens"),
        declare("mask", TensorProto.FLOAT, 1, 1, "tokens", "length"),
        declare("wanted", TensorProto.INT64, "rows"),
    ]
    outputs = [declare("logits", TensorProto.FLOAT, 1, "rows", config["vocab_size"])]
    state, update = "embeddings", graph.node("Sub", ["embeddings", "embeddings"])
    layers = config["num_hidden_layers"]
    for layer in range(layers):
        report(layer / layers)

        def weights(name: str, layer: int = layer) -> Weights:
            return tensor(f"model.layers.{layer}.{name}.weight")

        caches = [f"cache{2 * layer}", f"cache{2 * layer + 1}"]
        shape = (1, shared_heads, WINDOW, head_size)
        inputs += [declare(name, TensorProto.FLOAT, *shape) for name in caches]
        outputs += [declare(f"new_{name}", TensorProto.FLOAT, *shape) for name in caches]
        normal, state = graph.add_and_normalise(state, update, weights("input_layernorm"))
        projections = [weights(f"self_attn.{part}_proj") for part in "qkv"]
        packed = graph.linear(normal, np.concatenate(projections))
        attended = graph.node(
            "GroupQueryAttention",
            [packed, "", "", *caches, "last_place", "length", *rotation, "places", "mask"],
            also=[f"new_{name}" for name in caches],
            domain=_CONTRIB,
            num_heads=heads,
            kv_num_heads=shared_heads,
            do_rotary=1,
        )
        update = graph.linear(attended, weights("self_attn.o_proj"))
        normal, state = graph.add_and_normalise(state, update, weights("post_attention_layernorm"))
        gate = graph.linear(normal, weights("mlp.gate_proj"), expansion_bits)
        silu = graph.node("QuickGelu", [gate], domain=_CONTRIB, alpha=1.0)
        inner = graph.node(
            "Mul", [silu, graph.linear(normal, weights("mlp.up_proj"), expansion_bits)]
        )
        update = graph.linear(inner, weights("mlp.down_proj"))

    normal, _ = graph.add_and_normalise(state, update, tensor("model.norm.weight"))
    normal = graph.node("Gather", [normal, "wanted"], axis=1)
    logits = graph.linear(normal, tensor("model.embed_tokens.weight"))
    graph.nodes.append(helper.make_node("Identity", [logits], ["logits"]))
    return helper.make_model(
        helper.make_graph(graph.nodes, "network", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=10,
    )


class _Graph:
    def __init__(self, epsilon: float, weights_file: BinaryIO) -> None:
        self._file = weights_file
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._epsilon = epsilon
        self._names = map("t{}".format, count())

    def constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, name := next(self._names)))
        return name

    def stored(self, array: NDArray[Any]) -> str:
        """Add a constant whose data lies in the weights' file, and return its name."""
        self._file.write(bytes(-self._file.tell() % _ALIGNMENT))
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        constant = TensorProto(name=next(self._names), data_type=kind, dims=array.shape)
        constant.data_location = TensorProto.EXTERNAL
        location = {"location": store.WEIGHTS, "offset": self._file.tell(), "length": array.nbytes}
        for key, value in location.items():
            constant.external_data.add(key=key, value=str(value))
        self._file.write(array.data)
        self.constants.append(constant)
        return constant.name

    def node(
        self, operator: str, inputs: list[str], also: list[str] | None = None, **attributes: Any
    ) -> str:
        name = next(self._names)
        self.nodes.append(helper.make_node(operator, inputs, [name, *(also or [])], **attributes))
        return name

    def add_and_normalise(self, state: str, update: str, scale: Weights) -> tuple[str, str]:
        """Add an update to the state, and return the names of the normalised sum and the sum."""
        total = next(self._names)
        normal = self.node(
            "SkipSimplifiedLayerNormalization",
            [state, update, self.constant(scale.astype(np.float32))],
            also=["", "", total],
            domain=_CONTRIB,
            epsilon=self._epsilon,
        )
        return normal, total

    def linear(self, vector: str, matrix: Weights, bits: int = 8) -> str:
        rows, columns = matrix.shape
        codes, scales = quantise(matrix, bits)
        return self.node(
            "MatMulNBits",
            [vector, self.stored(codes), self.stored(scales)],
            domain=_CONTRIB,
            K=columns,
            N=rows,
            bits=bits,
            block_size=BLOCKS[bits],
            accuracy_level=_INT8_ARITHMETIC,
        )
