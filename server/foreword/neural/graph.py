"""A Llama-style network as an ONNX graph with int8 weights, written from its tensors."""

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from foreword.neural.network import WINDOW

Weights = NDArray[np.float32]

# Weights and activations are scaled in blocks this long. One scale for a whole row would let this
# network's few huge activations drown the rest.
_BLOCK = 64
_INT8_ARITHMETIC = 4  # MatMulNBits's accuracy level
_CONTRIB = "com.microsoft"


def build_graph(
    config: Mapping[str, Any], tensor: Callable[[str], Weights], report: Callable[[float], None]
) -> onnx.ModelProto:
    """In: some tokens' embeddings and the attention cache. Out: the last token's logits."""
    graph = _Graph(config["rms_norm_eps"])
    heads, shared_heads = config["num_attention_heads"], config["num_key_value_heads"]
    head_size = config["hidden_size"] // heads
    speeds = config["rope_theta"] ** (-np.arange(0, head_size, 2) / head_size)
    angles = np.outer(np.arange(WINDOW), speeds)
    rotation = [graph.constant(turn(angles).astype(np.float32)) for turn in (np.cos, np.sin)]

    def declare(name: str, kind: int, *shape: int | str) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, kind, shape)

    inputs = [
        declare("embeddings", TensorProto.FLOAT, 1, "tokens", config["hidden_size"]),
        declare("last_place", TensorProto.INT32, 1),
        declare("length", TensorProto.INT32),
    ]
    outputs = [declare("logits", TensorProto.FLOAT, 1, 1, config["vocab_size"])]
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
            [packed, "", "", *caches, "last_place", "length", *rotation],
            also=[f"new_{name}" for name in caches],
            domain=_CONTRIB,
            num_heads=heads,
            kv_num_heads=shared_heads,
            do_rotary=1,
        )
        update = graph.linear(attended, weights("self_attn.o_proj"))
        normal, state = graph.add_and_normalise(state, update, weights("post_attention_layernorm"))
        gate = graph.linear(normal, weights("mlp.gate_proj"))
        silu = graph.node("QuickGelu", [gate], domain=_CONTRIB, alpha=1.0)
        inner = graph.node("Mul", [silu, graph.linear(normal, weights("mlp.up_proj"))])
        update = graph.linear(inner, weights("mlp.down_proj"))

    normal, _ = graph.add_and_normalise(state, update, tensor("model.norm.weight"))
    normal = graph.node("Gather", [normal, graph.constant(np.array([-1]))], axis=1)
    logits = graph.linear(normal, tensor("model.embed_tokens.weight"))
    graph.nodes.append(helper.make_node("Identity", [logits], ["logits"]))
    return helper.make_model(
        helper.make_graph(graph.nodes, "network", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=10,
    )


class _Graph:
    def __init__(self, epsilon: float) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._epsilon = epsilon
        self._names = map("t{}".format, count())

    def constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, name := next(self._names)))
        return name

    def node(
        self, operator: str, inputs: list[str], also: list[str] | None = None, **attributes: Any
    ) -> str:
        name = next(self._names)
        self.nodes.append(helper.make_node(operator, inputs, [name, *(also or [])], **attributes))
        return name

    def add_and_normalise(self, state: str, update: str, scale: Weights) -> tuple[str, str]:
        """The sum normalised, and the sum."""
        total = next(self._names)
        normal = self.node(
            "SkipSimplifiedLayerNormalization",
            [state, update, self.constant(scale)],
            also=["", "", total],
            domain=_CONTRIB,
            epsilon=self._epsilon,
        )
        return normal, total

    def linear(self, vector: str, matrix: Weights) -> str:
        rows, columns = matrix.shape
        blocks = matrix.reshape(rows, -1, _BLOCK)
        scales = np.maximum(np.abs(blocks).max(axis=2), 1e-12) / 127
        codes = (np.round(blocks / scales[..., None]) + 128).astype(np.uint8)
        return self.node(
            "MatMulNBits",
            [vector, self.constant(codes), self.constant(scales)],
            domain=_CONTRIB,
            K=columns,
            N=rows,
            bits=8,
            block_size=_BLOCK,
            accuracy_level=_INT8_ARITHMETIC,
        )
