"""Reads the courts, dates, dockets and reporters that a case citation names."""

import re
from functools import lru_cache

from sensemill.tasks.citations.citation import Target
from sensemill.tasks.citations.dates import iso_date
from sensemill.tasks.citations.grammar import Grammar, grammar_of

_DASHES = re.compile(r"\s*[-‐‑–]\s*")


def docket_key(docket: str, language: str = "de") -> str:
    """The one form of all spellings of a docket: `9 A 12.19` and `9 A 12/19` give `9 A 12/19`."""
    keys = docket_keys(docket, language)
    return keys[0] if keys else ""


def docket_keys(field: str, language: str = "de") -> list[str]:
    """The keys of all dockets in a ruling's docket field. A field of unknown shape is its own key."""
    field = " ".join(field.split())
    if grammar_of(language)["normal_docket"].fullmatch(field):
        return [field]
    found = [target.docket for target in read_cases(field, grammar_of(language)) if target.docket]
    return list(dict.fromkeys(found)) or ([field] if field else [])


@lru_cache(maxsize=2_000)
def court_key(name: str, language: str = "de") -> str:
    """A court's short name: `Oberlandesgericht Hamm 4. Senat` gives `OLG Hamm`."""
    name = " ".join(name.split())
    return _court(name, language) if grammar_of(language)["court_name"].search(name) else name


def read_cases(span: str, grammar: Grammar) -> tuple[Target, ...]:
    """One target per decision. A court, date, docket or reporter series that repeats opens the next."""
    decisions: list[dict[str, str]] = []
    fields: dict[str, str] = {}
    for piece in grammar["case_piece"].finditer(span):
        field = piece.lastgroup
        if field is None:
            continue
        value = piece[field]
        carried: tuple[str, ...] = ("court",)
        if field == "date":
            value = iso_date(value, grammar.language)
        elif field == "court":
            value = _court(value, grammar.language)
        elif field == "docket":
            value, carried = _docket(value, grammar), ("court", "date")
        elif field == "number" and "docket" in fields:
            field, carried = "docket", ("court", "date")
            value = _docket(f"{fields['docket'].rpartition(' ')[0]} {value}", grammar)
        elif field == "number" and fields.get("court") in grammar.facts.get("courts_without_register", ()):
            field = "docket"
        elif field == "volume" and "reporter" in fields:
            field, value = "reporter", f"{fields['reporter'].split()[0]} {_reporter(value, grammar)}"
        elif field == "reporter":
            value = _reporter(value, grammar)
            if field in fields and not fields[field].startswith(value.split()[0]):
                fields[field] += f" = {value}"
                continue
        elif field == "ecli":
            value = "ECLI:" + value.replace(" ", "").replace("ECLI:", "")
        elif field in ("pinpoint", "page"):
            field = "pinpoint"
            fields[field] = f"{fields[field]}, {value}" if field in fields else value
            continue
        else:
            continue
        if field in fields:
            if not fields.keys() - {"court", "date"}:
                continue
            decisions.append(fields)
            fields = {name: fields[name] for name in carried if name in fields}
        if value:
            fields[field] = value
    if not decisions or fields.keys() - {"court", "pinpoint"}:
        decisions.append(fields)
    return tuple([Target(**_with_implied_court(each, grammar)) for each in decisions])


def _with_implied_court(fields: dict[str, str], grammar: Grammar) -> dict[str, str]:
    """Only one court has the register `BvR`, or the reporter `BGHZ`."""
    if "court" not in fields:
        clues = f"{fields.get('docket', '')};{fields.get('reporter', '')};{fields.get('ecli', '')}"
        if court := grammar.rewrite("courts", clues):
            fields["court"] = court
    return fields


def _docket(spelling: str, grammar: Grammar) -> str:
    if grammar["normal_docket"].fullmatch(spelling):
        return spelling
    spelling = _DASHES.sub("-", spelling)
    return " ".join((grammar.rewrite("dockets", spelling) or spelling).split())


def _reporter(spelling: str, grammar: Grammar) -> str:
    return grammar["reporter_noise"].sub("", spelling)


@lru_cache(maxsize=2_000)
def _court(name: str, language: str) -> str:
    grammar = grammar_of(language)
    match = grammar["court_name"].search(name)
    if not match:
        return name
    kind = grammar.meaning("courts", match["kind"]) or grammar.meaning("local_courts", match["kind"])
    seat = match["seat"] or match["region"]
    if not seat or grammar.meaning("courts", match["kind"]):
        return kind
    seat = grammar.rewrite("seats", seat) or grammar["seat_ending"].sub("", seat)
    court = f"{kind} {grammar.meaning('regions', seat) or seat}"
    return grammar.facts.get("same_courts", {}).get(court, court)
