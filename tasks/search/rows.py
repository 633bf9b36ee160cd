"""Makes the rows that the full-text index is built on."""

from collections import defaultdict

import pyarrow as pa

from sensemill.schemas.facts import languages_with
from sensemill.schemas.tables.search import SEARCH_TEXT
from sensemill.tasks.citations.finder import docket_keys
from sensemill.tasks.search.terms import OWN_NAME, analyser_of, citation_terms, law_term, squeeze, stem_ends


def search_rows(rulings: pa.Table, passages: pa.Table, citations: pa.Table) -> pa.Table:
    """One row per section of each ruling. The passages are sorted by position."""
    cited: dict[str, list[str]] = defaultdict(list)
    laws: dict[str, set[str]] = defaultdict(set)
    for citation in citations.sort_by("start").to_pylist():
        for target in citation["targets"]:
            cited[citation["passage_id"]] += citation_terms(target)
            if law := target["law"]:
                laws[citation["ruling_id"]] |= {law_term(law), law_term(law, target["section"])}

    sections: dict[str, dict[str, list[dict[str, str]]]] = defaultdict(lambda: defaultdict(list))
    for passage in passages.select(["passage_id", "ruling_id", "section", "text"]).to_pylist():
        sections[passage["ruling_id"]][passage["section"]].append(passage)

    rows = []
    with_dockets = languages_with("citations.toml")
    for ruling in rulings.to_pylist():
        analyser = analyser_of(ruling["language"])
        names = _own_names(ruling, ruling["language"] in with_dockets)
        for section, members in sections[ruling["ruling_id"]].items():
            lines = [analyser.terms(passage["text"]) + cited[passage["passage_id"]] for passage in members]
            keys = names + stem_ends(dict.fromkeys(term for line in lines for term in line))
            made = {
                "section": section,
                "laws": sorted(laws[ruling["ruling_id"]]),
                "passage_ids": [passage["passage_id"] for passage in members],
                "terms": "\n".join(map(" ".join, [keys, *lines])),
            }
            rows.append(ruling | made)
    return SEARCH_TEXT.from_rows(rows)


def _own_names(ruling: dict[str, str], knows_dockets: bool) -> list[str]:
    """What a user may type to mean this very ruling."""
    ruling_id, docket = ruling["ruling_id"], ruling["docket"]
    names = [ruling_id, ruling_id.rpartition(":")[2], ruling["ecli"], docket]
    if docket and knows_dockets:
        names += docket_keys(docket, ruling["language"])
    return list(dict.fromkeys(OWN_NAME + squeeze(name) for name in names if name))
