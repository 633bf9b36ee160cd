"""What the report and the command line both say of an evaluation."""

import json
from pathlib import Path
from typing import Any


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def trial_name(model: str, settings: dict[str, Any]) -> str:
    return " ".join([model, *(f"{name}={json.dumps(value)}" for name, value in settings.items())])


def described(results: dict[str, Any]) -> str:
    files = ", ".join(Path(file).name for file in results["gold"])
    source = files or f"the test examples of the {results['language']} wiki"
    drawn = (
        f", drawn at random from {results['available']:,}" if results["available"] > results["uses"] else ""
    )
    return f"{counted(results['uses'], 'use')} of {counted(results['words'], 'word')} in {source}{drawn}."


def notes(results: dict[str, Any]) -> list[str]:
    said = {
        "none": f"Uses without a listed sense that the model recognised as such: {percent(results['none'])}.",
        "lost": f'Uses with a sense that got "no listed sense fits": {percent(results["lost"])}.',
    }
    left = {
        "untagged": "Uses that got no tag, and count as wrong if they have a sense",
        "unknown_senses": "Uses whose sense the release does not list, and which count as wrong",
        "disputed": "Uses that were left out because their labellers disagree",
    }
    return [
        *(text for name, text in said.items() if results[name] is not None),
        *(f"{text}: {results[name]:,}." for name, text in left.items() if results[name]),
    ]
