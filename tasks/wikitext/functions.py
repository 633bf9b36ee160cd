"""Templates whose text takes more than a pattern. A data file names them as `@name`."""

import re
from collections.abc import Callable
from itertools import cycle

from sensemill.tasks.wikitext.marks import HOLE
from sensemill.tasks.wikitext.measures import convert
from sensemill.tasks.wikitext.patterns import Arguments, positional
from sensemill.tasks.wikitext.site import Site

_ISO_DATE = re.compile(r"(\d{4})-(\d\d?)(?:-(\d\d?))?")


def _if(site: Site, arguments: Arguments) -> str | None:
    test = arguments.get("1", "")
    return None if HOLE in test else arguments.get("2" if test else "3", "")


def _if_equal(site: Site, arguments: Arguments) -> str | None:
    left, right = arguments.get("1", ""), arguments.get("2", "")
    return None if HOLE in left + right else arguments.get("3" if left == right else "4", "")


def _date(site: Site, arguments: Arguments) -> str | None:
    """An ISO date, or year, month and day, in words."""
    date = _ISO_DATE.match("-".join(positional(arguments)))
    if not date or not (month := site.facts["words"].get("month", {}).get(date[2].lstrip("0"))):
        return arguments.get("1")
    if not date[3]:
        return f"{month} {date[1]}"
    return str(site.facts["date_format"].format(day=int(date[3]), month=month, year=date[1]))


def _coordinates(site: Site, arguments: Arguments) -> str | None:
    if arguments.get("display") in ("title", "t"):
        return ""
    parts = [part for part in positional(arguments) if ":" not in part]
    if len(parts) == 2:
        signed = zip(parts, ("NS", "EW"), strict=True)
        return " ".join(f"{part.lstrip('-')}°{sides[part.startswith('-')]}" for part, sides in signed)
    if len(parts) not in (4, 6, 8):
        return None
    signs = cycle([*"°′″"[: len(parts) // 2 - 1], " "])
    return "".join(part + sign for part, sign in zip(parts, signs, strict=False)).rstrip()


def _pronunciation(site: Site, arguments: Arguments) -> str | None:
    """Sounds given one to an argument, after any labels."""
    sounds = positional(arguments)
    labels = site.facts["words"]["pronunciation"]
    heading = "".join(labels[sound.lower()] for sound in sounds if sound.lower() in labels)
    spoken = "".join(sound for sound in sounds if sound.lower() not in labels)
    return f"{heading}/{spoken.replace('_', ' ').replace(chr(39), 'ˈ')}/"


def _authors_and_year(site: Site, arguments: Arguments) -> str | None:
    """`Smith & Jones 2001, p. 4`"""
    if len(parts := positional(arguments)) < 2:
        return None
    *authors, year = parts
    return f"{_authors(authors)} {year}{_pages(arguments)}"


def _authors_and_bracketed_year(site: Site, arguments: Arguments) -> str | None:
    """`Smith & Jones (2001, p. 4)`"""
    if len(parts := positional(arguments)) < 2:
        return None
    *authors, year = parts
    return f"{_authors(authors)} ({year}{_pages(arguments)})"


def _bracketed_authors_and_year(site: Site, arguments: Arguments) -> str | None:
    citation = _authors_and_year(site, arguments)
    return citation and f"({citation})"


def _authors(names: list[str]) -> str:
    if len(names) > 3:
        return f"{names[0]} et al."
    return " & ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _pages(arguments: Arguments) -> str:
    labels = {"p": "p. ", "page": "p. ", "pp": "pp. ", "pages": "pp. ", "loc": ""}
    return "".join(f", {label}{arguments[name]}" for name, label in labels.items() if arguments.get(name))


FUNCTIONS: dict[str, Callable[[Site, Arguments], str | None]] = {
    "authors_and_bracketed_year": _authors_and_bracketed_year,
    "authors_and_year": _authors_and_year,
    "bracketed_authors_and_year": _bracketed_authors_and_year,
    "convert": convert,
    "convert_abbreviated": lambda site, arguments: convert(site, {"abbr": "on"} | arguments),
    "coordinates": _coordinates,
    "date": _date,
    "if": _if,
    "if_equal": _if_equal,
    "pronunciation": _pronunciation,
}
