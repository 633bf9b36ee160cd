"""A ruling as one row of JSON Lines, CSV or Parquet, or as a document of the Polish Eureka service."""

import ast
import datetime
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from sensemill.schemas.errors import RecordError
from sensemill.schemas.settings.rulings import FIELDS, RulingSettings
from sensemill.tasks.rulings.markup import html_lines
from sensemill.tasks.rulings.model import Document, Line
from sensemill.tasks.rulings.plain_text import text_lines
from sensemill.tasks.rulings.values import optional
from sensemill.tasks.text.tabular import column_key

MAPPING_REMEDY = 'Name its columns under [rulings.columns] in sensemill.toml, such as text = "body".'

# In the order in which their text is read.
_TEXT_COLUMNS = {
    "history": ("vorinstanz",),
    "heading": (),
    "headnote": ("headnote", "leitsatz"),
    "order": ("tenor",),
    "facts": ("facts", "tatbestand"),
    "questions": (),
    "party_position": (),
    "authority_position": (),
    "reasons": ("reasons", "gründe", "gruende", "entscheidungsgründe", "entscheidungsgruende"),
    "dissent": ("dissent",),
    "other": (),
    "text": ("text", "full_text", "fulltext", "volltext", "content"),
}
_OTHER_NAMES = {
    "id": ("ruling_id", "doknr"),
    "court": ("gericht",),
    "chamber": ("spruchkörper", "spruchkoerper"),
    "date": ("datum", "entscheidungsdatum"),
    "docket": ("aktenzeichen",),
    "language": ("lang", "sprache"),
    "title": ("titel",),
    "norms": ("normen", "norm"),
}
_HTML = re.compile(
    r"\s*<(?:p|div|h[1-6]|html|body|dl|table|section|article|!doctype html)[\s>]", re.IGNORECASE
)
_key = lru_cache(maxsize=4096)(column_key)


def column_names(field: str, settings: RulingSettings) -> tuple[str, ...]:
    """The names under which a field is looked for, best first."""
    usual = _TEXT_COLUMNS[field] if field in _TEXT_COLUMNS else (field, *_OTHER_NAMES.get(field, ()))
    if not settings.columns:
        return usual
    taken = {_key(column) for column in settings.columns.values()}
    mapped = (_key(settings.columns[field]),) if field in settings.columns else ()
    return (*mapped, *(name for name in usual if name not in taken))


def required_columns(settings: RulingSettings) -> list[tuple[str, ...]]:
    texts = (name for field in reversed(_TEXT_COLUMNS) for name in column_names(field, settings))
    return [column_names("id", settings), tuple(texts)]


def lacking_column(row: dict[str, Any], settings: RulingSettings) -> str | None:
    if _eureka_fields(row):
        return None
    present = {_key(name) for name in row}
    for names in required_columns(settings):
        if present.isdisjoint({*names, *(name.partition(".")[0] for name in names)}):
            return f"has no column {names[0]!r}: its columns are {', '.join(row)[:200]!r}"
    return None


def load_json(payload: bytes) -> Any:
    try:
        # Not strict: exports often leave tabs and line breaks unescaped.
        return json.loads(payload.decode(), strict=False, parse_constant=lambda _: None)
    except UnicodeDecodeError as error:
        raise RecordError("is not UTF-8 text") from error
    except (ValueError, RecursionError) as error:
        raise RecordError(f"the JSON is broken, cut off or nested too deeply ({error})") from error


