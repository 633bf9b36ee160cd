"""Reads the sections and laws that a statute citation names."""

import re
from dataclasses import dataclass
from unicodedata import normalize

from sensemill.tasks.citations.citation import Target
from sensemill.tasks.citations.grammar import Grammar
from sensemill.tasks.citations.laws import Laws

WIDEST_RANGE = 100
"""A wider range is given by its two ends."""
LARGEST_SUBDIVISION = 30
_DIGITS = re.compile(r"\d{0,6}")


@dataclass(slots=True)
class _Provision:
    section: str
    pinpoint: str = ""
    following: str | None = None
    version: str | None = None


def read_statutes(span: str, grammar: Grammar, laws: Laws) -> tuple[Target, ...]:
    """One target per section. Sections take the name of the next law: `§ 80 i.V.m. § 123 VwGO`."""
    targets: list[Target] = []
    waiting: list[_Provision] = []
    while True:
        provisions, position = read_provisions(span, grammar)
        waiting += provisions
        name = span[position:]
        is_last = not provisions or name.strip() in laws.by_spelling
        another = None if is_last else grammar["next_statute"].match(span, position)
        law, version = laws.identify(another["name"] if another else name)
        if law or not another:
            targets += [
                Target(
                    law, each.section, each.pinpoint.strip() or None, each.following, each.version or version
                )
                for each in waiting
            ]
            waiting = []
        if not another:
            return tuple(targets) or (Target(law, version=version),)
        # `§§ 823 BGB, 263 StGB` gives the sign once.
        span = ("§§ " if another["signless"] else "") + span[another.end() :]


def read_provisions(span: str, grammar: Grammar) -> tuple[list[_Provision], int]:
    provisions: list[_Provision] = []
    plural, position = False, 0
    step = grammar["first_provision"].match(span)
    while step and step.end() > position:
        sign, number, parts = step.group("sign", "number", "parts")
        if sign:
            plural = grammar["plural_sign"].match(sign) is not None
        if not provisions or sign or (number and _opens_section(step, provisions[-1], plural, grammar)):
            if not number.isdecimal():
                number = normalize("NFKC", grammar.rewrite("sections", number) or number).replace(" ", "")
            if provisions and step["range"]:
                provisions += map(_Provision, _between(provisions[-1].section, number))
            if sign and grammar["annex"].match(sign):
                number = f"{sign} {number}"
            lead = step["lead"] or ""
            provisions.append(_Provision(number, f"{lead.strip()} {parts.strip()}" if lead else parts))
        else:
            provisions[-1].pinpoint += span[position : step.end("parts")]
        if following := step["following"]:
            provisions[-1].following = grammar.meaning("following", following)
        if version := step["version"]:
            provisions[-1].version = grammar.meaning("version", version)
        position = step.end()
        step = grammar["next_provision"].match(span, position)
    return provisions, position


def _opens_section(step: re.Match[str], last: _Provision, plural: bool, grammar: Grammar) -> bool:
    """Tell `§§ 280 Abs. 1, 281` from `§ 280 Abs. 1, 3`: is a number without a sign another section?"""
    if not last.pinpoint or last.following or grammar["outermost_part"].match(step["parts"]):
        return True
    number, section = _value(step["number"]), _value(last.section)
    if plural:
        return number >= min(section, 10) and not (step["range"] and number < LARGEST_SUBDIVISION)
    return number > max(LARGEST_SUBDIVISION, _value(last.pinpoint.split()[-1]) + LARGEST_SUBDIVISION)


def _value(number: str) -> int:
    digits = _DIGITS.match(number)
    return int(digits[0] or 0) if digits else 0


def _between(first: str, last: str) -> list[str]:
    """The sections inside a range: by number, or by letter in `§§ 305 bis 305c`."""
    low, high = _value(first), _value(last)
    if low == high and re.fullmatch(rf"{low}[a-z]? {low}[a-z]", f"{first} {last}"):
        after = ord(first[-1]) + 1 if first[-1].isalpha() else ord("a")
        return [f"{low}{chr(letter)}" for letter in range(after, ord(last[-1]))]
    if high - low > WIDEST_RANGE or "." in first:
        return []
    return [str(number) for number in range(low + 1, high if last.isdigit() else high + 1)]
