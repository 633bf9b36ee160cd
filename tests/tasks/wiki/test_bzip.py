import bz2
import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.tasks.wiki import bzip

DATA = bytes(random.Random(0).choices(b"abcdefghijklmnop <>/\n", k=950_000))
BLOCKS = bz2.compress(DATA, 1)


def decompressed(data, piece_bytes):
    return [b"".join(bzip.decompress(piece)) for piece in bzip.pieces(io.BytesIO(data), piece_bytes)]


def test_one_stream_is_cut_at_blocks_that_begin_at_any_bit():
    parts = decompressed(BLOCKS, 1000)
    assert len(parts) == 10
    assert b"".join(parts) == DATA


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.binary(max_size=200), min_size=1, max_size=6), st.integers(1, 400))
def test_any_streams_cut_anywhere_give_their_content(streams, piece_bytes):
    assert b"".join(decompressed(b"".join(map(bz2.compress, streams)), piece_bytes)) == b"".join(streams)


def test_a_flipped_bit_is_noticed():
    damaged = bytearray(BLOCKS)
    damaged[len(damaged) // 2] ^= 1
    with pytest.raises(OSError, match="damaged"):
        decompressed(bytes(damaged), 1000)


def test_a_stream_whose_first_mark_is_damaged_is_not_skipped():
    second = bytearray(bz2.compress(b"second"))
    second[6] ^= 1
    with pytest.raises(OSError, match="beginning"):
        decompressed(bz2.compress(b"first") + second + bz2.compress(b"third"), 10_000)


@pytest.mark.parametrize("missing", [1, 5, 20, 100_000])
def test_a_missing_end_is_seen_without_reading_the_rest(missing):
    assert DATA.endswith(bzip.ending(io.BytesIO(BLOCKS)))
    with pytest.raises(EOFError):
        bzip.ending(io.BytesIO(BLOCKS[:-missing]))
