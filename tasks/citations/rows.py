"""Turns rulings into rows of the citations table."""

from collections.abc import Mapping
from itertools import accumulate, groupby

import pyarrow as pa
import pyarrow.compute as pc

from sensemill.schemas.tables.citations import CASE_REFERENCES, TARGET
from sensemill.tasks.citations.citation import CASE, Citation, Target
from sensemill.tasks.citations.finder import Finder


def citation_rows(rulings: pa.Table, passages: pa.Table, finders: Mapping[str, Finder]) -> pa.Table:
    """`passages` are sorted by ruling and position. A language without a finder gives no rows."""
    headers = {
        row["ruling_id"]: row for row in rulings.select(["ruling_id", "language", "court"]).to_pylist()
    }
    ruling_ids, sections, texts = passages.select(["ruling_id", "section", "text"]).to_pydict().values()
    places: list[int] = []
    citations: list[Citation] = []
    for ruling_id, group in groupby(range(len(texts)), ruling_ids.__getitem__):
        header, members = headers[ruling_id], list(group)
        if finder := finders.get(header["language"]):
            found = finder.find_in_ruling(((sections[i], texts[i]) for i in members), header["court"])
            for place, of_passage in zip(members, found, strict=True):
                places += [place] * len(of_passage)
                citations += of_passage
    starts, ends, kinds, targets = zip(*citations, strict=True) if citations else [()] * 4
    keys = passages.select(["passage_id", "ruling_id"]).take(pa.array(places, pa.int64()))
    return pa.table(
        {
            "passage_id": keys["passage_id"],
            "ruling_id": keys["ruling_id"],
            "start": pa.array(starts, pa.int32()),
            "end": pa.array(ends, pa.int32()),
            "kind": pa.array(kinds, pa.string()),
            "targets": _target_lists(targets),
        }
    )


def case_references(citations: pa.Table) -> pa.Table:
    """One flat row per cited case that could be looked up."""
    cases = citations.filter(pc.field("kind") == CASE)
    lists = cases["targets"].combine_chunks()
    rows, targets = cases.drop_columns("targets").take(pc.list_parent_indices(lists)), lists.flatten()
    for name in filter(TARGET.names.__contains__, CASE_REFERENCES.schema.names):
        rows = rows.append_column(name, targets.field(name))
    is_named = pc.field("docket").is_valid() | pc.field("ecli").is_valid() | pc.field("reporter").is_valid()
    return rows.drop_columns("kind").filter(is_named)


def _target_lists(lists: tuple[tuple[Target, ...], ...]) -> pa.ListArray:
    offsets = pa.array(accumulate(map(len, lists), initial=0), pa.int32())
    return pa.ListArray.from_arrays(offsets, pa.array([each for one in lists for each in one], TARGET))
