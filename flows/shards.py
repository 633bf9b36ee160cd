"""Fanning a stage out over the workers. Each shard writes its own files; the driver commits once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from sensemill.flows.run import Run
from sensemill.infra.store.draft import as_json
from sensemill.infra.store.location import Location
from sensemill.infra.store.staging import Receipt, missing_files, stage, staged_receipts
from sensemill.schemas.digests import digest
from sensemill.schemas.errors import InputError
from sensemill.schemas.release import Recipe
from sensemill.schemas.table import Table


@dataclass(frozen=True)
class Shard:
    key: str
    """With the recipe, it must determine the shard's output."""
    arguments: tuple[Any, ...]
    size: float = 1
    """Its share of the progress bar's total."""
    members: Sequence[str] = ()
    """The inputs that it covers, for stages whose shards are cut anew in each run."""


@dataclass(frozen=True)
class Output:
    tables: Mapping[Table, pa.Table]
    facts: dict[str, Any] = field(default_factory=dict)
    """A few JSON values for the driver; they come back in the receipt."""


def finished_shards(run: Run, recipe: Recipe) -> list[Receipt]:
    """The shards that earlier or concurrent runs made by this recipe and did not publish."""
    return staged_receipts(run.draft.location, digest(as_json(recipe)))


def fan_out(
    run: Run,
    recipe: Recipe,
    work: Callable[..., Output],
    shards: Iterable[Shard],
    *,
    total: float | None = None,
    unit: str = "shards",
) -> list[Receipt]:
    """Call `work(*shard.arguments)` for each shard that is not finished yet, drawing shards lazily.

    Returns the receipts in the shards' order, for `Draft.replace` or `Draft.update`.
    """
    location, batch = run.draft.location, digest(as_json(recipe))
    earlier = {receipt.key: receipt for receipt in finished_shards(run, recipe)}
    receipts: dict[str, Receipt] = {}
    sizes: dict[str, float] = {}
    done = 0.0

    def calls() -> Iterator[tuple[Any, ...]]:
        nonlocal done
        for shard in shards:
            run.draft.begin_writing()
            key = digest(shard.key)
            sizes[key] = shard.size
            if key in earlier:
                receipts[key] = earlier[key]
                done += shard.size
            else:
                receipt = Receipt(
                    batch=batch, key=key, base=run.draft.base.number, members=list(shard.members)
                )
                yield location, receipt, work, shard.arguments

    try:
        with run.progress(run.reports[-1].name, total, unit) as advance:

            def show() -> None:
                advance(done)

            for receipt in run.cluster.map(_run_shard, calls(), show):
                receipts[receipt.key] = receipt
                done += sizes[receipt.key]
                show()
    except InputError:
        # No later run can use the shards of a broken file.
        for receipt in finished_shards(run, recipe):
            if receipt.key in sizes and receipt.key not in earlier:
                location.delete([receipt.path, *receipt.files])
        raise
    if resumed := len(sizes.keys() & earlier.keys()):
        run.note(f"{resumed} of {len(sizes)} shards were kept from an interrupted run.")
    return [receipts[key] for key in sizes]


def _run_shard(
    location: Location, receipt: Receipt, work: Callable[..., Output], arguments: tuple[Any, ...]
) -> Receipt:
    # Dask repeats a dead worker's finished calls, and a concurrent run may have been here first.
    finished = location.read_document(receipt.path, Receipt)
    if finished and not missing_files(location, finished.files):
        return finished
    output = work(*arguments)
    receipt.facts = as_json(output.facts)
    return stage(location, receipt, output.tables)
