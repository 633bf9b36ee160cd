"""The table of laws: turns any spelling of a law's name into its abbreviation."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from sensemill.schemas.facts import language_facts
from sensemill.tasks.citations.grammar import grammar_of

LONGEST_NAME = 30
"""In words."""
_WORDS = re.compile(r"[^\W_]+")
_EDGE = ' ,;:-–()<>[]„“”"«»'


class Laws:
    """The bundled laws of a language, and any more from the official index."""

    def __init__(self, language: str, more: Mapping[str, Iterable[str]] | None = None) -> None:
        self._grammar = grammar_of(language)
        self._filler = set(self._grammar.facts.get("words", {}).get("filler", ()))
        self._by_spelling: dict[str, str] = {}
        self._by_stems: dict[str, str] = {}
        # The bundled names come last, so that a refresh never renames a law that users already query.
        for table in (more or {}, language_facts(language, "laws.toml")):
            for law, names in table.items():
                for name in (*names, law):
                    self._by_spelling[name] = self._by_stems[self._stems(name)] = law
        self.identify = lru_cache(maxsize=20_000)(self._identify)

    def _stems(self, name: str) -> str:
        """A key that survives case endings, and word order as in `Sozialgesetzbuch Fünftes Buch`."""
        words = [word for word in _WORDS.findall(name.casefold()) if word not in self._filler]
        if all(len(word) == 1 for word in words):
            return "".join(words)
        return " ".join(sorted(self._grammar["ending"].sub("", " ".join(words)).split()))

    def _known(self, name: str) -> str | None:
        return self._by_spelling.get(name) or self._by_stems.get(self._stems(name))

    def _identify(self, words: str) -> tuple[str | None, str | None]:
        """Return the law that these words name, and its version. An unknown law keeps its own name."""
        grammar = self._grammar
        if law := self._by_spelling.get(words.strip()):
            return law, None
        marked = grammar["version_of_law"].search(words)
        version = marked and (grammar.meaning("version", marked["version"]) or marked["version"])
        name = grammar["around_name"].sub("", words.strip(_EDGE)).strip(_EDGE)
        if (numbered := grammar.rewrite("laws", name)) != name:
            return self._by_spelling.get(numbered, numbered), version
        if law := self._known(name):
            return law, version
        name = grammar["after_name"].split(name, maxsplit=1)[0].strip(_EDGE)
        parts = name.split()[:LONGEST_NAME]
        for length in range(len(parts), 0, -1):
            rest = " ".join(parts[length:])
            if grammar["qualifier"].match(rest):
                break
            if law := self._known(" ".join(parts[:length])):
                return law, version or (rest if grammar["year"].fullmatch(rest) else None)
        if grammar["same_law"].match(name):
            return None, version
        return grammar["genitive"].sub("", name) or None, version
