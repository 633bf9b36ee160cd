"""A transformer in torch, and its conversion into an 8-bit graph that runs without torch."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnx
import torch
import transformers
from onnx import TensorProto, helper
from safetensors.numpy import save_file
from tokenizers import Tokenizer

from sensemill.tasks.embeddings.bert_graph import MODEL_TYPES, OPSET, RUNTIME_DOMAIN, Graph
from sensemill.tasks.embeddings.convert import GRAPH, PROBES, TOKENIZER, channel_peaks, save_graph
from sensemill.tasks.embeddings.quantize import quantize
from sensemill.tasks.pretrain.devices import choose_device, load_pretrained
from sensemill.tasks.senses.encoder import PIECES

State = TypeVar("State")
_PIECE_DIMENSIONS, _MOST_TOKENS = 256, 256


class Transformer:
    """Gives each token two vectors: from the middle layers, and from the last."""

    def __init__(self, folder: Path, device: str) -> None:
        self.tokenizer, network = load_pretrained(folder, transformers.AutoModel)
        self._device = choose_device(device)
        self.network = network.eval().to(self._device)

    def states(self, texts: list[list[int]]) -> list[np.ndarray]:
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids in texts], batch_first=True)
        mask = torch.arange(ids.shape[1]) < torch.tensor([[len(ids)] for ids in texts])
        with torch.inference_mode():
            hidden = self.network(
                input_ids=ids.to(self._device),
                attention_mask=mask.to(self._device),
                output_hidden_states=True,
            ).hidden_states
            means = [torch.stack(list(layers)).mean(0) for layers in _views(hidden)]
            return list(torch.cat(means, dim=2).cpu().numpy())


def convert(source: Path, target: Path) -> None:
    """Write the tokenizer, the word pieces' vectors and, for a BERT or RoBERTa, the graph."""
    transformer = Transformer(source, "cpu")
    tokenizer = Tokenizer.from_str(transformer.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    config = transformer.network.config
    # RoBERTa's first two positions are not for tokens.
    tokenizer.enable_truncation(min(getattr(config, "max_position_embeddings", 512) - 2, _MOST_TOKENS))
    tokenizer.save(str(target / TOKENIZER), pretty=False)
    table = transformer.network.get_input_embeddings().weight.detach().numpy()
    save_file({"pieces": _principal_components(table)}, target / PIECES)
    if config.model_type not in MODEL_TYPES or config.hidden_act != "gelu":
        return
    texts = PROBES.read_text(encoding="utf-8").splitlines()
    full = target / "full"
    full.mkdir()
    save_graph(_graph(transformer.network), full)
    peaks = channel_peaks(full, [np.array([tokenizer.encode(text).ids]) for text in texts])
    graph = onnx.load(full / GRAPH)
    quantize(graph, peaks)
    save_graph(graph, target)
    shutil.rmtree(full)


def _views(states: Sequence[State]) -> tuple[Sequence[State], Sequence[State]]:
    """`states` begin with the embeddings. Of twelve layers these are 5 to 7, and 12."""
    middle = len(states) // 2
    return states[max(middle - 1, 1) : middle + 2], states[-1:]


def _principal_components(table: np.ndarray) -> np.ndarray:
    centred = (table - table.mean(axis=0)).astype(np.float64)
    _, axes = np.linalg.eigh(centred.T @ centred)
    return np.ascontiguousarray(centred @ axes[:, ::-1][:, :_PIECE_DIMENSIONS], np.float16)


def _graph(network: Any) -> onnx.ModelProto:
    graph = Graph()
    states = [graph.embed(network.embeddings)]
    for layer in network.encoder.layer:
        states.append(graph.layer(layer, states[-1], states[-1], network.config.num_attention_heads))
    means = [graph.node("Mean", *layers) for layers in _views(states)]
    graph.nodes.append(helper.make_node("Concat", means, ["states"], axis=2))
    ids = helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "tokens"])
    result = helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, "tokens", None])
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [ids], [result], graph.constants),
        ir_version=10,
        opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME_DOMAIN, 1)],
    )
