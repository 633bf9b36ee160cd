"""The small language in which a data file says what a template shows. docs/wikitext.md describes it."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from sensemill.tasks.wikitext.marks import HOLE
from sensemill.tasks.wikitext.numbers import format_number
from sensemill.tasks.wikitext.site import Site

Arguments = dict[str, str]
Filler = Callable[[Arguments], str | None]

_PART = re.compile(r"‹([^›]*)›|\{([^{}]+)\}|([^‹{]+)")
_TEXT_FILTERS: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "upper_first": lambda text: text[:1].upper() + text[1:],
    "lower_first": lambda text: text[:1].lower() + text[1:],
    "unpadded": lambda text: text.lstrip("0") or text,
    "unbracketed": lambda text: text.partition(" (")[0],
}


def positional(arguments: Arguments) -> list[str]:
    """The numbered arguments that are not empty."""
    return [value for name, value in arguments.items() if value and name.isdigit()]


def compile_patterns(patterns: Sequence[str], site: Site) -> Filler:
    """A function that fills the first pattern whose arguments are all there."""
    alternatives = [_compile(pattern, site) for pattern in patterns]

    def fill(arguments: Arguments) -> str | None:
        for alternative in alternatives:
            if (text := alternative(arguments)) is not None:
                return text
        return None

    return fill


def _compile(pattern: str, site: Site, lacking: str | None = None) -> Filler:
    parts: list[str | Filler] = []
    for optional, field, literal in _PART.findall(pattern):
        if optional:
            parts.append(_compile(optional, site, lacking=""))
        else:
            parts.append(_field(field, site) if field else literal)

    def fill(arguments: Arguments) -> str | None:
        texts = []
        for part in parts:
            text = part if isinstance(part, str) else part(arguments)
            if text is None:
                return lacking
            texts.append(text)
        return "".join(texts)

    return fill


def _field(field: str, site: Site) -> str | Filler:
    if field == "?":
        return HOLE
    if field.startswith("*"):
        return lambda arguments: field[1:].join(positional(arguments)) or None
    if field == "$":
        return lambda arguments: next(reversed(positional(arguments)), None)
    if "=" in field:
        name, wanted = field.split("=")
        matches = re.compile(wanted).fullmatch
        return lambda arguments: "" if matches(arguments.get(name, "")) else None
    choices, _, filter_name = field.partition(":")
    names = choices.split("|")
    convert = _filter(filter_name, site) if filter_name else str

    def fill(arguments: Arguments) -> str | None:
        for name in names:
            if value := arguments.get(name):
                return convert(value)
        return None

    return fill


def _filter(name: str, site: Site) -> Callable[[str], str | None]:
    if name == "number":
        return partial(format_number, site=site)
    if name in _TEXT_FILTERS:
        return _TEXT_FILTERS[name]
    words: dict[str, str] = site.facts["words"].get(name, {})
    return lambda key: words.get(key := key.lower().lstrip("0")) or words.get(key.partition("-")[0])
