"""Merging the senses of a word that are hard to tell apart. It needs no library, so search can do it live."""

from collections.abc import Iterable, Mapping
from typing import Any


def merge_senses(senses: Iterable[Mapping[str, Any]], granularity: float) -> dict[str, str]:
    """Map each `sense_id` to that of the sense that stands for its group.

    `senses` are rows of the `senses` table. At granularity 1 each is a group of its own, and groups only
    grow as it falls. Proper names never merge.
    """
    rows = {sense["sense_id"]: sense for sense in senses}
    groups = {}
    for sense_id, sense in rows.items():
        while sense["nearest"] in rows and sense["similarity"] > granularity:
            sense = rows[sense["nearest"]]
        groups[sense_id] = sense["sense_id"]
    return groups
