"""A parsed ruling as rows of `rulings` and `passages`."""

import json
from typing import Any, NamedTuple

from sensemill.schemas.digests import digest
from sensemill.tasks.rulings.model import Ruling

_HEADER = ("court", "chamber", "date", "docket", "ecli", "language", "title", "kind", "norms")


class RulingRows(NamedTuple):
    ruling: dict[str, Any]
    passages: list[dict[str, Any]]
    identity: str
    """Digests, any of which recognises the same ruling in another source."""


def ruling_rows(ruling: Ruling, label: str, record_key: str) -> RulingRows:
    ruling_id = f"{ruling.scheme or label}:{ruling.source_id}"
    header = {"ruling_id": ruling_id, **{name: getattr(ruling, name) for name in _HEADER}}
    passages = [
        {
            "passage_id": f"{ruling_id}#{position}",
            "ruling_id": ruling_id,
            "position": position,
            "section": passage.section,
            "margin_number": passage.margin_number,
            "text": passage.text,
        }
        for position, passage in enumerate(ruling.passages)
    ]
    texts = [passage.text for passage in ruling.passages]
    # Labels and extra fields are left out: nothing derived reads them, so editing them recomputes nothing.
    content_key = digest(header, [(p.section, p.margin_number) for p in ruling.passages], texts)
    keys = {"content_key": content_key, "record_key": record_key}
    extra = (
        json.dumps(ruling.extra, ensure_ascii=False, sort_keys=True, default=str) if ruling.extra else None
    )
    row = {
        **header,
        **keys,
        "labels": list(ruling.labels),
        "extra": extra,
        "characters": sum(map(len, texts)),
    }
    return RulingRows(row, [passage | keys for passage in passages], " ".join(_marks(ruling, texts)))


def _marks(ruling: Ruling, texts: list[str]) -> list[str]:
    """Neither docket nor text is a mark by itself: a case has several rulings, and short ones repeat."""
    if not (ruling.date and ruling.docket):
        return [digest(ruling.source_id, texts), *([digest(ruling.ecli, texts)] if ruling.ecli else [])]
    letters = "".join("".join(texts).split())
    return [
        digest(part, ruling.date, ruling.docket) for part in (ruling.source_id, letters, ruling.ecli) if part
    ]
