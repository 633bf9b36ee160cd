"""What a release records about itself."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel

from sensemill.schemas.table import Table

Recipe = dict[str, Any]
"""Everything that a result depends on, by name: inputs, settings, model and code. Plain JSON values."""


class TableState(BaseModel):
    """The version of one table, or of one of its partitions, that a release pins."""

    name: str
    partition: str | None = None
    version: int
    rows: int
    per_ruling: bool = False
    """Its rows are derived from one ruling each, and leave when that ruling changes."""


class Model(BaseModel):
    """A folder of files that a stage made, named by its content."""

    id: str
    files: dict[str, str]
    """Each file's SHA-256, by relative path."""
    recipe: Recipe
    info: dict[str, Any] = {}


class Input(BaseModel):
    """A source that was read."""

    kind: str
    """`wiki` or `rulings`."""
    sha256: str
    label: str = ""
    """For a wiki its language; for rulings the prefix of ids that are unique only within the source."""


class StageReport(BaseModel):
    name: str
    reasons: list[str] = []
    """Why the stage had work to do; empty when it had none."""
    seconds: float = 0.0
    rows: dict[str, int] = {}
    """The rows now in each table that the stage changed."""
    notes: list[str] = []


class Manifest(BaseModel):
    number: int = 0
    created: datetime | None = None
    command: str = ""
    tables: dict[str, TableState] = {}
    models: dict[str, Model] = {}
    recipes: dict[str, Recipe] = {}
    inputs: dict[str, Input] = {}
    encoder: str | None = None
    """The encoder whose vectors readers see."""
    settings: dict[str, Any] = {}
    stages: list[StageReport] = []

    def partitions(self, table: Table) -> dict[str, TableState]:
        """The partitions of a table that a reader sees, by stored name."""
        only = table.partition or (self.encoder if table.per_encoder else None)
        return {
            stored_name: state
            for stored_name, state in sorted(self.tables.items())
            if state.name == table.name and (state.partition == only or not (only or table.per_encoder))
        }

    def rows(self, table: Table) -> int:
        return sum(state.rows for state in self.partitions(table).values())


class Withdrawal(BaseModel):
    """A recalled ruling, recognised by its ids or by digests. It holds none of the ruling's text."""

    ruling_ids: list[str]
    identities: list[str]
    finished: bool = False
