"""Which tags go into a dataset or a sample."""

import datetime
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from typing import Any

import polars as pl

from sensemill.flows.sense_models import TAG_LAYER
from sensemill.infra.store.snapshot import Snapshot, sql_in
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.tables.accounts import LEDGER
from sensemill.schemas.tables.rulings import RULINGS
from sensemill.schemas.tables.senses import SENSE_TAGS
from sensemill.schemas.tables.wiki import SENSES
from sensemill.search_filters import Day, Filters, read_courts, read_day
from sensemill.tasks.datasets.uses import split_of

Names = str | Sequence[str] | None


@dataclass(frozen=True)
class TagFilters:
    """Checked against a release, and in its spellings."""

    words: list[str]
    courts: list[str]
    after: datetime.date | None
    before: datetime.date | None
    min_probability: float
    keep_unlisted: bool

    def given(self) -> dict[str, Any]:
        given = {name: value for name, value in asdict(self).items() if value}
        return {k: v.isoformat() if isinstance(v, datetime.date) else v for k, v in given.items()}

    def tag_sql(self, *more: str) -> str:
        clauses = [*more, *[sql_in("word", self.words)] * bool(self.words)]
        return " AND ".join(clauses + ["sense_id IS NOT NULL"] * (not self.keep_unlisted))

    def nothing_passes(self) -> SensemillError:
        return SensemillError("No tag passes the filters, so nothing was written. Loosen one of them.")


def read_filters(
    snapshot: Snapshot,
    word: Names,
    court: Names,
    after: Day,
    before: Day,
    min_probability: float,
    keep_unlisted: bool,
) -> TagFilters:
    if not 0 <= min_probability <= 1:
        raise SensemillError(
            f"The least probability is {min_probability}. Give one from 0 to 1, such as 0.9."
        )
    days = read_day("after", after), read_day("before", before)
    if not snapshot.rows(SENSE_TAGS):
        raise SensemillError(f"Release {snapshot.manifest.number} has no sense tags. Run: sensemill tag.")
    words, courts = _words(snapshot, _listed(word)), _courts(snapshot, _listed(court))
    return TagFilters(words, courts, *days, min_probability, keep_unlisted)


def choose_rulings(snapshot: Snapshot, filters: TagFilters) -> pl.DataFrame:
    """The rulings that pass the filters and could have tags, by id, with `split` and whether `tagged`."""
    where = Filters(filters.before, filters.after, filters.courts or None)
    of_wikis = sql_in("language", snapshot.partitions(SENSES))
    columns = ["ruling_id", "court", "date", "language", "characters"]
    rulings = pl.DataFrame(snapshot.table(RULINGS, columns, where.sql(of_wikis))).sort("ruling_id")
    tagged = pl.Series(snapshot.table(LEDGER.part(TAG_LAYER), ["ruling_id"])["ruling_id"])
    return rulings.with_columns(
        split=pl.Series(map(split_of, rulings["ruling_id"]), dtype=pl.String),
        tagged=pl.col("ruling_id").is_in(tagged.implode()),
    )


def _listed(names: Names) -> list[str]:
    typed = [names] if isinstance(names, str) else names or []
    return [unicodedata.normalize("NFC", name.strip()) for name in typed]


def _words(snapshot: Snapshot, typed: list[str]) -> list[str]:
    if not typed:
        return []
    known = set(snapshot.table(SENSES, ["word"])["word"].unique().to_pylist())
    words = set()
    for word in typed:
        meant = {word} & known or {other for other in known if other.lower() == word.lower()}
        if not meant:
            near = get_close_matches(
                word, [other for other in known if other[:1].lower() == word[:1].lower()]
            )
            way_out = f"Did you mean {' or '.join(near)}?" if near else "The table senses lists them."
            raise SensemillError(f"{word!r} is not one of the release's ambiguous words. {way_out}")
        words |= meant
    return sorted(words)


def _courts(snapshot: Snapshot, typed: list[str]) -> list[str]:
    if not typed:
        return []
    from sensemill.search_index import index_of

    with_languages, courts = index_of(snapshot).courts, set()
    known = {court for court, _ in with_languages}
    for name in typed:
        meant = known.intersection(read_courts(name, with_languages) or ())
        if not meant:
            near = get_close_matches(name, known, n=5, cutoff=0)
            way_out = f"Its courts include {', '.join(near)}." if near else "Its rulings name no court."
            raise SensemillError(f"The release has no ruling of the court {name!r}. {way_out}")
        courts |= meant
    return sorted(courts)
