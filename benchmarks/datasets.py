"""Writing datasets at one size and at ten times that, and beside the obvious script for the same files.

usage: python -m benchmarks.datasets
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import DATA, SENSEMILL, command_cost, json_lines
from sensemill.flows.execute import execute
from sensemill.schemas.settings import load_settings

PEER_COPIES = 1
COMMANDS = {
    "Parquet": ["dataset", "--out", "{}/all.parquet"],
    "Parquet, one word": ["dataset", "--word", "Anlage", "--out", "{}/word.parquet"],
    "DocBin": ["dataset", "--format", "spacy", "--out", "{}/corpus"],
    "Sample of 200": ["sample", "--out", "{}/sample.xlsx"],
}
PLAIN_SPACY = """
import sys, polars, sensemill, spacy
from spacy.tokens import DocBin
store, nlp, docs = sensemill.open(sys.argv[1]), spacy.blank("de"), DocBin(["ORTH"], store_user_data=True)
tags = store.scan("sense_tags").join(store.scan("senses").select("sense_id", "title"), on="sense_id")
tags = tags.group_by("passage_id").agg(tags=polars.struct("start", "end", "title", "sense_id"))
for row in tags.join(store.scan("passages"), on="passage_id").collect().iter_rows(named=True):
    doc = nlp.make_doc(row["text"])
    doc.spans["sc"] = [doc.char_span(*tag.values(), alignment_mode="expand") for tag in row["tags"]]
    doc.user_data["passage_id"] = row["passage_id"]
    docs.add(doc)
docs.to_disk(sys.argv[2])
"""


def tagged_store(folder: Path, copies: int) -> str:
    rulings = json_lines(DATA / "rulings/german-full-text.jsonl.xz")
    rows = ({**ruling, "id": f"{ruling['id']}-{copy}"} for copy in range(copies) for ruling in rulings)
    (folder / "rulings.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    settings = load_settings(
        store=str(folder / "store"),
        workers=0,
        wiki={"sources": [str(DATA / "senses/german-pages-articles.xml.bz2")]},
        rulings={"sources": [str(folder / "rulings.jsonl")]},
        senses={"model": "fast"},
    )
    execute("run", settings, stages=["wiki", "inventory", "rulings", "train", "tag"])
    return settings.store


def main() -> None:
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            store = tagged_store(Path(folder), copies)
            runs = {
                name: [SENSEMILL, *(part.format(folder) for part in command), "--store", store]
                for name, command in COMMANDS.items()
            }
            if copies == PEER_COPIES:
                runs["DocBin by plain spaCy"] = [
                    sys.executable,
                    "-c",
                    PLAIN_SPACY,
                    store,
                    f"{folder}/plain.spacy",
                ]
            for name, command in runs.items():
                cost = command_cost(*command)
                figures = f"{cost.cpu_seconds:6.1f} CPU-s{cost.peak_bytes / 1e6:6.0f} MB"
                print(f"{copies:>2}x  {name:<22}{figures}  {cost.output.partition(' to ')[0]}", flush=True)


if __name__ == "__main__":
    main()
