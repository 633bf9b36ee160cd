"""Reads a taxonomy from SKOS, or from a CSV file of ids and parents."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from sensemill.schemas.errors import InputError
from sensemill.tasks.taxonomy.concepts import Concept, Taxonomy, tidy
from sensemill.tasks.taxonomy.extras import require
from sensemill.tasks.text.tabular import Row, csv_rows
from sensemill.tasks.wiki.compression import opened

MAX_BYTES = 2**30
CSV_NAMESPACE = "urn:sensemill:concept:"
_TABLES = ("csv", "tsv", "txt")
_SYNTAXES = {"ttl": "turtle", "n3": "turtle", "nt": "turtle", "rdf": "xml", "xml": "xml", "owl": "xml"}
_ID = ("id", "concept", "concept_id", "notation", "code", "uri")
_PARENT = ("parent", "broader", "parent_id", "broader_id", "parents")
# Taken for a concept, one of these would make all top concepts siblings.
_NO_CONCEPT = {"null", "none", "nan", "na", "n/a", "#n/a", "\\n", "-", "–", "—", "0", "0.0", "-1"}
_NAME = ("label", "name", "preflabel", "pref_label", "title")


def read_taxonomy(path: Path) -> Taxonomy:
    kind = re.sub(r"\.(xz|gz|bz2)$", "", path.name.lower()).rpartition(".")[2]
    with opened(path) as file:
        if kind not in (*_TABLES, *_SYNTAXES):
            remedy = "Give SKOS as .ttl, .nt or .rdf, or a .csv with the columns id and parent."
            raise InputError(path, "is not a kind of taxonomy that can be read", remedy)
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(path, "is larger than 1 GiB", "Export only the languages that you need.")
    if kind in _TABLES:
        concepts = _from_rows(csv_rows(io.BytesIO(data), str(path), [_ID, _PARENT]), path)
    else:
        require("rdflib", "Reading SKOS")
        from sensemill.tasks.taxonomy.skos import read_concepts

        concepts = read_concepts(data, _SYNTAXES[kind], path)
    taxonomy = Taxonomy(sorted(concepts, key=lambda concept: concept.iri))
    if not concepts or not taxonomy.parents.nnz:
        raise InputError(path, "gives no concept a parent", "Link them with skos:broader or a parent column.")
    return taxonomy


def _from_rows(rows: Iterable[Row], path: Path) -> list[Concept]:
    """Several parents take several rows, or are joined by `|`. A name may stand for an id."""
    names: dict[str, str] = {}
    broader: dict[str, list[str]] = defaultdict(list)
    related: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        key = _cell(row, _ID)
        if row.problem or not key:
            raise InputError(
                path, f"line {row.line}: {row.problem or 'the id is empty'}", "Correct that row."
            )
        names[key] = names.get(key) or _cell(row, _NAME)
        broader[key] += _listed(_cell(row, _PARENT))
        related[key] += _listed(_cell(row, ("related",)))
    uses = Counter(name.casefold() for name in names.values())
    listed = {name.casefold(): key for key, name in names.items() if uses[name.casefold()] == 1}
    listed |= {key.casefold(): key for key in names}
    for links in (broader, related):
        for key, targets in links.items():
            spelt = (
                target if target in names else listed.get(target.casefold(), target) for target in targets
            )
            links[key] = [target for target in spelt if target in names or target.lower() not in _NO_CONCEPT]
    only_mentioned = {key for keys in (*broader.values(), *related.values()) for key in keys} - set(names)
    unpadded = {key.lstrip("0"): key for key in names}
    for key in sorted(only_mentioned):
        if meant := unpadded.get(re.sub(r"[.,]0+$", "", key).lstrip("0")):
            remedy = "A spreadsheet took ids for numbers: format both columns as text and save it again."
            raise InputError(path, f"refers to {key}, but lists {meant}", remedy)
    return [
        Concept(
            _iri(key),
            (key,),
            {"": names[key]} if names.get(key) else {},
            broader=tuple(map(_iri, broader[key])),
            related=tuple(map(_iri, related[key])),
        )
        for key in {*names, *only_mentioned}
    ]


def _cell(row: Row, columns: tuple[str, ...]) -> str:
    return tidy(next((row.cells[column] for column in columns if column in row.cells), ""))


def _listed(cell: str) -> list[str]:
    return [key.strip() for key in cell.split("|") if key.strip()]


def _iri(key: str) -> str:
    is_address = key.startswith(("http://", "https://"))
    return quote(key, safe=":/#?=&%") if is_address else CSV_NAMESPACE + quote(key, safe="")
