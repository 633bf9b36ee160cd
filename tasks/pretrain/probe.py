"""The paper's probe: how close a ruling's text is to its own category, to others, to fact and to fiction."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sensemill.schemas.errors import InputError
from sensemill.schemas.facts import language_facts
from sensemill.tasks.wiki.compression import opened

KINDS = ("same_category", "other_category", "fact", "fiction")
MAX_CATEGORIES, RULINGS_PER_CATEGORY, CHUNKS, MAX_CONTROLS = 20, 20, 400, 100
CHUNK_WORDS = 80
_MAX_CONTROL_BYTES = 2**28
_IS_FICTION = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}

Controls = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Probe:
    chunks: list[str]
    rulings: np.ndarray
    categories: np.ndarray
    controls: Controls

    def cosines(self, encode: Callable[[list[str]], np.ndarray]) -> dict[str, np.ndarray]:
        """Two chunks of one ruling are never compared."""
        vectors = encode(self.chunks)
        among = vectors @ vectors.T
        apart = np.triu(self.rulings[:, None] != self.rulings)
        same = self.categories[:, None] == self.categories
        found = {"same_category": among[apart & same], "other_category": among[apart & ~same]}
        for kind, texts in self.controls.items():
            if texts:
                found[kind] = (vectors @ encode([_chunks(t, 1)[0] for t in texts[:MAX_CONTROLS]]).T).ravel()
        return {kind: found[kind] for kind in KINDS if len(found.get(kind, ()))}


def probed_rulings(categories: Sequence[str | None]) -> list[int]:
    """The first rulings of the largest categories; none unless two categories and one pair within exist."""
    members = defaultdict(list)
    for at, category in enumerate(categories):
        if category:
            members[category].append(at)
    largest = sorted(members.values(), key=len, reverse=True)[:MAX_CATEGORIES]
    if len(largest) < 2 or len(largest[0]) < 2:
        return []
    return [at for group in largest for at in group[:RULINGS_PER_CATEGORY]]


def make_probe(texts: Sequence[str], categories: Sequence[str | None], controls: Controls) -> Probe:
    count = max(CHUNKS // len(texts), 1)
    found = [(chunk, at) for at, text in enumerate(texts) for chunk in _chunks(text, count)]
    rulings = np.array([at for _, at in found])
    return Probe(
        [chunk for chunk, _ in found], rulings, np.array(list(map(str, categories)))[rulings], controls
    )


def summarise(cosines: dict[str, np.ndarray]) -> dict[str, float]:
    """The means, and the chance that a pair from one category is closer than a pair from two."""
    from scipy.stats import mannwhitneyu

    figures = {kind: float(values.mean()) for kind, values in cosines.items()}
    if "other_category" in cosines:
        same, other = cosines["same_category"], cosines["other_category"]
        figures["category_auc"] = float(mannwhitneyu(same, other).statistic / len(same) / len(other))
    return figures


def read_controls(path: Path | None, language: str) -> Controls:
    if path is None:
        return language_facts(language, "analyses.toml").get("controls", {})
    controls: dict[str, list[str]] = {"fact": [], "fiction": []}
    remedy = 'Write UTF-8 lines such as {"text": "...", "fiction": true}.'
    with opened(path) as file:
        data = file.read(_MAX_CONTROL_BYTES + 1)
    if len(data) > _MAX_CONTROL_BYTES:
        raise InputError(path, "is larger than 256 MiB", f"{MAX_CONTROLS} texts of each kind are enough.")
    for number, line in enumerate(data.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        try:
            if line.strip():
                record = json.loads(line)
                kind = "fiction" if _IS_FICTION[str(record["fiction"]).lower()] else "fact"
                controls[kind].append(record["text"].strip())
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(path, f"line {number} is no control text", remedy) from error
    if not any(controls.values()):
        raise InputError(path, "is empty", remedy)
    return controls


def _chunks(text: str, count: int) -> list[str]:
    """Evenly spread, so that a ruling's formulaic beginning and end do not stand for it."""
    words = text.split()
    count = max(min(count, len(words) // CHUNK_WORDS), 1)
    starts = (max((2 * at + 1) * len(words) // (2 * count) - CHUNK_WORDS // 2, 0) for at in range(count))
    return [" ".join(words[start : start + CHUNK_WORDS]) for start in starts]
