"""The grid of a parameter study: a TOML file of settings, in which a list stands for each of its values."""

import tomllib
from difflib import get_close_matches
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from sensemill.schemas.errors import InputError
from sensemill.schemas.settings.senses import SenseSettings

THESIS = "thesis"
MAX_TRIALS = 200
_KINDS = ("fast", "context")
_FORM = "Write tables named [[fast]] or [[context]], with lines such as dropout = [0.0, 0.2]."


class Trial(NamedTuple):
    model: str
    varied: dict[str, Any]
    """The settings in which the trials of this model differ."""
    settings: SenseSettings


def read_grid(name: str, base: SenseSettings, model: str | None = None) -> list[Trial]:
    """The distinct trials of a file or of `thesis`, each `base` with its changes. `model` keeps one kind."""
    path = Path(__file__).parent / "data" / "thesis.toml" if name == THESIS else Path(name).expanduser()
    try:
        grid = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(
            path, f"cannot be read as TOML ({error})", f"Name a grid file, or {THESIS}."
        ) from error
    common = grid.pop("common", {})
    if not isinstance(common, dict) or (unknown := {*grid, *common} - set(_KINDS)):
        raise InputError(path, f"has {min(unknown) if isinstance(common, dict) else 'common'!r}", _FORM)
    trials: list[Trial] = []
    for kind in (kind for kind in _KINDS if kind in grid):
        tables = grid[kind] if isinstance(grid[kind], list) else [grid[kind]]
        if not all(isinstance(table, dict) for table in [*tables, common.get(kind, {})]):
            raise InputError(path, f"{kind} is not a table", _FORM)
        trials += _trials(path, kind, [_options({**common.get(kind, {}), **table}) for table in tables], base)
    trials = [trial for trial in trials if model not in _KINDS or trial.model == model]
    if not trials:
        raise InputError(path, f"has no trial{f' of the model {model}' if model in _KINDS else ''}", _FORM)
    return trials


def _options(table: dict[str, Any]) -> dict[str, list[Any]]:
    def is_several(name: str, value: Any) -> bool:
        # `layers = [50, 25]` is one network.
        return isinstance(value, list) and (name != "layers" or any(isinstance(one, list) for one in value))

    return {name: value if is_several(name, value) else [value] for name, value in table.items()}


def _trials(path: Path, kind: str, tables: list[dict[str, list[Any]]], base: SenseSettings) -> list[Trial]:
    count = sum(prod(map(len, table.values())) for table in tables)
    if count > MAX_TRIALS:
        raise InputError(path, f"asks for {count:,} {kind} models", f"Keep it to {MAX_TRIALS}.")
    changes = [
        dict(zip(table, values, strict=True)) for table in tables for values in product(*table.values())
    ]
    sections = list(dict.fromkeys(_changed(path, kind, base, change) for change in changes))
    named = dict.fromkeys(name for table in tables for name in table)
    varied = {name for name in named if len({getattr(section, name) for section in sections}) > 1} or set(
        named
    )
    base = base.model_copy(update={"model": kind})
    return [
        Trial(kind, section.model_dump(mode="json", include=varied), base.model_copy(update={kind: section}))
        for section in sections
    ]


def _changed(path: Path, kind: str, base: SenseSettings, change: dict[str, Any]) -> Any:
    section = getattr(base, kind)
    fields = type(section).model_fields
    if unknown := [name for name in change if name not in fields]:
        nearest = get_close_matches(unknown[0], fields, n=1, cutoff=0)[0]
        raise InputError(path, f"there is no setting {kind}.{unknown[0]}", f"Did you mean {nearest}?")
    try:
        return type(section)(**{**section.model_dump(), **change})
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{'.'.join(map(str, (kind, *problem['loc'][:1])))} = {problem['input']!r}: {problem['msg']}"
        raise InputError(path, cause, "Correct it and run again.") from error
