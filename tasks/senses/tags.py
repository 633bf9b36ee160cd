"""What a tagger answers: as arrays for tables, and as objects for people."""

from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from sensemill.tasks.senses.choices import Choices
from sensemill.tasks.senses.inventory import Inventory

_FIELDS = ("start", "end", "word", "sense_id", "title", "probability")


class Candidate(NamedTuple):
    sense_id: str
    title: str
    probability: float


class Tag:
    """A use of an ambiguous word. `sense_id` and `title` are None when no listed sense fits."""

    __slots__ = (*_FIELDS, "_options", "_use")

    def __init__(
        self,
        start: int,
        end: int,
        word: str,
        sense_id: str | None,
        title: str | None,
        probability: float,
        options: tuple[np.ndarray, ...],
        use: int,
    ) -> None:
        self.start, self.end, self.word = start, end, word
        self.sense_id, self.title, self.probability = sense_id, title, probability
        self._options, self._use = options, use

    @property
    def candidates(self) -> list[Candidate]:
        """The word's senses, best first. What their probabilities leave is that of no sense fitting."""
        bounds, *columns = self._options
        own = (column[bounds[self._use] : bounds[self._use + 1]].tolist() for column in columns)
        return sorted(map(Candidate, *own), key=lambda candidate: -candidate.probability)

    def as_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in _FIELDS}
        return {**fields, "candidates": [candidate._asdict() for candidate in self.candidates]}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tag) and self.as_dict() == other.as_dict()

    def __hash__(self) -> int:
        return hash((self.start, self.end, self.word, self.sense_id))

    def __repr__(self) -> str:
        return f"Tag({', '.join(f'{name}={getattr(self, name)!r}' for name in _FIELDS)})"


class Spans(NamedTuple):
    texts: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    words: np.ndarray


class Answers(NamedTuple):
    spans: Spans
    choices: Choices
    shares: np.ndarray
    """The probability of each candidate, if one of them fits."""
    unlisted: np.ndarray
    """For each use, the probability that none does."""

    def as_table(self, inventory: Inventory) -> pa.Table:
        senses, probabilities, _ = self._decided()
        return pa.table(
            {
                "start": pa.array(self.spans.starts, pa.int32()),
                "end": pa.array(self.spans.ends, pa.int32()),
                "word": inventory.word_array.take(self.spans.words),
                "sense_id": inventory.table["sense_id"].take(pa.array(senses, mask=senses < 0)),
                "probability": pa.array(probabilities.astype(np.float32)),
            }
        )

    def as_tags(self, inventory: Inventory) -> list[Tag]:
        senses, probabilities, shares = self._decided()
        ids, titles, spans = inventory.sense_ids, inventory.titles, self.spans
        options = self.choices.bounds, ids[self.choices.senses], titles[self.choices.senses], shares
        columns = (
            spans.starts,
            spans.ends,
            inventory.words[spans.words],
            ids[senses],
            titles[senses],
            probabilities,
        )
        return list(map(Tag, *(column.tolist() for column in columns), repeat(options), range(len(senses))))

    def _decided(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each use's sense, or -1; the probability of that answer; and each candidate's."""
        shares = self.shares * (1 - self.unlisted)[self.choices.uses]
        highest = self.choices.highest(shares)
        senses = np.where(self.unlisted > highest, -1, self.choices.best(shares))
        return senses, np.maximum(highest, self.unlisted), shares
