"""Search, for the command line, Python and the web page alike.

Lance's full-text and vector indexes propose rulings, and `tasks/search/ranking.py` orders them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.facts import languages_with
from sensemill.schemas.settings import Settings
from sensemill.schemas.tables.rulings import RULINGS
from sensemill.schemas.tables.search import SEARCH_TEXT
from sensemill.search_filters import Day, Filters, read_courts, read_day, read_laws, read_section
from sensemill.search_index import SearchIndex, index_of
from sensemill.search_results import Results, describe
from sensemill.search_senses import SenseFilter
from sensemill.tasks.search.query import Query
from sensemill.tasks.search.ranking import Meaning, Ranked, rank

SHOWN = ("kept", "hidden", "all")
MOST_HITS = 10_000
"""How far a list can be paged."""
_GROWTH = 4
_ROUNDS_FOR_SENSES = 3
"""A sense filter that leaves a page short looks this often for more, each time further down."""

Round = tuple[list[Ranked], bool]
"""Hits that follow those of the earlier rounds, and whether another round could find more."""


def search(
    snapshot: Snapshot,
    settings: Settings,
    query: str,
    *,
    limit: int = 10,
    offset: int = 0,
    before: Day = None,
    after: Day = None,
    court: str | None = None,
    section: str | None = None,
    law: str | None = None,
    senses: str | Sequence[str] = (),
    show: str = "kept",
) -> Results:
    """The best rulings for a query; for an empty query, the newest that pass the filters.

    `before` is excluded and `after` included. `law` reads `BGB` or `§ 823 BGB`. `senses` are ids or titles:
    a hit must use each of their words in one of them. `show` lists the hits that this keeps, hides, or all.
    """
    if limit < 0 or offset < 0 or offset >= MOST_HITS:
        raise SensemillError(
            f"The limit and the offset cannot be negative, and a list ends at {MOST_HITS:,} hits."
        )
    if show not in SHOWN:
        raise SensemillError(f"Cannot show {show!r} hits. Use one of: {', '.join(SHOWN)}.")
    index = index_of(snapshot)
    filters = Filters(
        read_day("before", before),
        read_day("after", after),
        read_courts(court, _short_names(index, court)),
        read_section(section),
        read_laws(law, index.languages),
    )
    if not snapshot.rows(RULINGS):
        return Results()
    if not snapshot.rows(SEARCH_TEXT):
        raise SensemillError("This release has no search index. Build it: sensemill rulings.")
    parsed = index.parse(query)
    sense_filter = SenseFilter(
        snapshot, settings, [senses] if isinstance(senses, str) else senses, parsed.text
    )
    if parsed.text:
        rounds = _ranked_rounds(index, settings, parsed, filters)
    else:
        rounds = _newest_rounds(index, filters, sense_filter, limit + offset)

    end = min(offset + limit, MOST_HITS)
    lists: dict[str, list[Ranked]] = {name: [] for name in SHOWN}
    has_more = False
    for number, (found, has_more) in enumerate(rounds, 1):
        kept = sense_filter.passing([ranked.ruling_id for ranked in found])
        for ranked in found:
            lists["kept" if ranked.ruling_id in kept else "hidden"].append(ranked)
        lists["all"] += found
        # The kept hits decide how deep to look, so that the hidden ones are those that were counted.
        is_full = len(lists["kept"]) > (limit if show == "hidden" else end) and len(lists[show]) >= offset
        gives_up = number >= sense_filter.rounds(_ROUNDS_FOR_SENSES) and len(lists["all"]) > end
        if is_full or gives_up or not has_more:
            break
    hits = describe(snapshot, lists[show][offset:end], parsed.citations)
    if has_more and parsed.citations and not (parsed.words or parsed.phrases or sense_filter.chosen):
        return Results(hits, 0 if show == "hidden" else index.count_citing(parsed, filters))
    return Results(hits, len(lists[show]), len(lists["hidden"]), has_more)


def courts(snapshot: Snapshot) -> list[str]:
    return sorted({court for court, _ in index_of(snapshot).courts})


def _ranked_rounds(index: SearchIndex, settings: Settings, query: Query, filters: Filters) -> Iterator[Round]:
    """A later round never reorders an earlier one, so pages neither repeat nor skip a hit."""
    named = index.named(query, filters)
    encoder = index.encoder if settings.search.vectors and query.words else None
    vector = encoder.encode([query.text], query.language, "query")[0] if encoder else None
    count, lowest = settings.search.candidates, float("inf")
    listed: set[str] = set()
    while True:
        proposed, has_more = index.by_words(query, filters, count)
        near = [] if vector is None else index.by_meaning(vector, filters, count // 2)
        rows = index.rows(sorted({*named, *proposed, *near}), query, filters)
        meaning = None
        if encoder and vector is not None:
            passages = index.vectors(rows["ruling_id"].unique().to_pylist())
            meaning = Meaning(vector, passages, encoder.facts.chance_cosine)
        ranking = rank(query, rows, index.frequencies, meaning, named)
        found = [ranked for ranked in ranking if ranked.ruling_id not in listed]
        if found:
            excess = max(found[0].score - lowest, 0)
            found = [replace(ranked, score=ranked.score - excess) for ranked in found]
            lowest = found[-1].score
        # Once most proposals share only a few letters with the query, further ones will not do better.
        yield found, has_more and len(ranking) > count // 2 and len(ranking) < MOST_HITS
        listed.update(ranked.ruling_id for ranked in found)
        count *= _GROWTH


def _newest_rounds(
    index: SearchIndex, filters: Filters, sense_filter: SenseFilter, wanted: int
) -> Iterator[Round]:
    if filters.sql() is None and not sense_filter.chosen:
        return
    newest = index.newest(filters)
    # Tagging on demand is slow, so then the list is filtered piece by piece.
    step = max(wanted + 1, 100) if sense_filter.tags_on_demand else max(len(newest), 1)
    for start in range(0, len(newest), step):
        piece = newest[start : start + step]
        yield (
            [Ranked(ruling_id, 0.0, passage_id, ()) for ruling_id, passage_id in piece],
            start + step < len(newest),
        )


def _short_names(index: SearchIndex, typed: str | None) -> dict[str, str]:
    """The short name of each court, and of the one that was typed."""
    if not typed:
        return {}
    from sensemill.tasks.citations.cases import court_key

    known = languages_with("citations.toml")

    def short(court: str, language: str) -> str:
        return (
            court_key(court.title() if court.islower() else court, language) if language in known else court
        )

    pairs = [*((typed, language) for language in index.languages[:1]), *index.courts]
    return {court: short(court, language) for court, language in pairs}
