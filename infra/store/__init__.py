"""Lance tables pinned by releases."""

import os

# Lance reads this once, on import, and would otherwise warn about every table that it creates.
os.environ.setdefault("LANCE_LOG", "error")
