"""One spelling for text, dates, ECLIs and languages, whatever the source wrote."""

import datetime
import re
import unicodedata
from collections import Counter
from contextlib import suppress
from functools import cache

from sensemill.schemas.errors import RecordError
from sensemill.schemas.facts import language_facts, languages_with

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]")
_NOTHING = frozenset(["", "-", "–", "n/a", "#n/a", "na", "nan", "null", "none"])
_TIME = r"(?:,?[T ] ?\d{1,2}:\d\d.*|Z|[+-]\d\d:\d\d)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d)){_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{{4}})(?: ?[rр]\.)?{_TIME}")
_NAMED_MONTH = re.compile(r"(?:(\d\d?)\.?[ -]?)?([^\W\d]{3,})\.?[ -](?:(\d\d?),? )?(\d{4})(?: ?[rр][.\w]*)?")
_WORD = re.compile(r"[^\W\d]+")
UNKNOWN_LANGUAGE = "und"


def clean(text: str) -> str:
    """Collapse white space of every kind, drop invisible characters, and compose accents."""
    text = text.strip().replace("\xa0", " ")
    if not text.isprintable() or "  " in text:
        text = " ".join(text.split())
        if not text.isprintable():
            text = " ".join(_INVISIBLE.sub("", text).split())
    return unicodedata.normalize("NFC", text)


def optional(value: str) -> str | None:
    value = clean(value)
    return None if value.lower() in _NOTHING else value


def normal_ecli(value: str) -> str:
    rest = re.sub(r"(?i)^(?:ECLI\s*:\s*)+", "", value)
    return f"ECLI:{rest}" if rest.count(":") >= 3 else value


def parse_date(value: str, date_format: str | None) -> datetime.date:
    if date_format:
        with suppress(ValueError):
            return datetime.datetime.strptime(value, date_format).date()
    remedy = 'write it as YYYY-MM-DD, or set rulings.date_format, such as "%d/%m/%Y"'
    year = month = day = 0
    if match := _YEAR_FIRST.fullmatch(value):
        year, month, day = (int(part) for part in match.groups() if part)
    elif match := _YEAR_LAST.fullmatch(value):
        day, month, year = int(match[1]), int(match[3]), int(match[4])
        if match[2] != "." and day != month and day <= 12:
            if month <= 12:
                raise RecordError(f"the date {value!r} could begin with the day or the month; {remedy}")
            day, month = month, day
    elif match := _NAMED_MONTH.fullmatch(value):
        year, month, day = int(match[4]), _month(match[2].lower()), int(match[1] or match[3] or 0)
    try:
        return datetime.date(year, month, day)
    except ValueError:
        raise RecordError(f"{value[:40]!r} is no date; {remedy}") from None


def _month(name: str) -> int:
    """The month with this name or abbreviation, if all languages agree; otherwise 0."""
    months = {
        number
        for language in languages_with("rulings.toml")
        for number, month in enumerate(language_facts(language, "rulings.toml")["months"].split(), 1)
        if month.startswith(name)
    }
    return months.pop() if len(months) == 1 else 0


@cache
def _by_language(key: str) -> dict[str, frozenset[str]]:
    languages = languages_with("rulings.toml")
    return {code: frozenset(language_facts(code, "rulings.toml")[key].split()) for code in languages}


def language_code(name: str) -> str | None:
    """`de` for `DE`, `de-AT`, `deu` and `deutsch`."""
    name = re.split("[-_]", name.lower())[0]
    known = (code for code, names in _by_language("names").items() if name in names)
    return next(known, name if re.fullmatch("[a-z]{2,3}", name) else None)


def guess_language(text: str) -> str:
    """Go by the most common words. A text too short to tell is taken for German."""
    words = Counter(_WORD.findall(text.lower()))
    hits = {
        code: sum(words[word] for word in common) for code, common in _by_language("common_words").items()
    }
    best = max(hits, key=lambda code: (hits[code], code == "de"))
    return UNKNOWN_LANGUAGE if words.total() >= 100 and hits[best] < words.total() / 40 else best
