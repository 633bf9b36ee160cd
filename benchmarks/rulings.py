"""Reading speed by format, and sentence splitting beside spaCy's own rule-based splitter.

python -m benchmarks.rulings
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate

import spacy

from benchmarks.measure import DATA, cpu_seconds, json_lines
from sensemill.schemas.settings.rulings import RulingSettings
from sensemill.tasks.rulings.parse import parse_record
from sensemill.tasks.rulings.records import read_records
from sensemill.tasks.text.sentences import split_roughly, split_sentences

SOURCES = ("rii", "formex", "rechtspraak.tar.xz", "uk-akoma-ntoso.tar.xz", "german-full-text.jsonl.xz")
SENTENCES_JOINED = 10


def read(source: str) -> int:
    settings, size = RulingSettings(), 0
    for record in read_records(DATA / "rulings" / source, settings):
        parse_record(record, settings)
        size += len(record.payload)
    return size


def boundary_f1(ends_of: Callable[[str], Iterable[int]], groups: list[list[str]]) -> float:
    right = found = expected = 0
    for group in groups:
        text = " ".join(group)
        gold = {end - 1 for end in accumulate(len(sentence) + 1 for sentence in group[:-1])}
        ends = set(ends_of(text)) - {len(text)}
        right, found, expected = right + len(gold & ends), found + len(ends), expected + len(gold)
    return 2 * right / (found + expected)


def main() -> None:
    print("| Source | MB/s |\n|---|---|")
    for source in SOURCES:
        print(f"| `{source}` | {read(source) / 1e6 / cpu_seconds(partial(read, source)):.0f} |")

    rows = json_lines(DATA / "citations" / "ler-dev.jsonl.xz")
    sentences = [text for row in rows if (text := row["text"].strip()).endswith(".")]
    groups = [sentences[at : at + SENTENCES_JOINED] for at in range(0, len(sentences), SENTENCES_JOINED)]
    megabytes = len(" ".join(sentences).encode()) / 1e6
    peer = spacy.blank("de")
    peer.add_pipe("sentencizer")
    splitters = {
        "spaCy's sentencizer": lambda text: [sentence.end_char for sentence in peer(text).sents],
        "`split_sentences`": lambda text: [end for _, end in split_sentences(text, "de")],
        "`split_roughly`": lambda text: [end for _, end in split_roughly(text, "de")],
    }
    print("\n| Splitter | Boundary F1 | MB/s |\n|---|---|---|")
    for name, ends_of in splitters.items():
        score = partial(boundary_f1, ends_of, groups)
        print(f"| {name} | {score():.3f} | {megabytes / cpu_seconds(score, 1):.1f} |")


if __name__ == "__main__":
    main()
