"""The table of laws: turns any spelling of a law's name into its abbreviation."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from sensemill.schemas.facts import language_facts
from sensemill.tasks.citations.dates import iso_date
from sensemill.tasks.citations.grammar import grammar_of

LONGEST_NAME = 40
"""In words."""
_WORDS = re.compile(r"[^\W_]+")
_EDGE = ' ,;:-–()<>[]„“”"«»'

NamedLaws = tuple[tuple[str, str], ...]
"""Pairs of an abbreviation and one name of that law."""


class Law(NamedTuple):
    name: str | None
    version: str | None = None


class Laws:
    """The bundled laws of a language, and any more from a release's table."""

    def __init__(self, language: str, more: NamedLaws = ()) -> None:
        self._grammar = grammar_of(language)
        self._filler = set(self._grammar.facts.get("words", {}).get("filler", ()))
        self._look_alikes = str.maketrans(self._grammar.facts.get("look_alikes", {}))
        listed = language_facts(language, "laws.toml")
        self._bundled = {name: law for law, names in listed.items() for name in (*names, law)}
        # The bundled names win, so that a refresh never renames a law that users already query.
        added = [(name, self._bundled.get(law, law)) for law, name in more]
        own = {law: law for _, law in added}
        self.by_spelling = _unambiguous(added) | own | self._bundled
        self.identify = lru_cache(maxsize=20_000)(self._identify)

    @cached_property
    def _by_stems(self) -> dict[str, str]:
        added = _unambiguous((self._stems(name), law) for name, law in self.by_spelling.items())
        return added | {self._stems(name): law for name, law in self._bundled.items()}

    def _stems(self, name: str) -> str:
        """A key that survives case endings, and word order as in `Sozialgesetzbuch Fünftes Buch`."""
        words = [word for word in _WORDS.findall(name.casefold()) if word not in self._filler]
        if all(len(word) == 1 for word in words):
            return "".join(words)
        return " ".join(sorted(self._grammar["ending"].sub("", " ".join(words)).split()))

    def known(self, name: str) -> str | None:
        """The abbreviation of the law with this name, in any grammatical case."""
        return self.by_spelling.get(name) or self._by_stems.get(self._stems(name))

    def longest_known(self, text: str, start: int, ends: Sequence[int]) -> int | None:
        """The last of these ends that makes the text from `start` a known title."""
        if ends and _opening(text[start : ends[-1]]) in self._openings:
            return next((end for end in reversed(ends) if self.known(text[start:end])), None)
        return None

    @cached_property
    def _openings(self) -> set[tuple[str, ...]]:
        return {_opening(name) for name in self.by_spelling if " " in name}

    def _identify(self, words: str) -> Law:
        """The law that these words name, and its version. An unknown law keeps its own name."""
        grammar = self._grammar
        name = grammar["numerals"].sub(
            lambda found: found[0].translate(self._look_alikes), words.strip(_EDGE)
        )
        if not name or name in self.by_spelling:
            return Law(self.by_spelling.get(name))
        version = self._version(name)
        name = grammar["around_name"].sub("", name).strip(_EDGE)
        if numbered := grammar.rewrite("laws", name):
            return Law(self.by_spelling.get(numbered, numbered), grammar.meaning("version", version or ""))
        if law := self.known(name):
            return Law(law, version)
        for separator in ("after_title", "after_name"):
            name = grammar[separator].split(name, maxsplit=1)[0].strip(_EDGE)
            if law := self.known(name):
                return Law(law, version)
        parts = name.split()[:LONGEST_NAME]
        for length in range(len(parts) - 1, 0, -1):
            rest = " ".join(parts[length:])
            if grammar["qualifier"].match(rest):
                break
            if law := self.known(" ".join(parts[:length])):
                return Law(law, version or (rest if grammar["year"].fullmatch(rest) else None))
        if grammar["same_law"].match(name) or grammar["no_name"].match(name):
            return Law(None, version)
        name = grammar["genitive"].sub("", name)
        return Law(grammar.rewrite("nominatives", name) or name or None, version)

    def _version(self, name: str) -> str | None:
        grammar = self._grammar
        if marked := grammar["version_of_law"].search(name):
            return grammar.meaning("version", marked[0])
        dated = grammar["date_of_law"].match(name)
        return (iso_date(dated["date"], grammar.language) or None) if dated else None


def _opening(title: str) -> tuple[str, ...]:
    """The first letters of the second and third word: a quick test before the costly one."""
    return tuple(word[:3] for word in title.split(maxsplit=4)[1:3])


def _unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A title that several laws share names none of them."""
    laws: dict[str, str] = {}
    shared = {name for name, law in pairs if laws.setdefault(name, law) != law}
    return {name: law for name, law in laws.items() if name not in shared}
