"""What changed between two releases."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.table import CONTENT_KEY, RECORD_KEY, Table
from sensemill.schemas.tables import PUBLIC_TABLES
from sensemill.schemas.tables.rulings import RULINGS
from sensemill.schemas.tables.wiki import SENSES


@dataclass(frozen=True)
class RowChanges:
    before: int
    after: int
    added: int
    removed: int
    changed: int
    """Rows whose key stayed. In a table without a key, a changed row is one removed and one added."""


@dataclass(frozen=True)
class NamedChanges:
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Diff:
    before: int
    after: int
    tables: dict[str, RowChanges]
    """Only those that differ."""
    rulings: NamedChanges
    senses: NamedChanges
    models: NamedChanges
    inputs: NamedChanges
    encoder: tuple[str | None, str | None] | None
    """The old and the new encoder, if it was switched."""


def diff(before: Snapshot, after: Snapshot) -> Diff:
    old, new = before.manifest, after.manifest
    tables = {name: _row_changes(before, after, table) for name, table in PUBLIC_TABLES.items()}
    return Diff(
        old.number,
        new.number,
        {name: rows for name, rows in tables.items() if rows.added or rows.removed or rows.changed},
        rulings=_compare(*(_rulings(snapshot) for snapshot in (before, after))),
        senses=_compare(*(_senses(snapshot) for snapshot in (before, after))),
        models=_compare(*({name: model.id for name, model in m.models.items()} for m in (old, new))),
        inputs=_compare(old.inputs, new.inputs),
        encoder=(old.encoder, new.encoder) if old.encoder != new.encoder else None,
    )


def _compare(old: dict[str, Any], new: dict[str, Any]) -> NamedChanges:
    changed = sorted(name for name in old.keys() & new.keys() if old[name] != new[name])
    return NamedChanges(sorted(new.keys() - old.keys()), sorted(old.keys() - new.keys()), changed)


def _rulings(snapshot: Snapshot) -> dict[str, Any]:
    rows = pl.DataFrame(snapshot.table(RULINGS, ["ruling_id", "content_key", "labels", "extra"]))
    return dict(zip(rows["ruling_id"], rows.hash_rows(), strict=True))


def _senses(snapshot: Snapshot) -> dict[str, Any]:
    rows = pl.DataFrame(snapshot.table(SENSES))
    return dict(zip(rows["sense_id"], rows.hash_rows(), strict=True))


def _row_changes(before: Snapshot, after: Snapshot, table: Table) -> RowChanges:
    """Fragments that both releases share are not read."""
    old, new = _fragments(before, table), _fragments(after, table)
    counted = pl.concat(
        [
            pl.DataFrame(schema={"key": pl.UInt64, "row": pl.UInt64, "sign": pl.Int32}),
            *(rows for name in old.keys() - new.keys() for rows in _hashes(old[name], table, -1)),
            *(rows for name in new.keys() - old.keys() for rows in _hashes(new[name], table, 1)),
        ]
    )
    net = counted.group_by("key", "row").agg(pl.col("sign").sum()).filter(pl.col("sign") != 0)
    changed = net.height - net["key"].n_unique()
    added, removed = (int((sign * net["sign"]).clip(0).sum()) - changed for sign in (1, -1))
    return RowChanges(before.rows(table), after.rows(table), added, removed, changed)


def _fragments(snapshot: Snapshot, table: Table) -> dict[str, Any]:
    return {
        repr((fragment.metadata.files, fragment.metadata.deletion_file)): fragment
        for dataset in snapshot.datasets(table)
        for fragment in dataset.get_fragments()
    }


def _hashes(fragment: Any, table: Table, sign: int) -> list[pl.DataFrame]:
    columns = [column.name for column in table.columns if column not in (CONTENT_KEY, RECORD_KEY)]
    frames = (pl.DataFrame(batch) for batch in fragment.to_batches(columns=columns))
    return [
        pl.DataFrame(
            {"key": rows.select(table.key or columns).hash_rows(), "row": rows.hash_rows()}
        ).with_columns(sign=pl.lit(sign, pl.Int32))
        for rows in frames
    ]
