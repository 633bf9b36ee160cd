"""Trains a network in torch: step by step from a stream of shards, seeded, and resumable after any shard."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch.nn import functional

from sensemill.tasks.senses.features import Features
from sensemill.tasks.senses.inventory import Inventory
from sensemill.tasks.senses.network import Network

CHECKPOINT_SECONDS = 20.0
_NEVER = -1e9


class Batch(NamedTuple):
    inputs: Features | np.ndarray
    senses: np.ndarray


@dataclass(frozen=True)
class Plan:
    inputs: int
    """The length of the vectors that come in: a sentence's, or those beside the embeddings."""
    layers: Sequence[int]
    dropout: float
    learning_rate: float
    seed: int
    rarity: np.ndarray | None = None
    """A weight for each bucket. With it, the first of the `layers` is that of the embeddings."""


@dataclass(frozen=True)
class Course:
    epochs: int
    shards: int
    batches: Callable[[int, np.random.Generator], Iterator[Batch]]
    """One shard's batches, in a random order."""
    checkpoint: Path
    advance: Callable[[float], None]


class Learner:
    """Adagrad with one accumulator per row, so that a step touches only the rows that its batch uses."""

    def __init__(self, plan: Plan, inventory: Inventory, counts: np.ndarray) -> None:
        self.plan, self.inventory = plan, inventory
        self._log_counts = torch.from_numpy(np.log(counts)).float()
        self._random = torch.Generator().manual_seed(plan.seed)
        self.state: dict[str, torch.Tensor] = {}
        widths = [plan.inputs, *plan.layers]
        if plan.rarity is not None:
            # A word that training never saw then counts for nothing.
            self.state["embeddings"] = torch.zeros(len(plan.rarity), plan.layers[0])
            widths[:2] = [sum(widths[:2])]
        for index, (wide, narrow) in enumerate(pairwise(widths)):
            self.state[f"hidden.{index}"] = self._noise(wide + 1, narrow) * wide**-0.5
        self.state["outputs"] = self._noise(len(inventory), widths[-1]) * widths[-1] ** -0.5
        if len(widths) == 1:
            # Noise only serves to start the embeddings. On the pretrained vectors it would stay as noise.
            self.state["outputs"][:, plan.layers[0] :] = 0
        self._names = list(self.state)
        self.state |= {f"squares.{name}": torch.zeros(len(self.state[name])) for name in self._names}

    def network(self) -> Network:
        weights = {name: self.state[name].numpy().copy() for name in self._names}
        if self.plan.rarity is not None:
            table = weights["embeddings"]
            table *= self.plan.rarity[:, None]
            weights["step"] = np.array([max(table.max(), -table.min(), 1e-9) / 127], np.float32)
            table /= weights["step"]
            weights["embeddings"] = table.round(out=table).astype(np.int8)
        return Network(weights)

    def fit(
        self, course: Course, judge: Callable[[Network], dict[str, float]] | None = None
    ) -> list[dict[str, float]]:
        """Go on learning, and return what the judge said after each epoch."""
        seed, steps = self.plan.seed, course.epochs * course.shards
        done, curve = self._resume(course.checkpoint)
        saved = time.monotonic()
        with _one_thread():
            for step in range(done, steps):
                epoch, place = divmod(step, course.shards)
                shard = np.random.default_rng([seed, epoch]).permutation(course.shards)[place]
                random = np.random.default_rng([seed, epoch, place + 1])
                self._random.manual_seed(int(random.integers(2**62)))
                for batch in course.batches(shard, random):
                    self._step(batch)
                if place == course.shards - 1 and judge and (figures := judge(self.network())):
                    curve.append({"epoch": epoch + 1, **figures})
                if step + 1 == steps or time.monotonic() - saved >= CHECKPOINT_SECONDS:
                    self._save(course.checkpoint, step + 1, curve)
                    saved = time.monotonic()
                course.advance((step + 1) / steps)
        return curve

    def _step(self, batch: Batch) -> None:
        used: dict[str, tuple[torch.Tensor, torch.Tensor]] = {}

        def rows(name: str, numbers: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
            distinct, places = map(torch.from_numpy, np.unique(numbers.astype(np.int64), return_inverse=True))
            used[name] = distinct, self.state[name].index_select(0, distinct).requires_grad_()
            return used[name][1], places

        if isinstance(batch.inputs, Features):
            assert self.plan.rarity is not None
            bounds, buckets, weights, topics = batch.inputs
            table, places = rows("embeddings", buckets)
            shares = torch.from_numpy(weights * self.plan.rarity[buckets])
            starts = torch.from_numpy(bounds[:-1])
            states = functional.embedding_bag(places, table, starts, mode="sum", per_sample_weights=shares)
            states = torch.cat([states, torch.from_numpy(topics)], dim=1)
        else:
            states = torch.from_numpy(batch.inputs)
        for name in self._names:
            if name.startswith("hidden"):
                layer, _ = rows(name, np.arange(len(self.state[name])))
                states = torch.tanh(self._dropped(states) @ layer[:-1] + layer[-1])

        words = self.inventory.word_of_sense[batch.senses]
        choices = self.inventory.choices(words)
        outputs, places = rows("outputs", choices.senses)
        uses = torch.from_numpy(choices.uses)
        scores = (self._dropped(states).index_select(0, uses) * outputs.index_select(0, places)).sum(1)
        # With the frequencies given, the network need not learn them, and other ones can take their place.
        scores = scores + self._log_counts[choices.senses]
        columns = torch.arange(len(uses)) - torch.from_numpy(choices.bounds)[uses]
        padded = torch.full((len(words), int(columns.max()) + 1), _NEVER).index_put((uses, columns), scores)
        right = torch.from_numpy(batch.senses - self.inventory.bounds[words])
        functional.cross_entropy(padded, right, reduction="sum").backward()

        for name, (numbers, values) in used.items():
            assert values.grad is not None
            squares = self.state[f"squares.{name}"]
            total = squares[numbers] + values.grad.square().mean(1)
            squares[numbers] = total
            rate = self.plan.learning_rate * (0.1 if name.startswith("hidden") else 1)
            self.state[name].index_copy_(
                0, numbers, values.detach() - values.grad * (rate / (total + 1e-6).sqrt())[:, None]
            )

    def _dropped(self, states: torch.Tensor) -> torch.Tensor:
        if not self.plan.dropout:
            return states
        kept = torch.rand(states.shape, generator=self._random) >= self.plan.dropout
        return states * kept / (1 - self.plan.dropout)

    def _noise(self, rows: int, columns: int) -> torch.Tensor:
        return torch.randn(rows, columns, generator=self._random)

    def _save(self, path: Path, done: int, curve: list[dict[str, float]]) -> None:
        partial = path.with_suffix(".partial")
        save_file(self.state, partial, {"progress": json.dumps([done, curve])})
        partial.replace(path)

    def _resume(self, path: Path) -> tuple[int, list[Any]]:
        if not path.exists():
            return 0, []
        self.state = {name: tensor.clone() for name, tensor in load_file(path).items()}
        with safe_open(path, "pt") as file:
            done, curve = json.loads(file.metadata()["progress"])
        return done, curve


@contextmanager
def _one_thread() -> Iterator[None]:
    """The steps are too small to share, and the result must not depend on the number of cores."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
