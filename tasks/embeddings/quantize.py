"""Turns an encoder's matrix products into 8-bit ones.

A few channels of a transformer's states are far larger than the rest and would use up the eight
bits. Part of each channel's range is therefore moved into the weights, which have a scale per column
(SmoothQuant, Xiao et al. 2023). The states are scaled per text, so a vector never depends on a batch.
"""

from collections.abc import Mapping

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from sensemill.tasks.embeddings.bert_graph import RUNTIME_DOMAIN

SMOOTHING = 0.75
"""The share of a channel's range, on a log scale, that moves into the weights."""


def weight_products(model: onnx.ModelProto) -> list[onnx.NodeProto]:
    matrices = {tensor.name for tensor in model.graph.initializer if len(tensor.dims) == 2}
    return [node for node in model.graph.node if node.op_type == "MatMul" and node.input[1] in matrices]


def quantize(model: onnx.ModelProto, peaks: Mapping[str, np.ndarray]) -> None:
    """Rewrite the model in place. `peaks` holds each channel's largest size in the input of each product."""
    graph = model.graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    products = {node.output[0]: node for node in weight_products(model)}
    biases = _biases(graph, products, constants)
    folded = {add.output[0] for add, _ in biases.values()}

    def constant(name: str, value: np.ndarray) -> str:
        constants[name] = numpy_helper.from_array(value, name)
        return name

    nodes = []
    for node in graph.node:
        result = node.output[0]
        if result in products:
            weights = numpy_helper.to_array(constants[node.input[1]])
            spread = _spread(peaks[node.input[0]], weights)
            integers, scales = _eight_bits(weights * spread[:, None])
            factor = constant(f"{result}.smoothing", 1 / spread)
            nodes.append(helper.make_node("Mul", [node.input[0], factor], [f"{result}.input"]))
            inputs = [f"{result}.input", constant(f"{result}.weights", integers)]
            inputs.append(constant(f"{result}.scales", scales))
            if result in biases:
                add, bias = biases[result]
                inputs, result = [*inputs, "", bias], add.output[0]
            nodes.append(helper.make_node("DynamicQuantizeMatMul", inputs, [result], domain=RUNTIME_DOMAIN))
        elif node.op_type == "Gather" and _is_float_matrix(constants.get(node.input[0])):
            # The word table is most of a multilingual model, and half precision loses nothing that shows.
            table = numpy_helper.to_array(constants[node.input[0]]).astype(np.float16)
            node.input[0], node.output[0] = constant(f"{result}.table", table), f"{result}.rows"
            nodes += [node, helper.make_node("Cast", node.output, [result], to=TensorProto.FLOAT)]
        elif result not in folded:
            nodes.append(node)

    used = {name for node in nodes for name in node.input}
    kept = [tensor for name, tensor in constants.items() if name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    if all(opset.domain != RUNTIME_DOMAIN for opset in model.opset_import):
        model.opset_import.append(helper.make_opsetid(RUNTIME_DOMAIN, 1))


def _biases(
    graph: onnx.GraphProto, products: Mapping[str, onnx.NodeProto], constants: Mapping[str, TensorProto]
) -> dict[str, tuple[onnx.NodeProto, str]]:
    """The products whose only use is to have a bias added, with that addition and the bias."""
    found = {}
    for result in products:
        users = [node for node in graph.node if result in node.input]
        if len(users) == 1 and users[0].op_type == "Add":
            for name in users[0].input:
                if name in constants and len(constants[name].dims) == 1:
                    found[result] = (users[0], name)
    return found


def _spread(peaks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    # A channel that the few calibration texts left quiet may be loud in another text.
    peaks = np.maximum(peaks, np.median(peaks) + 1e-6)
    return (peaks**SMOOTHING / (np.abs(weights).max(axis=1) + 1e-6) ** (1 - SMOOTHING)).astype(np.float32)


def _eight_bits(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.abs(weights).max(axis=0) / 127, 1e-12).astype(np.float32)
    return np.round(weights / scales).astype(np.int8), scales


def _is_float_matrix(tensor: TensorProto | None) -> bool:
    return tensor is not None and len(tensor.dims) == 2 and tensor.data_type == TensorProto.FLOAT
