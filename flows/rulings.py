"""The rulings stage: read only the records that changed, and account for every one."""

import hashlib
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from sensemill.flows.layers import reusable
from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.flows.shards import Output, Shard, fan_out, finished_shards
from sensemill.flows.sources import FEED, is_url
from sensemill.infra.store.catalog import withdrawals
from sensemill.infra.store.staging import Receipt
from sensemill.schemas.addresses import without_secrets
from sensemill.schemas.digests import digest, file_sha256
from sensemill.schemas.errors import InputError, RecordError
from sensemill.schemas.release import Input
from sensemill.schemas.settings import load_settings
from sensemill.schemas.settings.rulings import RulingSettings
from sensemill.schemas.tables.accounts import RECORDS, REJECTS
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS
from sensemill.tasks.rulings import accounting
from sensemill.tasks.rulings.accounting import Entry, Outcome
from sensemill.tasks.rulings.parse import parse_record
from sensemill.tasks.rulings.records import Record, read_records
from sensemill.tasks.rulings.stored_rows import ruling_rows

SHARD_BYTES = 8 << 20
_SHARD_RECORDS = 2000
_LABELS = "ruling sources"
"""The recipe with the label of every source ever read. A label that came back would mix up ids."""
_NOT_ABOUT_READING = {"sources", "allow_shrink", "remove"}


@dataclass
class _Source:
    name: str
    path: Path
    label: str = ""
    sha256: str = ""
    records: list[tuple[str, str]] = field(default_factory=list)
    """Each record's name and key, in the source's order."""


def rulings(run: Run) -> None:
    settings = run.settings.rulings
    if not (settings.sources or settings.remove):
        run.lacks("No source is named. Give a file or folder of rulings, or `rii`.")
        if run.draft.view.rows(RULINGS) and not run.settings.wiki.sources:
            run.note("No source was compared. Name them with --wiki and --rulings, or in sensemill.toml.")
        return
    _Refresh(run).apply()


def source_name(source: str) -> str:
    return (
        without_secrets(source)
        if source == FEED or is_url(source)
        else str(Path(source).expanduser().resolve())
    )


def require_unlisted(removed: Sequence[str]) -> None:
    listed = set(map(source_name, load_settings().rulings.sources))
    if both := listed.intersection(map(source_name, removed)):
        raise InputError(
            min(both), "is in rulings.sources, so the next run would bring it back", "Delete it there first."
        )


