"""A transformer in torch, and its conversion into an 8-bit graph that runs without torch."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
import transformers
from onnx import TensorProto, helper
from tokenizers import Tokenizer

from sensemill.tasks.embeddings.bert_graph import MODEL_TYPES, OPSET, RUNTIME_DOMAIN, Graph
from sensemill.tasks.embeddings.convert import GRAPH, PROBES, TOKENIZER, channel_peaks, save_graph
from sensemill.tasks.embeddings.quantize import quantize
from sensemill.tasks.pretrain.devices import choose_device, load_pretrained

_LAYERS_AVERAGED = 4


class Transformer:
    """Gives each token the mean of its states in the last layers that are read."""

    def __init__(self, folder: Path, depth: float, device: str) -> None:
        self.tokenizer, network = load_pretrained(folder, transformers.AutoModel)
        self._device = choose_device(device)
        self.network = network.eval().to(self._device)
        last = max(round(depth * network.config.num_hidden_layers), 1)
        self.layers = range(max(last - _LAYERS_AVERAGED, 0), last)

    def states(self, texts: list[list[int]]) -> list[np.ndarray]:
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids in texts], batch_first=True)
        mask = torch.arange(ids.shape[1]) < torch.tensor([[len(ids)] for ids in texts])
        with torch.inference_mode():
            hidden = self.network(
                input_ids=ids.to(self._device),
                attention_mask=mask.to(self._device),
                output_hidden_states=True,
            ).hidden_states
            return list(torch.stack([hidden[layer + 1] for layer in self.layers]).mean(0).cpu().numpy())


def convert(source: Path, depth: float, target: Path) -> None:
    """Write the tokenizer and, for a BERT or RoBERTa, the graph. Torch runs all other models."""
    transformer = Transformer(source, depth, "cpu")
    tokenizer = Tokenizer.from_str(transformer.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(target / TOKENIZER), pretty=False)
    config = transformer.network.config
    if config.model_type not in MODEL_TYPES or config.hidden_act != "gelu":
        return
    tokenizer.enable_truncation(config.max_position_embeddings - 2)
    texts = PROBES.read_text(encoding="utf-8").splitlines()
    full = target / "full"
    full.mkdir()
    save_graph(_graph(transformer.network, transformer.layers), full)
    peaks = channel_peaks(full, [np.array([tokenizer.encode(text).ids]) for text in texts])
    graph = onnx.load(full / GRAPH)
    quantize(graph, peaks)
    save_graph(graph, target)
    shutil.rmtree(full)


def _graph(network: Any, layers: range) -> onnx.ModelProto:
    graph = Graph()
    states = [graph.embed(network.embeddings)]
    for layer in network.encoder.layer[: layers.stop]:
        states.append(graph.layer(layer, states[-1], states[-1], network.config.num_attention_heads))
    graph.nodes.append(helper.make_node("Mean", states[layers.start + 1 :], ["states"]))
    ids = helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "tokens"])
    result = helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, "tokens", None])
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [ids], [result], graph.constants),
        ir_version=10,
        opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME_DOMAIN, 1)],
    )
