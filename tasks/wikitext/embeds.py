"""Square brackets that are no links between articles: images, categories, other languages, web addresses."""

import re

from sensemill.tasks.wikitext.marks import BREAK, GAP, HOLE, escape
from sensemill.tasks.wikitext.site import CATEGORY, FILE, Site

_PREFIXED = re.compile(r"\[\[([^\[\]|:\n#]{1,40}+):")
_INSIDE = r"[^\[\]]++|\[(?!\[)[^\[\]\n]*+\]|\[(?!\[)|\](?!\])"
# A caption may hold links two deep. The limit keeps unclosed images from each reading to the page's end.
_REST = re.compile(rf"(?:{_INSIDE}|\[\[(?:{_INSIDE}|\[\[[^\[\]]*+\]\])*+\]\])*+\]\]")
# For a caption whose last single bracket is left open.
_LOOSE_REST = re.compile(r"[^\[\]]*+(?:(?:\[(?!\[)|\](?!\]))[^\[\]]*+)*+\]\]")
_FILE_NAME = re.compile(
    r"[^\[\]|\n]*?\.(?i:jpe?g|png|svg|gif|tiff?|webp|xcf|og[gav]|webm|mp3|wav|flac|midi?|pdf|djvu|stl)\s*+[|\]]"
)
_ENDS_LINE = re.compile(r"(?! )[^\[\]\n]++\]\][ \t]*+(?:\n|\[\[)")
_SCHEME = r"(?:https?://|//|H(?i:ttps?)://|ftps?://|sftp://|ircs?://|gopher://|telnet://|mailto:|news:|urn:)"
_WEB_LINK = re.compile(
    rf"\[(?!\[){_SCHEME}[^\s\[\]<>\"{GAP}{HOLE}{BREAK}]++"
    rf" *+((?:[^\[\]\n]++|\[\[(?!{_SCHEME})[^\[\]\n]*+\]\]|\[(?!\[|{_SCHEME}))*+)\]"
)


def strip_embeds(text: str, site: Site) -> str:
    """Remove images with their captions, categories, and links to the page in other languages."""
    kept: list[str] = []
    done = 0
    for opening in _PREFIXED.finditer(text):
        start, after = opening.span()
        if start < done:
            continue
        namespace = site.namespace(opening[1]) or _likely_namespace(opening, done, site)
        if namespace not in (FILE, CATEGORY):
            continue
        if not (rest := _REST.match(text, after) or _LOOSE_REST.match(text, after)):
            continue
        before = text[done:start]
        done = rest.end()
        if rest[0] == "]]" or (namespace == CATEGORY and "[[" in rest[0]):
            # No link lacks a name, and only an image holds other links. MediaWiki shows these brackets.
            kept += before, escape(opening[0])
            done = after
        elif namespace == CATEGORY:
            kept += before.rstrip(), GAP
        elif _is_block(rest[0], before, site) and not _inside_sentence(before, text[done : done + 2]):
            kept += before, BREAK
        else:
            kept += before, GAP
    kept.append(text[done:])
    return "".join(kept)


def _likely_namespace(opening: re.Match[str], done: int, site: Site) -> int:
    """What an unknown prefix stands for. Another language counts as a category, since it vanishes alike."""
    code, text = opening[1].strip().lower(), opening.string
    if code in site.language_codes:
        return 0 if code == site.language else CATEGORY
    if not code or code in site.interwiki:
        return 0
    if _FILE_NAME.match(text, opening.end()):
        return FILE
    if site.knows_namespaces or not _ENDS_LINE.match(text, opening.end()):
        return 0
    before = text[max(done, opening.start() - 10) : opening.start()].rstrip(f" {GAP}{HOLE}{BREAK}")
    return CATEGORY if before[-1:] in "\n" else 0


def _is_block(rest: str, before: str, site: Site) -> bool:
    options = [*map(str.strip, rest[:-2].split("|"))]
    if not site.block_image_options.isdisjoint(options):
        return True
    if site.own_facts:
        return False
    # In a language that we do not know, an option of one word most likely means "thumbnail" or a side.
    has_caption = not (options[-1].islower() and before[-1:] in "\n")
    inline = site.facts["inline_image_options"]
    return any(word.isalpha() and word not in inline for word in options[1 : len(options) - has_caption])


def _inside_sentence(before: str, after: str) -> bool:
    last = before[-2:].rstrip(" ")[-1:]
    return (last.isalpha() or last == ",") and after.lstrip(" ")[:1].isalpha()


def strip_web_links(text: str) -> str:
    """Keep the label of `[https://example.org label]`."""
    return GAP.join(_WEB_LINK.split(text))
