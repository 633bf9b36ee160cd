"""Finds what a template's name stands for, among the language's data and the functions of MediaWiki."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial

from sensemill.tasks.wikitext.functions import FUNCTIONS
from sensemill.tasks.wikitext.marks import BREAK, GAP, HOLE
from sensemill.tasks.wikitext.patterns import Arguments, compile_patterns
from sensemill.tasks.wikitext.site import TEMPLATE, Site

Rule = str | Callable[[Arguments], str | None]
"""A template's fixed text, or a function of its arguments that gives None where they do not suffice."""


class Rules:
    def __init__(self, site: Site) -> None:
        self._site = site
        facts = site.facts
        self._patterns: dict[str, str | list[str]] = {}
        for layer in site.fact_layers:
            self._patterns |= dict.fromkeys(layer.get("silent_templates", ()), GAP)
            self._patterns |= dict.fromkeys(layer.get("block_templates", ()), BREAK)
            for names, patterns in layer.get("templates", {}).items():
                self._patterns |= dict.fromkeys(names.split(" | "), patterns)
        # Later families win, so a language's own come before the common ones.
        self._families = [(re.compile(name), p) for name, p in reversed(facts["template_families"].items())]
        self.find = lru_cache(maxsize=20_000)(self._find)

    def _find(self, head: str) -> tuple[Rule | None, int]:
        """The rule for the text before the first bar and, for a function, where its first argument starts."""
        if head.startswith("{") and not head.startswith("{{"):
            return HOLE, 0
        prefix, colon, rest = head.partition(":")
        while colon and (
            prefix.strip() in ("subst", "safesubst") or self._site.namespace(prefix) == TEMPLATE
        ):
            prefix, colon, rest = rest.partition(":")
        name = " ".join((prefix + colon).replace("_", " ").split())
        if (patterns := self._patterns.get(name.lower())) is not None:
            return self._rule(patterns, {}), len(head) - len(rest) if colon else 0
        for family, patterns in self._families:
            if member := family.fullmatch(name[:1].lower() + name[1:]):
                return self._rule(patterns, member.groupdict()), 0
        return None, 0

    def _rule(self, patterns: str | list[str], from_name: Arguments) -> Rule:
        if isinstance(patterns, str):
            if patterns.startswith("@"):
                return partial(FUNCTIONS[patterns[1:]], self._site)
            if "{" not in patterns:
                return patterns or GAP
            patterns = [patterns]
        fill = compile_patterns(patterns, self._site)
        return (lambda arguments: fill(arguments | from_name)) if from_name else fill


@cache
def rules_of(site: Site) -> Rules:
    return Rules(site)