def read_row(payload: bytes, settings: RulingSettings) -> Document:
    row = load_json(payload)
    if not isinstance(row, dict):
        raise RecordError("is not a JSON object")
    if eureka := _eureka_fields(row):
        return _read_eureka(row, eureka)
    names = {_key(name): name for name in row}
    used = set()

    def take(field: str) -> Any:
        for name in column_names(field, settings):
            if name in names and row[names[name]] not in (None, ""):
                used.add(names[name])
                return row[names[name]]
            if "." in name and (value := _nested(row, name.split("."))) is not None:
                return value
        return None

    values = {field: take(field) for field in FIELDS}
    labels = _labels(values.pop("labels"))
    fields = {field: _scalar(value, field) for field, value in values.items() if value is not None}
    lines = text_lines(optional(fields.get("norms", "")) or "", "norms")
    whole = _lines(take("text"), "other")
    for section in [name for name in _TEXT_COLUMNS if name != "text"]:
        part = _lines(take(section), section)
        # Beside a whole text, a column for one of its parts often only repeats it.
        if part and not (whole and _letters(part) in _letters(whole)):
            lines += part
    lines += whole
    extra = {name: value for name, value in row.items() if name not in used and value not in (None, "")}
    return Document(fields, lines, is_plain=True, labels=labels, extra=extra)


def _letters(lines: list[Line]) -> str:
    return re.sub(r"[\W\d]+", "", "".join(line.text for line in lines))


def _nested(value: Any, path: list[str]) -> Any:
    for step in path:
        value = {_key(name): v for name, v in value.items()}.get(step) if isinstance(value, dict) else None
    return value


def _scalar(value: Any, field: str, separator: str = ", ") -> str:
    if isinstance(value, dict) and isinstance(value.get("name"), str):
        return value["name"]
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, dict | list) for item in items):
        raise RecordError(
            f'its {field} is nested; name the inner field in [rulings.columns], as "{field}.name"'
        )
    whole = (int(item) if isinstance(item, float) and item.is_integer() else item for item in items)
    return separator.join(str(item) for item in whole if item is not None)


def _lines(value: Any, section: str) -> list[Line]:
    if value is None:
        return []
    text = _scalar(value, "text", "\n")
    lines = html_lines(text) if _HTML.match(text) else text_lines(text)
    for line in lines:
        line.section = section
    return lines


def _labels(value: Any) -> list[str]:
    if isinstance(value, str) and value.startswith("[") and len(value) < 100_000:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            value = ast.literal_eval(value)
    if isinstance(value, str):
        # A comma also occurs inside names ("Steuern, allgemein"), so it only separates codes.
        are_codes = all(re.search(r"\d", part) or part == part.strip() for part in value.split(","))
        return re.split(r"[;|\n]" if re.search(r"[;|\n]", value) or not are_codes else ",", value)
    items: Iterable[Any] = value if isinstance(value, list) else [value]
    return [_scalar(item, "labels") for item in items]


def _eureka_fields(row: dict[str, Any]) -> dict[str, Any]:
    fields = _nested(row, ["dokument", "fields"]) if "dokument" in row else None
    entries = [entry for entry in fields if isinstance(entry, dict)] if isinstance(fields, list) else []
    return {str(entry.get("key")): entry.get("value") for entry in entries}


def _read_eureka(row: dict[str, Any], found: dict[str, Any]) -> Document:
    keys = {"id": "ID_INFORMACJI", "date": "DT_WYD", "docket": "SYG", "title": "TEZA"}
    fields = {field: _scalar(found.pop(key, None), field) for field, key in keys.items()}
    fields |= {"id": fields["id"] or _scalar(row.get("id"), "id"), "kind": _scalar(row.get("nazwa"), "kind")}
    if fields["date"].endswith("Z"):
        with suppress(ValueError, OverflowError):  # Midnight in Warsaw is still the day before in UTC.
            issued = datetime.datetime.fromisoformat(fields["date"])
            fields["date"] = str(issued.astimezone(ZoneInfo("Europe/Warsaw")).date())
    text = _scalar(found.pop("TRESC_INTERESARIUSZ", None), "text")
    lines = text_lines(fields["title"], "title") + (html_lines(text) if "<" in text else text_lines(text))
    labels = _labels(found.pop("SLOWA_KLUCZOWE", None))
    extra = {key.lower(): value for key, value in found.items() if value}
    return Document(fields | {"language": "pl"}, lines, True, "eureka", labels, extra)
