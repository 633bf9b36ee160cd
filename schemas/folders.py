"""Where things that can be made again are kept."""

import os
from pathlib import Path


def cache_folder(*parts: str) -> Path:
    """A folder in this machine's cache, outside every store. It is not created."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "sensemill", *parts)
