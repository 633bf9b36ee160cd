"""Tunes a sentence encoder, so that rulings which the citations connect come closer than others."""

from collections.abc import Callable, Sequence
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy, kl_div, normalize

from sensemill.schemas.errors import SensemillError
from sensemill.schemas.settings.analyses import PretrainSettings
from sensemill.tasks.embeddings.exact import load_exact
from sensemill.tasks.pretrain import citation_pairs
from sensemill.tasks.pretrain.citation_pairs import CitingRuling, Pair
from sensemill.tasks.pretrain.devices import choose_device, fast_arithmetic, use_fast_attention
from sensemill.tasks.pretrain.training import History, Losses, step_limit, train
from sensemill.tasks.pretrain.wording import Wording

LEARNING_RATE = 1.5e-4
DEFAULT_STEPS = 200
SCALE, WORDING_SCALE = 30, 20
CHARACTERS_PER_TOKEN = 4
HELD_OUT_EVERY, HELD_OUT_CITERS, DISTRACTORS = 10, 150, 600
_CPU_ROWS = 8


def pair_losses(vectors: torch.Tensor, wording: torch.Tensor) -> Losses:
    """Each text must find its partner, half a batch away, and rank all the others as their wording does.

    A citation tells about one pair. The wording tells about all the rest of the batch, at no further cost.
    """
    places = torch.arange(len(vectors), device=vectors.device)
    partners = places.roll(len(vectors) // 2)
    scores = SCALE * vectors @ vectors.T
    others = (places != places[:, None]) & (places != partners[:, None])
    ranked, wanted = (values[others].view(len(vectors), -1) for values in (scores, WORDING_SCALE * wording))
    return {
        "citations": cross_entropy(scores.masked_fill(places == places[:, None], -torch.inf), partners),
        "wording": kl_div(ranked.log_softmax(1), wanted.softmax(1), reduction="batchmean"),
    }


class TunedEncoder:
    def __init__(self, rulings: Sequence[CitingRuling], base: Path, settings: PretrainSettings) -> None:
        self.rulings, self.settings, self.device = rulings, settings, choose_device(settings.device)
        self.model = load_exact(base, str(self.device))
        self._own_window = self.model.max_seq_length
        self.model.max_seq_length = min(settings.window, self._own_window or settings.window)
        # The vocabulary is most of the weights, and few of its entries would be seen.
        if self.model.transformers_model is not None:
            self.model.transformers_model.get_input_embeddings().requires_grad_(False)
            use_fast_attention(self.model.transformers_model, self.device)

    def encode(self, texts: list[str], role: str = "document") -> np.ndarray:
        with torch.no_grad():
            return self._vectors(texts, role).cpu().numpy()

    def fit(
        self, language: str, scratch: Path, advance: Callable[[int, int], None]
    ) -> tuple[History, dict[str, Any]]:
        settings, random = self.settings, np.random.default_rng(self.settings.seed)
        wording = Wording([ruling.summary for ruling in self.rulings], language)
        cited = citation_pairs.cited_pairs(self.rulings)
        citers = sorted({pair.first_ruling for pair in cited})
        held = set(citers[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY][:HELD_OUT_CITERS])
        found = {
            "cited_pairs": cited,
            "statute_pairs": citation_pairs.statute_pairs(self.rulings, wording.vectors),
            "half_pairs": citation_pairs.half_pairs(self.rulings, random),
        }
        kinds = {name: [pair for pair in pairs if held.isdisjoint(pair[:2])] for name, pairs in found.items()}
        per_epoch = ceil(sum(map(len, kinds.values())) / settings.batch_size)
        epochs = settings.epochs or 1
        steps = step_limit(settings, epochs * per_epoch, DEFAULT_STEPS)
        pairs = citation_pairs.mix(
            [pairs * epochs for pairs in kinds.values()], steps * settings.batch_size, random
        )
        is_linked = kinds["cited_pairs"] or kinds["statute_pairs"]
        batches = (
            citation_pairs.topical_batches(pairs, wording.vectors, settings.batch_size, random)
            if is_linked
            else []
        )
        if not batches:
            raise SensemillError(
                "Too few rulings cite one another or share a statute. Add more rulings first."
            )

        def losses_at(step: int) -> Losses:
            firsts, seconds = [pair.first for pair in batches[step]], [pair.second for pair in batches[step]]
            encoded = torch.cat([self._vectors(firsts, "query"), self._vectors(seconds, "document")])
            seen = [text[: CHARACTERS_PER_TOKEN * settings.window] for text in (*firsts, *seconds)]
            return pair_losses(encoded, torch.from_numpy(wording.cosines(seen)).to(self.device))

        checks = list({pair.first_ruling: pair for pair in cited if pair.first_ruling in held}.values())
        before = self._score(checks)
        rate = settings.learning_rate or LEARNING_RATE
        history = train(self.model, losses_at, len(batches), rate, settings, scratch, advance)
        figures = {"epochs": steps / per_epoch, **{name: len(pairs) for name, pairs in kinds.items()}}
        return history, figures | {"held_out": {"before": before, "after": self._score(checks)}}

    def save(self, folder: Path) -> None:
        self.model.max_seq_length = self._own_window
        self.model.preprocess([""])  # The tokenizer saves the truncation of its last call.
        self.model.save(str(folder), create_model_card=False)

    def _vectors(self, texts: Sequence[str], role: str) -> torch.Tensor:
        """On a CPU, padding costs as much as text, so texts of like length run together."""
        order = np.argsort([len(text) for text in texts], kind="stable")
        rows = _CPU_ROWS if self.device.type == "cpu" else self.settings.batch_size
        prompt = self.model.prompts.get(role) or None
        parts = []
        for start in range(0, len(texts), rows):
            features = self.model.preprocess([texts[at] for at in order[start : start + rows]], prompt=prompt)
            features = {key: v.to(self.device) if torch.is_tensor(v) else v for key, v in features.items()}
            with fast_arithmetic(self.device):
                parts.append(self.model(features)["sentence_embedding"].float())
        return normalize(torch.cat(parts))[np.argsort(order)]

    def _score(self, checks: Sequence[Pair]) -> dict[str, float]:
        """Where the cited ruling ranks among others, for citing rulings that were not trained on."""
        if not checks:
            return {}
        citers = {pair.first_ruling for pair in checks}
        others = [at for at in range(len(self.rulings)) if at not in citers][:DISTRACTORS]
        pool = sorted({*others, *(pair.second_ruling for pair in checks)})
        documents = self.encode([self.rulings[at].summary for at in pool])
        scores = self.encode([pair.first for pair in checks], "query") @ documents.T
        scores[np.equal.outer([pair.first_ruling for pair in checks], pool)] = -1
        right = scores[np.arange(len(checks)), np.searchsorted(pool, [pair.second_ruling for pair in checks])]
        ranks = 1 + (scores > right[:, None]).sum(axis=1)
        return {"reciprocal_rank": float((1 / ranks).mean()), "cited_ranks_first": float((ranks == 1).mean())}
