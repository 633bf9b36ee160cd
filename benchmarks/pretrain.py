"""The paper's probe on Ukrainian and German, and a training step beside that of transformers' own BERT.

python -m benchmarks.pretrain [--work FOLDER] [--only ukrainian bgh speed]
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from transformers import BertConfig, BertForPreTraining

from benchmarks.analyses import RULINGS, analysed, argument_parser, print_row
from benchmarks.measure import DATA, cpu_seconds, json_lines
from sensemill.schemas.settings.analyses import PretrainSettings
from sensemill.tasks.pretrain.corpus import tokenized
from sensemill.tasks.pretrain.devices import fast_arithmetic
from sensemill.tasks.pretrain.language_model import LanguageModel

PROBES: dict[str, dict[str, Any]] = {
    "ukrainian": {"size": "tiny", "controls": DATA / "language-model/ukrainian-controls.jsonl.xz"},
    "bgh": {"size": "mini", "steps": 600, "window": 64, "vocabulary": 8000},
}


def compare_steps() -> None:
    """Forward and backward on the same batch of BERT tiny, both in the same precision."""
    texts = [ruling["text"] for ruling in json_lines(DATA / RULINGS["bgh"])]
    ours = LanguageModel(lambda: texts, None, PretrainSettings(device="cpu"))
    peer = BertForPreTraining(BertConfig(**ours.model.config.to_diff_dict()))
    with tempfile.TemporaryDirectory() as folder:
        corpus, rows = tokenized(texts[:100], "de", ours.tokenizer, 125, Path(folder)), np.arange(32)
        batch = ours.batch(corpus, rows, rows, 125, np.random.default_rng(0))

    def our_step() -> None:
        torch.stack([cross_entropy(*outcome) for outcome in ours.predict(batch).values()]).sum().backward()

    def peer_step() -> None:
        answers = {"labels": batch.hidden, "next_sentence_label": batch.is_random}
        with fast_arithmetic(ours.device):
            loss = peer(batch.ids, batch.attended, batch.segments, **answers).loss
        loss.backward()

    mine, theirs = cpu_seconds(our_step), cpu_seconds(peer_step)
    print(f"a step: {mine:.2f} s, BertForPreTraining {theirs:.2f} s, {theirs / mine:.1f} times as fast")


def main() -> None:
    parser, parts = argument_parser(__doc__), [*PROBES, "speed"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    for name, settings in PROBES.items():
        if name in arguments.only:
            results = analysed(arguments.work, name, "pretrain", f"{name}-bert", **settings)
            print_row(name, results, "model", "rulings", "tokens", "steps", "category", "cpu_seconds")
            for moment, figures in results["probe"].items():
                figures = figures | results["held_out"][moment]
                print_row(f"  {moment}", figures, *figures)
    if "speed" in arguments.only:
        compare_steps()


if __name__ == "__main__":
    main()
