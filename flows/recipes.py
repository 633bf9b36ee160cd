"""Telling whether a result still holds: stage versions, and what changed in a recipe."""

import ast
from functools import cache
from pathlib import Path

import sensemill.tasks
from sensemill.infra.store.draft import as_json
from sensemill.schemas.digests import digest
from sensemill.schemas.facts import LANGUAGES
from sensemill.schemas.release import Recipe

_PACKAGE = sensemill.tasks.__name__
_ROOT = Path(sensemill.tasks.__file__).parent


def code_version(*modules: str) -> str:
    """Digest these task modules, such as `citations.finder`, and all the task code and data that they use.

    Nothing is imported. Comments, docstrings and layout do not count, so they never cause a rebuild.
    """
    digests: dict[str, str] = {}
    waiting = [f"{_PACKAGE}.{module}" for module in modules]
    if unknown := [name for name in waiting if not _source(name).exists()]:
        raise ValueError(f"No such module: {unknown[0]}")
    while waiting:
        name = waiting.pop()
        if name not in digests and _source(name).exists():
            digests[name], imported = _read_module(_source(name))
            waiting += imported
    return digest(digests)


def what_changed(old: Recipe | None, new: Recipe) -> str | None:
    """Say why a result made by `old` cannot stand for `new`; None if it can."""
    if old is None:
        return "not built yet"
    changed = _changed_names(old, as_json(new))
    return f"{', '.join(changed[:4])}{' and more' * (len(changed) > 4)} changed" if changed else None


def _changed_names(old: Recipe, new: Recipe) -> list[str]:
    names = []
    for name in sorted(old.keys() | new.keys()):
        before, after = old.get(name), new.get(name)
        if isinstance(before, dict) and isinstance(after, dict):
            names += [f"{name}.{inner}" for inner in _changed_names(before, after)]
        elif before != after:
            names.append(name)
    return names


def _source(module: str) -> Path:
    return _ROOT.joinpath(*module.removeprefix(f"{_PACKAGE}.").split(".")).with_suffix(".py")


@cache
def _read_module(path: Path) -> tuple[str, list[str]]:
    tree = ast.parse(path.read_bytes())
    imported: list[str] = []
    strings: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith(_PACKAGE):
            imported += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names if alias.name.startswith(_PACKAGE)]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            strings.add(node.value.rpartition("/")[2])
    data = [
        file for file in sorted([*LANGUAGES.glob("*/*"), *path.parent.glob("data/*")]) if file.name in strings
    ]
    return digest(_shape(tree), *(file.read_bytes() for file in data)), imported


def _shape(node: object) -> object:
    """The syntax tree without its empty fields, which differ between Python versions."""
    if isinstance(node, ast.AST):
        fields = {name: _shape(value) for name, value in ast.iter_fields(node) if value not in (None, [])}
        return [type(node).__name__, fields]
    return [_shape(item) for item in node] if isinstance(node, list) else repr(node)
