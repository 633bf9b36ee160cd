"""Precision and recall of the sense filter on `german-legal-dev`, beside no filter.

python -m benchmarks.search_senses [--work FOLDER]

Each labelled use becomes a ruling. Each word is searched once per sense that it has there.
"""

import json
from collections import defaultdict
from typing import Any

import sensemill
from benchmarks.measure import DATA, json_lines
from benchmarks.search_quality import Record, work_folder
from sensemill.flows.execute import execute
from sensemill.flows.stages import COMMANDS
from sensemill.schemas.settings import load_settings


def precision_and_recall(store: Any, uses: list[Record], is_filtered: bool) -> str:
    """A hit is judged only if its text was labelled for the word that is searched."""
    titles: dict[str, dict[str, str | None]] = defaultdict(dict)
    for number, use in enumerate(uses):
        titles[use["word"]][f"uses:{number}"] = use["title"]
    right = listed = wanted = 0
    for word, labelled in titles.items():
        for title in set(filter(None, labelled.values())):
            hits = store.search(word, limit=len(uses), senses=[title] if is_filtered else [])
            found = [labelled[hit.ruling_id] for hit in hits if hit.ruling_id in labelled]
            right, listed = right + found.count(title), listed + len(found)
            wanted += list(labelled.values()).count(title)
    return f"precision {right / listed:.3f}, recall {right / wanted:.3f}"


def main() -> None:
    work, uses = work_folder(__doc__), json_lines(DATA / "senses/german-legal-dev.jsonl")
    source = work / "uses.jsonl"
    records = ({"id": str(number), "language": "de", "text": use["text"]} for number, use in enumerate(uses))
    source.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    settings = load_settings(
        store=str(work / "senses-store"),
        workers=0,
        wiki={"sources": [str(DATA / "senses/german-pages-articles.xml.bz2")]},
        rulings={"sources": [str(source)]},
    )
    execute("run", settings, stages=[*COMMANDS["wiki"], *COMMANDS["rulings"], "train"])
    print("no filter       ", precision_and_recall(sensemill.open(settings.store), uses, False))
    execute("tag", settings)
    print("with the filter ", precision_and_recall(sensemill.open(settings.store), uses, True))


if __name__ == "__main__":
    main()
