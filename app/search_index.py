"""A release as search sees it: Lance's indexes, and what is kept in memory between queries."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from lance.query import BooleanQuery, MatchQuery, Occur, PhraseQuery

from sensemill.citation_graph import release_finder
from sensemill.infra.store.snapshot import Snapshot, sql_in
from sensemill.schemas.errors import SensemillError, StoreError
from sensemill.schemas.tables.embeddings import EMBEDDINGS
from sensemill.schemas.tables.rulings import RULINGS
from sensemill.schemas.tables.search import SEARCH_TEXT, TERM_COUNTS
from sensemill.search_filters import Filters
from sensemill.tasks.citations.citation import Citation
from sensemill.tasks.embeddings.encoder import Encoder, open_encoder
from sensemill.tasks.search.compounds import with_compounds
from sensemill.tasks.search.frequencies import Frequencies
from sensemill.tasks.search.grams import hash_gram, hash_terms
from sensemill.tasks.search.query import Query, parse_query
from sensemill.tasks.search.terms import stem_ends

MOST_KEYS = 40
"""The index is asked for a query's rarest terms only, which keeps a long query quick in a large store."""
PROBES = 20
_TELLING_SECTIONS = ["headnote", "title", "order", "questions", "facts", "reasons", "other"]
_ROW_COLUMNS = ["ruling_id", "section", "court", "chamber", "date", "passage_ids", "terms"]

_kept: WeakKeyDictionary[Snapshot, dict[Any, Any]] = WeakKeyDictionary()
_lock = threading.Lock()
Kept = TypeVar("Kept")


def kept_with(snapshot: Snapshot, make: Callable[[Snapshot], Kept]) -> Kept:
    """Make something once per snapshot, and keep it for as long as the snapshot lives."""
    with _lock:
        made = _kept.setdefault(snapshot, {})
        if make not in made:
            # It gets a copy, or it would keep its own key alive.
            made[make] = make(Snapshot(snapshot.location, snapshot.manifest))
        return made[make]


def index_of(snapshot: Snapshot) -> "SearchIndex":
    return kept_with(snapshot, SearchIndex)


