"""Templates, and the words and formats of the reader's language."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sensemill.schemas.errors import SensemillError
from sensemill.schemas.facts import language_facts, languages_with

STATIC = Path(__file__).with_name("static")

Span = Sequence[Any]
"""A start, an end, and whatever else the caller needs."""

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def cut(text: str, spans: Iterable[Span]) -> Iterator[tuple[str, Span | None]]:
    """The whole text in pieces, each with its span or with None. Of overlapping spans the first wins."""
    done = 0
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if span[0] >= done:
            yield text[done : span[0]], None
            yield text[span[0] : span[1]], span
            done = span[1]
    yield text[done:], None


class Wording:
    """Templates know this as `page`, and its words as `t`."""

    languages = languages_with("page.toml")

    def __init__(self, language: str) -> None:
        if language not in self.languages:
            raise SensemillError(f"There is no page in {language!r}. Use {' or '.join(self.languages)}.")
        self.language = language
        self.words = language_facts(language, "page.toml")

    def fill(self, template: str, **data: Any) -> str:
        return _TEMPLATES.get_template(template).render(data, page=self, t=self.words, cut=cut)

    def ruling_url(self, ruling_id: str, passage_id: str | None = None) -> str | None:
        """A file has no server to link to."""
        return None

    def number(self, value: int) -> str:
        return f"{value:,}".replace(",", self.words["thousands"])

    def decimal(self, value: float) -> str:
        return f"{value:.3f}".replace(".", self.words["decimal"])

    def count(self, forms: Sequence[str], value: int) -> str:
        return forms[value != 1].format(count=self.number(value))

    def date(self, day: datetime.date | None) -> str:
        if day is None:
            return ""
        month_name = self.words["months"][day.month - 1]
        return self.words["date"].format(day=day.day, month_name=month_name, year=day.year)
