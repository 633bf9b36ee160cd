"""Searching, and the senses of what is being typed."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response

from sensemill.schemas.errors import SensemillError, StoreError
from sensemill.schemas.tables.rulings import RULINGS
from sensemill.search_senses import query_senses
from sensemill.searching import courts
from sensemill.web.edition import Current, Edition
from sensemill.web.rendering import Reader

api, pages = APIRouter(), APIRouter()

LONGEST_QUERY = 2000

Words = Annotated[str, Query(max_length=LONGEST_QUERY, description="Words, citations and dockets")]
Granularity = Annotated[float | None, Query(ge=0, le=1, description="Lower values merge similar senses")]


@dataclass
class Asked:
    q: Words = ""
    sense: Annotated[tuple[str, ...], Query(description="Keep these senses, by id or title")] = ()
    show: Annotated[Literal["kept", "hidden", "all"], Query(description="Which side of `sense`")] = "kept"
    court: str = ""
    section: str = ""
    law: Annotated[str, Query(description="A cited law or provision: `BGB`, `§ 823 BGB`")] = ""
    after: Annotated[str, Query(description="A date, itself included")] = ""
    before: Annotated[str, Query(description="A date, itself excluded")] = ""
    limit: Annotated[int, Query(ge=1, le=500)] = 10
    offset: Annotated[int, Query(ge=0, le=1_000_000)] = 0

    @property
    def filters(self) -> dict[str, str]:
        names = ("court", "section", "law", "after", "before")
        return {name: value for name in names if (value := getattr(self, name).strip())}

    @property
    def is_empty(self) -> bool:
        return not (self.q.strip() or self.filters)

    def run(self, edition: Edition, senses: list[str]) -> Any:
        return edition.store.search(
            self.q, self.limit, offset=self.offset, senses=senses, show=self.show, **self.filters
        )


@api.get("/search")
def search(edition: Current, asked: Annotated[Asked, Depends()]) -> dict[str, Any]:
    """The best rulings for a query."""
    return {"release": edition.store.release, **asked.run(edition, list(asked.sense)).as_json()}


@api.get("/senses")
def senses(edition: Current, q: Words, granularity: Granularity = None) -> dict[str, Any]:
    """The ambiguous words of a query, with each sense's gloss and number of rulings."""
    words = query_senses(edition.snapshot, edition.settings, q, granularity)
    return {"release": edition.store.release, "words": [asdict(word) for word in words]}


def _choices(
    edition: Current, asked: Annotated[Asked, Depends()], granularity: Granularity = None
) -> dict[str, Any]:
    """The page names a group of senses by any one of them, and forgets those of a deleted word."""
    default = edition.settings.search.granularity
    granularity = default if granularity is None else granularity
    typed = asked.q if edition.filters_by_sense else ""
    found = query_senses(edition.snapshot, edition.settings, typed, granularity)
    words = list({word.word: word for word in found}.values())
    wanted = set(asked.sense)
    chosen = [sense for word in words for sense in word.senses if wanted & {*sense.sense_ids, sense.title}]
    return {"words": words, "chosen": chosen, "granularity": granularity, "default_granularity": default}


Choices = Annotated[dict[str, Any], Depends(_choices)]


@pages.get("/senses")
def senses_fragment(page: Reader, choices: Choices) -> Response:
    return page.render("senses.html", **choices)


@pages.get("/")
def search_page(
    page: Reader, edition: Current, asked: Annotated[Asked, Depends()], choices: Choices
) -> Response:
    hits = problem = None
    if not asked.is_empty:
        try:
            hits = asked.run(edition, [id_ for sense in choices["chosen"] for id_ in sense.sense_ids])
        except StoreError:
            raise
        except SensemillError as error:
            problem = str(error)
    return page.render(
        "search.html",
        400 if problem else 200,
        **choices,
        asked=asked,
        hits=hits,
        problem=problem,
        courts=courts(edition.snapshot),
        sections=edition.sections,
        suggestions=edition.suggestions if asked.is_empty else [],
        newest=edition.newest if asked.is_empty else [],
        rulings=edition.snapshot.rows(RULINGS),
        release=edition.store.release,
        longest_query=LONGEST_QUERY,
    )
