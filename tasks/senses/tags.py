"""What a tagger answers: as arrays for tables, and as objects for people."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sensemill.tasks.senses.choices import Choices
from sensemill.tasks.senses.inventory import Inventory


class Candidate(NamedTuple):
    sense_id: str
    title: str
    probability: float


class Tag(NamedTuple):
    start: int
    end: int
    word: str
    sense_id: str | None
    title: str | None
    probability: float
    candidates: list[Candidate]


class Answers(NamedTuple):
    """One entry per use, in the order of the texts."""

    texts: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    words: np.ndarray
    senses: np.ndarray
    """-1 where no listed sense fits."""
    probabilities: np.ndarray
    choices: Choices
    shares: np.ndarray
    """The probability of each candidate."""

    def as_table(self, inventory: Inventory) -> pa.Table:
        return pa.table(
            {
                "start": pa.array(self.starts, pa.int32()),
                "end": pa.array(self.ends, pa.int32()),
                "word": inventory.word_array.take(self.words),
                "sense_id": inventory.table["sense_id"].take(pa.array(self.senses, mask=self.senses < 0)),
                "probability": pa.array(self.probabilities.astype(np.float32)),
            }
        )

    def as_tags(self, inventory: Inventory) -> list[Tag]:
        ids, titles, tags = inventory.sense_ids, inventory.titles, []
        for use, sense in enumerate(self.senses.tolist()):
            place = self.choices.place(use)
            pairs = zip(self.choices.senses[place].tolist(), self.shares[place].tolist(), strict=True)
            candidates = sorted((Candidate(ids[s], titles[s], p) for s, p in pairs), key=lambda c: -c[2])
            answer = (ids[sense], titles[sense]) if sense >= 0 else (None, None)
            span = int(self.starts[use]), int(self.ends[use])
            tags.append(
                Tag(
                    *span,
                    inventory.words[self.words[use]],
                    *answer,
                    float(self.probabilities[use]),
                    candidates,
                )
            )
        return tags
