"""Reads the user's own file of merges, drops and added senses."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sensemill.schemas.errors import InputError
from sensemill.tasks.text.tabular import read_csv

NEEDS = {"merge": ("sense", "into"), "drop": (), "add": ("sense",), "name": ("sense",), "common": ("sense",)}


class Edit(NamedTuple):
    action: str
    word: str
    sense: str
    into: str
    gloss: str
    language: str

    def __str__(self) -> str:
        return " ".join(filter(None, [self.action, self.word, self.sense, self.into and f"into {self.into}"]))


def read_edits(path: Path, languages: Sequence[str]) -> list[Edit]:
    edits = []
    for row in read_csv(path, ["action", "word", "sense"]):
        edit = Edit(
            *(
                unicodedata.normalize("NFC", " ".join(row.cells.get(name, "").split()))
                for name in Edit._fields
            )
        )
        edit = edit._replace(action=edit.action.lower(), language=edit.language.lower())
        if edit.action not in NEEDS:
            cause = f"line {row.line}: there is no action {edit.action!r}"
            raise InputError(path, cause, f"Write one of {', '.join(NEEDS)}.")
        needed = ["word", *NEEDS[edit.action], *["language"] * (len(languages) > 1)]
        if empty := [name for name in needed if not getattr(edit, name)]:
            raise InputError(path, f"line {row.line}: {edit.action} needs a cell {empty[0]!r}", "Fill it in.")
        edits.append(edit._replace(language=edit.language or languages[0]))
    return edits
