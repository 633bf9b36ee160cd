"""Similar rulings and their cluster map, for the command line, Python and the page."""

import textwrap
from collections.abc import Iterable
from statistics import mode
from typing import Any

import numpy as np
import pyarrow as pa

from sensemill.infra.store.snapshot import Snapshot, sql_in, sql_text
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.tables.citations import CITATIONS
from sensemill.schemas.tables.embeddings import SECTION_EMBEDDINGS, WHOLE_RULING
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS, SECTIONS
from sensemill.tasks.similar.model import FEWEST_RULINGS, MOST_RULINGS, ClusterMap, Neighbour, TooFewRulings

# These sections list statutes and dockets; they do not say what a ruling is about.
_PROSE = "section NOT IN ('norms', 'history', 'heading')"


class RulingMap(ClusterMap):
    def html(self, language: str = "en") -> str:
        """The plots and the clusters' rulings as one interactive page that needs no other file."""
        from sensemill.web.map_file import map_file

        return map_file(self, language)


def similar(
    snapshot: Snapshot, ruling_id: str, *, section: str | None = None, limit: int = 500
) -> list[Neighbour]:
    """The nearest rulings, best first, by the exact cosine of whole rulings or of one section."""
    ruling_id, section = snapshot.ruling_id(ruling_id), section or WHOLE_RULING
    vector = _vectors_with(snapshot, ruling_id, section)[section]
    rows = _nearest(snapshot, ruling_id, section, vector, limit)
    return _neighbours(snapshot, rows["ruling_id"].to_pylist(), _scores(rows))


def cluster_map(
    snapshot: Snapshot, ruling_id: str, *, section: str | None = None, limit: int = 500, dimensions: int = 2
) -> RulingMap:
    """The ruling and its nearest ones, projected with UMAP and clustered with HDBSCAN."""
    if dimensions not in (2, 3):
        raise SensemillError(f"A map has 2 or 3 dimensions, not {dimensions}.")
    if not FEWEST_RULINGS <= limit <= MOST_RULINGS:
        raise SensemillError(f"A map shows {FEWEST_RULINGS} to {MOST_RULINGS} neighbours, not {limit}.")
    ruling_id, section = snapshot.ruling_id(ruling_id), section or WHOLE_RULING
    own = _vectors_with(snapshot, ruling_id, section)
    rows = _nearest(snapshot, ruling_id, section, own[section], limit, "vector")
    if len(rows) < FEWEST_RULINGS:
        raise TooFewRulings(
            f"Too few rulings to cluster: {ruling_id} has {len(rows)} neighbours, and a map needs "
            f"{FEWEST_RULINGS}. List them with sensemill similar, or add rulings."
        )

    import polars as pl

    from sensemill.tasks.similar.mapping import build_map

    ids = [ruling_id, *rows["ruling_id"].to_pylist()]
    members = sql_in("ruling_id", ids)
    language = mode(snapshot.table(RULINGS, ["language"], members)["language"].to_pylist())
    read = _PROSE if section == WHOLE_RULING else f"section = {sql_text(section)}"
    passages = snapshot.table(PASSAGES, ["ruling_id", "passage_id", "text"], f"{members} AND {read}")
    # Statutes come from the whole ruling: a headnote leaves them to the header, and the facts to the reasons.
    citations = pl.DataFrame(snapshot.table(CITATIONS, where=members))
    curves = {
        name: _scores(rows if name == section else _nearest(snapshot, ruling_id, name, vector, limit))
        for name, vector in own.items()
    }
    found = build_map(
        _neighbours(snapshot, ids, [1.0, *curves[section]]),
        np.vstack([own[section], *rows["vector"].to_numpy()]),
        passages=pl.DataFrame(passages),
        citations=citations,
        language=language,
        section=section,
        scores_by_section={name: scores for name, scores in curves.items() if scores},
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
    snapshot: Snapshot, ruling_id: str, section: str, vector: np.ndarray, limit: int, *columns: str
) -> pa.Table:
    if limit < 1:
        raise SensemillError(f"The limit must be 1 or more, not {limit}.")
    (dataset,) = snapshot.datasets(SECTION_EMBEDDINGS)
    wanted = min(limit, snapshot.rows(RULINGS))
    return dataset.to_table(
        columns=["ruling_id", "_distance", *columns],
        nearest={"column": "vector", "q": vector, "k": wanted, "metric": "cosine", "use_index": False},
        filter=f"section = {sql_text(section)} AND ruling_id != {sql_text(ruling_id)}",
        prefilter=True,
    ).sort_by([("_distance", "ascending"), ("ruling_id", "ascending")])


def _scores(rows: pa.Table) -> list[float]:
    return [round(1 - distance, 5) for distance in rows["_distance"].to_pylist()]


def _neighbours(snapshot: Snapshot, ruling_ids: list[str], scores: list[float]) -> list[Neighbour]:
    cards = ruling_cards(snapshot, ruling_ids)
    return [Neighbour(**cards[id_], score=score) for id_, score in zip(ruling_ids, scores, strict=True)]
