"""Any number of distinct German rulings, mixed from the paragraphs of real ones.

python -m benchmarks.corpus COUNT FILE [--characters N]
"""

import argparse
import datetime
import json
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.measure import DATA
from sensemill.schemas.settings.rulings import RulingSettings
from sensemill.tasks.rulings.parse import parse_record
from sensemill.tasks.rulings.records import read_records

REALISTIC_CHARACTERS = 20_000
_SENATES = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")


def generated_ruling(number: int, characters: int = REALISTIC_CHARACTERS, edition: int = 0) -> dict[str, str]:
    """Ruling `number` is the same in a corpus of any size. Another `edition` changes only its text."""
    chance = random.Random(f"{number} {edition}")
    length = characters * chance.uniform(0.25, 1.75)
    paragraphs: list[str] = []
    while length > 0:
        # The last words keep any two passages apart, so that no cache can stand in for the work.
        paragraphs.append(f"{chance.choice(_paragraphs())} So Blatt {number}-{edition}-{len(paragraphs)}.")
        length -= len(paragraphs[-1])
    if number:
        cited = chance.randrange(number)
        paragraphs[-1] += f" Vgl. BGH, Urteil vom {_date(cited):%d.%m.%Y} - {_docket(cited)}."
    lines = [f"[{margin}] {text}" for margin, text in enumerate(paragraphs, 1)]
    lines.insert(len(lines) // 3, "Entscheidungsgründe")
    return {
        "id": f"G{number:07}",
        "court": "BGH",
        "date": str(_date(number)),
        "docket": _docket(number),
        "language": "de",
        "text": "\n".join(
            ["Tenor", f"Die Revision {_docket(number)} wird zurückgewiesen.", "Tatbestand", *lines]
        ),
    }


def generated_rulings(count: int, characters: int = REALISTIC_CHARACTERS) -> Iterator[dict[str, str]]:
    return (generated_ruling(number, characters) for number in range(count))


def write_corpus(path: Path, count: int, characters: int = REALISTIC_CHARACTERS) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(
            json.dumps(row, ensure_ascii=False) + "\n" for row in generated_rulings(count, characters)
        )
    return path


@cache
def _paragraphs() -> list[str]:
    settings = RulingSettings()
    records = read_records(DATA / "rulings" / "german-full-text.jsonl.xz", settings)
    return [
        passage.text.replace("\n", " ")
        for record in records
        for passage in parse_record(record, settings).passages
        if passage.section in ("facts", "reasons") and 100 < len(passage.text) < 3000
    ]


def _date(number: int) -> datetime.date:
    return datetime.date(2000, 1, 3) + datetime.timedelta(days=number // 10)


def _docket(number: int) -> str:
    return f"{_SENATES[number % 10]} ZR {_date(number).timetuple().tm_yday}/{_date(number):%y}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "--characters", type=int, default=REALISTIC_CHARACTERS, help="A ruling's mean length."
    )
    arguments = parser.parse_args()
    write_corpus(arguments.file, arguments.count, arguments.characters)
