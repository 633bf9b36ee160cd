"""Sense-annotated datasets: a release's tags with their text, filtered and streamed."""

import json
import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
import pyarrow as pa

from sensemill.card import codebook, markdown_table
from sensemill.dataset_filters import TagFilters, choose_rulings
from sensemill.export import output_path, write_batches, written_whole
from sensemill.infra.store.snapshot import Snapshot, sql_in
from sensemill.schemas.errors import InputError, SensemillError
from sensemill.schemas.tables.rulings import PASSAGES
from sensemill.schemas.tables.senses import SENSE_TAGS
from sensemill.schemas.tables.wiki import SENSES
from sensemill.tasks.datasets.uses import SPLITS, USES, in_batches, join_uses

if TYPE_CHECKING:
    from spacy.tokens import Doc

FORMATS = ("parquet", "spacy", "arrow", "jsonl")
MAX_PASSAGES_IN_ONE_DOCBIN = 100_000
_CHARACTERS_PER_READ = 16_000_000
_RULINGS_PER_READ = 2000
_TAG_COLUMNS = [name for name in SENSE_TAGS.schema.names if name != "content_key"]


class Dataset:
    """The tags that pass some filters. Nothing is read until it is asked for."""

    def __init__(self, snapshot: Snapshot, filters: TagFilters) -> None:
        self.snapshot, self.filters = snapshot, filters

    def batches(self, split: str | None = None) -> Iterator[pa.RecordBatch]:
        """The rows in pieces, for a dataset that does not fit in memory."""
        for tags in self.tags(split):
            yield from in_batches(self.with_text(tags))

    def table(self, split: str | None = None) -> pa.Table:
        return pa.Table.from_batches(self.batches(split), USES.schema)

    def docs(self, split: str | None = None) -> Iterator["Doc"]:
        """One spaCy document per passage, with its tags in `doc.spans["sc"]`."""
        from sensemill.tasks.datasets.docbins import passage_docs

        return passage_docs(self.batches(split))

    def write(self, out: str | os.PathLike[str], format: str | None = None) -> dict[str, Any]:
        """Write one file, by its extension, or a new folder with the three splits and a card."""
        out = output_path(self.snapshot, out)
        in_one_file, format = _layout(out, format)
        counts = self.counts()
        if not in_one_file:
            self._write_folder(out.resolve(), format, counts)
        elif format == "spacy":
            self._write_docbin(out, counts["passages"])
        else:
            write_batches(self.batches(), self._schema, out)
        return {**self._origin, "out": str(out), "format": format, **counts}

    def counts(self) -> dict[str, Any]:
        """What the dataset holds. An empty one is an error."""
        splits = dict.fromkeys(SPLITS, 0)
        passages = rulings = 0
        senses: set[str] = set()
        for tags in self.tags():
            for split, rows in tags.join(self._rulings, on="ruling_id")["split"].value_counts().iter_rows():
                splits[split] += rows
            passages += tags["passage_id"].n_unique()
            rulings += tags["ruling_id"].n_unique()
            senses.update(tags["sense_id"].drop_nulls().unique())
        if not passages:
            raise self.filters.nothing_passes()
        held = {"uses": sum(splits.values()), "senses": len(senses), "passages": passages, "rulings": rulings}
        return {**held, "splits": splits, "untagged_rulings": self._rulings["tagged"].not_().sum()}

    def tags(self, split: str | None = None) -> Iterator[pl.DataFrame]:
        """The tags without their text, a few whole rulings at a time."""
        if split not in (None, *SPLITS):
            raise SensemillError(f"There is no split {split!r}. Use one of: {', '.join(SPLITS)}.")
        rulings = self._rulings.filter("tagged", **{"split": split} if split else {})
        weight = pl.col("characters").clip(_CHARACTERS_PER_READ // _RULINGS_PER_READ)
        for _, some in rulings.group_by(weight.cum_sum() // _CHARACTERS_PER_READ, maintain_order=True):
            where = self.filters.tag_sql(sql_in("ruling_id", some["ruling_id"]))
            tags = pl.DataFrame(self.snapshot.table(SENSE_TAGS, _TAG_COLUMNS, where))
            tags = tags.filter(pl.col("probability") >= self.filters.min_probability)
            if tags.height:
                yield tags

    def with_text(self, tags: pl.DataFrame) -> pl.DataFrame:
        """These tags as rows of the dataset."""
        where = sql_in("ruling_id", tags["ruling_id"].unique())
        wanted = tags.select("passage_id").unique()
        batches = self.snapshot.batches(PASSAGES, ["passage_id", "position", "section", "text"], where)
        passages = pl.concat(pl.DataFrame(batch).join(wanted, on="passage_id") for batch in batches)
        return join_uses(tags, passages, self._rulings, self._titles)

    @cached_property
    def _rulings(self) -> pl.DataFrame:
        return choose_rulings(self.snapshot, self.filters)

    @cached_property
    def _titles(self) -> pl.DataFrame:
        return pl.DataFrame(self.snapshot.table(SENSES, ["sense_id", "title"]))

    @property
    def _origin(self) -> dict[str, Any]:
        return {"release": self.snapshot.manifest.number, "filters": self.filters.given()}

    @property
    def _schema(self) -> pa.Schema:
        return USES.schema.with_metadata({"sensemill": json.dumps(self._origin, ensure_ascii=False)})

    def _write_docbin(self, out: Path, passages: int) -> None:
        if passages > MAX_PASSAGES_IN_ONE_DOCBIN:
            cause = f"one DocBin takes {MAX_PASSAGES_IN_ONE_DOCBIN:,} passages, and these are {passages:,}"
            raise InputError(out, cause, "Write a folder of them: --out FOLDER --format spacy.")
        from sensemill.tasks.datasets.docbins import write_docbin

        with written_whole(out) as path:
            write_docbin(self.docs(), path)

    def _write_folder(self, out: Path, format: str, counts: dict[str, Any]) -> None:
        with written_whole(out) as folder:
            folder.mkdir()
            for split in (split for split, rows in counts["splits"].items() if rows):
                if format == "spacy":
                    from sensemill.tasks.datasets.docbins import write_docbin_shards

                    write_docbin_shards(self.docs(split), folder / split)
                else:
                    write_batches(self.batches(split), self._schema, folder / f"{split}.{format}")
            (folder / "README.md").write_text(self._card(counts), encoding="utf-8")

    def _card(self, counts: dict[str, Any]) -> str:
        filters = [
            (name, json.dumps(value, ensure_ascii=False)) for name, value in self.filters.given().items()
        ]
        parts = [
            f"# Word senses in court rulings, from sensemill release {self.snapshot.manifest.number}",
            f"{counts['uses']:,} uses of {counts['senses']:,} senses in {counts['rulings']:,} rulings.",
            "They are model-labelled: no person has checked them. The senses' titles are from Wikipedia "
            "(CC BY-SA 4.0). Check the terms of the rulings' publisher before you share this.",
            markdown_table(("Split", "Uses"), counts["splits"].items()),
            markdown_table(("Filter", "Value"), filters) if filters else "No filter was set.",
            codebook(USES),
        ]
        return "\n\n".join(parts) + "\n"


def _layout(out: Path, format: str | None) -> tuple[bool, str]:
    """Whether `out` names one file, and the format."""
    if format and format.lower() not in FORMATS:
        raise SensemillError(f"There is no format {format!r}. Use one of: {', '.join(FORMATS)}.")
    extension = out.suffix.lower()[1:]
    if extension in FORMATS and not out.is_dir():
        if format and format.lower() != extension:
            raise InputError(out, f"does not end in .{format}", "Rename it, or leave --format out.")
        return True, extension
    if extension.isalpha() and not out.is_dir():
        endings = ", ".join(f".{name}" for name in FORMATS)
        raise InputError(
            out, "the format is unknown", f"Name a folder, or a file that ends in one of {endings}."
        )
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(out, "already exists and is not an empty folder", "Name a new folder.")
    return False, (format or FORMATS[0]).lower()
