"""Finds the citations in a text: first their spans, then their targets, then what context adds."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache

from sensemill.schemas.errors import SensemillError
from sensemill.schemas.facts import languages_with
from sensemill.tasks.citations.cases import court_key, docket_key, docket_keys, read_cases
from sensemill.tasks.citations.citation import CASE, LAW, Citation, Span, Target
from sensemill.tasks.citations.context import Context
from sensemill.tasks.citations.grammar import grammar_of
from sensemill.tasks.citations.laws import Laws
from sensemill.tasks.citations.literature import read_literature
from sensemill.tasks.citations.rules import list_spans, rule_spans
from sensemill.tasks.citations.statutes import read_statutes

__all__ = ["Finder", "docket_key", "docket_keys", "find_citations", "finder_of"]


class Finder:
    """Finds the citations of one language. `more_laws` maps abbreviations to other names of the law."""

    def __init__(self, language: str, more_laws: Mapping[str, Iterable[str]] | None = None) -> None:
        self._grammar = grammar_of(language)
        self._laws = Laws(language, more_laws)
        self._targets = lru_cache(maxsize=50_000)(self._read_targets)

    def find(self, text: str) -> list[Citation]:
        return next(self.find_in_ruling([("other", text)]))

    def find_in_ruling(
        self, passages: Iterable[tuple[str, str]], court: str | None = None
    ) -> Iterator[list[Citation]]:
        """Yield the citations of each (section, text) in turn. `a.a.O.` reaches back across passages."""
        context = Context(self._grammar, court and court_key(court, self._grammar.language))
        for section, text in passages:
            citations = [
                Citation(start, end, kind, self._targets(text[start:end], kind))
                for start, end, kind in self._spans(section, text)
            ]
            yield context.complete(text, citations)

    def _spans(self, section: str, text: str) -> list[Span]:
        grammar = self._grammar
        if listed := list_spans(text, grammar, "header_entry" if section == "norms" else "list_entry"):
            return listed
        return rule_spans(text, 0, len(text), grammar)

    def _read_targets(self, span: str, kind: str) -> tuple[Target, ...]:
        span = " ".join(span.split())
        if kind == LAW:
            return read_statutes(span, self._grammar, self._laws)
        return (read_cases if kind == CASE else read_literature)(span, self._grammar)


@cache
def finder_of(language: str) -> Finder:
    known = languages_with("citations.toml")
    if language not in known:
        raise SensemillError(
            f"Citations cannot be found in language {language!r}. Use one of: {', '.join(known)}."
        )
    return Finder(language)


def find_citations(text: str, language: str = "de") -> list[Citation]:
    """Return the citations of statutes, cases and literature in the text, in order and without overlaps."""
    return finder_of(language).find(text)
