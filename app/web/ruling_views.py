"""One ruling, with its tags, its citations and the rulings around it."""

from collections import defaultdict
from dataclasses import asdict
from itertools import groupby
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response

from sensemill.citation_graph import cited_by
from sensemill.infra.store.snapshot import Snapshot, sql_in, sql_text
from sensemill.schemas.tables.citations import CITATION_GRAPH, CITATIONS
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS
from sensemill.schemas.tables.wiki import SENSES
from sensemill.search_senses import ruling_tags
from sensemill.similarity import ruling_cards, section_vectors
from sensemill.tasks.citations.finder import spell_law
from sensemill.web.edition import Current, Edition, NotFound
from sensemill.web.rendering import Reader

api, pages = APIRouter(), APIRouter()

SIMILAR_RULINGS = 5
_HEADER = ["ruling_id", "court", "chamber", "date", "docket", "ecli", "language", "title", "kind", "labels"]

Row = dict[str, Any]


def _ruling_id(
    edition: Current, typed: Annotated[str, Query(alias="id", description="An id, ECLI or docket")]
) -> str:
    found = edition.snapshot.matching_ruling_ids(typed)
    if not found:
        raise NotFound("no_ruling", typed)
    # Where several fit, the snapshot's error lists them.
    return found[0] if len(found) == 1 else edition.snapshot.ruling_id(typed)


RulingId = Annotated[str, Depends(_ruling_id)]


@api.get("/ruling")
def ruling(edition: Current, ruling_id: RulingId) -> Row:
    """A ruling's passages with their tags and citations, the rulings that cite it, and the most similar."""
    snapshot, own = edition.snapshot, f"ruling_id = {sql_text(ruling_id)}"
    (header,) = snapshot.table(RULINGS, _HEADER, own).to_pylist()
    columns = ["passage_id", "position", "section", "margin_number", "text"]
    passages = snapshot.table(PASSAGES, columns, own).sort_by("position").to_pylist()
    tags, citations = _tags(edition, ruling_id), _citations(snapshot, own, header["language"])
    citing = cited_by(snapshot, ruling_id)
    cards = ruling_cards(snapshot, (one.ruling_id for one in citing))
    has_vector = bool(section_vectors(snapshot, ruling_id))
    similar = edition.store.similar(ruling_id, limit=SIMILAR_RULINGS) if has_vector else []
    return {
        "release": edition.store.release,
        "ruling": header,
        "passages": [
            p | {"tags": tags[p["passage_id"]], "citations": citations[p["passage_id"]]} for p in passages
        ],
        "cited_by": [asdict(one) | cards[one.ruling_id] for one in citing],
        "similar": [asdict(one) for one in similar],
    }


@pages.get("/ruling")
def ruling_page(page: Reader, data: Annotated[Row, Depends(ruling)]) -> Response:
    # The title line is already the page's heading.
    shown = [p for p in data["passages"] if (p["section"], p["text"]) != ("title", data["ruling"]["title"])]
    for passage in shown:
        links = [one for one in passage["citations"] if one["cited_ruling_id"] or one["query"]]
        senses = [tag for tag in passage["tags"] if tag["title"]]
        passage["marks"] = [(mark["start"], mark["end"], mark) for mark in (*links, *senses)]
    runs = groupby(shown, key=lambda passage: passage["section"])
    return page.render(
        "ruling.html", **data, sections=[{"name": name, "passages": list(run)} for name, run in runs]
    )


def _tags(edition: Edition, ruling_id: str) -> dict[str, list[Row]]:
    tags = ruling_tags(edition.snapshot, edition.settings, [ruling_id]).drop_columns("ruling_id").to_pylist()
    used = sql_in("sense_id", {tag["sense_id"] for tag in tags} - {None})
    titles = {
        row["sense_id"]: row["title"]
        for row in edition.snapshot.table(SENSES, ["sense_id", "title"], used).to_pylist()
    }
    return _by_passage([tag | {"title": titles.get(tag["sense_id"])} for tag in tags])


def _citations(snapshot: Snapshot, own: str, language: str) -> dict[str, list[Row]]:
    """Each gets the ruling that it leads to, if there is just one, and a query for what it cites."""
    leads_to = defaultdict(list)
    for edge in snapshot.table(CITATION_GRAPH, where=own).to_pylist():
        leads_to[edge["passage_id"], edge["start"]].append(edge["cited_ruling_id"])
    citations = snapshot.table(CITATIONS, ["passage_id", "start", "end", "kind", "targets"], own).to_pylist()
    for citation in citations:
        cited = leads_to[citation["passage_id"], citation["start"]]
        citation["cited_ruling_id"] = cited[0] if len(cited) == 1 else None
        spelled = [_spell(target, citation["kind"], language) for target in citation["targets"]]
        citation["query"] = "; ".join(dict.fromkeys(filter(None, spelled))) or None
        citation["targets"] = [
            {name: value for name, value in t.items() if value} for t in citation["targets"]
        ]
    return _by_passage(citations)


def _spell(target: Row, kind: str, language: str) -> str | None:
    if kind == "case":
        return target["docket"] or target["ecli"] or target["reporter"]
    return spell_law(target["law"], target["section"], language) if kind == "law" and target["law"] else None


def _by_passage(spans: list[Row]) -> dict[str, list[Row]]:
    grouped = defaultdict(list)
    for span in sorted(spans, key=lambda span: span["start"]):
        grouped[span.pop("passage_id")].append(span)
    return grouped
