"""Similar rulings, as a list and as a map."""

import json
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import HTMLResponse

from sensemill.schemas.tables.embeddings import WHOLE_RULING
from sensemill.similarity import ruling_cards, section_vectors
from sensemill.tasks.similar.model import FEWEST_RULINGS, MOST_RULINGS, ClusterMap, TooFewRulings
from sensemill.web.edition import Current, Edition
from sensemill.web.guard import PLOT_POLICY
from sensemill.web.rendering import Page
from sensemill.web.ruling_views import RulingId

api, pages = APIRouter(), APIRouter()

Limit = Annotated[int, Query(ge=1, le=MOST_RULINGS, description="How many neighbours")]


def _map(
    edition: Current,
    ruling_id: RulingId,
    section: str = WHOLE_RULING,
    limit: Limit = 500,
    dimensions: int = 2,
) -> ClusterMap:
    return edition.map(ruling_id, section=section, limit=limit, dimensions=dimensions)


@api.get("/similar")
def similar(
    edition: Current, ruling_id: RulingId, section: str = WHOLE_RULING, limit: Limit = 500
) -> dict[str, Any]:
    """The nearest rulings, by the cosine of whole rulings or of one section."""
    neighbours = edition.store.similar(ruling_id, section=section, limit=limit)
    return {"release": edition.store.release, "neighbours": [asdict(one) for one in neighbours]}


@api.get("/map")
def cluster_map(edition: Current, found: Annotated[ClusterMap, Depends(_map)]) -> dict[str, Any]:
    """The nearest rulings, projected and clustered."""
    return {"release": edition.store.release, **asdict(found)}


@pages.get("/similar")
def similar_page(
    page: Annotated[Page, Depends()],
    edition: Current,
    ruling_id: RulingId,
    section: str = WHOLE_RULING,
    limit: Limit = 500,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    head = _head(edition, ruling_id, section)
    neighbours = edition.store.similar(ruling_id, section=section, limit=limit) if head["sections"] else []
    return page.render("similar.html", **head, neighbours=neighbours, offset=offset)


@pages.get("/map")
def map_page(
    page: Annotated[Page, Depends()],
    edition: Current,
    ruling_id: RulingId,
    section: str = WHOLE_RULING,
    limit: Limit = 500,
    dimensions: int = 2,
) -> Response:
    from sensemill.tasks.similar.figures import cluster_colour, map_figures

    head = _head(edition, ruling_id, section)
    with suppress(TooFewRulings):
        if head["sections"]:
            found = _map(edition, ruling_id, section, limit, dimensions)
            figures = {
                name: json.loads(one.to_json()) for name, one in map_figures(found, page.words).items()
            }
            response = page.render("map.html", **head, found=found, figures=figures, colour=cluster_colour)
            response.headers["Content-Security-Policy"] = PLOT_POLICY
            return response
    return page.render("map.html", **head, found=None, fewest=FEWEST_RULINGS)


@pages.get("/map.html")
def map_file(page: Annotated[Page, Depends()], found: Annotated[ClusterMap, Depends(_map)]) -> Response:
    return HTMLResponse(
        found.html(page.language), headers={"Content-Disposition": "attachment; filename=map.html"}
    )


def _head(edition: Edition, ruling_id: str, section: str) -> dict[str, Any]:
    ruling = ruling_cards(edition.snapshot, [ruling_id])[ruling_id]
    return {
        "ruling": ruling,
        "section": section,
        "sections": list(section_vectors(edition.snapshot, ruling_id)),
    }
