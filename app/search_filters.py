"""The filters of a search, as SQL for Lance."""

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sensemill.infra.store.snapshot import sql_in, sql_text
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.tables.rulings import SECTIONS
from sensemill.tasks.search.query import clean_query, read_citations
from sensemill.tasks.search.shorthand import law_spellings
from sensemill.tasks.search.terms import law_term, squeeze

Day = str | datetime.date | None


@dataclass(frozen=True)
class Filters:
    before: datetime.date | None = None
    after: datetime.date | None = None
    courts: Sequence[str] | None = None
    section: str | None = None
    laws: Sequence[str] = ()
    """Terms, of which a ruling must cite one."""

    def sql(self, *more: str, with_laws: bool = True) -> str | None:
        """The table of vectors has every column but `laws`."""
        clauses = [
            self.before and f"date < DATE '{self.before}'",
            self.after and f"date >= DATE '{self.after}'",
            self.courts is not None and sql_in("court", self.courts),
            self.section and f"section = {sql_text(self.section)}",
            self.laws and with_laws and f"array_has_any(laws, [{', '.join(map(sql_text, self.laws))}])",
        ]
        return (
            " AND ".join(clause for clause in (*more, *clauses) if isinstance(clause, str) and clause) or None
        )


def read_day(name: str, typed: Day) -> datetime.date | None:
    if isinstance(typed, datetime.date):
        return datetime.date(typed.year, typed.month, typed.day)
    if not typed:
        return None
    try:
        if dotted := re.fullmatch(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})", typed.strip()):
            return datetime.date(*map(int, reversed(dotted.groups())))
        return datetime.date.fromisoformat(typed.strip())
    except ValueError:
        raise SensemillError(f"{name}: {typed!r} is not a date. Write it as 2020-12-31.") from None


def read_section(typed: str | None) -> str | None:
    if typed and typed.lower() not in SECTIONS:
        raise SensemillError(f"There is no section {typed!r}. Use one of: {', '.join(SECTIONS)}.")
    return typed.lower() if typed else None


def read_courts(typed: str | None, short_names: Mapping[str, str]) -> list[str] | None:
    """The release's courts that are meant: `bgh`, `Bundesgerichtshof`, or `OLG` for all of that kind."""
    if not typed or not typed.strip():
        return None
    wanted = squeeze(typed)
    wanted_short = {squeeze(short) for court, short in short_names.items() if squeeze(court) == wanted}
    return [
        court
        for court, short in short_names.items()
        if {squeeze(court), squeeze(short), squeeze(short.partition(" ")[0])} & {wanted, *wanted_short}
    ]


def read_laws(typed: str | None, languages: Sequence[str]) -> list[str]:
    """The terms for `BGB` or `§ 823 BGB`."""
    text = clean_query(typed or "")
    if not text:
        return []
    terms = [law_term(law_spellings(language).get(text.casefold(), text)) for language in languages]
    for language in languages:
        targets = [target for citation in read_citations(text, language)[1] for target in citation.targets]
        terms += [law_term(target.law, target.section) for target in targets if target.law]
    return sorted({law_term(text), *terms})
