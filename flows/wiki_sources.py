"""Gets the files that the wiki sources stand for, sorts them by wiki, and refuses bad ones before parsing."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sensemill.flows.progress import Advance
from sensemill.flows.run import Run
from sensemill.flows.sources import is_url
from sensemill.infra.downloads.http import shown
from sensemill.infra.downloads.wikimedia import fetch_dump, is_remote, list_dump
from sensemill.schemas.errors import InputError
from sensemill.schemas.tables.wiki import WIKI_PAGES
from sensemill.tasks.wiki.dump import GIVE_A_DUMP, Wiki, check_ending, read_header
from sensemill.tasks.wiki.files import checked_sha256, dump_files
from sensemill.tasks.wiki.sql import SqlTable, read_sql_header
from sensemill.tasks.wiki.wiktionary import layout


@dataclass
class Dump:
    wiki: Wiki
    files: dict[str, Path] = field(default_factory=dict)
    """By SHA-256, so that a file given twice is read once."""

    @property
    def name(self) -> str:
        """What its recipe and its rejects are kept under."""
        return f"{'wiktionary' if self.wiki.is_wiktionary else 'wiki'}.{self.wiki.language}"


@contextmanager
def unpacking_folder(run: Run) -> Iterator[Path]:
    """Archives are unpacked below it under their own path, which is all that errors and inputs show."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = str(Path(folder).resolve())
        try:
            yield Path(scratch)
        except InputError as error:
            error.args = (error.args[0].removeprefix(scratch), *error.args[1:])
            raise
    manifest = run.draft.manifest
    manifest.inputs = {name.removeprefix(scratch): source for name, source in manifest.inputs.items()}


def source_files(run: Run, scratch: Path, code: str) -> list[Path]:
    """Download and unpack what the sources name. There is no file if all are exports that `code` has read."""
    sources, downloads = run.settings.wiki.sources, run.settings.downloads
    remote = [source for source in sources if is_remote(source)]
    folder = run.downloads_folder("wikimedia") if remote else scratch
    stored = [made.get("dump") for made in run.draft.manifest.recipes.values() if made.get("code") == code]
    unread = [s for s in remote if sorted(list_dump(s, folder, downloads).values()) not in stored]
    if len(remote) == len(sources) and not unread:
        return []
    found = [Path(source).expanduser() for source in sources if source not in remote]
    for source in unread if run.dry else remote:
        name = shown(source) if is_url(source) else source
        if run.dry:
            run.begins(f"{name} would be downloaded and read")
            continue
        with run.progress(f"downloading {name}", unit="MB") as advance:
            found += fetch_dump(source, folder, downloads, partial(_in_megabytes, advance))
    paths = [path for place in found for path in dump_files(place, Path(f"{scratch}{place.resolve()}"))]
    if found and not paths:
        raise InputError(found[0], "only describes a dump", GIVE_A_DUMP)
    # SQL tables cannot be placed before their dump has been downloaded.
    return [] if run.dry and unread else paths


def _in_megabytes(advance: Advance, done: int, total: int) -> None:
    advance(done / 1e6, total / 1e6 or None)


def sort_files(run: Run, paths: list[Path]) -> tuple[list[Dump], dict[str, dict[str, SqlTable]]]:
    """Return the dumps, and each language's SQL tables by their SHA-256."""
    dumps: dict[str, Dump] = {}
    tables: dict[str, SqlTable] = {}
    with run.progress("checking files", len(paths), "files") as advance:
        for done, path in enumerate(paths, 1):
            if table := read_sql_header(path):
                table.layout()
                tables[checked_sha256(path)] = table
            else:
                _add_dump(path, dumps)
            advance(done)
    stored = {
        language: run.draft.recipe(f"wiki.{language}") for language in run.draft.view.partitions(WIKI_PAGES)
    }
    languages = {recipe["wiki"]: language for language, recipe in stored.items() if recipe}
    given = {dump.wiki.name: dump.wiki.language for dump in dumps.values() if not dump.wiki.is_wiktionary}
    by_language: dict[str, dict[str, SqlTable]] = defaultdict(dict)
    for checksum, table in tables.items():
        by_language[_language_of(table, given, languages)][checksum] = table
    for group in by_language.values():
        _require_link_targets(list(group.values()))
    return list(dumps.values()), by_language


def _add_dump(path: Path, dumps: dict[str, Dump]) -> None:
    wiki = read_header(path)
    if wiki.is_wiktionary and not layout(wiki.language):
        raise InputError(
            path, f"the layout of {wiki.name} is not known", "Leave it out, or add its wiktionary.toml."
        )
    dump = dumps.setdefault(Dump(wiki).name, Dump(wiki))
    if dump.wiki.name != wiki.name:
        cause = (
            f"is from {wiki.name}, but a store holds one wiki per language and {dump.wiki.name} was given too"
        )
        raise InputError(path, cause, "Give one of them.")
    check_ending(path)
    dump.wiki = dump.wiki if dump.wiki.namespaces else wiki
    dump.files.setdefault(checked_sha256(path), path)


def _language_of(table: SqlTable, given: dict[str, str], stored: dict[str, str]) -> str:
    known = stored | given
    if table.wiki in known:
        return known[table.wiki]
    if table.wiki is None and len(given or stored) == 1:
        return next(iter((given or stored).values()))
    if table.wiki is None and known:
        raise InputError(
            table.path, "does not say which wiki it is from", "Give it with that wiki's dump alone."
        )
    raise InputError(
        table.path, f"is an SQL table, and the text of {table.wiki or 'its wiki'} is missing", GIVE_A_DUMP
    )


def _require_link_targets(tables: list[SqlTable]) -> None:
    for table in tables:
        if "target_id" in table.layout() and not any(other.name == "linktarget" for other in tables):
            cause = "names categories by cl_target_id, and the linktarget table is missing"
            raise InputError(table.path, cause, "Give the dump's linktarget.sql.gz too.")
