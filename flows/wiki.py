"""The wiki stage: dumps become paragraphs and pages, shard by shard."""

import zlib
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa

from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.flows.shards import Output, Shard, fan_out
from sensemill.flows.wiki_sources import Dump, sort_files, source_files, unpacking_folder
from sensemill.infra.store.staging import Receipt
from sensemill.schemas.errors import InputError
from sensemill.schemas.release import Input, Recipe
from sensemill.schemas.table import Table
from sensemill.schemas.tables.accounts import REJECTS
from sensemill.schemas.tables.wiki import WIKI_PAGES, WIKI_PARAGRAPHS, WIKI_SQL, WIKTIONARY_SENSES
from sensemill.tasks.wiki.articles import read_pages
from sensemill.tasks.wiki.dump import GIVE_A_DUMP, Piece, Wiki, pieces
from sensemill.tasks.wiki.pages import OPENING, PageCutter
from sensemill.tasks.wiki.sql import SqlTable, sql_batches

SEAMS = -1
"""The number of the piece that holds a file's cut pages."""
# Fewer lost or repeated pages than this are a sample's, and no sign of a forgotten or a surplus file.
_MANY_PAGES = 10_000
_FEW_PAGES = 50


def paragraphs(run: Run) -> None:
    if not run.settings.wiki.sources:
        if not run.draft.view.partitions(WIKI_PAGES):
            run.lacks("There is no dump to read. Name one, such as: sensemill wiki dewiki")
        return
    with unpacking_folder(run) as scratch:
        code = code_version("wiki.articles")
        dumps, tables = sort_files(run, source_files(run, scratch, code))
        for dump in dumps:
            _read_dump(run, dump, code)
        for language, group in tables.items():
            _read_sql(run, language, group)


def _read_dump(run: Run, dump: Dump, code: str) -> None:
    wiki = dump.wiki
    recipe = {"wiki": wiki.name, "dump": sorted(dump.files), "code": code}
    if not run.begins(run.outdated(dump.name, recipe)):
        return
    stored_pages = run.draft.view.rows(WIKI_PAGES.part(wiki.language))
    receipts = _parse(run, dump, recipe, {})
    _commit(run, dump, receipts)
    if not wiki.is_wiktionary:
        if repeats := _repeats(run, dump, receipts):
            _commit(run, dump, _parse(run, dump, recipe, repeats))
        if (run.draft.recipe(dump.name) or {}).get("dump") != recipe["dump"]:
            run.draft.drop(WIKI_SQL.part(wiki.language))
            run.draft.manifest.recipes.pop(f"wiki_sql.{wiki.language}", None)
    _require_enough(run, dump, receipts, stored_pages)
    run.draft.record(dump.name, recipe)
    _record_inputs(run, "wiktionary" if wiki.is_wiktionary else "wiki", wiki.language, dump.files)


def _parse(run: Run, dump: Dump, recipe: Recipe, repeats: Mapping[int, list[int]]) -> list[Receipt]:
    """Read every piece, and then the pages that were cut between pieces. `repeats` go by receipt."""
    recipe = recipe | {"shard_bytes": run.settings.wiki.shard_bytes}
    files: list[str] = []

    def shard(checksum: str, piece: Piece, size: float) -> Shard:
        skipped = repeats.get(len(files), [])
        files.append(checksum)
        return Shard(f"{checksum} {piece.number} {skipped}", (piece, dump.wiki, frozenset(skipped)), size)

    def whole_pieces() -> Iterator[Shard]:
        for checksum, path in dump.files.items():
            for piece in pieces(path, run.settings.wiki.shard_bytes):
                yield shard(checksum, piece, piece.file_bytes / 1e6)

    total = sum(path.stat().st_size for path in dump.files.values()) / 1e6
    receipts = fan_out(run, recipe, read_piece, whole_pieces(), total=total, unit="MB")
    edges = defaultdict(list)
    for checksum, receipt in zip(files, receipts, strict=True):
        edges[checksum].append(receipt.facts["edges"])
    seams = (
        shard(checksum, Piece(str(dump.files[checksum]), SEAMS, b"".join([*map(_unpacked, cut), OPENING])), 1)
        for checksum, cut in edges.items()
    )
    return receipts + fan_out(run, recipe, read_piece, seams, total=len(edges), unit="files")


