"""Short, stable names for content."""

import hashlib
import json
from pathlib import Path

import xxhash


def digest(*parts: object) -> str:
    """Hash bytes and JSON-like values. Equal parts give the same digest on every machine."""
    state = xxhash.xxh3_128()
    for part in parts:
        data = part if isinstance(part, bytes) else json.dumps(part, sort_keys=True, default=str).encode()
        state.update(len(data).to_bytes(8, "little"))
        state.update(data)
    return state.hexdigest()


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
