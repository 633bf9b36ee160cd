"""Catching a mistyped source or store before anything slow starts."""

import re
from pathlib import Path

from sensemill.flows.stages import COMMANDS
from sensemill.infra.store.location import Location
from sensemill.schemas.errors import InputError, SensemillError
from sensemill.schemas.settings import Settings

FEED = "rii"
_WIKI_NAME = re.compile(r"[a-z_]+wik[a-z]+(:.+)?")


def is_url(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def check_sources(command: str, settings: Settings) -> None:
    location = Location(settings.store)
    location.require_store_or_nothing()
    stages = COMMANDS[command]
    wikis = settings.wiki.sources if "wiki" in stages else ()
    rulings = settings.rulings.sources if "rulings" in stages else ()
    named = [s for s in wikis if not _WIKI_NAME.fullmatch(s)] + [s for s in rulings if s != FEED]
    if not all(source.strip() for source in named):
        raise SensemillError("A source's name is empty. Name a file, a folder or an address.")
    for source in named:
        if not is_url(source) and not Path(source).expanduser().exists():
            raise InputError(source, "no such file or folder", "Check the path and run again.")
    if command == "run" and not (wikis or rulings or location.exists()):
        raise SensemillError(
            "There is nothing to read. Give --wiki SRC or --rulings SRC, or try: sensemill demo."
        )
