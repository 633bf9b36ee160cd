"""Reads the numbered meanings of a noun, with their example sentences, from a Wiktionary entry."""

import re
from dataclasses import dataclass, field
from functools import cache

from sensemill.schemas.facts import language_facts
from sensemill.tasks.wiki.pages import Page
from sensemill.tasks.wikitext.parser import Paragraph, parse_wikitext
from sensemill.tasks.wikitext.site import Site


@dataclass
class _Meaning:
    definition: Paragraph
    is_name: bool
    sentences: list[str] = field(default_factory=list)


@cache
def layout(language: str) -> dict[str, re.Pattern[str]]:
    """The lines that give an entry its structure; none for a Wiktionary whose layout is unknown."""
    patterns = language_facts(language, "wiktionary.toml")
    return {name: re.compile(pattern) for name, pattern in patterns.items()}


def noun_senses(page: Page, site: Site) -> list[tuple[str, int, str, bool, list[str], list[str]]]:
    """Return rows of `wiktionary_senses`."""
    lines = layout(site.language)
    meanings: list[_Meaning] = []
    numbered: dict[str, _Meaning] = {}
    own_language = is_noun = is_name = False
    section = ""
    for line in page.text.split("\n"):
        if lines["language"].match(line):
            own_language, is_noun = bool(lines["own_language"].search(line)), False
        elif not own_language:
            continue
        elif lines["part_of_speech"].match(line):
            is_name = bool(lines["name"].search(line))
            is_noun, section = is_name or bool(lines["noun"].search(line)), "meanings"
        elif not is_noun:
            continue
        elif lines["section"].match(line):
            section = next((name for name in ("meanings", "examples") if lines[name].match(line)), "")
        elif section == "meanings" and (found := lines["meaning"].match(line)):
            if definition := _rendered(found["text"], site):
                meanings.append(_Meaning(definition, is_name))
                numbered[found.groupdict().get("number", "")] = meanings[-1]
        elif section and (found := lines["example"].match(line)):
            meaning = numbered.get(found.groupdict().get("number", ""))
            if meaning and (sentence := _rendered(found["text"], site)) and not sentence.holes:
                meaning.sentences.append(sentence.text)
    return [
        (
            page.title,
            page.page_id,
            m.definition.text,
            m.is_name,
            [k.target for k in m.definition.links],
            m.sentences,
        )
        for m in meanings
    ]


def _rendered(markup: str, site: Site) -> Paragraph | None:
    paragraphs = parse_wikitext(markup.strip(), site.language, site=site)
    return next((p for p in paragraphs if re.search(r"[^\W\d_]{2}", p.text)), None)
