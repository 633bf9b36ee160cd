r"""Compiles a language's `citations.toml` into regular expressions.

Each entry of its `[patterns]` is a verbose regular expression, in which `{name}` stands for another entry
and `~` for any white space or none. An entry of `[words]` is a list of spellings, or a table of each
meaning's other spellings. There a space or dot may be left out: `a.a.O.` also matches `aaO` and `a. a. O.`.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from sensemill.schemas.facts import language_facts

NEVER = "(?!)"
_REFERENCE = re.compile(r"\{([a-z][a-z_]+)\}")
_OPTIONAL = str.maketrans("", "", ". ")


@lru_cache(maxsize=1_000)
def spelling_key(spelling: str) -> str:
    """What is left of a word once the parts that writers may leave out are gone."""
    return spelling.translate(_OPTIONAL)


def _spellings(meanings: dict[str, list[str]]) -> dict[str, str]:
    """A meaning is one of its own spellings, unless it is a number, as a month's is."""
    pairs = ((spelling, meaning) for meaning, others in meanings.items() for spelling in (meaning, *others))
    return {spelling: meaning for spelling, meaning in pairs if not spelling.isdigit()}


def _any_of(spellings: Iterable[str]) -> str:
    def flexible(spelling: str) -> str:
        pieces = re.split(r"\.? |\.(?!$)", spelling.removesuffix("."))
        return r"\.?\s*+".join(map(re.escape, pieces))

    choices = "|".join(map(flexible, sorted(spellings, key=len, reverse=True)))
    return rf"(?:{choices})(?![^\W\d])"


class Grammar(dict[str, re.Pattern[str]]):
    """Patterns by name, compiled on first use. One that the language lacks matches nothing."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.facts = language_facts(language, "citations.toml")
        self._rewrites = self.facts.get("rewrites", {})
        self._meanings = {
            name: {spelling_key(spelling): meaning for spelling, meaning in _spellings(words).items()}
            for name, words in self.facts.get("words", {}).items()
            if isinstance(words, dict)
        }

    def __missing__(self, name: str) -> re.Pattern[str]:
        self[name] = re.compile(self._source(name), re.VERBOSE)
        return self[name]

    def _source(self, name: str) -> str:
        if words := self.facts.get("words", {}).get(name):
            return _any_of(_spellings(words) if isinstance(words, dict) else words)
        source = self.facts.get("patterns", {}).get(name, NEVER).replace("~", r"\s*+")
        return _REFERENCE.sub(lambda reference: f"(?:{self._source(reference[1])})", source)

    def meaning(self, table: str, spelling: str) -> Any:
        """Look a spelling up in one of the tables of `[words]`."""
        return self._meanings.get(table, {}).get(spelling_key(spelling))

    def rewrite(self, rules: str, text: str) -> str | None:
        """Fill the template of the first rule of `[rewrites]` that matches the start of the text."""
        for pattern, template in self._rewrites.get(rules, {}).items():
            if match := self[pattern].match(text):
                return template.format_map(match.groupdict(""))
        return None


@cache
def grammar_of(language: str) -> Grammar:
    return Grammar(language)
