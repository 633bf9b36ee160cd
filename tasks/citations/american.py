"""American citations, found by eyecite."""

import logging
from importlib.util import find_spec
from typing import Any

from sensemill.tasks.citations.citation import CASE, LAW, LITERATURE, Citation, Target

INSTALL_HINT = 'American citations need eyecite. Install it with `pip install ".[english]"` in a clone.'


def has_eyecite() -> bool:
    return find_spec("eyecite") is not None


def american_citations(text: str) -> list[Citation]:
    """`Id.`, `supra` and short forms get the targets of the full citation that they repeat."""
    from eyecite import get_citations, resolve_citations

    logging.getLogger("eyecite").setLevel(logging.ERROR)
    # eyecite refuses an empty text, and answers its own name with an invented citation.
    found = get_citations(text) if text.strip() not in ("", "eyecite") else []
    citations = []
    for mentions in resolve_citations(found).values():
        kind, target = _target(mentions[0])
        for mention in mentions:
            start, end = mention.span()
            pinpoint = getattr(mention.metadata, "pin_cite", None)
            citations.append(
                Citation(start, min(end, len(text)), kind, (target._replace(pinpoint=pinpoint),))
            )
    return sorted(citations, key=lambda citation: citation[:2])


def _target(full: Any) -> tuple[str, Target]:
    from eyecite.models import FullCaseCitation, FullLawCitation

    groups = full.groups
    if isinstance(full, FullLawCitation):
        law = " ".join(filter(None, (groups.get("title"), full.corrected_reporter(), groups.get("chapter"))))
        return LAW, Target(law=law, section=groups.get("section"))
    reporter = " ".join(filter(None, (groups.get("volume"), full.corrected_reporter(), groups.get("page"))))
    if isinstance(full, FullCaseCitation):
        return CASE, Target(court=full.metadata.court, reporter=reporter)
    return LITERATURE, Target(reporter=reporter)
