"""Turns `[[target|label]]trail` into text with spans."""

import re
from functools import cache
from typing import NamedTuple

from sensemill.tasks.wikitext.marks import GAP, HOLE, LINK_EDGE, LITERALS
from sensemill.tasks.wikitext.site import Site

# A target made of these alone needs at most a capital. Naming the good characters lets `re` use a bitmap.
_PLAIN = r" !\"$'-9;=?-Z\\^`-z~\xa1-\u02ff\u0370-\u167f\u1e00-\u1eff\u2010-\u2027\u3001-\uf8ff"
_LABEL = r"[^\[\]\n]*+(?:(?:\[[^\[\]\n]*+\](?=\]\]|[^\]])|\[(?!\[)|\](?!\]))[^\[\]\n]*+)*+"
_LONGEST_TRAIL = 40
_NOT_IN_TITLES = re.compile(f"[{HOLE}{''.join(LITERALS.values())}]")


class Link(NamedTuple):
    """`text[start:end]` of a paragraph links to an article."""

    start: int
    end: int
    target: str
    """The normalised title, without its fragment and before redirects."""
    fragment: str
    """The section that the link names, or an empty string."""


class _Capitals(dict[str, str]):
    """What a title's first letter turns into; empty if it stays."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def __missing__(self, letter: str) -> str:
        self[letter] = self._site.capitalise(letter).strip(letter)
        return self[letter]


class LinkReader:
    """Reads all the blocks of a page in one pass. This is the parser's hottest loop."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._capitals = _Capitals(site)
        self._prefix = site.facts["link_prefix"]
        trail = f"[{site.facts['link_trail']}]"
        # The first group is a plain target, the second any other.
        self._split = re.compile(
            rf"\[\[(?:(?! )([{_PLAIN}]++)(?<! )|([^\[\]|<>{{}}\n]++))(?:\]\]|\|({_LABEL})\]\])({trail}*+)"
        ).split
        self._ends_in_trail = re.compile(rf"\]\]{trail}*+\Z").search
        after_prefix = rf"|(?<=[{self._prefix}]{GAP}){GAP}*+(?=\[\[)" if self._prefix else ""
        self._gaps_near_links = re.compile(
            rf"{GAP}(?:(?<=[\]{trail[1:]}{GAP}){GAP}*+(?={trail}){after_prefix})"
        )

    def close_gaps(self, text: str) -> str:
        """Remove the gaps, but for those that bound a link, as in `[[Bahn]]<nowiki />hof`."""
        return self._gaps_near_links.sub(self._edge, text).replace(GAP, "")

    def _edge(self, gap: re.Match[str]) -> str:
        text, start = gap.string, gap.start()
        bounds_link = text[gap.end()] == "[" or self._ends_in_trail(text, start - _LONGEST_TRAIL, start)
        return LINK_EDGE if bounds_link else ""

    def read(self, text: str, lines: int, title: str) -> tuple[str, list[list[Link]], set[int]]:
        """The text without link syntax, each line's links, and the lines that have spaces to spare."""
        # Five parts to a link: the text before it, a plain target, an odd one, the label and the trail.
        parts = self._split(text)
        links_by_line: list[list[Link]] = [[] for _ in range(lines + 1)]
        links = links_by_line[0]
        pieces = []
        untidy = set()
        line = end = 0
        capitals, prefix, new = self._capitals, self._prefix, tuple.__new__
        fields = iter(parts)
        for before, target, odd, label, trail in zip(fields, fields, fields, fields, fields, strict=False):
            if "\n" in before:
                line += before.count("\n")
                links = links_by_line[line]
                start = len(before.rpartition("\n")[2])
            else:
                start = end + len(before)
            if target:
                anchor = (label or target) + trail
                fragment = ""
                if capital := capitals[target[0]]:
                    target = capital + target[1:]
            else:
                anchor = (label or odd.lstrip(" ").removeprefix(":")) + trail
                target, fragment = self._target(odd, title)
                if not anchor:
                    target = ""
                    untidy.add(line)
            if (label or odd) and anchor.strip() != anchor:
                untidy.add(line)
            pieces.append(before)
            pieces.append(anchor)
            end = start + len(anchor)
            if prefix and before[-1:] in prefix:
                start -= len(before) - len(before.rstrip(prefix))
            if target:
                links.append(new(Link, (start, end, target, fragment)))
        pieces.append(parts[-1])
        return "".join(pieces), links_by_line, untidy

    def _target(self, written: str, title: str) -> tuple[str, str]:
        """The article and section that a link names. The article is empty if it leads anywhere else."""
        site = self._site
        if _NOT_IN_TITLES.search(written):
            return "", ""
        target, fragment = site.split_title(written.replace(LINK_EDGE, ""))
        prefix, colon, rest = target.partition(":")
        if colon:
            code = prefix.strip().lower()
            if code in (site.language, *site.facts["own_prefixes"]) and not site.namespace(
                rest.partition(":")[0]
            ):
                return site.normalise_title(rest), fragment
            if site.namespace(code) or code in site.language_codes or code in site.interwiki:
                return "", ""
        return target or (title if fragment else ""), fragment


@cache
def link_reader(site: Site) -> LinkReader:
    return LinkReader(site)
