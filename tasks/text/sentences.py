"""Sentence boundaries.

A scan finds every mark that could end a sentence, and spaCy's tokenizer, taught the language's legal
abbreviations, says whether a full stop belongs to its word. Only those words are tokenized.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from sensemill.schemas.facts import language_facts

Span = tuple[int, int]

_CLOSERS = "\"'”“’‘»«)]"
_OPENERS = "\"'„“”‚‘»«([<"
_MARK = re.compile(
    rf"[.!?…](?<![.!?…]{{2}})[.!?…]*+[{re.escape(_CLOSERS)}]*+(?=\s)"
    r"|\.(?<=[^\W\d_]{4}\.)(?=[A-ZÄÖÜ][a-zäöüß]{2})"  # Scraped text often lacks the space.
    r"|[。！？।]++[」』”]?"
    r"|\n[^\S\n]*+\n"
)
_BRACKETS = re.compile(r"\([^()]{1,600}+\)")
_NEXT_WORD = re.compile(rf"\s*+[{re.escape(_OPENERS)}]*+([^\W_]{{1,40}}\)?|.?)")
_NUMBER = re.compile(r"\d{1,3}[a-z]?|[IVX]{1,6}[a-z]?|\d{1,2}(?:\.[-/]?\d{1,2})+")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,3}\.-?)+[^\W\d_]{1,4}|[^\W\d_]")
_LIST_LETTER = re.compile(r"([a-z])\1{0,2}\)")
_ONLY_NUMBERING = re.compile(r"\s*+(?:\(?(?:\d{1,3}|[IVX]{1,6}|[A-Za-z]|aa|bb|cc)[.)]\s*+){1,6}")
_LAST_WORD = re.compile(r"(?:§+|(?<![^\W\d])[^\W\d]++\.?)$")
_LOOK_BACK = 60


@dataclass(frozen=True)
class _Facts:
    abbreviations: frozenset[str]
    leading: frozenset[str]
    starters: frozenset[str]
    counters: frozenset[str]
    counted: frozenset[str]
    endings: tuple[str, ...]
    dotted_ordinals: bool


def split_sentences(text: str, language: str) -> list[Span]:
    """Return the sentences as `(start, end)`, without the white space around them."""
    return list(_sentences(text, _facts(language), _spacy_abbreviations(language)))


def split_roughly(text: str, language: str) -> list[Span]:
    """Like `split_sentences`, but without the seconds that loading spaCy takes: short words end nothing."""
    return list(_sentences(text, _facts(language), lambda word: len(word) < 5 and not word.isupper()))


def leads_to_number(text: str, language: str) -> bool:
    """Whether the text ends in a word such as "Abs." or "§", to which a following number belongs."""
    facts = _facts(language)
    word = match[0] if (match := _LAST_WORD.search(text[-_LOOK_BACK:])) else ""
    return word in facts.counters or word in facts.abbreviations or word.endswith(facts.endings)


@cache
def _facts(language: str) -> _Facts:
    facts = language_facts(language, "sentences.toml")

    def words(key: str) -> frozenset[str]:
        return frozenset(facts.get(key, "").split())

    def also_capitalised(key: str) -> frozenset[str]:
        return words(key) | {word[0].upper() + word[1:] for word in words(key)}

    leading = also_capitalised("leading_abbreviations")
    return _Facts(
        abbreviations=also_capitalised("abbreviations") | leading,
        leading=leading,
        starters=words("sentence_starters"),
        counters=words("before_cardinals"),
        counted=words("after_ordinals"),
        endings=tuple(words("abbreviation_endings")),
        dotted_ordinals=facts.get("dotted_ordinals", False),
    )


@cache
def _spacy_abbreviations(language: str) -> Callable[[str], bool]:
    # Not `spacy.blank`, which imports every installed plug-in and needs further packages for some languages.
    from spacy.symbols import ORTH
    from spacy.tokenizer import Tokenizer
    from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex, get_lang_class
    from spacy.vocab import Vocab

    try:
        defaults = get_lang_class(language).Defaults
    except ImportError:
        defaults = get_lang_class("xx").Defaults
    rules = defaults.tokenizer_exceptions | {word: [{ORTH: word}] for word in _facts(language).abbreviations}
    tokenizer = Tokenizer(
        Vocab(),
        rules,
        prefix_search=compile_prefix_regex(defaults.prefixes or []).search,
        suffix_search=compile_suffix_regex(defaults.suffixes or []).search,
        infix_finditer=compile_infix_regex(defaults.infixes or []).finditer,
    )

    @lru_cache(maxsize=100_000)
    def is_abbreviation(word: str) -> bool:
        last = tokenizer(word.encode(errors="replace").decode())[-1].text
        return len(last) > 2 and last in rules

    return is_abbreviation


def _sentences(text: str, facts: _Facts, is_abbreviation: Callable[[str], bool]) -> Iterator[Span]:
    brackets = (match.span() for match in _BRACKETS.finditer(text))
    opened = closed = start = 0
    for mark in _MARK.finditer(text):
        end = mark.end()
        while closed <= end and opened < len(text):
            opened, closed = next(brackets, (len(text), len(text)))
        if mark[0][0] != "\n" and (
            opened < end < closed
            or not _ends_sentence(text, mark, facts, is_abbreviation)
            or (end - start < _LOOK_BACK and _ONLY_NUMBERING.fullmatch(text, start, end))
        ):
            continue
        yield from _trimmed(text, start, end)
        start = end
    yield from _trimmed(text, start, len(text))


def _ends_sentence(
    text: str, mark: re.Match[str], facts: _Facts, is_abbreviation: Callable[[str], bool]
) -> bool:
    following = next(_NEXT_WORD.finditer(text, mark.end()))[1]
    if following[:1] in ",;:" or (following[0].islower() and not _LIST_LETTER.fullmatch(following)):
        return False
    starts = following in facts.starters
    if mark[0].startswith(("..", "…")) or mark[0].endswith((")", "]")):
        return starts or (not facts.starters and following[0].isupper())
    *earlier, word = f". {text[max(0, mark.start() - _LOOK_BACK) : mark.start() + 1]}".rsplit(None, 2)
    if not word.endswith("."):
        return True
    word = word.lstrip(_OPENERS)
    stem = word[:-1]
    if _NUMBER.fullmatch(stem) and (facts.dotted_ordinals or not stem[0].isdigit()):
        is_cardinal = earlier[-1].lstrip(_OPENERS) in facts.counters and following not in facts.counted
        return starts or (is_cardinal and following[0].isupper())
    if not stem[-1:].isalpha():
        return True
    if word in facts.leading:
        return False
    known = word in facts.abbreviations or word.endswith(facts.endings) or _INITIALS.fullmatch(stem)
    return starts or not (known or is_abbreviation(word))


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    piece = text[start:end]
    if words := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(words)