class _Refresh:
    def __init__(self, run: Run) -> None:
        self.run, self.draft, self.settings = run, run.draft, run.settings.rulings
        view = run.draft.view
        self.reader = digest(
            code_version("rulings.parse", "rulings.stored_rows"),
            self.settings.model_dump(exclude=_NOT_ABOUT_READING),
        )
        self.recalled = list(withdrawals(run.draft.location).values())
        self.withdrawn = {key for one in self.recalled for key in (*one.ruling_ids, *one.identities)}
        self.before: dict[str, list[Entry]] = defaultdict(list)
        self.outcomes: dict[str, Outcome] = {}
        for batch in view.batches(RECORDS, Entry._fields):
            for entry in map(Entry, *batch.to_pydict().values()):
                self.before[entry.source].append(entry)
                self.outcomes[entry.record_key] = entry.outcome
        stored = view.table(RULINGS, ["record_key", "content_key"]).to_pydict()
        self.stored = dict(zip(stored["record_key"], stored["content_key"], strict=True))
        self.rejects = view.table(REJECTS.part("rulings")).to_pylist()
        self.labels: dict[str, str] = dict(run.draft.recipe(_LABELS) or {})
        self.receipts: list[Receipt] = []
        self.staged: set[str] = set()

    def apply(self) -> None:
        removed = [self._known_source(name) for name in self.settings.remove]
        sources = self._scan()
        unread = {key for source in sources for _, key in source.records} - self.outcomes.keys()
        if unread:
            total = sum(len(source.records) for source in sources)
            if not self.run.begins(f"{len(unread):,} of {total:,} records are new or changed"):
                return
            self._read(sources, unread, resume=True)
        after = {name: entries for name, entries in self.before.items() if name not in removed}
        after |= {source.name: self._account(source) for source in sources}
        entries = [entry for entries in after.values() for entry in entries]
        at_hand = {key for source in sources for _, key in source.records} | self.stored.keys()
        chosen, rejects = accounting.settle(entries, self.withdrawn, at_hand)
        kept = {entry.record_key: str(entry.content_key) for entry in chosen.values()}
        earlier = {entry for entries in self.before.values() for entry in entries}
        if not unread:
            left = len(self.stored.keys() - kept.keys())
            changed = set(entries) != earlier or kept != self.stored or rejects != self.rejects
            why = f"{left:,} rulings left their source" if left else "records were added, moved or removed"
            if not self.run.begins(why if changed else None):
                return
        # A record that lost to a duplicate earlier was never stored, and may win now.
        self._read(sources, kept.keys() - self.stored.keys() - self.staged, resume=False)
        self._commit(kept, set(entries), earlier, rejects)
        self.draft.record(_LABELS, self.labels)
        for name in removed:
            self.draft.manifest.inputs.pop(name, None)
        for source in sources:
            self.draft.manifest.inputs[source.name] = Input(
                kind="rulings", sha256=source.sha256, label=source.label
            )

    def _known_source(self, given: str) -> str:
        if source_name(given) not in self.labels:
            remedy = f"Its sources are: {', '.join(self.before) or 'none'}."
            raise InputError(given, "the store has no rulings from this source", remedy)
        return source_name(given)

    def _scan(self) -> list[_Source]:
        """Read every source to its end first, so that a cut-off one is noticed before anything is written."""
        sources = []
        for name, given in {source_name(given): given for given in self.settings.sources}.items():
            if (path := self._fetch(name, given)) is None:
                continue
            source, checksum = _Source(name, path), hashlib.sha256()
            with self.run.progress(f"reading {path.name}", unit="records") as advance:
                for key, record in self._records(source):
                    source.records.append((record.name.replace(str(path), name, 1), key))
                    checksum.update(record.payload)
                    if len(source.records) % 256 == 0:
                        advance(len(source.records))
            source.sha256 = file_sha256(path) if path.is_file() else checksum.hexdigest()
            source.label = self.labels[name] = self.labels.get(name) or self._new_label(source)
            sources.append(source)
        return sources

    def _new_label(self, source: _Source) -> str:
        original = accounting.earlier_copy({key for _, key in source.records}, self.before)
        if original is None:
            return accounting.source_label(source.name, set(self.labels.values()))
        self.run.note(
            f"{source.name} continues {original}. Rulings that only the old one has stay "
            f"until you run: sensemill rulings --remove {shlex.quote(original)}"
        )
        return self.labels[original]

    def _fetch(self, name: str, given: str) -> Path | None:
        """A source's local path; None in a dry run that would have to download it."""
        run, downloads = self.run, self.run.settings.downloads
        if name == FEED:
            from sensemill.infra.downloads.rii import feed_changes, sync_feed

            folder = run.downloads_folder(FEED)
            skip = {ruling_id.partition(":")[2] for one in self.recalled for ruling_id in one.ruling_ids}
            if not run.dry:
                with run.progress("downloading rii", unit="rulings") as advance:
                    return sync_feed(folder, downloads, skip, advance)
            changes = feed_changes(folder, downloads, skip)
            run.begins(f"{changes:,} rulings of the feed changed" if changes else None)
        elif not is_url(name):
            return Path(name)
        elif not run.dry:
            from sensemill.infra.downloads.files import download

            # Not kept after the run: a withdrawn ruling could not be cut out of it.
            return download(given, run.work_folder({"download": name}), downloads)
        else:
            run.begins(f"{name} would be downloaded and compared")
        return None

    def _records(self, source: _Source) -> Iterator[tuple[str, Record]]:
        for record in read_records(source.path, self.settings):
            yield digest(f"{self.reader} {record.format} {record.problem}".encode(), record.payload), record

    def _read(self, sources: Sequence[_Source], keys: set[str], resume: bool) -> None:
        if not keys:
            return
        recipe = {"reader": self.reader, "labels": {s.name: s.label for s in sources}, "first_pass": resume}
        receipts = reusable(finished_shards(self.run, recipe), keys, set(self.stored)) if resume else []
        todo = keys - {key for receipt in receipts for key in receipt.members}
        shards = self._shards(sources, todo)
        receipts += fan_out(self.run, recipe, _read_shard, shards, total=len(todo), unit="records")
        places = {key: place for place, (_, key) in enumerate(r for s in sources for r in s.records)}
        self.receipts += sorted(receipts, key=lambda r: min(places[k] for k in r.members if k in places))
        for receipt in receipts:
            self.outcomes |= {key: Outcome(*outcome) for key, outcome in receipt.facts["outcomes"].items()}
            self.staged.update(receipt.facts["written"])

    def _shards(self, sources: Sequence[_Source], keys: Collection[str]) -> Iterator[Shard]:
        waiting = set(keys)
        for source in sources:
            wanted = waiting.intersection(key for _, key in source.records)
            waiting -= wanted
            batch: dict[str, Record] = {}
            size = 0
            for key, record in self._records(source) if wanted else ():
                if key in wanted:
                    wanted.remove(key)
                    batch[key] = record
                    size += len(record.payload)
                    if not wanted or size >= SHARD_BYTES or len(batch) == _SHARD_RECORDS:
                        arguments = (batch, source.label, self.settings, self.withdrawn)
                        yield Shard(digest(list(batch)), arguments, len(batch), list(batch))
                        batch, size = {}, 0
            if wanted:
                raise InputError(source.name, "changed while it was being read", "Run again.")

    def _account(self, source: _Source) -> list[Entry]:
        before = self.before.get(source.name, [])
        number = self.draft.manifest.number
        entries = accounting.source_entries(source.name, source.records, self.outcomes, before, number)
        accounting.check_size(source.name, before, entries, self.withdrawn, self.settings.allow_shrink)
        return entries

    def _commit(
        self, kept: dict[str, str], entries: set[Entry], earlier: set[Entry], rejects: list[dict[str, str]]
    ) -> None:
        draft = self.draft
        for table in (RULINGS, PASSAGES):
            draft.update(
                table, self.receipts, delete=("record_key", (self.stored.keys() | self.staged) - kept.keys())
            )
        if gone := set(self.stored.values()) - set(kept.values()):
            draft.forget_rulings(gone)
        new = [
            {**e._asdict(), "entry_key": digest(e)} for e in sorted(entries - earlier, key=lambda e: e[:3])
        ]
        draft.update(
            RECORDS, RECORDS.from_rows(new), delete=("entry_key", [digest(e) for e in earlier - entries])
        )
        if rejects != self.rejects:
            draft.replace(REJECTS.part("rulings"), REJECTS.from_rows(rejects))
        headers = draft.view.table(RULINGS, ["ecli", "court", "docket"]).to_pydict().values()
        clashes = accounting.shared_eclis(zip(*headers, strict=True))
        if clashes:
            self.run.note(f"ECLIs that stand on several rulings, all of them kept: {', '.join(clashes[:5])}.")


