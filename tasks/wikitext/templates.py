"""Replaces each template by its words, by nothing, or by a hole."""

import re

from sensemill.tasks.wikitext.marks import HOLE
from sensemill.tasks.wikitext.site import Site


def expand_templates(text: str, site: Site, title: str) -> str:
    for _ in range(8):
        text, count = re.subn(r"\{\{(?:[^{}]++|\{(?!\{)|\}(?!\}))*+\}\}", HOLE, text)
        if not count:
            break
    return text
