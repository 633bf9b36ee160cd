"""Simple TeX as plain text: symbols, indices, fractions and roots."""

import re
import unicodedata
from contextlib import suppress

from sensemill.tasks.wikitext.site import common_facts

MAX_FORMULA_LENGTH = 200

_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_TERM = r"\s*(\{[^{}]*\}|[^\s{}\\])"
_FRACTION = re.compile(rf"\\[dt]?frac{_TERM}{_TERM}")
_INDEX = re.compile(r"[_^]\s*\{([^{}]*)\}")


def formula_text(tex: str) -> str | None:
    """The formula as one line of text, or None if it needs more than a line can show."""
    if len(tex) > MAX_FORMULA_LENGTH:
        return None
    text = _INDEX.sub(r"\1", _COMMAND.sub(_symbol, tex))
    text = _FRACTION.sub(lambda parts: f"{_grouped(parts[1])}/{_grouped(parts[2])}", text)
    text = re.sub(rf"\\sqrt{_TERM}", lambda root: "√" + _grouped(root[1]), text)
    if "\\" in text:
        return None
    return " ".join(re.sub("[{}_^]", "", text).replace("~", " ").split())


def _symbol(command: re.Match[str]) -> str:
    name = command[1]
    facts = common_facts()
    if name in facts["tex_symbols"]:
        return str(facts["tex_symbols"][name])
    if name in facts["tex_styles"]:
        return ""
    if name in facts["tex_functions"]:
        return name + " "
    with suppress(KeyError):
        letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {letter}")
    return command[0]


def _grouped(term: str) -> str:
    term = term.strip("{} ")
    return term if term.isalnum() else f"({term})"
