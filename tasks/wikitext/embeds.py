"""Square brackets that are no links between articles: images, categories, other languages, web addresses."""

import re

from sensemill.tasks.wikitext.marks import BREAK, GAP
from sensemill.tasks.wikitext.site import CATEGORY, FILE, Site

_PREFIXED = re.compile(r"\[\[([^\[\]|:\n#]{1,40}+):")
_INSIDE = r"[^\[\]]++|\[(?!\[)[^\[\]\n]*+\]|\[(?!\[)|\](?!\])"
_REST = re.compile(rf"(?:{_INSIDE}|\[\[(?:{_INSIDE}|\[\[[^\[\]]*+\]\])*+\]\])*+\]\]")
_LOOSE_REST = re.compile(r"[^\[\]]*+(?:(?:\[(?!\[)|\](?!\]))[^\[\]]*+)*+\]\]")
_FILE_NAME = re.compile(
    r"[^\[\]|\n]*?\.(?i:jpe?g|png|svg|gif|tiff?|webp|xcf|og[gav]|webm|mp3|wav|flac|midi?|pdf|djvu|stl)\s*+[|\]]"
)
_ALONE = re.compile(r"(?! )[^\[\]\n]++\]\][ \t]*+(?:\n|\[\[)")
_WEB_LINK = re.compile(
    r"\[[hHfFsigtmnu/](?i:ttps?://|tps?://|ftp://|rcs?://|opher://|elnet://|ailto:|ews:|rn:|(?<=/)/)[^\s\[\]<>\"\x01-\x04]++"
    r" *+((?:[^\[\]\n]++|\[\[[^\[\]\n]*+\]\]|\[(?!\[|\w*+:?//|mailto:|news:|urn:))*+)\]"
)


def strip_embeds(text: str, site: Site) -> str:
    """Remove images with their captions, categories, and links to the page in other languages."""
    kept = []
    done = 0
    for opening in _PREFIXED.finditer(text):
        start, after = opening.span()
        if start < done:
            continue
        namespace = _namespace(opening, site)
        if namespace not in (FILE, CATEGORY):
            continue
        if not (rest := _REST.match(text, after) or _LOOSE_REST.match(text, after)):
            continue
        before = text[done:start]
        done = rest.end()
        if namespace == CATEGORY:
            kept += before.rstrip(), GAP
        elif _is_block(rest[0], site) and not _inside_sentence(before, text[done : done + 2]):
            kept += before, BREAK
        else:
            kept += before, GAP
    kept.append(text[done:])
    return "".join(kept)


def _namespace(opening: re.Match[str], site: Site) -> int:
    """A link to another language counts as a category, since it vanishes in the same way."""
    prefix, text = opening[1], opening.string
    if namespace := site.namespace(prefix):
        return namespace
    if (code := prefix.strip().lower()) in site.language_codes:
        return 0 if code == site.language else CATEGORY
    if code in site.interwiki:
        return 0
    if _FILE_NAME.match(text, opening.end()):
        return FILE
    if not site.knows_namespaces and text[opening.start() - 1] == "\n" and _ALONE.match(text, opening.end()):
        return CATEGORY
    return 0


def _is_block(options: str, site: Site) -> bool:
    return not site.block_image_options.isdisjoint(map(str.strip, options[:-2].split("|")))


def _inside_sentence(before: str, after: str) -> bool:
    last = before[-2:].rstrip(" ")[-1:]
    return (last.isalpha() or last == ",") and after.lstrip(" ")[:1].isalpha()


def strip_web_links(text: str) -> str:
    """Keep the label of `[https://example.org label]`."""
    return GAP.join(_WEB_LINK.split(text))
