"""Words, stems and function words, as the analyses count them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial

import Stemmer

from sensemill.schemas.facts import language_facts, languages_with
from sensemill.tasks.text.forms import lemma

_WORD = re.compile(r"[^\W_]+")
FUNCTION_WORDS = ("prepositions", "conjunctions", "articles", "other_function_words")


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).lower())


def stems(text: str, language: str) -> list[str]:
    return list(map(stemmer(language), words(text)))


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """Snowball's stemmer, or for a language without one the dictionary form."""
    try:
        stem = Stemmer.Stemmer(language, 0).stemWord
    except KeyError:
        stem = partial(lemma, language=language)
    return lru_cache(maxsize=1 << 18)(stem)


@cache
def function_words(language: str, kinds: tuple[str, ...] = FUNCTION_WORDS) -> frozenset[str]:
    facts = language_facts(language, "analyses.toml")
    return frozenset(word for kind in kinds for word in facts.get(kind, "").split())


def likeliest_language(texts: Iterable[str]) -> str:
    """The language whose function words are most frequent."""
    found = [word for text in texts for word in words(text)]
    return max(
        languages_with("analyses.toml"), key=lambda code: sum(w in function_words(code) for w in found)
    )
