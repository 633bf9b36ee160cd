"""Finds the senses that the user's edits are about."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from sensemill.tasks.inventory.edit_file import Edit
from sensemill.tasks.inventory.senses import COLUMNS
from sensemill.tasks.inventory.titles import Titles
from sensemill.tasks.text.forms import upper_first


@dataclass
class Changes:
    """The edits, in terms of sense ids."""

    merged: dict[str, str] = field(default_factory=dict)
    dropped: set[str] = field(default_factory=set)
    is_name: dict[str, bool] = field(default_factory=dict)
    glosses: dict[str, str] = field(default_factory=dict)
    unmatched: list[Edit] = field(default_factory=list)


def added_senses(edits: Sequence[Edit], known: pl.DataFrame, titles: Titles) -> pl.DataFrame:
    """The senses to add. One that is named like an article gets the links to it as examples."""
    spelled = _spellings(known, edits)
    added = [edit for edit in edits if edit.action == "add"]
    senses = _places([(spelled.get(edit.word, edit.word), edit.sense) for edit in added], titles)
    senses = senses.with_columns(gloss=pl.lit(""), group=pl.lit(""), origin=pl.lit("added"))
    return senses.select(COLUMNS).unique(maintain_order=True)


def changes_of(edits: Sequence[Edit], senses: pl.DataFrame, history: pl.DataFrame, titles: Titles) -> Changes:
    """Find the senses that the edits name: by id, by title, by a redirect to it, or by a former title."""
    spelled = _spellings(senses, edits)
    edits = [edit._replace(word=spelled.get(edit.word, edit.word)) for edit in edits]
    is_edited = pl.col("word").is_in([edit.word for edit in edits])
    senses = senses.filter(is_edited)
    names = [(edit.word, name) for edit in edits for name in (edit.sense, edit.into)]
    redirected = _places(names, titles).join(senses, on=["word", "page", "fragment"])
    ids = {
        (word, name): sense_id
        for rows in (
            history.filter(is_edited)
            .join(senses, on="sense_id", how="semi")
            .select("word", "title", "sense_id"),
            redirected.select("word", "name", "sense_id"),
            senses.select("word", name="sense_id", sense_id="sense_id"),
        )
        for word, name, sense_id in rows.iter_rows()
    }
    changes = Changes()
    for edit in edits:
        if edit.action == "drop" and not edit.sense and edit.word in senses["word"]:
            changes.dropped.update(senses.filter(word=edit.word)["sense_id"])
        elif all((edit.word, name) in ids for name in (edit.sense, edit.into or edit.sense)):
            _note(edit, ids[edit.word, edit.sense], ids[edit.word, edit.into or edit.sense], changes)
        else:
            changes.unmatched.append(edit)
    return changes


def _note(edit: Edit, sense: str, into: str, changes: Changes) -> None:
    if edit.gloss:
        changes.glosses[into] = edit.gloss
    if edit.action == "drop":
        changes.dropped.add(sense)
    elif edit.action == "merge":
        sense, into = changes.merged.get(sense, sense), changes.merged.get(into, into)
        if sense != into:
            changes.merged = {old: into if new == sense else new for old, new in changes.merged.items()}
            changes.merged[sense] = into
    elif edit.action != "add":
        changes.is_name[sense] = edit.action == "name"


def _places(names: list[tuple[str, str]], titles: Titles) -> pl.DataFrame:
    rows = [(word, name, *upper_first(name.replace("_", " ")).partition("#")[::2]) for word, name in names]
    schema = dict.fromkeys(["word", "name", "target", "fragment"], pl.String)
    return titles.resolve(pl.DataFrame(rows, schema, orient="row"))


def _spellings(senses: pl.DataFrame, edits: Sequence[Edit]) -> dict[str, str]:
    """Page titles begin with a capital, so that the user's "bank" is the inventory's "Bank"."""
    capitalised = {edit.word: upper_first(edit.word) for edit in edits}
    words = set(senses["word"].filter(senses["word"].is_in([*capitalised, *capitalised.values()])))
    return {word: other for word, other in capitalised.items() if word not in words and other in words}
