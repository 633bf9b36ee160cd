"""Entities and white space."""

import html
import re
from functools import lru_cache
from itertools import repeat

from sensemill.tasks.wikitext import marks

ENTITY = re.compile(r"&#?\w{1,32};")

_NO_BREAK_SPACE = re.compile("&nbsp;")
_SPACES = re.compile("   *")
_UNSHOWN = (*marks.ALL, "\r", "\ufeff")


def without_controls(text: str) -> str:
    """Remove carriage returns, byte-order marks, and whatever would pass for one of our marks."""
    for character in _UNSHOWN:
        if character in text:
            text = text.replace(character, "")
    return text


def decode_entities(text: str) -> str:
    """Brackets and bars become stand-ins, since the page escaped them on purpose."""
    if "&" not in text:
        return text
    return ENTITY.sub(lambda entity: _character(entity[0]), _NO_BREAK_SPACE.sub(" ", text))


def single_spaced(text: str) -> str:
    """One plain space between words, and none at the ends of lines."""
    for space in "\t\xa0":
        if space in text:
            text = text.replace(space, " ")
    return "\n".join(map(str.strip, _SPACES.sub(" ", text).split("\n"), repeat(" ")))


@lru_cache(maxsize=4096)
def _character(entity: str) -> str:
    character = html.unescape(entity)
    if len(character) > 2:
        return entity
    return " " if character.isspace() else marks.LITERALS.get(character, character)
