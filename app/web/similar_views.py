"""Similar rulings, as a list and as a map."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import FileResponse, HTMLResponse

from sensemill.schemas.tables.embeddings import WHOLE_RULING
from sensemill.similarity import RulingMap, ruling_cards, section_vectors
from sensemill.tasks.similar.model import FEWEST_RULINGS, MOST_RULINGS, Neighbour, TooFewRulings
from sensemill.web.edition import Current, Edition
from sensemill.web.guard import PLOT_POLICY
from sensemill.web.rendering import Reader
from sensemill.web.ruling_views import RulingId

api, pages = APIRouter(), APIRouter()

Dimensions = Annotated[int, Query(ge=2, le=3, description="The dimensions of the projection")]


@dataclass
class Comparison:
    ruling_id: RulingId
    section: Annotated[str, Query(description="A section, or `all` for whole rulings")] = WHOLE_RULING
    limit: Annotated[int, Query(ge=1, le=MOST_RULINGS, description="How many neighbours")] = 500

    def neighbours(self, edition: Edition) -> list[Neighbour]:
        return edition.store.similar(self.ruling_id, section=self.section, limit=self.limit)

    def map(self, edition: Edition, dimensions: int) -> RulingMap:
        return edition.map(self.ruling_id, section=self.section, limit=self.limit, dimensions=dimensions)


Compared = Annotated[Comparison, Depends()]


@api.get("/similar")
def similar(edition: Current, asked: Compared) -> dict[str, Any]:
    """The nearest rulings, by the cosine of whole rulings or of one section."""
    return {"release": edition.store.release, "neighbours": list(map(asdict, asked.neighbours(edition)))}


@api.get("/map")
def cluster_map(edition: Current, asked: Compared, dimensions: Dimensions = 2) -> dict[str, Any]:
    """The nearest rulings, projected and clustered."""
    return {"release": edition.store.release, **asdict(asked.map(edition, dimensions))}


@pages.get("/similar")
def similar_page(
    page: Reader, edition: Current, asked: Compared, offset: Annotated[int, Query(ge=0)] = 0
) -> Response:
    head = _head(edition, asked)
    neighbours = asked.neighbours(edition) if asked.section in head["sections"] else []
    return page.render("similar.html", **head, neighbours=neighbours, offset=offset)


@pages.get("/map")
def map_page(page: Reader, edition: Current, asked: Compared, dimensions: Dimensions = 2) -> Response:
    from sensemill.web.map_file import map_data

    head = _head(edition, asked)
    with suppress(TooFewRulings):
        if asked.section in head["sections"]:
            response = page.render("map.html", **head, **map_data(asked.map(edition, dimensions), page))
            response.headers["Content-Security-Policy"] = PLOT_POLICY
            return response
    return page.render("map.html", **head, found=None, fewest=FEWEST_RULINGS)


@pages.get("/map.html")
def map_download(page: Reader, edition: Current, asked: Compared, dimensions: Dimensions = 2) -> Response:
    html = asked.map(edition, dimensions).html(page.language)
    return HTMLResponse(html, headers={"Content-Disposition": "attachment; filename=map.html"})


@pages.get("/plotly.js")
def plotly_script() -> Response:
    from sensemill.web.map_file import PLOTLY

    return FileResponse(PLOTLY, headers={"Cache-Control": "max-age=86400"})


def _head(edition: Edition, asked: Comparison) -> dict[str, Any]:
    return {
        "ruling": ruling_cards(edition.snapshot, [asked.ruling_id])[asked.ruling_id],
        "section": asked.section,
        "sections": list(section_vectors(edition.snapshot, asked.ruling_id)),
    }
