"""Similar rulings and their cluster map, for the command line, Python and the page."""

import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from statistics import mode
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sensemill.infra.store.snapshot import Snapshot, sql_in, sql_text
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.tables.citations import CITATIONS
from sensemill.schemas.tables.embeddings import SECTION_EMBEDDINGS, WHOLE_RULING
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS, SECTIONS
from sensemill.tasks.similar.model import FEWEST_RULINGS, MOST_RULINGS, ClusterMap, Neighbour, TooFewRulings

# These sections list statutes and dockets; they do not say what a ruling is about.
_PROSE = "section NOT IN ('norms', 'history', 'heading')"

Piece = tuple[str, pa.Array, np.ndarray]
"""A section, and some rulings' ids with their vectors of it, which have length 1."""


class RulingMap(ClusterMap):
    def html(self, language: str = "en") -> str:
        """The plots and the clusters' rulings as one interactive page that needs no other file."""
        from sensemill.web.map_file import map_file

        return map_file(self, language)


def similar(
    snapshot: Snapshot, ruling_id: str, *, section: str | None = None, limit: int = 500
) -> list[Neighbour]:
    """The nearest rulings, best first, by the exact cosine of whole rulings or of one section."""
    if limit < 1:
        raise SensemillError(f"The limit must be 1 or more, not {limit}.")
    ruling_id, section = snapshot.ruling_id(ruling_id), (section or WHOLE_RULING).lower()
    vector = _vectors_with(snapshot, ruling_id, section)[section]
    return _neighbours(snapshot, _nearest(snapshot, ruling_id, {section: vector}, limit)[section])


def cluster_map(
    snapshot: Snapshot, ruling_id: str, *, section: str | None = None, limit: int = 500, dimensions: int = 2
) -> RulingMap:
    """The ruling and its nearest ones, projected with UMAP and clustered with HDBSCAN."""
    if dimensions not in (2, 3):
        raise SensemillError(f"A map has 2 or 3 dimensions, not {dimensions}.")
    if not FEWEST_RULINGS <= limit <= MOST_RULINGS:
        raise SensemillError(f"A map shows {FEWEST_RULINGS} to {MOST_RULINGS} neighbours, not {limit}.")
    ruling_id, section = snapshot.ruling_id(ruling_id), (section or WHOLE_RULING).lower()
    own = _vectors_with(snapshot, ruling_id, section)
    nearest = _nearest(snapshot, ruling_id, own, limit)
    if (count := len(nearest[section])) < FEWEST_RULINGS:
        raise TooFewRulings(
            f"Too few rulings to cluster: {ruling_id} has {count} neighbours, and a map needs "
            f"{FEWEST_RULINGS}. List them with sensemill similar, or add rulings."
        )

    import polars as pl

    from sensemill.tasks.similar.mapping import build_map

    scores = {ruling_id: 1.0} | nearest[section]
    members, in_section = sql_in("ruling_id", scores), f"section = {sql_text(section)}"
    rows = snapshot.table(SECTION_EMBEDDINGS, ["ruling_id", "vector"], f"{members} AND {in_section}")
    vectors = dict(zip(rows["ruling_id"].to_pylist(), rows["vector"].to_numpy(), strict=True))
    language = mode(snapshot.table(RULINGS, ["language"], members)["language"].to_pylist())
    read = _PROSE if section == WHOLE_RULING else in_section
    passages = snapshot.table(PASSAGES, ["ruling_id", "passage_id", "text"], f"{members} AND {read}")
    # Statutes come from the whole ruling: a headnote leaves them to the header, and the facts to the reasons.
    citations = pl.DataFrame(snapshot.table(CITATIONS, where=members))
    found = build_map(
        _neighbours(snapshot, scores),
        np.vstack([vectors[member] for member in scores]),
        passages=pl.DataFrame(passages),
        citations=citations,
        language=language,
        section=section,
        scores_by_section={name: list(nearest[name].values()) for name in own if nearest[name]},
        dimensions=dimensions,
    )
    return RulingMap(**vars(found))


