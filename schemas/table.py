"""How a table is declared. Its Arrow schema, checks, indexes and codebook follow from that."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sensemill.schemas.digests import digest


@dataclass(frozen=True)
class Column:
    name: str
    type: pa.DataType
    description: str
    nullable: bool = False


@dataclass(frozen=True)
class Index:
    """A Lance index, built once the table has `min_rows` rows and kept current from then on."""

    column: str
    kind: str
    options: Mapping[str, Any] = field(default_factory=dict)
    min_rows: int = 1


@dataclass(frozen=True)
class Check:
    """A rule that every row must meet. `holds` gives one boolean per row."""

    description: str
    holds: Callable[[pa.Table], pa.Array | pa.ChunkedArray]


@dataclass(frozen=True)
class Table:
    name: str
    description: str = field(compare=False)
    columns: tuple[Column, ...] = field(compare=False)
    key: tuple[str, ...] = field(default=(), compare=False)
    checks: tuple[Check, ...] = field(default=(), compare=False)
    indexes: tuple[Index, ...] = field(default=(), compare=False)
    internal: bool = field(default=False, compare=False)
    """Bookkeeping that users neither list nor export."""
    per_encoder: bool = field(default=False, compare=False)
    """Partitioned by encoder; readers see one partition, never a mixture."""
    ruling_columns: tuple[str, ...] = field(default=(), compare=False)
    """Columns that hold a ruling's id. Withdrawing the ruling removes the rows that name it."""
    partition: str | None = None

    @property
    def schema(self) -> pa.Schema:
        return pa.schema([(column.name, column.type) for column in self.columns])

    @property
    def stored_name(self) -> str:
        """The name of this partition's folder in the store."""
        if self.partition is None:
            return self.name
        slug = re.sub(r"[^a-z0-9]+", "-", self.partition.lower()).strip("-")[-60:]
        return f"{self.name}.{slug}" + ("" if slug == self.partition else f"-{digest(self.partition)[:8]}")

    def part(self, partition: str, **types: pa.DataType) -> "Table":
        """Name one partition, such as a language. `types` narrows columns, such as a vector's length."""
        columns = tuple(replace(column, type=types.get(column.name, column.type)) for column in self.columns)
        return replace(self, partition=partition, columns=columns)

    def from_rows(self, rows: list[dict[str, Any]]) -> pa.Table:
        return pa.Table.from_pylist(rows, schema=self.schema)

    def problems(self, rows: pa.Table) -> list[str]:
        """Say which of the table's rules these rows break."""
        found = [f"{c.name} is missing" for c in self.columns if not c.nullable and rows[c.name].null_count]
        if self.key and rows.group_by(list(self.key)).aggregate([]).num_rows != rows.num_rows:
            found.append(f"the key ({', '.join(self.key)}) repeats")
        failed = [check for check in self.checks if not pc.all(check.holds(rows), min_count=0).as_py()]
        return found + [f"a row breaks the rule that {check.description}" for check in failed]


RULING_ID = Column("ruling_id", pa.string(), "The ruling; ends with the id that its source gives it")
PASSAGE_ID = Column("passage_id", pa.string(), "The passage: the ruling's id, `#` and its position")
CONTENT_KEY = Column("content_key", pa.string(), "Digest of the version of the ruling that the row is from")
RECORD_KEY = Column("record_key", pa.string(), "Digest of the source's record and of how it was read")
START = Column("start", pa.int32(), "Where the span begins in the text, in code points")
END = Column("end", pa.int32(), "Where the span ends, exclusive: `text[start:end]` is the span")
FORWARD_SPAN = Check(
    "a span ends after it starts",
    lambda rows: pc.and_(pc.greater_equal(rows["start"], 0), pc.less(rows["start"], rows["end"])),
)
