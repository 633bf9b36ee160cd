"""Lance tables pinned by releases."""
