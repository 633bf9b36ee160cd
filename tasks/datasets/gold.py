"""A gold set: the uses on whose sense most of their labellers agree."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sensemill.schemas.errors import SensemillError
from sensemill.tasks.datasets.agreement import agreement
from sensemill.tasks.datasets.answers import Item, read_answers

Files = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


@dataclass(frozen=True)
class Gold:
    uses: list[dict[str, Any]]
    """Each has word, text, start, end, title and sense_id. The last two are None where no sense fits."""
    disputed: list[dict[str, Any]]
    """The uses that no sense has more than half of the answers for. They are not in `uses`."""
    unanswered: int
    labellers: dict[str, int]
    """How many answers each gave."""
    agreement: dict[str, Any] | None

    def figures(self) -> dict[str, Any]:
        return {**vars(self), "uses": len(self.uses)}


def gold_paths(files: Files) -> list[Path]:
    paths = [Path(file).expanduser() for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    if not paths:
        raise SensemillError("There is no file of labels to read. Name at least one.")
    return paths


def read_gold(files: Files) -> Gold:
    """Merge filled-in samples, exports of Label Studio and gold sets."""
    items = read_answers(gold_paths(files))
    answered = [item for item in items if item.answers]
    labels = [_labels(item) for item in answered]
    uses, disputed = [], []
    for item, given in zip(answered, labels, strict=True):
        label, votes = Counter(given.values()).most_common(1)[0]
        titles = {labeller: sense.title for labeller, sense in item.answers.items()}
        if 2 * votes > len(given):
            senses = [sense for labeller, sense in item.answers.items() if given[labeller] == label]
            sense = max(senses, key=lambda sense: (bool(sense.title), bool(sense.sense_id)))
            uses.append({**item.use._asdict(), **sense._asdict(), "item": item.name, "answers": titles})
        else:
            disputed.append({"item": item.name, **item.use._asdict(), "answers": titles})
    return Gold(
        uses,
        disputed,
        unanswered=len(items) - len(answered),
        labellers=dict(Counter(labeller for given in labels for labeller in given)),
        agreement=agreement([item.use.word for item in answered], labels),
    )


def _labels(item: Item) -> dict[str, str | None]:
    """Titles, since one labeller may have deleted the column of ids."""
    return {labeller: sense.title or sense.sense_id for labeller, sense in item.answers.items()}
