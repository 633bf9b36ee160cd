"""Orders the rulings that the indexes proposed, by a weighted sum of a few signals."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sensemill.tasks.search.frequencies import Frequencies
from sensemill.tasks.search.grams import tally
from sensemill.tasks.search.matching import Match
from sensemill.tasks.search.query import Query

WEIGHTS = {
    "ruling": 0.25,  # BM25 of the whole ruling
    "passage": 0.15,  # BM25 of its best passage
    "sentence": 0.15,  # the best likeness between one sentence of the query and one passage
    "pairs": 0.12,  # words that stand side by side, as in the query
    "citations": 0.22,  # the statutes and cases that the query cites
    "meaning": 0.15,  # how near its nearest passage is
    "recency": 0.01,  # the newer of two like rulings states the law in force
}
CHAMBER_WEIGHT = 0.15
"""Chambers specialise, so a ruling gains when the best hits come from its chamber."""
VOTE_SHARPNESS = 10
NAMED_BONUS = 2.0
"""Puts the ruling whose docket was typed above those that cite it."""


@dataclass(frozen=True)
class Meaning:
    """The passages that are nearest to the query."""

    cosines: Mapping[str, float]
    chance_cosine: float


@dataclass(frozen=True)
class Ranked:
    ruling_id: str
    score: float
    passage_id: str
    terms: Collection[str]
    """The terms to highlight."""


def rank(
    query: Query, rows: pa.Table, known: Frequencies, meaning: Meaning | None, named: Collection[str]
) -> list[Ranked]:
    """Rank the rulings in these rows of `search_text`, leaving out those that do not match at all."""
    if not rows.num_rows:
        return []
    ids, first_rows, row_rulings = np.unique(
        rows["ruling_id"].to_numpy(), return_index=True, return_inverse=True
    )
    passage_ids = pc.list_flatten(rows["passage_ids"])
    match = Match(query, rows["terms"], row_rulings, known)

    def best(of_passages: np.ndarray) -> np.ndarray:
        result = np.full(len(ids), -np.inf)
        np.maximum.at(result, match.passage_rulings, of_passages)
        return result

    of_rulings, of_passages, likeness = match.word_scores()
    cosines, nearness = _cosines(meaning, passage_ids)
    terms = match.matched_terms()
    is_matched = match.matched_passages(terms)
    # A few letters in common with the query, and no word, are chance.
    has_term = best(is_matched) > 0
    signals = {
        "ruling": _scaled(of_rulings) * has_term,
        "passage": best(_scaled(of_passages)) * has_term,
        "sentence": best(_scaled(likeness)) * has_term,
        "pairs": _scaled(match.pair_scores()),
        "citations": _scaled(match.citation_scores()),
        "meaning": best(nearness),
        "recency": _recency(rows["date"].take(first_rows)),
    }
    is_named = np.isin(ids, list(named))
    scores = _combine(signals, rows.select(["court", "chamber"]).take(first_rows)) + NAMED_BONUS * is_named

    is_hit = is_named | has_term | bool(query.phrases)
    # A single word that no ruling has is a name or a slip, and its neighbours in meaning are noise.
    if meaning and (is_hit.any() or len(query.words) > 1):
        is_hit |= best(cosines) > meaning.chance_cosine

    is_header = np.repeat(np.isin(rows["section"], ["norms", "history", "heading"]), _lengths(rows))
    shown = is_matched + _scaled(of_passages) + nearness - 0.9 * is_header
    order = np.lexsort((-shown, match.passage_rulings))
    best_passages = order[np.searchsorted(match.passage_rulings[order], np.arange(len(ids)))]
    terms.update(query.parts)
    return [
        Ranked(ids[place], float(scores[place]), passage_ids[best_passages[place]].as_py(), terms)
        for place in np.argsort(-scores.round(6), kind="stable")
        if is_hit[place]
    ]


def _combine(signals: Mapping[str, np.ndarray], benches: pa.Table) -> np.ndarray:
    scores = np.sum([WEIGHTS[name] * signal for name, signal in signals.items()], axis=0)
    names = pc.binary_join_element_wise(benches["court"].fill_null(""), benches["chamber"], "\n")
    chambers = pc.dictionary_encode(names.combine_chunks()).indices.fill_null(-1).to_numpy() + 1
    votes = np.exp(VOTE_SHARPNESS * (scores - scores.max()))
    members = tally(chambers, np.arange(len(scores)), (chambers.max() + 1, len(scores)))
    # A ruling without a chamber is a chamber of its own.
    support = np.where(chambers > 0, (members @ votes)[chambers], votes)
    return scores + CHAMBER_WEIGHT * support / votes.sum()


def _cosines(meaning: Meaning | None, passage_ids: pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """Each passage's cosine with the query, and the same from 1 for the nearest to 0 for the last found.

    The second has the same scale for every encoder. Both are 0 for a passage that is not among the nearest.
    """
    if not meaning or not meaning.cosines:
        return np.zeros(len(passage_ids)), np.zeros(len(passage_ids))
    cosines = np.array([meaning.cosines.get(passage_id, 0) for passage_id in passage_ids.to_pylist()], float)
    last, best = min(meaning.cosines.values()), max(meaning.cosines.values())
    return cosines, np.where(cosines != 0, (cosines - last) / max(best - last, 1e-6), 0)


def _recency(dates: pa.ChunkedArray) -> np.ndarray:
    """1 for the newest ruling, falling with the logarithm of age; a ruling without a date is typical."""
    days = dates.cast(pa.int32()).to_numpy().astype(float)
    if np.isnan(days).all():
        return np.zeros(len(days))
    return 1 - np.log1p((np.nanmax(days) - np.nan_to_num(days, nan=np.nanmedian(days))) / 365)


def _scaled(scores: np.ndarray) -> np.ndarray:
    return scores / max(scores.max(), 1e-9)


def _lengths(rows: pa.Table) -> np.ndarray:
    return pc.list_value_length(rows["passage_ids"]).to_numpy()
