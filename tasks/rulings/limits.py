"""How large and how deeply nested a source may be. docs/rulings.md lists these."""

from sensemill.schemas.errors import RecordError

MAX_RECORD_BYTES = 64 * 2**20
MAX_JSON_BYTES = 256 * 2**20
MAX_INNER_FILE_BYTES = 4 * 2**30
MAX_NESTING = 6
MAX_PIECES = 500_000
MAX_TEXT_CHARACTERS = 20_000_000

TOO_LARGE = f"holds more than the {MAX_RECORD_BYTES >> 20} MiB that one ruling may have"
FETCH_AGAIN = "Copy or download it again."


def check_pieces(count: int, name: str) -> None:
    """Millions of tiny elements or lines fit into few bytes, but would take minutes and gigabytes."""
    if count > MAX_PIECES:
        raise RecordError(f"has more than the {MAX_PIECES:,} {name} that one ruling may have")
