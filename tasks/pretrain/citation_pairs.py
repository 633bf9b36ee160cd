"""Pairs of texts that the citations say belong together, with those citations cut out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from sensemill.tasks.taxonomy.concepts import incidence, row_of

SUMMARY_CHARACTERS = 2000
HALF_WORDS, LEAD_WORDS = 60, 80
RULINGS_PER_STATUTE = 300
CLOSEST_SHARE = 0.7
BATCHES_PER_TOPIC, MAX_TOPICS = 3, 128
_CUT = "\0"
# What a bracket holds around a citation, such as "vgl." or a case's nickname, would give the link away.
_CUT_WITH_BRACKET = re.compile(r"\s?\([^()\0]{0,80}\0(?:[^()\0]{0,80}\0){0,20}[^()\0]{0,80}\)|\s?\0")

Record = Mapping[str, Any]


class Pair(NamedTuple):
    first_ruling: int
    second_ruling: int
    first: str
    second: str


@dataclass(frozen=True)
class CitingRuling:
    ruling_id: str
    summary: str
    """The headnotes or the opening of the reasons, without citations of cases and literature."""
    bare_summary: str
    """Without citations of statutes either."""
    statutes: frozenset[str]
    cites: Sequence[tuple[str, str]]
    """A cited ruling's id, and the text that leads up to the citation."""


def cut_out(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        pieces.append(text[position:start])
        position = max(position, end)
    return " ".join(_CUT_WITH_BRACKET.sub("", _CUT.join([*pieces, text[position:]])).split())


def citing_ruling(
    ruling_id: str, passages: Sequence[Record], citations: Sequence[Record], edges: Sequence[Record]
) -> CitingRuling:
    """From a ruling's rows in `passages`, `citations` and `citation_graph`."""
    by_passage = defaultdict(list)
    for citation in citations:
        by_passage[citation["passage_id"]].append(citation)

    def without(passage: Record, kinds: tuple[str, ...]) -> str:
        found = by_passage[passage["passage_id"]]
        return cut_out(passage["text"], [(c["start"], c["end"]) for c in found if c["kind"] in kinds])

    def summary(*kinds: str) -> str:
        sections = ([p for p in passages if p["section"] == name] for name in ("headnote", "reasons"))
        return " ".join(without(p, kinds) for p in next(filter(None, sections), passages)[:20])[
            :SUMMARY_CHARACTERS
        ]

    by_id = {passage["passage_id"]: passage for passage in passages}
    cites = {}
    for edge in edges:
        if passage := by_id.get(edge["passage_id"]):
            words = without(passage, ("case", "literature")).split()
            place = len(words) * edge["end"] // len(passage["text"])
            cites[edge["cited_ruling_id"]] = " ".join(words[max(place - LEAD_WORDS, 0) :][:LEAD_WORDS])
    targets = (target for citation in citations for target in citation["targets"])
    statutes = frozenset(f"{t['law']} {t['section']}" for t in targets if t["law"] and t["section"])
    bare = summary("case", "literature", "law")
    return CitingRuling(ruling_id, summary("case", "literature"), bare, statutes, sorted(cites.items()))


def cited_pairs(rulings: Sequence[CitingRuling]) -> list[Pair]:
    number = {ruling.ruling_id: at for at, ruling in enumerate(rulings)}
    return [
        Pair(at, number[cited], text, rulings[number[cited]].summary)
        for at, ruling in enumerate(rulings)
        for cited, text in ruling.cites
        if cited in number and text and rulings[number[cited]].summary
    ]


def statute_pairs(rulings: Sequence[CitingRuling], vectors: sparse.csr_array) -> list[Pair]:
    """Each ruling with the most similar one that cites one of its statutes. The least similar are dropped."""
    number: dict[str, int] = {}
    cited = [[number.setdefault(statute, len(number)) for statute in sorted(r.statutes)] for r in rulings]
    citers = sparse.csr_array(incidence(cited, len(number)).T)
    best, partner = np.zeros(len(rulings)), np.zeros(len(rulings), int)
    for statute in np.flatnonzero(np.diff(citers.indptr) > 1).tolist():
        rows = row_of(citers, statute)[:RULINGS_PER_STATUTE]
        cosines = (vectors[rows] @ vectors[rows].T).toarray()
        np.fill_diagonal(cosines, 0)
        closer = cosines.max(axis=1) > best[rows]
        best[rows[closer]], partner[rows[closer]] = (
            cosines.max(axis=1)[closer],
            rows[cosines.argmax(axis=1)][closer],
        )
    closest = np.argsort(-best, kind="stable")[: round(CLOSEST_SHARE * np.count_nonzero(best))]
    links = sorted({(min(at, partner[at]), max(at, partner[at])) for at in closest})
    return [Pair(a, b, rulings[a].bare_summary, rulings[b].bare_summary) for a, b in links]


def half_pairs(rulings: Sequence[CitingRuling], random: np.random.Generator) -> list[Pair]:
    """Two neighbouring stretches of one summary. They teach the vocabulary where citations are scarce."""
    pairs = []
    for at, ruling in enumerate(rulings):
        if len(words := ruling.summary.split()) > 40:
            cut = random.integers(len(words) // 3, 2 * len(words) // 3)
            pairs.append(
                Pair(at, at, " ".join(words[:cut][-HALF_WORDS:]), " ".join(words[cut:][:HALF_WORDS]))
            )
    return pairs


def mix(kinds: Sequence[list[Pair]], wanted: int, random: np.random.Generator) -> list[Pair]:
    """An equal share of each kind. What a scarce kind leaves over goes to the others."""
    mixed: list[Pair] = []
    for done, pairs in enumerate(sorted(kinds, key=len)):
        share = (wanted - len(mixed)) // (len(kinds) - done)
        mixed += [pairs[at] for at in random.permutation(len(pairs))[:share]]
    return mixed


def topical_batches(
    pairs: Sequence[Pair], vectors: sparse.csr_array, size: int, random: np.random.Generator
) -> list[list[Pair]]:
    """A batch's other pairs are the wrong answers, and those on the same topic teach most."""
    from sklearn.cluster import BisectingKMeans

    rows, members = np.unique([pair.first_ruling for pair in pairs], return_inverse=True)
    count = max(min(len(pairs) // (BATCHES_PER_TOPIC * size), len(rows) // (2 * size), MAX_TOPICS), 1)
    topics = BisectingKMeans(count, bisecting_strategy="largest_cluster", random_state=0).fit_predict(
        vectors[rows]
    )
    order = np.lexsort([random.random(len(pairs)), topics[members]])
    batches = [_without_repeats(pairs[at] for at in order[s : s + size]) for s in range(0, len(order), size)]
    return [batches[at] for at in random.permutation(len(batches)) if len(batches[at]) > 1]


def _without_repeats(pairs: Iterable[Pair]) -> list[Pair]:
    """A ruling that is in a batch twice would be a wrong answer to itself."""
    seen: set[int] = set()
    kept = []
    for pair in pairs:
        if seen.isdisjoint(pair[:2]):
            seen |= {pair.first_ruling, pair.second_ruling}
            kept.append(pair)
    return kept
