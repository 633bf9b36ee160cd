"""Word vectors from an encoder's first layer. They tell `fast` about words that no example holds."""

import numpy as np
import polars as pl
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from tokenizers import Tokenizer

from sensemill.tasks.embeddings.convert import TOKENIZER
from sensemill.tasks.embeddings.encoder import unit
from sensemill.tasks.embeddings.hub import ModelFiles
from sensemill.tasks.senses.encoder import PIECES, converted
from sensemill.tasks.senses.tokens import hash_table, tokenize

_MOST_WORDS = 200_000


def word_vectors(encoder: ModelFiles | None, length: int, texts: pl.Series) -> dict[str, np.ndarray]:
    """Vectors for the commonest words of the texts and for the encoder's own, in eight bits.

    `known` leads from a word's hash to its row of `vectors` and `scales`. Row 0 is no word's.
    """
    keys, vectors, scales = np.empty(0, np.uint64), np.empty((0, 0)), np.empty(0)
    if encoder and length:
        folder = converted(encoder)
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        words = _words(texts, tokenizer)
        keys = tokenize(words["word"].to_list()).lower
        vectors = _sums(words["word"].to_list(), tokenizer, load_file(folder / PIECES)["pieces"][:, :length])
        peaks = np.abs(vectors).max(axis=1) + 1e-9
        vectors, scales = vectors / peaks[:, None] * 127, peaks / 127 * rarity(words["count"].to_numpy())
    return {
        "known": hash_table(keys, np.arange(1, len(keys) + 1, dtype=np.uint64)),
        "vectors": np.pad(vectors.round(), ((1, 0), (0, 0))).astype(np.int8),
        "scales": np.pad(scales, (1, 0)).astype(np.float32),
    }


def rarity(counts: np.ndarray) -> np.ndarray:
    """A weight from about 0 for the commonest to 1."""
    most = counts.max() + 2.0
    return (np.log(most / (counts + 1.0)) / np.log(most)).astype(np.float32)


def _words(texts: pl.Series, tokenizer: Tokenizer) -> pl.DataFrame:
    """Each word once, in its commonest case, with its count."""
    seen = texts.str.extract_all(r"\w+|\S").explode().drop_nulls().rename("word").value_counts()
    seen = seen.sort("count", "word", descending=[True, False]).head(_MOST_WORDS)
    pieces = tokenizer.decode_batch([[piece] for piece in range(tokenizer.get_vocab_size())])
    own = pl.DataFrame({"word": pieces}).with_columns(pl.col("word").str.strip_chars(), count=0)
    words = pl.concat([seen, own], how="vertical_relaxed")
    tokens = tokenize(words["word"].to_list())
    is_single = np.diff(tokens.bounds) == 1
    return (
        words.filter(is_single)
        .with_columns(key=tokens.lower[tokens.bounds[:-1][is_single]])
        .group_by("key", maintain_order=True)
        .agg(pl.col("word").first(), pl.col("count").sum())
    )


def _sums(words: list[str], tokenizer: Tokenizer, pieces: np.ndarray) -> np.ndarray:
    spelled = [tokenizer.encode(f" {word}", add_special_tokens=False).ids for word in words]
    ids = np.fromiter((piece for word in spelled for piece in word), np.int64)
    bounds = np.cumsum([0, *map(len, spelled)])
    members = csr_array((np.ones(len(ids), np.float32), ids, bounds), shape=(len(words), len(pieces)))
    return unit(members @ pieces.astype(np.float32))
