"""The stages in their order, and which of them each command runs."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sensemill.flows.run import Run

STAGES = {
    "wiki": "wiki:paragraphs",
    "inventory": "inventory:inventory",
    "rulings": "rulings:rulings",
    "citations": "citations:citations",
    "graph": "citations:graph",
    "index": "search:index",
    "train": "senses:train",
    "tag": "senses:tag",
    "embed": "embeddings:embed",
    "pretrain": "pretrain:pretrain",
    "relations": "relations:relations",
    "enrich": "enrich:enrich",
    "standard": "standard:standard",
}

_WIKI = ("wiki", "inventory")
_RULINGS = ("rulings", "citations", "graph", "index")
COMMANDS = {
    **{name: (name,) for name in STAGES},
    "wiki": _WIKI,
    "rulings": _RULINGS,
    "laws": _RULINGS[1:],
    "run": (*_WIKI, *_RULINGS, "train", "tag", "embed"),
}


def modules_of(command: str) -> list[str]:
    return [f"sensemill.flows.{STAGES[name].partition(':')[0]}" for name in COMMANDS[command]]


def stage_function(name: str) -> Callable[["Run"], None]:
    """Imported on demand, so that a command loads only its own stages."""
    module, function = STAGES[name].split(":")
    return getattr(import_module(f"sensemill.flows.{module}"), function)
