"""What the parser must know about one wiki: its namespaces, its titles and its language's habits."""

import html
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any
from urllib.parse import unquote

from sensemill.schemas.facts import language_facts
from sensemill.tasks.wikitext.characters import ENTITY

FILE, TEMPLATE, CATEGORY = 6, 10, 14

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")


@cache
def common_facts() -> dict[str, Any]:
    """The facts that hold for every Wikipedia."""
    return tomllib.loads((Path(__file__).parent / "data" / "wikitext.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Site:
    """One wiki. Make it with `Site.of`."""

    language: str
    namespaces: tuple[tuple[int, str], ...]
    """Numbers and names, as the dump gives them."""
    first_letter_case: bool
    """Whether a title's first letter is always a capital."""

    @staticmethod
    def of(
        language: str, namespaces: Mapping[int, str] = MappingProxyType({}), first_letter_case: bool = True
    ) -> "Site":
        return _shared_site(language, tuple(sorted(namespaces.items())), first_letter_case)

    def __hash__(self) -> int:
        # Looked up for every page, so the namespaces are left to the rare comparison.
        return hash(self.language)

    def __reduce__(self) -> tuple[Any, ...]:
        # Equal sites are one object in each process, so that their tables are built once.
        return _shared_site, (self.language, self.namespaces, self.first_letter_case)

    @cached_property
    def own_facts(self) -> dict[str, Any]:
        return language_facts(self.language, "wikitext.toml")

    @property
    def fact_layers(self) -> tuple[dict[str, Any], ...]:
        """The common facts, those of the groups that the language is in, and its own."""
        groups = [group for group in common_facts()["groups"] if self.language in group["languages"].split()]
        return common_facts(), *groups, self.own_facts

    @cached_property
    def facts(self) -> dict[str, Any]:
        """The language's facts over the common ones. Lists and tables add up."""
        merged: dict[str, Any] = {}
        for key, value in (fact for layer in self.fact_layers for fact in layer.items()):
            if isinstance(value, dict):
                value = merged.get(key, {}) | value
            elif isinstance(value, list):
                value = merged.get(key, []) + value
            merged[key] = value
        return merged

    @cached_property
    def knows_namespaces(self) -> bool:
        return bool(self.namespaces) or "namespaces" in self.own_facts

    @cached_property
    def _namespace_numbers(self) -> dict[str, int]:
        tables = [common_facts()["namespaces"], self.own_facts.get("namespaces", {})]
        if not self.knows_namespaces:
            tables.append(common_facts()["foreign_namespaces"])
        named = [(int(number), name) for table in tables for number in table for name in table[number]]
        return {name.lower(): number for number, name in (*named, *self.namespaces) if name}

    @cached_property
    def language_codes(self) -> frozenset[str]:
        return frozenset(self.facts["language_codes"].split())

    @cached_property
    def interwiki(self) -> frozenset[str]:
        return frozenset(self.facts["interwiki"])

    @cached_property
    def block_image_options(self) -> frozenset[str]:
        return frozenset(self.facts["block_image_options"])

    def namespace(self, prefix: str) -> int:
        """The number of the namespace with this name or alias; 0 if there is none."""
        return self._namespace_numbers.get(prefix.replace("_", " ").strip().lower(), 0)

    def normalise_title(self, title: str) -> str:
        """The title as MediaWiki stores it, with spaces for underscores and without a fragment."""
        return self.split_title(title)[0]

    def split_title(self, title: str) -> tuple[str, str]:
        """The normalised title, and the fragment after its `#`."""
        if "%" in title:
            title = unquote(title)
        if "&" in title:
            title = ENTITY.sub(lambda entity: html.unescape(entity[0]), title)
        if not title.isascii():
            title = unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", title))
        title, _, fragment = " ".join(title.replace("_", " ").split()).partition("#")
        title = title.strip().removeprefix(":").lstrip()
        return self.capitalise(title), fragment.strip()

    def capitalise(self, title: str) -> str:
        first = title[:1]
        capital = first.upper()
        # MediaWiki leaves ß alone, and Georgian, whose capitals are for whole words only.
        if not self.first_letter_case or len(capital) != 1 or "ა" <= first <= "ჿ":
            return title
        return self.facts["capitals"].get(first, capital) + title[1:]


@cache
def _shared_site(language: str, namespaces: tuple[tuple[int, str], ...], first_letter_case: bool) -> Site:
    return Site(language, namespaces, first_letter_case)
