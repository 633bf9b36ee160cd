"""A language's facts are data: `languages/<code>/<topic>.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = Path(__file__).parent / "languages"


def languages_with(file_name: str) -> list[str]:
    return sorted(path.parent.name for path in LANGUAGES.glob(f"*/{file_name}"))


@cache
def language_facts(language: str, file_name: str) -> dict[str, Any]:
    """Return the facts in one file, such as `citations.toml`; none if the language lacks it."""
    if language not in languages_with(file_name):
        return {}
    return tomllib.loads((LANGUAGES / language / file_name).read_text(encoding="utf-8"))
