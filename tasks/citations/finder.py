"""Finds the citations in a text: first their spans, then their targets, then what context adds."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from unicodedata import normalize

from sensemill.schemas.errors import SensemillError
from sensemill.schemas.facts import languages_with
from sensemill.tasks.citations.american import INSTALL_HINT, american_citations, has_eyecite
from sensemill.tasks.citations.cases import court_key, docket_key, docket_keys, read_cases
from sensemill.tasks.citations.citation import CASE, LAW, Citation, Span, Target
from sensemill.tasks.citations.context import Context
from sensemill.tasks.citations.grammar import grammar_of
from sensemill.tasks.citations.laws import Laws, NamedLaws
from sensemill.tasks.citations.literature import read_literature
from sensemill.tasks.citations.rules import completed_by_rules, list_spans
from sensemill.tasks.citations.span_model import SpanModel, bundled_model
from sensemill.tasks.citations.statutes import read_statutes

__all__ = ["Finder", "docket_key", "docket_keys", "find_citations", "finder_of", "spell_law"]
_HEADERS = {"norms": ("header_entry", LAW), "history": ("history_entry", CASE)}
_DIGIT = re.compile(r"\d")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")


class Finder:
    """Finds the citations of one language."""

    def __init__(self, language: str, more_laws: NamedLaws = (), model: SpanModel | None = None) -> None:
        self._grammar = grammar_of(language)
        self.laws = Laws(language, more_laws)
        self._model = model or bundled_model(language)
        self._uses_eyecite = "eyecite" in self._grammar.facts and has_eyecite()
        self.lacks_eyecite = "eyecite" in self._grammar.facts and not self._uses_eyecite
        self._targets = lru_cache(maxsize=50_000)(self._read_targets)

    def find(self, text: str) -> list[Citation]:
        citations = self._read("other", text)
        return self._with_american(text, citations and Context(self._grammar).complete(text, citations))

    def find_in_ruling(
        self, passages: Iterable[tuple[str, str]], court: str | None = None
    ) -> Iterator[list[Citation]]:
        """Yield the citations of each (section, text) in turn. `a.a.O.` reaches back across passages."""
        context = Context(self._grammar, court and court_key(court, self._grammar.language))
        for section, text in passages:
            yield self._with_american(text, context.complete(text, self._read(section, text)))

    def _read(self, section: str, text: str) -> list[Citation]:
        return [
            Citation(start, end, kind, targets)
            for start, end, kind in self._spans(section, text)
            if (targets := self._targets(text[start:end], kind))
        ]

    def _with_american(self, text: str, citations: list[Citation]) -> list[Citation]:
        return _merged(citations, american_citations(text)) if self._uses_eyecite else citations

    def _spans(self, section: str, text: str) -> list[Span]:
        grammar = self._grammar
        if grammar["nothing_cited"].fullmatch(text):
            return []
        if listed := list_spans(text, grammar, *_HEADERS.get(section, ("list_entry", LAW))):
            return listed
        return completed_by_rules(text, self._model.spans(text) if self._model else [], self.laws, grammar)

    def _read_targets(self, span: str, kind: str) -> tuple[Target, ...]:
        """Empty for a span that points to nothing, such as a court's name alone."""
        grammar = self._grammar
        span = " ".join(span.split())
        if not span.isascii():
            span = normalize("NFC", span if span.isprintable() else _INVISIBLE.sub("", span))
        if "- " in span:
            span = grammar["split_word"].sub("", span)
        if kind == LAW:
            targets = read_statutes(span, grammar, self.laws)
            return targets if targets[-1].law or grammar["sign"].search(span) else ()
        if not (_DIGIT.search(span) or grammar["ibid"].search(span)):
            return ()
        return (read_cases if kind == CASE else read_literature)(span, grammar)


def _merged(first: list[Citation], second: list[Citation]) -> list[Citation]:
    merged: list[Citation] = []
    for citation in sorted(first + second, key=lambda citation: citation.start):
        if citation.end > citation.start >= (merged[-1].end if merged else 0):
            merged.append(citation)
    return merged


def spell_law(law: str | None, section: str | None, language: str = "de") -> str:
    """Write a law target the way lawyers do: `§ 823 BGB`, `Art. 3 GG`."""
    if not section:
        return law or ""
    grammar = grammar_of(language)
    forms = grammar.facts.get("spelling", {"section": "§ {section} {law}"})
    form = next((name for name in forms if grammar[f"cited_by_{name}"].match(law or "")), "section")
    return forms[form].format(law=law or "", section=section).strip()


@lru_cache(maxsize=16)
def finder_of(language: str, more_laws: NamedLaws) -> Finder:
    known = languages_with("citations.toml")
    if language not in known:
        raise SensemillError(
            f"Citations cannot be found in language {language!r}. Use one of: {', '.join(known)}."
        )
    return Finder(language, more_laws)


def find_citations(text: str, language: str = "de") -> list[Citation]:
    """Return the citations of statutes, cases and literature in the text, in order and without overlaps."""
    finder = finder_of(language, ())
    if finder.lacks_eyecite:
        raise SensemillError(INSTALL_HINT)
    return finder.find(text)
