"""The filters of a search, as SQL for Lance."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass

from sensemill.infra.store.snapshot import sql_in, sql_text
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.facts import languages_with
from sensemill.schemas.tables.rulings import SECTIONS
from sensemill.tasks.citations.cases import court_key
from sensemill.tasks.search.query import Find, clean_query, read_citations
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
    ruling_ids: Sequence[str] | None = None

    def sql(self, *more: str, with_laws: bool = True) -> str | None:
        """The table of vectors has every column but `laws`."""
        clauses = [
            self.before and f"date < DATE '{self.before}'",
            self.after and f"date >= DATE '{self.after}'",
            self.courts is not None and sql_in("court", self.courts),
            self.ruling_ids is not None and sql_in("ruling_id", self.ruling_ids),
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
        if dotted := re.fullmatch(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})", str(typed).strip()):
            return datetime.date(*map(int, reversed(dotted.groups())))
        return datetime.date.fromisoformat(str(typed).strip())
    except ValueError:
        raise SensemillError(f"{name}: {typed!r} is not a date. Write it as 2020-12-31.") from None


def read_section(typed: str | None) -> str | None:
    if typed and typed.lower() not in SECTIONS:
        raise SensemillError(f"There is no section {typed!r}. Use one of: {', '.join(SECTIONS)}.")
    return typed.lower() if typed else None


def read_courts(typed: str | None, courts: Sequence[tuple[str, str]]) -> list[str] | None:
    """Those of the courts, each given with its language, that are meant.

    `bgh` and `Bundesgerichtshof` mean the same court, and `OLG` means all of its kind.
    """
    if not typed or not typed.strip():
        return None

    def short(court: str, language: str) -> str:
        is_known = language in languages_with("citations.toml")
        return court_key(court.title() if court.islower() else court, language) if is_known else court

    def names(court: str, language: str) -> set[str]:
        key = short(court, language)
        return {squeeze(court), squeeze(key), squeeze(key.partition(" ")[0])}

    wanted = {squeeze(typed), *(squeeze(short(typed, code)) for code in {code for _, code in courts})}
    return [court for court, language in courts if wanted & names(court, language)]


def read_laws(typed: str | None, languages: Sequence[str], find: Find) -> list[str]:
    """The terms for `BGB` or `§ 823 BGB`."""
    text = clean_query(typed or "")
    if not text:
        return []
    terms = {law_term(text)}
    for language in languages:
        # A name alone is looked up as the law of some section.
        has_section = any(map(str.isdigit, text)) and text.casefold() not in law_spellings(language)
        _, found = read_citations(text if has_section else f"§ 1 {text}", language, find)
        targets = [target for citation in found for target in citation.targets]
        terms |= {law_term(t.law, t.section if has_section else None) for t in targets if t.law}
        terms.add(law_term(law_spellings(language).get(text.casefold(), text)))
    return sorted(terms)
