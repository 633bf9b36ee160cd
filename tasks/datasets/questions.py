"""One use of a word as a labeller sees it, and the way back from that form."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

COLUMNS = ("word", "text", "choices", "sense", "comment", "item", "sense_ids")
NO_SENSE = "none of these"
CONTEXT_CHARACTERS = 400
_GLOSS_CHARACTERS = 140
_MARKED = re.compile(r"\[\[([^\[\]]+)\]\]")
_CHOICE = re.compile(r"^\s*(\d{1,4}) = (.+?)(?: \| .*)?$", re.MULTILINE)
_NOT_FOR_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Sense(NamedTuple):
    """Both are None where no listed sense fits."""

    title: str | None
    sense_id: str | None


def question(use: Mapping[str, Any], senses: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """The cells of `COLUMNS`. They do not give away what the model answered."""
    lines = [f"{number} = {_described(sense)}" for number, sense in enumerate(senses, 1)]
    cells = {
        "word": use["word"],
        "text": marked(use["text"], use["start"], use["end"]),
        "choices": "\n".join([*lines, f"0 = {NO_SENSE}"]),
        "item": f"{use['passage_id']}@{use['start']}",
        "sense_ids": "\n".join(sense["sense_id"] for sense in senses),
    }
    return {name: _NOT_FOR_XML.sub(" ", cells.get(name, "")) for name in COLUMNS}


def marked(text: str, start: int, end: int, reach: int = CONTEXT_CHARACTERS) -> str:
    """The use in double brackets, between whole words of its surroundings."""
    before, after = text[max(0, start - reach) : start], text[end : end + reach]
    if start > reach:
        before = "… " + before.partition(" ")[2]
    if end + reach < len(text):
        after = after.rpartition(" ")[0] + " …"
    before, after = (re.sub(r"\[(?=\[)", "[ ", side) for side in (before, after))
    use = text[start:end].replace("[", "(").replace("]", ")")
    return f"{before}[[{use}]]{after}".strip()


def unmarked(text: str) -> tuple[str, int, int] | None:
    """The plain text and the use's span; None unless exactly one use is marked."""
    marks = list(_MARKED.finditer(text))
    if len(marks) != 1:
        return None
    start, end = marks[0].span()
    return text[:start] + marks[0][1] + text[end:], start, end - len("[[]]")


def offered(choices: str, sense_ids: str) -> dict[int, Sense]:
    ids = dict(enumerate(map(str.strip, sense_ids.splitlines()), 1))
    senses = {int(n): Sense(title.strip(), ids.get(int(n))) for n, title in _CHOICE.findall(choices)}
    return {**senses, 0: Sense(None, None)}


def chosen(answer: str, senses: Mapping[int, Sense]) -> Sense | None:
    """The sense that an answer names by its number, its title, its id or its whole line."""
    named = [s for s in senses.values() if answer.casefold() in (name.casefold() for name in s if name)]
    if number := re.fullmatch(r"(\d{1,4})(?:[.,]0*|\)| = .*)?", answer):
        # A number that is on offer wins over a title such as "1".
        named = [senses[int(number[1])]] if int(number[1]) in senses else named
    elif not named and answer.casefold() in ("none", NO_SENSE):
        named = [senses[0]]
    return named[0] if len(named) == 1 else None


def _described(sense: Mapping[str, Any]) -> str:
    gloss = " ".join(sense["gloss"].split())
    if len(gloss) > _GLOSS_CHARACTERS:
        gloss = gloss[:_GLOSS_CHARACTERS].rpartition(" ")[0] + " …"
    return f"{sense['title']} | {gloss}" if gloss else sense["title"]
