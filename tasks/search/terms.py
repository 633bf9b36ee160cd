"""Turns words and citations into the terms that rulings are indexed and queried by.

A term's first character tells its kind. A word's stem has no mark.
"""

import re
import threading
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

import Stemmer

from sensemill.schemas.facts import language_facts

STOP_WORD, LAW, CITED_CASE, OWN_NAME = "'", "§", "#", "="
LONGEST_TERM = 60
END_LETTERS = 5
WORD = re.compile(r"[^\W\d_]+(?:[\u00ad\u0300-\u036f]+[^\W\d_]*)*|\d+")
_SEPARATORS = re.compile(r"(?<=\d)([\W_]+)(?=\d)|[\W_]+")


class Analyser:
    """A language's stems. A language without `search.toml` keeps its words whole."""

    def __init__(self, language: str) -> None:
        facts = language_facts(language, "search.toml")
        self._stop_words = set(facts.get("stop_words", "").split())
        self._stemmer = Stemmer.Stemmer(facts["stemmer"], 0) if "stemmer" in facts else None
        self._ending = re.compile(facts.get("ending", "$"))
        self._stemmer_lock = threading.Lock()
        self.term = lru_cache(maxsize=1 << 19)(self._term)

    def terms(self, text: str) -> list[str]:
        return list(map(self.term, WORD.findall(text)))

    def _term(self, word: str) -> str:
        # Some compatibility characters expand to several words.
        word = "".join(unicodedata.normalize("NFKC", word).replace("\u00ad", "").lower().split())
        if word in self._stop_words:
            return STOP_WORD + word
        if word.isdecimal():
            word = word.lstrip("0") or "0"
        elif self._stemmer:
            with self._stemmer_lock:
                word = self._stemmer.stemWord(word)
        return self._ending.sub("", word)[:LONGEST_TERM] or STOP_WORD


@cache
def analyser_of(language: str) -> Analyser:
    return Analyser(language)


def stem_ends(stems: Iterable[str]) -> list[str]:
    """Each long stem's first and last letters, by which the index finds the parts of compounds."""
    long = [stem for stem in stems if len(stem) > END_LETTERS and stem[0].isalpha()]
    return list(dict.fromkeys(end for stem in long for end in (stem[:END_LETTERS], stem[-END_LETTERS:])))


def squeeze(name: str) -> str:
    """One spelling for `V ZR 1/18` and `v zr 1-18`: only the gaps between numbers survive."""
    return _SEPARATORS.sub(lambda gap: "/" if gap[1] else "", name.casefold())


def law_term(law: str, section: str | None = None) -> str:
    return LAW + squeeze(law)[-LONGEST_TERM:] + (LAW + squeeze(section) if section else "")


def citation_terms(target: Mapping[str, str | None]) -> list[str]:
    if law := target["law"]:
        return [law_term(law, target["section"])]
    names = (target["docket"], target["ecli"], *(target["reporter"] or "").split(" = "))
    return [CITED_CASE + squeeze(name) for name in names if name]
