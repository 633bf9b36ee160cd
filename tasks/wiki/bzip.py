"""Cuts a bzip2 file between its blocks, so that each worker decompresses a piece of its own.

Blocks are independent, but begin at any bit. Each is shifted into a one-block stream and decoded alone.
"""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import BinaryIO

import indexed_bzip2
import numpy as np

BLOCK = 0x314159265359
STREAM_END = 0x177245385090
MARK_BITS = 48
CRC_BITS = 32
BLOCK_SYMBOLS = 900_000
# No compressed block is longer, so a window of this size holds the start of one.
WINDOW_BYTES = 1 << 21
# A mark, the checksum and the fields after it that tell a real mark from a chance one.
HEADER_BYTES = 16

# Wherever a mark begins, it covers a whole aligned 16-bit word, which is one of these.
_MARKS_WITH_WORD = {
    mark >> (MARK_BITS - 16 - lead) & 0xFFFF: (mark, lead)
    for mark in (BLOCK, STREAM_END)
    for lead in range(16)
}
_IS_MARK_WORD = np.isin(np.arange(1 << 16), list(_MARKS_WITH_WORD))


def pieces(file: BinaryIO, piece_bytes: int) -> Iterator[bytes]:
    """Cut the file into runs of whole blocks. Each ends with the mark that begins the next."""
    start = 0
    while (cut := _next_block(file, start + max(piece_bytes, HEADER_BYTES))) is not None:
        file.seek(start)
        yield file.read(cut + HEADER_BYTES - start)
        start = cut
    file.seek(start)
    yield file.read()


def decompress(piece: bytes) -> Iterator[bytes]:
    """Yield the content of each whole block in the piece. Raises OSError for a damaged one."""
    for (start, mark), (end, _) in pairwise(_marks(piece)):
        if mark == BLOCK:
            yield _decode(piece, start, end)
        elif end - start >= HEADER_BYTES * 8:
            raise OSError("a compressed stream has lost its beginning")


def ending(file: BinaryIO) -> bytes:
    """Return the content of the last blocks. Raises EOFError if the stream has no end."""
    file.seek(max(0, file.seek(0, io.SEEK_END) - WINDOW_BYTES))
    window = file.read()
    marks = _marks(window)
    if not marks or marks[-1][1] != STREAM_END:
        raise EOFError
    starts = [start for start, mark in marks if mark == BLOCK][-2:]
    return b"".join(decompress(window[starts[0] // 8 :])) if starts else b""


def _next_block(file: BinaryIO, offset: int) -> int | None:
    file.seek(offset)
    return next((offset + bit // 8 for bit, mark in _marks(file.read(WINDOW_BYTES)) if mark == BLOCK), None)


def _marks(data: bytes) -> list[tuple[int, int]]:
    """Find the bits at which blocks begin and streams end."""
    words = np.frombuffer(data, ">u2", len(data) // 2)
    found = []
    for position in np.flatnonzero(_IS_MARK_WORD.take(words)).tolist():
        mark, lead = _MARKS_WITH_WORD[int(words[position])]
        bit = position * 16 - lead
        if bit >= 0 and _bits(data, bit, bit + MARK_BITS) == mark and _is_real(data, bit, mark):
            found.append((bit, mark))
    return found


def _is_real(data: bytes, bit: int, mark: int) -> bool:
    after = bit + MARK_BITS + CRC_BITS
    if after > len(data) * 8:
        return False
    if mark == BLOCK:
        return _bits(data, after, after + 25) < BLOCK_SYMBOLS
    following = (after + 7) // 8
    return b"BZh".startswith(data[following : following + 3].rstrip(b"\0"))


def _bits(data: bytes, start: int, end: int) -> int:
    return int.from_bytes(data[start // 8 : (end + 7) // 8]) >> (-end % 8) & ((1 << (end - start)) - 1)


def _decode(data: bytes, start: int, end: int) -> bytes:
    # The checksum of a one-block stream is that of its block.
    trailer = STREAM_END << CRC_BITS | _bits(data, start + MARK_BITS, start + MARK_BITS + CRC_BITS)
    length = end - start + MARK_BITS + CRC_BITS
    stream = (_bits(data, start, end) << (MARK_BITS + CRC_BITS) | trailer) << (-length % 8)
    try:
        with indexed_bzip2.open(io.BytesIO(b"BZh9" + stream.to_bytes((length + 7) // 8))) as block:
            return block.read()
    except (ValueError, RuntimeError) as error:
        raise OSError("a compressed block is damaged") from error
