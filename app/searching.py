"""Search, for the command line, Python and the web page alike.

Lance's full-text and vector indexes propose rulings, and `tasks/search/ranking.py` orders them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.settings import Settings
from sensemill.schemas.settings.search import SearchSettings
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


@dataclass(frozen=True)
class Round:
    """Hits that follow those of the earlier rounds."""

    found: list[Ranked]
    has_more: bool
    """Whether another round could find more."""
    keeps_more: bool
    """Whether it could find more that the sense filter keeps."""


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
    vectors: bool | None = None,
) -> Results:
    """The best rulings for a query; for an empty query, the newest that pass the filters.

    `before` is excluded and `after` included. `law` reads `BGB` or `§ 823 BGB`. `senses` are ids or titles:
    a hit must use each of their words in one of them. `show` lists the hits that this keeps, hides, or all.
    `vectors` overrides the setting.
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
        read_courts(court, index.courts) if court else None,
        read_section(section),
        read_laws(law, index.languages, index.find_citations),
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
        options = (
            settings.search if vectors is None else settings.search.model_copy(update={"vectors": vectors})
        )
        rounds = _ranked_rounds(index, options, parsed, filters, sense_filter.few_kept())
    else:
        rounds = _newest_rounds(index, filters, sense_filter, limit + offset)

    end = min(offset + limit, MOST_HITS)
    lists: dict[str, list[Ranked]] = {name: [] for name in SHOWN}
    last = Round([], False, False)
    for number, last in enumerate(rounds, 1):
        kept = sense_filter.passing([ranked.ruling_id for ranked in last.found])
        for ranked in last.found:
            lists["kept" if ranked.ruling_id in kept else "hidden"].append(ranked)
        lists["all"] += last.found
        # The kept hits decide how deep to look, so that the hidden ones are those that were counted.
        has_enough_kept = not last.keeps_more or len(lists["kept"]) > (limit if show == "hidden" else end)
        is_full = has_enough_kept and (
            show == "kept" or len(lists[show]) >= (end if show == "all" else offset)
        )
        gives_up = number >= sense_filter.rounds(_ROUNDS_FOR_SENSES) and len(lists["all"]) > end
        if is_full or gives_up or not last.has_more:
            break
    hits = describe(snapshot, lists[show][offset:end], parsed.citations)
    if last.has_more and parsed.citations and not (parsed.words or parsed.phrases or sense_filter.chosen):
        return Results(hits, 0 if show == "hidden" else index.count_citing(parsed, filters))
    hides_more = last.has_more and bool(sense_filter.chosen)
    is_capped = {"kept": last.keeps_more, "hidden": hides_more, "all": last.has_more}[show]
    return Results(hits, len(lists[show]), len(lists["hidden"]), is_capped, hides_more)


def courts(snapshot: Snapshot) -> list[str]:
    return sorted({court for court, _ in index_of(snapshot).courts})


def _ranked_rounds(
    index: SearchIndex, settings: SearchSettings, query: Query, filters: Filters, kept: Sequence[str] | None
) -> Iterator[Round]:
    """A later round never reorders an earlier one, so pages neither repeat nor skip a hit.

    The `kept` rulings of a rare sense are searched apart, or they would drown among the others.
    """
    named = index.named(query, filters)
    encoder = index.encoder if settings.vectors and query.words else None
    vector = encoder.encode([query.text], query.language, "query")[0] if encoder else None
    count, lowest = settings.candidates, float("inf")
    listed: set[str] = set()
    while True:
        proposed, has_more = index.by_words(query, filters, count)
        keeps_more = has_more
        if has_more and kept is not None:
            of_kept, keeps_more = index.by_words(query, replace(filters, ruling_ids=kept), count)
            proposed += of_kept
        meaning = None
        if encoder and vector is not None:
            meaning = Meaning(index.by_meaning(vector, filters, count), encoder.facts.chance_cosine)
            proposed += [passage_id.rpartition("#")[0] for passage_id in list(meaning.cosines)[: count // 2]]
        rows = index.rows(sorted({*named, *proposed}), query, filters)
        ranking = rank(query, rows, index.frequencies, meaning, named)
        found = [ranked for ranked in ranking if ranked.ruling_id not in listed]
        if found:
            excess = max(found[0].score - lowest, 0)
            found = [replace(ranked, score=ranked.score - excess) for ranked in found]
            lowest = found[-1].score
        # Once most proposals share only a few letters with the query, further ones will not do better.
        is_fruitful = count // 2 < len(ranking) < MOST_HITS
        yield Round(found, has_more and is_fruitful, keeps_more and is_fruitful)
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
        has_more = start + step < len(newest)
        yield Round([Ranked(ruling, 0.0, passage, ()) for ruling, passage in piece], has_more, has_more)
