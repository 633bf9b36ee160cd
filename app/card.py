"""The dataset card of an exported release, and the codebook that the manual shares with it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from sensemill.schemas.addresses import for_sharing
from sensemill.schemas.release import Input, Manifest
from sensemill.schemas.table import Table
from sensemill.schemas.tables import PUBLIC_TABLES

_WIKI_TERMS = "CC BY-SA 4.0 for a Wikimedia dump; by the authors of each page"
_FEED_TERMS = "Official works, free of copyright (§ 5 UrhG)"
_UNKNOWN_TERMS = "The publisher's terms; check them before you share this"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def codebook(table: Table) -> str:
    rows = [
        (f"`{column.name}`", _type_name(column.type) + " or null" * column.nullable, column.description)
        for column in table.columns
    ]
    key = f" Key: {', '.join(f'`{name}`' for name in table.key)}." if table.key else ""
    return f"{table.description}{key}\n\n{markdown_table(('Column', 'Type', 'Meaning'), rows)}"


def dataset_card(manifest: Manifest, splits: Mapping[str, Sequence[str]]) -> str:
    configs = [
        {"config_name": name, "data_files": [{"split": s, "path": f"{name}/{s}.parquet"} for s in names]}
        for name, names in splits.items()
    ]
    if configs:
        next((c for c in configs if c["config_name"] == "passages"), configs[0])["default"] = True  # type: ignore[assignment]
    sources = [
        (_code(for_sharing(name)), one.kind, f"`{one.sha256}`", _terms(name, one))
        for name, one in manifest.inputs.items()
    ]
    models = [(_code(for_sharing(name)), f"`{model.id}`") for name, model in manifest.models.items()]
    models += (
        [(_code(for_sharing(manifest.encoder)), "the encoder of the vectors")] if manifest.encoder else []
    )
    parts = [
        # JSON is valid YAML.
        f"---\nlicense: other\nconfigs: {json.dumps(configs)}\n---",
        f"# sensemill release {manifest.number}",
        f"Built on {manifest.created:%Y-%m-%d}. Citations, sense tags and vectors were made by programs and "
        "models, not by people. Load a table with `datasets.load_dataset(FOLDER, TABLE)`.",
        "## Sources and licences",
        markdown_table(("Source", "Kind", "SHA-256", "Licence"), sources),
        "## Models",
        markdown_table(("Model", "Digest"), models) if models else "None.",
        "## Tables",
        *(
            f"### {n} ({manifest.rows(PUBLIC_TABLES[n]):,} rows)\n\n{codebook(PUBLIC_TABLES[n])}"
            for n in splits
        ),
        "## Settings",
        "What each result was made from, with model revisions:",
        _json_block(manifest.recipes),
        "The settings of the command that published the release:",
        _json_block(manifest.settings),
    ]
    return "\n\n".join(parts) + "\n"


def _type_name(kind: pa.DataType) -> str:
    if pa.types.is_list(kind):
        return f"list of {_type_name(kind.value_type)}"
    if pa.types.is_struct(kind):
        return f"({', '.join(field.name for field in kind)})"
    return str(kind).removesuffix("32[day]")


def _terms(name: str, source: Input) -> str:
    return _WIKI_TERMS if source.kind == "wiki" else _FEED_TERMS if name == "rii" else _UNKNOWN_TERMS


def _code(text: str) -> str:
    return "`" + " ".join(text.replace("`", "'").split()) + "`"


def _json_block(value: Any) -> str:
    return "\n".join(
        f"    {line}" for line in json.dumps(for_sharing(value), indent=1, ensure_ascii=False).split("\n")
    )