def section_vectors(snapshot: Snapshot, ruling_id: str) -> dict[str, np.ndarray]:
    """The ruling's vectors by section, in reading order after the whole ruling's."""
    rows = snapshot.table(SECTION_EMBEDDINGS, ["section", "vector"], f"ruling_id = {sql_text(ruling_id)}")
    found = dict(zip(rows["section"].to_pylist(), rows["vector"].to_numpy(), strict=True))
    return {section: found[section] for section in (WHOLE_RULING, *SECTIONS) if section in found}


def ruling_cards(snapshot: Snapshot, ruling_ids: Iterable[str]) -> dict[str, dict[str, Any]]:
    """What a list shows of each ruling, by id. The start of the text stands in for a missing title."""
    columns = ["ruling_id", "court", "chamber", "date", "docket", "title"]
    rows = snapshot.table(RULINGS, columns, sql_in("ruling_id", ruling_ids)).to_pylist()
    cards = {row["ruling_id"]: row for row in rows}
    if untitled := [row["ruling_id"] for row in rows if not row["title"]]:
        where = f"{sql_in('ruling_id', untitled)} AND position < 8 AND {_PROSE}"
        openings = snapshot.table(PASSAGES, ["ruling_id", "position", "text"], where).sort_by("position")
        for row in openings.to_pylist():
            card = cards[row["ruling_id"]]
            card["title"] = card["title"] or textwrap.shorten(row["text"][:400], 220, placeholder=" …")
    return cards


def _vectors_with(snapshot: Snapshot, ruling_id: str, section: str) -> dict[str, np.ndarray]:
    own = section_vectors(snapshot, ruling_id)
    if not own:
        raise SensemillError(f"{ruling_id} has no vector in this release. Run: sensemill embed.")
    if section not in own:
        raise SensemillError(f"{ruling_id} has no section {section!r}. Name one of {', '.join(own)}.")
    return own


def _nearest(
    snapshot: Snapshot, ruling_id: str, own: dict[str, np.ndarray], limit: int
) -> dict[str, dict[str, float]]:
    """For each section in `own`, the cosines of the nearest other rulings, by id and best first."""
    pieces = _whole_rulings(snapshot) if list(own) == [WHOLE_RULING] else _pieces(snapshot, own)
    scored = defaultdict(list)
    for section, ids, vectors in pieces:
        cosines = (vectors @ own[section]).astype(float).round(5).clip(-1, 1)
        scored[section].append(pa.table({"id": ids, "cosine": cosines}))
    nearest = {}
    for section, tables in scored.items():
        rows = pa.concat_tables(tables)
        order = [("cosine", "descending"), ("id", "ascending")]
        best = rows.take(pc.select_k_unstable(rows, min(limit + 1, len(rows)), order)).to_pylist()
        others = [(row["id"], row["cosine"]) for row in best if row["id"] != ruling_id]
        nearest[section] = dict(others[:limit])
    return nearest


def _pieces(snapshot: Snapshot, sections: Collection[str]) -> Iterator[Piece]:
    """The sections lie interleaved, so reading them all is several times faster than Lance's filter."""
    for batch in snapshot.batches(SECTION_EMBEDDINGS, ["ruling_id", "section", "vector"]):
        for section in sections:
            if rows := batch.filter(pc.equal(batch["section"], section)):
                yield section, rows["ruling_id"], rows["vector"].flatten().to_numpy().reshape(len(rows), -1)


@lru_cache(maxsize=1)
def _whole_rulings(snapshot: Snapshot) -> list[Piece]:
    """Kept in memory, because every ruling's page asks for them."""
    return list(_pieces(snapshot, [WHOLE_RULING]))


def _neighbours(snapshot: Snapshot, scores: dict[str, float]) -> list[Neighbour]:
    cards = ruling_cards(snapshot, scores)
    return [Neighbour(**cards[ruling_id], score=score) for ruling_id, score in scores.items()]
