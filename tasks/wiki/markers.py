"""The templates, categories and switches in a page's source, which tell what kind of page it is."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import mwparserfromhell

from sensemill.tasks.wikitext.site import CATEGORY, TEMPLATE, Site

_COMMENT = re.compile(r"<(?:!--.*?(?:-->|\Z)|nowiki>.*?(?:</nowiki>|\Z))", re.DOTALL)
_NOINCLUDE = re.compile(r"<noinclude>.*?(?:</noinclude>|\Z)", re.DOTALL | re.IGNORECASE)
_ONLYINCLUDE = re.compile(r"<onlyinclude>(.*?)(?:</onlyinclude>|\Z)", re.DOTALL | re.IGNORECASE)
_TEMPLATE = re.compile(r"\{\{([^{}|#<]{1,200}+)")
_MARK = "__DISAMBIG__"
_IF_ASKED = re.compile(r"\s*#if:\s*\{\{\{[^{}|]*\|\}\}\}\s*")
# mwparserfromhell backtracks over brackets that never close, so it gets a bounded number of them.
_MAX_BRACKETS = 200
_MAX_CHARACTERS = 20_000
_BRACES = re.compile(r"\{\{|\}\}")
_LINK = re.compile(r"\[\[([^\[\]|]{1,200}+)")
# Categories close a page. Only links to other languages follow them, in old dumps.
_CATEGORIES_WITHIN = 5000


def visible(text: str) -> str:
    return _COMMENT.sub("", text)


def transcluded(text: str) -> str:
    """The part of a template's source that reaches the pages that use it."""
    text = visible(text)
    return _NOINCLUDE.sub("", "".join(_ONLYINCLUDE.findall(text)) or text)


def is_marked(text: str) -> bool:
    """Whether the text holds the mark, other than for callers who ask: `{{#if:{{{list|}}}|__DISAMBIG__}}`."""
    if _MARK not in text:
        return False
    if "#if:" not in text or len(text) > _MAX_CHARACTERS or sum(map(text.count, "{[")) > _MAX_BRACKETS:
        return True
    code = mwparserfromhell.parse(text.replace("<", ""), skip_style_tags=True)
    for call in code.filter_templates():
        if call.params and _IF_ASKED.fullmatch(str(call.name)):
            del call.params[0]
    return _MARK in code


def templates(text: str, site: Site) -> list[str]:
    return _names(_TEMPLATE.findall(text), site)


def outermost_templates(text: str, site: Site) -> list[str]:
    """Leave out the templates inside others, where a condition may decide whether they apply."""
    depth, found = 0, []
    for braces in _BRACES.finditer(text):
        if depth == 0 and (call := _TEMPLATE.match(text, braces.start())):
            found.append(call[1])
        depth = max(0, depth + (1 if braces[0] == "{{" else -1))
    return _names(found, site)


def linked_templates(text: str, site: Site) -> list[str]:
    links = [link for link in _LINK.findall(text) if site.namespace(link.partition(":")[0]) == TEMPLATE]
    return _names(links, site)


def categories(text: str, site: Site) -> list[str]:
    links = _category_link(site).findall(text, max(0, len(text) - _CATEGORIES_WITHIN))
    return [site.normalise_title(link) for link in links]


def bare_title(title: str, site: Site, namespace: int) -> str:
    """Normalise a title, and take this namespace's name off it."""
    prefix, colon, rest = title.partition(":")
    return site.normalise_title(rest if colon and site.namespace(prefix) == namespace else title)


def _names(calls: Iterable[str], site: Site) -> list[str]:
    known = _template_names(site)
    return [known(call) for call in dict.fromkeys(calls)]


@cache
def _template_names(site: Site) -> Callable[[str], str]:
    # Cached by the name alone: hashing the site for every call would cost more than the scan.
    return lru_cache(maxsize=1 << 16)(lambda call: bare_title(call, site, TEMPLATE))


@cache
def _category_link(site: Site) -> re.Pattern[str]:
    aliases = site.own_facts.get("namespaces", {}).get(str(CATEGORY), [])
    names = {"Category", dict(site.namespaces).get(CATEGORY, "Category"), *aliases}
    return re.compile(rf"\[\[ *+(?i:{'|'.join(map(re.escape, names))}) *+:([^\[\]|{{}}]{{1,255}}+)[|\]]")
