"""Sources as they are recorded and shown."""

import re
from typing import Any

_LOGIN = re.compile(r"(?<=://)[^/?#]*@")
_SECRET = re.compile(
    r"(?i)(?<=[?&])([^=&#]*(?:token|key|sig|secret|passw|auth|cred|expires|x-amz)[^=&#]*)=[^&#]*"
)
_FOLDERS = re.compile(r"(?<![\w.:/])[~.]*/(?:[^/]+/)+")


def without_secrets(value: Any) -> Any:
    """Drop passwords and tokens from addresses, at any depth. A renewed token then names the same source."""
    if isinstance(value, dict):
        return {without_secrets(key): without_secrets(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_secrets(item) for item in value]
    return _SECRET.sub(r"\1=", _LOGIN.sub("", value)) if isinstance(value, str) and "://" in value else value


def for_sharing(value: Any) -> Any:
    """Drop local folders, and all of an address's query, at any depth."""
    if isinstance(value, dict):
        return {for_sharing(key): for_sharing(item) for key, item in value.items()}
    if isinstance(value, list):
        return [for_sharing(item) for item in value]
    if not isinstance(value, str):
        return value
    return re.sub(r"\?[^\s:]*", "", _LOGIN.sub("", value)) if "://" in value else _FOLDERS.sub("", value)
