"""BERT, trained on masked words and next sentences."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModelForMaskedLM, BertConfig, BertForPreTraining

from sensemill.schemas.errors import InputError
from sensemill.schemas.settings.analyses import PretrainSettings
from sensemill.tasks.pretrain.corpus import MAX_POSITIONS, Corpus, tokenized, train_tokenizer
from sensemill.tasks.pretrain.devices import (
    choose_device,
    fast_arithmetic,
    load_pretrained,
    silence_transformers,
    use_fast_attention,
)
from sensemill.tasks.pretrain.training import History, Losses, step_limit, train
from sensemill.tasks.pretrain.vectors import mean_vectors

SIZES = {"tiny": (2, 128, 1e-3), "mini": (4, 256, 5e-4), "small": (8, 512, 2e-4), "base": (12, 768, 1e-4)}
"""Layers, width and learning rate. There is an attention head for every 64 of width."""
CONTINUING_RATE = 5e-5
MASKED_SHARE = 0.15
EPOCHS, DEFAULT_STEPS = 15, 10_000
HELD_OUT_EVERY, HELD_OUT_RULINGS, HELD_OUT_EXAMPLES = 10, 300, 512
_MARKERS = 3
_DRAWS = 512
_IGNORED = -100


@dataclass(frozen=True)
class Batch:
    ids: torch.Tensor
    attended: torch.Tensor
    segments: torch.Tensor
    hidden: torch.Tensor
    """The true token where one was masked."""
    is_random: torch.Tensor


def new_bert(layers: int, width: int, vocabulary: int) -> BertForPreTraining:
    """With BERT base's starting weights, a narrow model is slow to learn more than word frequencies.

    So their spread grows as the width shrinks, and positions start as waves, in which neighbours are alike.
    """
    spread = 0.02 * (768 / width) ** 0.5
    config = BertConfig(
        vocab_size=vocabulary,
        num_hidden_layers=layers,
        hidden_size=width,
        intermediate_size=4 * width,
        num_attention_heads=width // 64,
        max_position_embeddings=MAX_POSITIONS,
        initializer_range=spread,
        attention_probs_dropout_prob=0.0,
    )
    model = BertForPreTraining(config)
    angles = torch.outer(torch.arange(MAX_POSITIONS), torch.logspace(0, -2.5, width // 2))
    waves = torch.cat([angles.sin(), angles.cos()], dim=1)
    model.bert.embeddings.position_embeddings.weight.data.copy_(2 * spread * waves)
    return model


class LanguageModel:
    def __init__(
        self, texts: Callable[[], Iterable[str]], base: Path | None, settings: PretrainSettings
    ) -> None:
        silence_transformers()
        self.settings, self.texts, self.device = settings, texts, choose_device(settings.device)
        torch.manual_seed(settings.seed)
        if base:
            self.tokenizer, self.model = load_pretrained(base, AutoModelForMaskedLM)
            if None in (
                self.tokenizer.cls_token_id,
                self.tokenizer.sep_token_id,
                self.tokenizer.mask_token_id,
            ):
                raise InputError(base, "has no tokens for masking", "Name a BERT-like model.")
            rate = CONTINUING_RATE
        else:
            layers, width, rate = SIZES[settings.size or "tiny"]
            self.tokenizer = train_tokenizer(texts(), settings.vocabulary)
            self.model = new_bert(layers, width, len(self.tokenizer))
        use_fast_attention(self.model.to(self.device), self.device)
        self.learning_rate = settings.learning_rate or rate
        # RoBERTa and DistilBERT have no head for the next sentence.
        self.predicts_next = isinstance(self.model, BertForPreTraining)

    def encode(self, texts: list[str]) -> np.ndarray:
        return mean_vectors(self.model.base_model, self.tokenizer, texts, self.settings.window)

    def fit(
        self, language: str, scratch: Path, advance: Callable[[int, int], None]
    ) -> tuple[History, dict[str, Any]]:
        settings, size = self.settings, self.settings.batch_size
        room = min(settings.window, self.model.config.max_position_embeddings - 2) - _MARKERS
        corpus = tokenized(self.texts(), language, self.tokenizer, room, scratch)
        numbers = corpus.examples[:, 0]
        is_held = (numbers % HELD_OUT_EVERY == HELD_OUT_EVERY - 1) & (
            numbers < HELD_OUT_EVERY * HELD_OUT_RULINGS
        )
        is_held &= not is_held.all()
        rows, held = np.flatnonzero(~is_held), np.flatnonzero(is_held)
        per_epoch = ceil(len(rows) / size)
        steps = step_limit(settings, (settings.epochs or EPOCHS) * per_epoch, DEFAULT_STEPS)

        @lru_cache(maxsize=1)
        def order(epoch: int) -> np.ndarray:
            return np.random.default_rng([settings.seed, epoch]).permutation(rows)

        def losses_at(step: int) -> Losses:
            epoch, at = divmod(step, per_epoch)
            random = np.random.default_rng([settings.seed, epoch, at + 1])
            batch = self.batch(corpus, order(epoch)[at * size : (at + 1) * size], rows, room, random)
            return {task: cross_entropy(*outcome) for task, outcome in self.predict(batch).items()}

        before = self._score(corpus, held, room)
        self.model.train()
        history = train(self.model, losses_at, steps, self.learning_rate, settings, scratch, advance)
        figures = {
            "epochs": steps / per_epoch,
            "tokens": len(corpus.tokens),
            "vocabulary": len(self.tokenizer),
        }
        return history, figures | {"held_out": {"before": before, "after": self._score(corpus, held, room)}}

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.backend_tokenizer.no_padding()
        self.tokenizer.backend_tokenizer.no_truncation()
        self.tokenizer.save_pretrained(folder)

    def batch(
        self, corpus: Corpus, rows: np.ndarray, pool: np.ndarray, room: int, random: np.random.Generator
    ) -> Batch:
        """Half of the second segments come from another ruling in `pool`."""
        tokenizer = self.tokenizer
        ids = np.full((len(rows), room + _MARKERS), tokenizer.pad_token_id)
        segments, attended, hidden = np.zeros_like(ids), np.zeros_like(ids), np.full_like(ids, _IGNORED)
        is_random = np.zeros(len(rows), np.int64)
        for at, (ruling, start, middle, end) in enumerate(corpus.examples[rows]):
            first, second = corpus.tokens[start:middle], corpus.tokens[middle:end]
            others = corpus.examples[random.choice(pool, _DRAWS)]
            others = others[others[:, 0] != ruling]
            if self.predicts_next and len(others) and random.random() < 0.5:
                # From an example of like shape, or the segments' lengths would give the answer away.
                unlike = abs(np.diff(others[:, 1:]) - [len(first), len(second)]).sum(axis=1)
                _, _, other_middle, other_end = others[unlike.argmin()]
                second, is_random[at] = corpus.tokens[other_middle:other_end][: room - len(first)], 1
            row = np.r_[tokenizer.cls_token_id, first, tokenizer.sep_token_id, second, tokenizer.sep_token_id]
            words = np.r_[1 : len(first) + 1, len(first) + 2 : len(row) - 1]
            chosen = random.choice(words, max(round(MASKED_SHARE * len(words)), 1), replace=False)
            hidden[at, chosen] = row[chosen]
            # Of the chosen tokens, 80% are masked, 10% replaced and 10% left as they are.
            lots, swaps = random.random(len(chosen)), random.integers(len(tokenizer), size=len(chosen))
            row[chosen] = np.select([lots < 0.8, lots < 0.9], [tokenizer.mask_token_id, swaps], row[chosen])
            ids[at, : len(row)], attended[at, : len(row)], segments[at, len(first) + 2 : len(row)] = row, 1, 1
        width = attended.sum(axis=1).max()
        arrays = (*(array[:, :width] for array in (ids, attended, segments, hidden)), is_random)
        return Batch(*(torch.tensor(array, device=self.device) for array in arrays))

    def predict(self, batch: Batch) -> dict[str, tuple[torch.Tensor, torch.Tensor]]:
        """Scores and right answers for each task."""
        masked = batch.hidden != _IGNORED
        with fast_arithmetic(self.device):
            if not self.predicts_next:
                scores = self.model(input_ids=batch.ids, attention_mask=batch.attended).logits[masked]
                return {"masked_words": (scores.float(), batch.hidden[masked])}
            states = self.model.bert(batch.ids, attention_mask=batch.attended, token_type_ids=batch.segments)
            # Scoring the vocabulary is most of a small model's work, so it is done at masked places only.
            words, follows = self.model.cls(states.last_hidden_state[masked], states.pooler_output)
        return {
            "masked_words": (words.float(), batch.hidden[masked]),
            "next_sentence": (follows.float(), batch.is_random),
        }

    def _score(self, corpus: Corpus, held: np.ndarray, room: int) -> dict[str, float]:
        """Loss and accuracy on rulings that were not trained on, always with the same masks."""
        random = np.random.default_rng(0)
        rows = random.permutation(held)[:HELD_OUT_EXAMPLES]
        values: dict[str, list[torch.Tensor]] = {}
        self.model.eval()
        for start in range(0, len(rows), self.settings.batch_size):
            batch = self.batch(corpus, rows[start : start + self.settings.batch_size], held, room, random)
            with torch.no_grad():
                for task, (scores, truth) in self.predict(batch).items():
                    values.setdefault(f"{task}_loss", []).append(
                        cross_entropy(scores, truth, reduction="none")
                    )
                    values.setdefault(f"{task}_accuracy", []).append((scores.argmax(1) == truth).float())
        return {name: torch.cat(parts).mean().item() for name, parts in values.items()}
