"""Wikipedia and court rulings as versioned, sense-annotated datasets."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sensemill.schemas.errors import SensemillError
    from sensemill.store import Store, open
    from sensemill.tasks.citations.finder import find_citations
    from sensemill.tasks.datasets.gold import read_gold
    from sensemill.tasks.wikitext.parser import parse_wikitext

__all__ = ["SensemillError", "Store", "find_citations", "open", "parse_wikitext", "read_gold"]

_HOMES = {
    "SensemillError": "sensemill.schemas.errors",
    "Store": "sensemill.store",
    "find_citations": "sensemill.tasks.citations.finder",
    "open": "sensemill.store",
    "parse_wikitext": "sensemill.tasks.wikitext.parser",
    "read_gold": "sensemill.tasks.datasets.gold",
}


def __getattr__(name: str) -> Any:
    # Each name loads on first use, so that parsing wikitext does not wait for Lance.
    if name not in _HOMES:
        raise AttributeError(f"module 'sensemill' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]
