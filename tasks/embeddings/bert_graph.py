"""Writes a BERT or RoBERTa encoder as an ONNX graph for one text at a time.

One text needs no padding and no mask, so attention is a single fused operator. A model that pools
its first token computes only that token in the last layer.
"""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

MODEL_TYPES = {"bert", "camembert", "roberta", "xlm-roberta"}
RUNTIME_DOMAIN = "com.microsoft"
OPSET = 17


def is_plain_bert(model: Any) -> bool:
    """Whether a sentence-transformers model is such an encoder, pooled by its first token or its mean."""
    kinds = [type(module).__name__ for module in model]
    if kinds not in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"]):
        return False
    config = model[0].auto_model.config
    return (
        config.model_type in MODEL_TYPES
        and config.hidden_act == "gelu"
        and model[1].pooling_mode in ("cls", "mean")
    )


def bert_graph(model: Any) -> onnx.ModelProto:
    """The graph from `ids`, of shape (1, tokens), to `vector`."""
    network, pools_first = model[0].auto_model, model[1].pooling_mode == "cls"
    graph = Graph()
    states = graph.embed(network.embeddings)
    for layer in network.encoder.layer:
        asking = graph.first_token(states) if pools_first and layer is network.encoder.layer[-1] else states
        states = graph.layer(layer, asking, states, network.config.num_attention_heads)
    graph.nodes.append(helper.make_node("ReduceMean", [states], ["vector"], axes=[1], keepdims=0))
    ids = helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "tokens"])
    vector = helper.make_tensor_value_info("vector", TensorProto.FLOAT, [1, network.config.hidden_size])
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [ids], [vector], graph.constants),
        ir_version=10,
        opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME_DOMAIN, 1)],
    )


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operator. An input is the name of an earlier result, or a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"step{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def _constant(self, value: Any) -> str:
        array = value.detach().numpy() if hasattr(value, "detach") else np.asarray(value, np.int64)
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def embed(self, tables: Any) -> str:
        # RoBERTa counts positions from the index after its padding token.
        first = getattr(tables, "padding_idx", -1) + 1
        places = tables.position_embeddings.weight[first:] + tables.token_type_embeddings.weight[0]
        used_places = self.node("Slice", places, [0], self.node("Shape", "ids", start=1), [0])
        words = self.node("Gather", tables.word_embeddings.weight, "ids")
        return self.norm(tables.LayerNorm, self.node("Add", words, used_places))

    def layer(self, layer: Any, asking: str, states: str, heads: int) -> str:
        attention = layer.attention.self
        mixed = self.node(
            "MultiHeadAttention",
            self.linear(attention.query, asking),
            self.linear(attention.key, states),
            self.linear(attention.value, states),
            domain=RUNTIME_DOMAIN,
            num_heads=heads,
        )
        attended = self.residual(layer.attention.output, mixed, asking)
        widened = self.node("Gelu", self.linear(layer.intermediate.dense, attended), domain=RUNTIME_DOMAIN)
        return self.residual(layer.output, widened, attended)

    def residual(self, block: Any, change: str, states: str) -> str:
        return self.norm(block.LayerNorm, self.node("Add", self.linear(block.dense, change), states))

    def linear(self, dense: Any, states: str) -> str:
        return self.node("Add", self.node("MatMul", states, dense.weight.T), dense.bias)

    def norm(self, norm: Any, states: str) -> str:
        return self.node("LayerNormalization", states, norm.weight, norm.bias, epsilon=norm.eps)

    def first_token(self, states: str) -> str:
        return self.node("Slice", states, [0], [1], [1])