def read_piece(piece: Piece, wiki: Wiki, repeats: frozenset[int]) -> Output:
    pages = PageCutter(piece.chunks())
    tables = read_pages(pages, piece.file, wiki, repeats)
    return Output(
        {_partition(table, wiki): rows for table, rows in tables.items()},
        {"edges": b64encode(zlib.compress(pages.edges, 1)).decode(), "pages": pages.count}
        | {table.name: rows.num_rows for table, rows in tables.items()},
    )


def _unpacked(edges: str) -> bytes:
    return zlib.decompress(b64decode(edges))


def _partition(table: Table, wiki: Wiki) -> Table:
    return table.part(Dump(wiki).name.replace(".", "-") if table == REJECTS else wiki.language)


def _commit(run: Run, dump: Dump, receipts: list[Receipt]) -> None:
    for table in (
        REJECTS,
        *([WIKTIONARY_SENSES] if dump.wiki.is_wiktionary else [WIKI_PARAGRAPHS, WIKI_PAGES]),
    ):
        run.draft.replace(_partition(table, dump.wiki), receipts)


def _repeats(run: Run, dump: Dump, receipts: list[Receipt]) -> dict[int, list[int]]:
    """Find the pages that occur again, as the positions of all but the newest in each receipt."""
    pages = run.draft.view.table(WIKI_PAGES.part(dump.wiki.language), ["page_id", "revision_id"])
    page_ids, revision_ids = (column.to_numpy() for column in pages.columns)
    order = np.lexsort((revision_ids, page_ids))
    older = np.sort(order[:-1][np.diff(page_ids[order]) == 0])
    if len(older) > max(_MANY_PAGES, len(order) / 10):
        cause = f"shares {len(older):,} pages with the other files"
        raise InputError([*dump.files.values()][-1], cause, "Give the files of one dump only.")
    starts = np.cumsum([0, *(receipt.facts[WIKI_PAGES.name] for receipt in receipts)])
    repeats = defaultdict(list)
    for row, shard in zip(older, np.searchsorted(starts, older, side="right") - 1, strict=True):
        repeats[int(shard)].append(int(row - starts[shard]))
    return repeats


def _require_enough(run: Run, dump: Dump, receipts: list[Receipt], stored_pages: int) -> None:
    view, first = run.draft.view, next(iter(dump.files.values()))
    pages = view.rows(WIKI_PAGES.part(dump.wiki.language))
    rejects = view.table(_partition(REJECTS, dump.wiki))["reason"]
    if not any(receipt.facts["pages"] for receipt in receipts):
        raise InputError(first, "holds no page", GIVE_A_DUMP)
    kept = view.rows(WIKTIONARY_SENSES.part(dump.wiki.language)) if dump.wiki.is_wiktionary else pages
    if not kept:
        cause = f"no page can be read: {rejects[0]}" if len(rejects) else "holds no article or noun"
        raise InputError(first, cause, GIVE_A_DUMP)
    tolerated = max(min(_MANY_PAGES, stored_pages / 2), stored_pages / 10, _FEW_PAGES)
    if stored_pages - pages > tolerated and not run.settings.wiki.allow_shrink:
        cause = f"has {pages:,} pages, but the stored wiki has {stored_pages:,}"
        raise InputError(first, cause, "Give all parts of the dump, or confirm with --allow-shrink.")


def _read_sql(run: Run, language: str, tables: dict[str, SqlTable]) -> None:
    name, recipe = f"wiki_sql.{language}", {"tables": sorted(tables), "code": code_version("wiki.sql")}
    if run.begins(run.outdated(name, recipe)):
        run.draft.replace(WIKI_SQL.part(language), _sql_rows(run, tables.values()))
        run.draft.record(name, recipe)
        _record_inputs(run, "sql", language, {checksum: table.path for checksum, table in tables.items()})


def _sql_rows(run: Run, tables: Iterable[SqlTable]) -> Iterator[pa.Table]:
    for table in tables:
        with run.progress(table.name, unit="rows") as advance:
            done = 0
            for batch in sql_batches(table):
                advance(done := done + batch.num_rows)
                yield batch


def _record_inputs(run: Run, kind: str, language: str, files: Mapping[str, Path]) -> None:
    manifest = run.draft.manifest
    kept = {
        name: source
        for name, source in manifest.inputs.items()
        if source.label != language or source.kind not in _replaced_by(run, kind, language)
    }
    read = {
        str(path.resolve()): Input(kind=kind, sha256=sha256, label=language) for sha256, path in files.items()
    }
    manifest.inputs = kept | read


def _replaced_by(run: Run, kind: str, language: str) -> list[str]:
    return [kind] if run.draft.recipe(f"wiki_sql.{language}") else [kind, "sql"]
