"""Converts a sentence-transformers model, once per machine, into files that run without torch."""

import json
import shutil
import warnings
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sensemill.schemas.digests import digest
from sensemill.schemas.folders import cache_folder
from sensemill.tasks.embeddings.exact import load_exact
from sensemill.tasks.embeddings.hub import ModelFiles
from sensemill.tasks.embeddings.runtime import open_session

PROBES = Path(__file__).parent / "data" / "probes.txt"
CONVERTER_FILES = ("convert.py", "bert_graph.py", "quantize.py", "data/probes.txt")
GRAPH, TOKENIZER, FACTS = "encoder.onnx", "tokenizer.json", "encoder.json"
LONGEST_WINDOW = 2048
"""Attention takes memory by the square of the length: longer texts are cut, whatever the model allows."""
LEAST_COSINE = 0.99
"""How close a converted model must come to the original, on average, to be used."""


@dataclass(frozen=True)
class EncoderFacts:
    dimensions: int
    window: int
    """The most tokens that are read at once, with the prompt and the special tokens."""
    prompts: dict[str, str]
    """What the model wants in front of a `query` and of a `document`."""
    chance_cosine: float
    """The cosine that only one pair of unrelated texts in twenty exceeds. Models differ widely in this."""


def converted_folder(model: ModelFiles) -> Path:
    """The folder with the model's facts, its tokenizer and, unless it resisted conversion, its graph."""
    converter = digest(*((Path(__file__).parent / name).read_bytes() for name in CONVERTER_FILES))
    cache = cache_folder("encoders")
    folder = cache / f"{model.revision}-{converter[:8]}"
    if not folder.exists():
        from filelock import FileLock

        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f"{model.revision}.lock"):
            if not folder.exists():
                unfinished = cache / f"{model.revision}.unfinished"
                shutil.rmtree(unfinished, ignore_errors=True)
                unfinished.mkdir()
                _convert(model.folder, unfinished)
                unfinished.rename(folder)
    return folder


def read_facts(folder: Path) -> EncoderFacts:
    return EncoderFacts(**json.loads((folder / FACTS).read_text(encoding="utf-8")))


def _convert(source: Path, target: Path) -> None:
    from tokenizers import Tokenizer

    model = load_exact(source)
    tokenizer = Tokenizer.from_str(getattr(model.tokenizer, "backend_tokenizer", model.tokenizer).to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(target / TOKENIZER), pretty=False)
    window = int(min(model.max_seq_length or LONGEST_WINDOW, LONGEST_WINDOW))
    prompts = {"query": _prompt(model, "query"), "document": _prompt(model, "document", "passage", "corpus")}

    texts = PROBES.read_text(encoding="utf-8").splitlines()
    texts.append(" ".join(texts))
    expected = model.encode_document(texts, prompt=prompts["document"], normalize_embeddings=True)
    unrelated = (expected @ expected.T)[np.triu_indices(len(texts) - 1, 1)]
    facts = EncoderFacts(expected.shape[1], window, prompts, float(np.quantile(unrelated, 0.95)))
    (target / FACTS).write_text(json.dumps(asdict(facts)), encoding="utf-8")

    # A graph knows neither where the prompt ends nor whether it reads a query or a document.
    skips_prompt = any(prompts.values()) and not all(getattr(part, "include_prompt", True) for part in model)
    if not skips_prompt and all(type(part).__name__ != "Router" for part in model):
        tokenizer.enable_truncation(window)
        probes = [np.array([tokenizer.encode(prompts["document"] + text).ids]) for text in texts]
        _write_graph(model, probes, expected, target)


def _prompt(model: Any, *names: str) -> str:
    candidates = (model.prompts.get(name) for name in (*names, model.default_prompt_name))
    return next(filter(None, candidates), "")


def _write_graph(model: Any, probes: list[np.ndarray], expected: np.ndarray, target: Path) -> None:
    """Keep the 8-bit graph if it is true to the model, else the 32-bit graph if that is, else none."""
    import onnx

    from sensemill.tasks.embeddings.bert_graph import bert_graph, is_plain_bert
    from sensemill.tasks.embeddings.quantize import quantize

    full, small = target / "full", target / "small"
    full.mkdir()
    small.mkdir()
    try:
        save_graph(
            bert_graph(model) if is_plain_bert(model) else _traced_graph(model, probes[-1], full), full
        )
        peaks = channel_peaks(full, probes[::2])
    except Exception:  # Tracing fails in as many ways as there are architectures; torch runs those.
        candidates = []
    else:
        graph = onnx.load(full / GRAPH)
        quantize(graph, peaks)
        save_graph(graph, small)
        candidates = [small, full]
    # The probes that did not calibrate the graph judge it.
    faithful = (
        folder for folder in candidates if _cosine(folder, probes[1::2], expected[1::2]) >= LEAST_COSINE
    )
    if chosen := next(faithful, None):
        for file in chosen.glob(f"{GRAPH}*"):
            file.rename(target / file.name)
    shutil.rmtree(full)
    shutil.rmtree(small)


def _traced_graph(model: Any, ids: np.ndarray, folder: Path) -> Any:
    import onnx
    import torch

    from sensemill.tasks.embeddings.bert_graph import OPSET

    class OneText(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, ids: torch.Tensor) -> torch.Tensor:
            return self.model({"input_ids": ids, "attention_mask": torch.ones_like(ids)})[
                "sentence_embedding"
            ]

    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            OneText().eval(),
            (torch.from_numpy(ids),),
            str(folder / "traced.onnx"),
            input_names=["ids"],
            output_names=["vector"],
            dynamic_axes={"ids": {1: "tokens"}},
            opset_version=OPSET,
            dynamo=False,
        )
    return onnx.load(folder / "traced.onnx")


def save_graph(graph: Any, folder: Path) -> None:
    import onnx

    # Weights in a file of their own are mapped, not read: the word table costs no time to load.
    onnx.save(graph, folder / GRAPH, save_as_external_data=True, location=f"{GRAPH}.weights")


def channel_peaks(folder: Path, probes: list[np.ndarray]) -> dict[str, np.ndarray]:
    import onnx

    from sensemill.tasks.embeddings.quantize import weight_products

    graph = onnx.load(folder / GRAPH, load_external_data=False)
    names = sorted({node.input[0] for node in weight_products(graph)})
    graph.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    onnx.save(graph, folder / "observed.onnx")
    session = open_session(folder / "observed.onnx")
    seen = zip(*(session.run(names, {"ids": ids}) for ids in probes), strict=True)
    return {
        name: np.abs(np.concatenate([state.reshape(-1, state.shape[-1]) for state in states])).max(axis=0)
        for name, states in zip(names, seen, strict=True)
    }


def _cosine(folder: Path, probes: list[np.ndarray], expected: np.ndarray) -> float:
    session = open_session(folder / GRAPH)
    vectors = np.concatenate([session.run(["vector"], {"ids": ids})[0] for ids in probes])
    return float(np.mean((vectors * expected).sum(axis=1) / np.linalg.norm(vectors, axis=1)))
