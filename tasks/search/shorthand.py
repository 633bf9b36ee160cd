"""Rewrites provisions as people type them (`bgb 242`, `§823 i bgb`) into the way rulings print them."""

import re
from functools import cache

from sensemill.schemas.facts import language_facts

_LONGEST_ABBREVIATION = 12
_LATER_WORD = re.compile(r"(?<= )[^\W\d]+")
_YEAR = re.compile(r"(?:19[5-9]|20\d)\d")


@cache
def law_spellings(language: str) -> dict[str, str]:
    """The abbreviation of each known law, by its names in lower case."""
    laws = language_facts(language, "laws.toml")
    return {name.casefold(): law for law, names in laws.items() for name in (*names, law)}


def spell_out(text: str, language: str) -> str:
    facts = language_facts(language, "search.toml").get("provisions")
    if not facts:
        return text
    laws, pinpoints = law_spellings(language), {word.lower(): word for word in facts["pinpoints"].split()}

    def printed(typed: re.Match[str]) -> str:
        law, is_all = laws.get(typed["law"].casefold()), typed[0] == text
        # Without a sign, `5 weg` within a query and `EStG 2009` mean no provision.
        is_meant = typed["sign"] or (typed["law"] == law and typed.end("law") == typed.end()) or is_all
        if not law or not is_meant or (not typed["sign"] and _YEAR.fullmatch(typed["place"])):
            return typed[0]
        sign = facts["signs"].get((typed["sign"] or "").lower().rstrip("."), facts["signs"][""])
        place = _LATER_WORD.sub(lambda word: pinpoints.get(word[0].lower(), word[0]), typed["place"])
        return f"{sign} {place} {law}" + ";" * (typed.end() < len(typed.string))

    place_first, law_first = _patterns(language)
    spelled = place_first.sub(printed, text)
    return spelled if spelled != text or place_first.search(text) else law_first.sub(printed, text)


@cache
def _patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    facts = language_facts(language, "search.toml")["provisions"]

    def any_of(names: list[str]) -> str:
        return "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))

    sign = rf"(?:(?P<sign>(?:{any_of(list(facts['signs']))})\.?) ?)?"
    abbreviations = [name for name in law_spellings(language) if len(name) <= _LONGEST_ABBREVIATION]
    law = rf"(?P<law>{any_of(abbreviations)})"
    step = rf"[ ,]*+(?:(?:{any_of(facts['pinpoints'].split())}|[a-z])(?![^\W\d])\.?|\d++)"
    place = rf"(?P<place>\d++(?:{step}){{0,12}})"
    return (
        re.compile(rf"(?<![\w/]){sign}{place} ?{law}(?![\w-])", re.IGNORECASE),
        re.compile(rf"(?<![\w-]){law} {sign}{place}(?![\w/])", re.IGNORECASE),
    )
