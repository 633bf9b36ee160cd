"""An invented field of law: a taxonomy, and rulings whose words follow from their labels."""

import json
import random

from tests.stores import build_store

BRANCHES = ("Miet", "Erb", "Steuer", "Arbeits")
TWIGS = ("vertrag", "klage", "frist")
FILLER = ("Gericht", "Senat", "Partei", "Antrag", "Urteil", "Sache", "Grund", "Frage", "Fall", "Kosten")
CONCEPTS = {
    f"0{branch}{twig}": (f"0{branch}0" if twig else "", stem + ending)
    for branch, stem in enumerate(BRANCHES, 1)
    for twig, ending in enumerate(("recht", *TWIGS))
}
"""Parent and name by id."""


def write_taxonomy(path):
    rows = [f"{key},{parent},{name},{'021' * (key == '011')}" for key, (parent, name) in CONCEPTS.items()]
    path.write_text("\n".join(["id,parent,label,related", *rows]), encoding="utf-8")
    return path


def invented_rulings(count, seed=0):
    """Two rulings make a decision. Each cites a statute of its concept, and the last ruling on it."""
    chance, rulings = random.Random(seed), []
    for number in range(count):
        label = list(CONCEPTS)[number % len(CONCEPTS)]
        stem = BRANCHES[int(label[1]) - 1]
        nouns = [*FILLER, *[CONCEPTS[label][1], f"{stem}streitigkeit"] * 4]
        sentences = [
            "Die {} betrifft die {} und den {}.".format(*chance.choices(nouns, k=3)) for _ in range(7)
        ]
        sentences.append(f"Das folgt aus § {int(label)} BGB")
        if (cited := number - len(CONCEPTS)) >= 0:
            sentences.append(
                f"(Fortführung von BGH, Urteil vom 1. März {_year(cited)} - V ZR {cited + 1}/10)"
            )
        rulings.append(
            {
                "id": f"r{number}",
                "language": "de",
                "court": "BGH",
                "date": f"{_year(number)}-03-01",
                "docket": f"V ZR {number + 1}/10",
                "decision": f"d{number // 2}",
                "chamber": f"{stem}senat",
                "title": f"Verräterisch {label}",
                "labels": [label],
                "text": " ".join(sentences) + ".",
            }
        )
    return rulings


def _year(number):
    return 2000 + number // len(CONCEPTS) % 25


def store_of(path, rulings, stages=("rulings",)):
    source = path.with_name("rulings.jsonl")
    source.write_text("\n".join(map(json.dumps, rulings)), encoding="utf-8")
    build_store(path, "rulings", stages=stages, rulings={"sources": [str(source)]})
    return path


def json_rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