def _read_shard(
    records: dict[str, Record], label: str, settings: RulingSettings, withdrawn: Collection[str]
) -> Output:
    outcomes: dict[str, Outcome] = {}
    written: dict[str, str] = {}
    headers, passages = [], []
    for key, record in records.items():
        try:
            if record.problem:
                raise RecordError(record.problem)
            rows = ruling_rows(parse_record(record, settings), label, key)
            tables = RULINGS.from_rows([rows.ruling]), PASSAGES.from_rows(rows.passages)
        except Exception as error:  # Whatever a record provokes, it costs only itself.
            if isinstance(error, OSError | MemoryError | ImportError | InputError):
                raise
            known = isinstance(error, RecordError)
            outcomes[key] = Outcome(
                problem=str(error) if known else f"cannot be read ({type(error).__name__})"
            )
            continue
        ruling_id = rows.ruling["ruling_id"]
        outcomes[key] = Outcome(ruling_id, rows.ruling["content_key"], rows.identity)
        if ruling_id not in written and not accounting.is_withdrawn(outcomes[key], withdrawn):
            written[ruling_id] = key
            headers.append(tables[0])
            passages.append(tables[1])
    made = {
        table: pa.concat_tables([table.schema.empty_table(), *parts]).combine_chunks()
        for table, parts in ((RULINGS, headers), (PASSAGES, passages))
    }
    return Output(made, {"outcomes": outcomes, "written": list(written.values())})
