"""Instructions to MediaWiki in the text: `__NOTOC__`, and `-{…}-` on wikis with several scripts."""

import re

from sensemill.tasks.wikitext.site import Site

_SWITCH = re.compile(r"__(?:[^\W\d_a-z]{2,30}+(?:_[^\W\d_a-z]{1,30}+){0,4}+|(?i:notoc|toc|forcetoc))__")
_CONVERSION = re.compile(r"-\{(?:([A-Za-z;-]{1,20}+)\|)?([^{}]*+)\}-")
_FIRST_VARIANT = re.compile(r"\s*+[a-z]{2,3}+(?:-[A-Za-z]++)?\s*+:([^;]*+)")


def strip_switches(text: str, site: Site) -> str:
    if site.facts["has_variants"]:
        text = _CONVERSION.sub(_first_variant, text)
    return _SWITCH.sub("", text) if "_" in text else text


def _first_variant(conversion: re.Match[str]) -> str:
    flags, text = conversion.groups()
    if flags in ("H", "T", "-"):
        return ""
    variant = _FIRST_VARIANT.match(text)
    return variant[1] if variant else text
