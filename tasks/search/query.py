"""Reads what a user typed: words, quoted phrases, citations and dockets."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from sensemill.schemas.errors import SensemillError
from sensemill.schemas.facts import language_facts
from sensemill.tasks.citations.citation import Citation
from sensemill.tasks.search.shorthand import spell_out
from sensemill.tasks.search.terms import (
    CITED_CASE,
    OWN_NAME,
    STOP_WORD,
    WORD,
    analyser_of,
    citation_terms,
    squeeze,
)
from sensemill.tasks.text.sentences import split_roughly

LONGEST_QUERY = 20_000
"""In characters."""
_SHORT_SENTENCE = 40
_SHORT_QUERY = 12
"""In words. Quotation marks in a longer query are taken for part of a pasted text."""
_PHRASE = re.compile(r'["„“»«]([^"„“”»«]+)["“”«»]')
_DOCKET_SHAPE = re.compile(
    r"(?:\w{1,4} |\(\w{1,6}\) ){0,4}[\w-]{0,5}\d/\d\d[\d/]*(?: \w{1,3})?|\d{1,2} [A-Z]{1,3} \d+\.\d\d"
)
_SPACED_SLASH = re.compile(r"(?<=\d) ?/ ?(?=\d)")

Find = Callable[[str, str], list[Citation]]
"""Finds the citations of a text in a language."""


@dataclass(frozen=True)
class Query:
    text: str
    language: str
    sentences: list[list[str]]
    """The stems of each sentence, without stop words. Empty if the query is nothing but citations."""
    words: list[str]
    """The stems outside citations. A ruling that has one of them, or a citation, is a hit."""
    citations: list[str]
    phrases: list[list[str]]
    """Runs of terms that every hit must have."""
    names: list[str]
    """Terms under which a ruling would be indexed if the query named it."""
    compounds: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The two parts of each word that has been split."""

    @property
    def parts(self) -> list[str]:
        return [part for parts in self.compounds.values() for part in parts]

    @property
    def stems(self) -> list[str]:
        return [stem for sentence in self.sentences for stem in sentence]


def clean_query(typed: str) -> str:
    if len(typed) > LONGEST_QUERY:
        raise SensemillError(f"The query has {len(typed):,} characters. Shorten it to {LONGEST_QUERY:,}.")
    return " ".join(typed.encode("utf-8", "replace").decode().split())


def parse_query(typed: str, language: str, find: Find) -> Query:
    text = _SPACED_SLASH.sub("/", clean_query(typed))
    analyser = analyser_of(language)
    label = language_facts(language, "search.toml").get("docket_label", "")
    bare = re.sub(rf"(?i)^(?:{label})(?![^\W\d])[.:]* ?", "", text.strip('"„“”')) if label else text
    text, found = read_citations(text, language, find)
    citations, outside = [], text
    for citation in found:
        # A law without a section is searched as a word, which also finds the rulings that cite its sections.
        targets = [target for target in citation.targets if target.section or not target.law]
        if terms := [term for target in targets for term in citation_terms(target._asdict())]:
            citations += terms
            outside = (
                outside[: citation.start] + " " * (citation.end - citation.start) + outside[citation.end :]
            )
    if not citations and _DOCKET_SHAPE.fullmatch(bare):
        citations, outside = [CITED_CASE + squeeze(bare)], ""

    words = _content(analyser.terms(outside))
    if citations and label and not _content(analyser.terms(re.sub(rf"(?i)\b(?:{label})\b", "", outside))):
        words = []
    is_short = len(text.split()) <= _SHORT_QUERY
    quoted = [analyser.terms(phrase) for phrase in _PHRASE.findall(outside)] if is_short else []
    if not words and not citations:
        quoted = [analyser.terms(text)]
    names = [OWN_NAME + term[1:] for term in citations if term.startswith(CITED_CASE)]
    if any(map(str.isdigit, bare)) and is_short:
        names.append(OWN_NAME + squeeze(bare))
    return Query(
        text,
        language,
        _sentences(text, language) if words else [],
        list(dict.fromkeys(words)),
        list(dict.fromkeys(citations)),
        [phrase for phrase in quoted if phrase],
        list(dict.fromkeys(names)),
    )


def read_citations(text: str, language: str, find: Find) -> tuple[str, list[Citation]]:
    """Find the citations, also in shorthand and lower case. The spans are in the returned text."""
    if not any(map(str.isdigit, text)):
        return text, []
    spelled = spell_out(text, language) if len(text.split()) <= _SHORT_QUERY else text
    return spelled, find(spelled, language)


def _sentences(text: str, language: str) -> list[list[str]]:
    """Short sentences, such as the numbers of headnotes, join the one before."""
    sentences: list[list[str]] = []
    for start, end in split_roughly(text, language) or [(0, len(text))]:
        if not sentences or end - start > _SHORT_SENTENCE:
            sentences.append([])
        sentences[-1] += _content(list(map(analyser_of(language).term, WORD.findall(text, start, end))))
    return [sentence for sentence in sentences if sentence]


def _content(terms: list[str]) -> list[str]:
    return [term for term in terms if not term.startswith(STOP_WORD)]
