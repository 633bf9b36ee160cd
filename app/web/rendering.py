"""From a view's data to HTML, in the reader's language."""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sensemill.schemas.facts import language_facts, languages_with

Span = Sequence[Any]
"""A start, an end, and whatever else the caller needs."""


def cut(text: str, spans: Iterable[Span]) -> Iterator[tuple[str, Span | None]]:
    """The whole text in pieces, each with its span or with None. Of overlapping spans the first wins."""
    done = 0
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if span[0] >= done:
            yield text[done : span[0]], None
            yield text[span[0] : span[1]], span
            done = span[1]
    yield text[done:], None


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)


class Page:
    """One request's language, and the addresses and formats that follow from it."""

    languages = languages_with("page.toml")

    def __init__(self, request: Request) -> None:
        self.path = request.url.path
        self.parameter = request.query_params.get
        self._parameters = request.query_params.multi_items()
        self.chosen_language = self.parameter("lang") if self.parameter("lang") in self.languages else None
        accepted = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("accept-language", "").lower())
        self.language = self.chosen_language or next((a for a in accepted if a in self.languages), "en")
        self.words = language_facts(self.language, "page.toml")

    def render(self, template: str, status: int = 200, **data: Any) -> HTMLResponse:
        html = _TEMPLATES.get_template(template).render(data, page=self, t=self.words, cut=cut, status=status)
        return HTMLResponse(html, status, {"Vary": "Accept-Language"})

    def url(self, path: str, **parameters: Any) -> str:
        return _address(path, [*parameters.items(), ("lang", self.chosen_language)])

    def here(self, path: str | None = None, **changes: Any) -> str:
        """This address with some parameters changed; None removes one."""
        kept = [(name, value) for name, value in self._parameters if name not in changes]
        # A path that begins with two slashes would name another host.
        return _address(path or "/" + self.path.lstrip("/\\"), [*kept, *changes.items()])

    def ruling_url(self, ruling_id: str, passage_id: str | None = None) -> str:
        return self.url("/ruling", id=ruling_id) + (
            f"#p{passage_id.rpartition('#')[2]}" if passage_id else ""
        )

    def number(self, value: int) -> str:
        return f"{value:,}".replace(",", self.words["thousands"])

    def decimal(self, value: float) -> str:
        return f"{value:.3f}".replace(".", self.words["decimal"])

    def count(self, forms: Sequence[str], value: int) -> str:
        return forms[value != 1].format(count=self.number(value))

    def date(self, day: datetime.date | None) -> str:
        if day is None:
            return ""
        return self.words["date"].format(
            day=day.day, month_name=self.words["months"][day.month - 1], year=day.year
        )


def _address(path: str, parameters: list[tuple[str, Any]]) -> str:
    query = urlencode([(name, value) for name, value in parameters if value not in (None, "")])
    return f"{path}?{query}" if query else path
