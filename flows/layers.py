"""Layers: tables computed ruling by ruling, and only for the rulings that they do not cover yet."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from sensemill.flows.run import Run
from sensemill.flows.shards import Output, Shard, fan_out, finished_shards
from sensemill.infra.store.snapshot import Snapshot, sql_in
from sensemill.infra.store.staging import Receipt
from sensemill.schemas.digests import digest
from sensemill.schemas.errors import StoreError
from sensemill.schemas.release import Recipe
from sensemill.schemas.table import Table
from sensemill.schemas.tables.accounts import LEDGER
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS

_MAX_SHARD_RULINGS = 2000


@dataclass(frozen=True)
class RulingBatch:
    """Whole rulings, for one shard. Passages are sorted by ruling and position."""

    snapshot: Snapshot
    rulings: pa.Table
    passages: pa.Table


@dataclass(frozen=True)
class Layer:
    name: str
    tables: tuple[Table, ...]
    recipe: Recipe
    """When it changes, the whole layer is computed again."""
    work: Callable[[RulingBatch], Mapping[Table, pa.Table]]
    """Runs on a worker. Its rows need a `ruling_id`; `content_key` is added for it."""
    shard_characters: int = 4_000_000
    """Text per shard. Aim at well under a minute of work, which is the most that a kill loses."""
    after: tuple[str, ...] = ()
    """Stages besides `rulings` that can change the recipe."""


def covered_rulings(snapshot: Snapshot, layer_name: str) -> set[str]:
    """The ids of the rulings that a layer has been computed for, whether or not they gave rows."""
    return set(snapshot.table(LEDGER.part(layer_name), ["ruling_id"])["ruling_id"].to_pylist())


def derive(run: Run, layer: Layer) -> None:
    """Bring a layer up to date with the draft's rulings."""
    draft, view, ledger = run.draft, run.draft.view, LEDGER.part(layer.name)
    recipe = {**layer.recipe, "columns": digest([str(table.schema) for table in layer.tables])}
    outdated = run.outdated(layer.name, recipe)
    rulings = view.table(RULINGS, ["content_key", "characters"]).to_pydict()
    lengths = dict(zip(rulings["content_key"], rulings["characters"], strict=True))
    covered = set() if outdated else set(view.table(ledger, ["content_key"])["content_key"].to_pylist())
    missing = {key: length for key, length in lengths.items() if key not in covered}
    why = (outdated or f"{len(missing):,} of {len(lengths):,} rulings to do") if missing else None
    if not run.begins(why, after=("rulings", *layer.after)):
        return

    batch_recipe = {"layer": layer.name, **recipe}
    receipts = reusable(finished_shards(run, batch_recipe), wanted=set(missing), present=covered)
    reused = {key for receipt in receipts for key in receipt.members}
    if reused:
        run.note(f"{len(reused & missing.keys()):,} rulings were kept from an interrupted run.")
    todo = {key: length for key, length in missing.items() if key not in reused}
    shards = (
        Shard(digest(keys), (view, layer, keys), len(keys), keys)
        for keys in _cut(todo, layer.shard_characters, run.cluster.slots)
    )
    receipts += fan_out(run, batch_recipe, _derive_shard, shards, total=len(todo), unit="rulings")
    # The order of a clean build, however the work was interrupted.
    places = {key: place for place, key in enumerate(lengths)}
    receipts.sort(key=lambda receipt: min(places[key] for key in receipt.members if key in places))
    for table in (*layer.tables, ledger):
        if outdated:
            draft.drop(table)
        draft.update(table, receipts, delete=("content_key", reused - lengths.keys()), per_ruling=True)
    draft.record(layer.name, recipe)


def reusable(receipts: Sequence[Receipt], wanted: set[str], present: set[str]) -> list[Receipt]:
    """Pick finished shards that cover something wanted, and nothing twice."""
    taken, chosen = set(present), []
    for receipt in receipts:
        if taken.isdisjoint(receipt.members) and not wanted.isdisjoint(receipt.members):
            chosen.append(receipt)
            taken.update(receipt.members)
    return chosen


def _cut(lengths: Mapping[str, int], most: int, slots: int) -> Iterator[list[str]]:
    """Shards shrink towards the end, so that the workers finish together."""
    left, size = sum(lengths.values()), 0
    keys: list[str] = []
    for key, length in lengths.items():
        keys.append(key)
        size += length
        if size >= max(most / 16, min(most, left / (2 * slots))) or len(keys) == _MAX_SHARD_RULINGS:
            yield keys
            keys, left, size = [], left - size, 0
    if keys:
        yield keys


def _derive_shard(view: Snapshot, layer: Layer, content_keys: list[str]) -> Output:
    where = sql_in("content_key", content_keys)
    rulings = view.table(RULINGS, where=where).sort_by("ruling_id")
    passages = view.table(PASSAGES, where=where).sort_by(
        [("ruling_id", "ascending"), ("position", "ascending")]
    )
    tables = {LEDGER.part(layer.name): rulings}
    made = layer.work(RulingBatch(view, rulings, passages))
    for table in layer.tables:
        rows = made[table]
        rows = rows.drop_columns([name for name in rows.column_names if name == "content_key"])
        keys = rulings["content_key"].take(pc.index_in(rows["ruling_id"], rulings["ruling_id"]))
        tables[table] = rows.append_column("content_key", keys)
        if {"passage_id", "end"} <= set(rows.column_names):
            _check_spans(table, rows, passages)
    return Output(tables)


def _check_spans(table: Table, rows: pa.Table, passages: pa.Table) -> None:
    lengths = pc.utf8_length(passages["text"]).take(pc.index_in(rows["passage_id"], passages["passage_id"]))
    if lengths.null_count or pc.any(pc.greater(rows["end"], lengths)).as_py():
        raise StoreError(f"A span of {table.name} lies outside its passage, so nothing was published.")