class SearchIndex:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    @cached_property
    def languages(self) -> list[str]:
        """The commonest first."""
        counts = pc.value_counts(self.snapshot.table(RULINGS, ["language"])["language"]).to_pylist()
        return [
            count["values"] for count in sorted(counts, key=lambda count: (-count["counts"], count["values"]))
        ]

    @cached_property
    def courts(self) -> list[tuple[str, str]]:
        """Each court with its language."""
        rows = self.snapshot.table(RULINGS, ["court", "language"], "court IS NOT NULL")
        distinct = rows.group_by(["court", "language"]).aggregate([]).to_pylist()
        return sorted((row["court"], row["language"]) for row in distinct)

    @cached_property
    def encoder(self) -> Encoder | None:
        from sensemill.flows.embeddings import release_encoder

        return open_encoder(release_encoder(self.snapshot)) if self.snapshot.rows(EMBEDDINGS) else None

    @cached_property
    def frequencies(self) -> Frequencies:
        return Frequencies.read(self.snapshot.table(TERM_COUNTS))

    def find_citations(self, text: str, language: str) -> list[Citation]:
        """With laws named as in the release. None in a language whose citations cannot be found."""
        try:
            return release_finder(self.snapshot, language).find(text)
        except StoreError:
            raise
        except SensemillError:
            return []

    def parse(self, typed: str) -> Query:
        """Read the query in that language of the release in which most of it is known."""
        known = self.frequencies

        def familiarity(query: Query) -> float:
            unknown = np.count_nonzero(known.of(hash_terms(query.words)) == 0)
            return 10 * len(query.citations) - unknown - len(query.words) / 10

        readings = [parse_query(typed, language, self.find_citations) for language in self.languages]
        return with_compounds(max(readings, key=familiarity), known)

    def named(self, query: Query, filters: Filters) -> list[str]:
        """The rulings whose docket, ECLI or id the query gives."""
        if not query.names:
            return []
        rows = self._full_text(MatchQuery(" ".join(query.names), "terms"), filters, 1000)
        return sorted(set(rows["ruling_id"].to_pylist()))

    def by_words(self, query: Query, filters: Filters, count: int) -> tuple[list[str], bool]:
        """The best rulings by BM25, and whether there are more."""
        clauses: list[tuple[Occur, Any]] = [
            (Occur.MUST, PhraseQuery(" ".join(phrase), "terms")) for phrase in query.phrases
        ]
        if keys := self._keys(query):
            clauses.append((Occur.SHOULD, MatchQuery(" ".join(keys), "terms")))
        if not clauses:
            return [], False
        rows = self._full_text(
            clauses[0][1] if len(clauses) == 1 else BooleanQuery(clauses), filters, 3 * count
        )
        scores: Counter[str] = Counter()
        for ruling_id, score in zip(rows["ruling_id"].to_pylist(), rows["_score"].to_pylist(), strict=True):
            scores[ruling_id] += score
        best = sorted(scores, key=lambda ruling_id: (-scores[ruling_id], ruling_id))
        return best[:count], len(best) > count or rows.num_rows == 3 * count

    def count_citing(self, query: Query, filters: Filters) -> int:
        """The hits of a query that is nothing but citations."""
        rows = self._full_text(MatchQuery(" ".join([*query.citations, *query.names]), "terms"), filters, None)
        return len(rows["ruling_id"].unique())

    def by_meaning(self, vector: np.ndarray, filters: Filters, count: int) -> dict[str, float]:
        """The nearest passages with their cosines, nearest first."""
        (dataset,) = self.snapshot.datasets(EMBEDDINGS)
        where = filters.sql(with_laws=False)
        # Left to itself Lance may probe every partition. That is needed only under a narrow filter.
        for probes in ({"nprobes": PROBES}, {"minimum_nprobes": PROBES}):
            nearest = {"column": "vector", "q": vector, "k": count, "metric": "dot", **probes}
            rows = dataset.to_table(
                ["passage_id", "_distance"], filter=where, nearest=nearest, prefilter=True
            )
            if rows.num_rows == count or not where:
                break
        return dict(zip(rows["passage_id"].to_pylist(), 1 - rows["_distance"].to_numpy(), strict=True))

    def newest(self, filters: Filters) -> list[tuple[str, str]]:
        """Every ruling that passes the filters, with the first passage of its most telling section."""
        (dataset,) = self.snapshot.datasets(SEARCH_TEXT)
        columns = {name: name for name in ("ruling_id", "date", "section")} | {
            "first": "array_element(passage_ids, 1)"
        }
        rows = dataset.to_table(columns, filter=filters.sql())
        rows = rows.append_column("rank", pc.index_in(rows["section"], pa.array(_TELLING_SECTIONS)))
        rows = rows.sort_by([("date", "descending"), ("ruling_id", "ascending"), ("rank", "ascending")])
        firsts = rows.take(np.sort(np.unique(rows["ruling_id"].to_numpy(), return_index=True)[1]))
        return list(zip(firsts["ruling_id"].to_pylist(), firsts["first"].to_pylist(), strict=True))

    def rows(self, ruling_ids: Sequence[str], query: Query, filters: Filters) -> pa.Table:
        """The rows of those of the rulings that pass the filters and have every phrase."""
        rows = self.snapshot.table(SEARCH_TEXT, _ROW_COLUMNS, filters.sql(sql_in("ruling_id", ruling_ids)))
        for phrase in query.phrases:
            found = pc.match_substring_regex(rows["terms"], rf"\n(?:.* )?\Q{' '.join(phrase)}\E(?: |\n|$)")
            rows = rows.filter(pc.is_in(rows["ruling_id"], rows["ruling_id"].filter(found)))
        return rows.sort_by([("ruling_id", "ascending"), ("section", "ascending")])

    def _keys(self, query: Query) -> list[str]:
        terms = list(dict.fromkeys([*query.citations, *query.stems, *query.parts]))
        ends = [end for end in stem_ends(terms) if end not in terms]
        counts = self.frequencies.of(np.concatenate([hash_terms(terms), hash_gram(ends)]))
        rarest = np.argsort(counts, kind="stable")
        # A term that is too rare to be counted costs next to nothing.
        unseen = min(int(np.count_nonzero(counts == 0)), 10 * MOST_KEYS)
        keys = [*terms, *ends]
        return [keys[place] for place in rarest[: MOST_KEYS + unseen]]

    def _full_text(self, query: Any, filters: Filters, limit: int | None) -> pa.Table:
        (dataset,) = self.snapshot.datasets(SEARCH_TEXT)
        return dataset.to_table(
            ["ruling_id", "_score"], filter=filters.sql(), full_text_query=query, limit=limit, prefilter=True
        )
