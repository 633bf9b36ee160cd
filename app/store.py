"""The Python interface to one release."""

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from sensemill.infra.store.catalog import find_release
from sensemill.infra.store.location import Location
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.release import Manifest
from sensemill.schemas.settings import Settings, load_settings
from sensemill.schemas.table import Table
from sensemill.schemas.tables import table_named

if TYPE_CHECKING:
    import polars as pl

    from sensemill.dataset_filters import Names
    from sensemill.datasets import Dataset
    from sensemill.search_filters import Day
    from sensemill.tasks.datasets.gold import Files


class Store:
    """One release of a store. Releases that are published later do not change what it shows."""

    def __init__(self, snapshot: Snapshot, settings: Settings) -> None:
        self.snapshot = snapshot
        self.settings = settings
        self._taggers: dict[str | None, Any] = {}

    def __repr__(self) -> str:
        return f"<sensemill.Store {self.snapshot.location}, release {self.release}>"

    @property
    def release(self) -> int:
        return self.manifest.number

    @property
    def manifest(self) -> Manifest:
        """The release's inputs, settings, models and counts."""
        return self.snapshot.manifest

    def table(
        self, name: str, columns: Sequence[str] | None = None, *, encoder: str | None = None
    ) -> pa.Table:
        """A whole table. `encoder` picks other vectors than the release's current ones."""
        return self.snapshot.table(self._declared(name, encoder, columns), columns)

    def batches(
        self, name: str, columns: Sequence[str] | None = None, *, encoder: str | None = None
    ) -> Iterator[pa.RecordBatch]:
        """A table in pieces, for one that does not fit in memory."""
        return self.snapshot.batches(self._declared(name, encoder, columns), columns)

    def scan(self, name: str, *, encoder: str | None = None) -> "pl.LazyFrame":
        return self.snapshot.scan(self._declared(name, encoder))

    def export(self, name: str, out: str | os.PathLike[str], *, encoder: str | None = None) -> dict[str, int]:
        """Write a table to a file, or `all` of them to a Hugging Face dataset folder. Returns row counts."""
        from sensemill.export import export_release, output_path, write_batches

        path = output_path(self.snapshot, out)
        if name == "all":
            chosen = {"encoder": self._declared("embeddings", encoder).partition} if encoder else {}
            return export_release(
                Snapshot(self.snapshot.location, self.manifest.model_copy(update=chosen)), path
            )
        table = self._declared(name, encoder)
        return {name: write_batches(self.snapshot.batches(table), self.snapshot.schema(table), path)}

    def tagger(self, model: str | None = None) -> Any:
        """A sense tagger: `fast`, `context`, `cascade`, or the release's default."""
        from sensemill.tagging import open_tagger

        if model not in self._taggers:
            self._taggers[model] = open_tagger(self.snapshot, self.settings, model)
        return self._taggers[model]

    def dataset(
        self,
        *,
        word: "Names" = None,
        court: "Names" = None,
        after: "Day" = None,
        before: "Day" = None,
        min_probability: float = 0.0,
        keep_unlisted: bool = False,
    ) -> "Dataset":
        """The sense tags with their text, to stream or to write. `before` is itself excluded."""
        from sensemill.dataset_filters import read_filters
        from sensemill.datasets import Dataset

        filters = read_filters(self.snapshot, word, court, after, before, min_probability, keep_unlisted)
        return Dataset(self.snapshot, filters)

    def sample(
        self,
        out: str | os.PathLike[str],
        size: int = 200,
        *,
        per_word: int | None = None,
        seed: int = 0,
        **filters: Any,
    ) -> dict[str, Any]:
        """Write uses for people to label: .xlsx, .csv, or .json for Label Studio. Filters as in `dataset`."""
        from sensemill.export import output_path
        from sensemill.labelling import write_sample

        uses = self.dataset(**{"keep_unlisted": True, **filters})
        return write_sample(uses, output_path(self.snapshot, out), size, per_word, seed)

    def evaluate(
        self,
        model: str | None = None,
        *,
        gold: "Files | None" = None,
        grid: str | os.PathLike[str] | None = None,
        out: str | os.PathLike[str] | None = None,
        limit: int | None = None,
        language: str | None = None,
    ) -> dict[str, Any]:
        """A sense model's figures on the wiki's test examples or a gold set. `out` names an HTML report."""
        from sensemill.evaluation import evaluate

        return evaluate(self, model, gold, grid, out, limit, language)

    def search(self, query: str, limit: int = 10, before: str | None = None, **filters: Any) -> Any:
        """The best rulings for a query. `before` is an ISO date, itself excluded."""
        from sensemill.searching import search

        return search(self.snapshot, self.settings, query, limit=limit, before=before, **filters)

    def senses(self, query: str, granularity: float | None = None) -> Any:
        """The senses that a search can choose from, for each ambiguous word of a query."""
        from sensemill.search_senses import query_senses

        return query_senses(self.snapshot, self.settings, query, granularity)

    def cites(self, ruling_id: str) -> Any:
        """The rulings of the release that this one cites, newest first."""
        from sensemill.citation_graph import cites

        return cites(self.snapshot, ruling_id)

    def cited_by(self, ruling_id: str) -> Any:
        """The rulings of the release that cite this one, newest first."""
        from sensemill.citation_graph import cited_by

        return cited_by(self.snapshot, ruling_id)

    def find_citations(self, text: str, language: str = "de") -> Any:
        """As `sensemill.find_citations`, with the release's table of laws."""
        from sensemill.citation_graph import release_finder

        return release_finder(self.snapshot, language).find(text)

    def similar(self, ruling_id: str, *, section: str | None = None, limit: int = 500) -> Any:
        """The rulings nearest to this one, by the cosine of whole rulings or of one section."""
        from sensemill.similarity import similar

        return similar(self.snapshot, ruling_id, section=section, limit=limit)

    def map(
        self, ruling_id: str, *, section: str | None = None, limit: int = 500, dimensions: int = 2
    ) -> Any:
        """The similar rulings, projected and clustered."""
        from sensemill.similarity import cluster_map

        return cluster_map(self.snapshot, ruling_id, section=section, limit=limit, dimensions=dimensions)

    def _declared(self, name: str, encoder: str | None, columns: Sequence[str] | None = None) -> Table:
        table = table_named(name)
        if not set(columns or ()) <= set(table.schema.names):
            raise SensemillError(
                f"{columns!r} is not a list of columns of {name}: {', '.join(table.schema.names)}."
            )
        if encoder is None:
            return table
        from sensemill.flows.embeddings import complete_encoder

        if not table.per_encoder:
            raise SensemillError(f"{name} holds no vectors. Leave the encoder out.")
        return table.part(complete_encoder(self.snapshot, encoder))


def open(path: str | os.PathLike[str] | None = None, release: int | str | None = None) -> Store:
    """Open the latest release of a store, or the one with this number or name."""
    settings = load_settings(store=None if path is None else os.fspath(path))
    location = Location(settings.store)
    return Store(Snapshot(location, find_release(location, release)), settings)
