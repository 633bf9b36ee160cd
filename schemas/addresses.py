"""Sources as they are recorded and shown."""

import re
from collections.abc import Callable
from typing import Any

_LOGIN = re.compile(r"(?<=://)[^/?#]*@")
_SECRET = re.compile(
    r"(?i)(?<=[?&])([^=&#]*(?:token|key|sig|secret|passw|auth|cred|expires|x-amz)[^=&#]*)=[^&#]*"
)
_FOLDERS = re.compile(r"(?<![\w.:/])[~.]*/(?:[^/]+/)+")


def without_secrets(value: Any) -> Any:
    """Drop passwords and tokens from addresses, at any depth. A renewed token then names the same source."""
    return _each_text(value, _without_secrets)


def for_sharing(value: Any) -> Any:
    """Drop local folders, and all of an address's query, at any depth."""
    return _each_text(value, _for_sharing)


def _without_secrets(text: str) -> str:
    return _SECRET.sub(r"\1=", _LOGIN.sub("", text)) if "://" in text else text


def _for_sharing(text: str) -> str:
    return re.sub(r"\?[^\s:]*", "", _LOGIN.sub("", text)) if "://" in text else _FOLDERS.sub("", text)


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {_each_text(key, change): _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
