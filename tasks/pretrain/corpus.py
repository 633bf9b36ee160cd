"""The tokenizer, and the rulings as tokens on disk, cut into examples of two segments."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers.trainers import WordPieceTrainer
from transformers import BertTokenizer

from sensemill.schemas.errors import SensemillError
from sensemill.tasks.text.sentences import split_roughly

MAX_POSITIONS = 512
TOKENIZER_CHARACTERS = 100_000_000
_SPECIAL = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")
_SHORTEST_EXAMPLE = 4
# Stripping accents would turn ä into a, and й into и.
_AS_WRITTEN: dict[str, Any] = {
    "do_lower_case": False,
    "strip_accents": False,
    "model_max_length": MAX_POSITIONS,
}


@dataclass(frozen=True)
class Corpus:
    tokens: np.ndarray
    examples: np.ndarray
    """A row per example: its ruling's number; where it starts, where its second segment starts, its end."""


def train_tokenizer(texts: Iterable[str], size: int) -> BertTokenizer:
    sample, length = [], 0
    for text in texts:
        sample.append(text)
        if (length := length + len(text)) > TOKENIZER_CHARACTERS:
            break
    letters = sorted(letter for letter in set().union(*sample) if letter.isprintable() and letter != " ")
    # Left to number the letters itself, the trainer breaks ties differently in every run.
    numbered = [*_SPECIAL, *letters, *(f"##{letter}" for letter in letters)]
    trainer = WordPieceTrainer(vocab_size=size, min_frequency=2, special_tokens=numbered, show_progress=False)
    backend = BertTokenizer(**_AS_WRITTEN).backend_tokenizer
    backend.train_from_iterator(sample, trainer)
    return BertTokenizer(vocab=backend.get_vocab(with_added_tokens=False), **_AS_WRITTEN)


def tokenized(texts: Iterable[str], language: str, tokenizer: Any, room: int, folder: Path) -> Corpus:
    """Write the corpus to `folder`, unless an interrupted run did. An example has at most `room` tokens."""
    tokens, examples, partial = folder / "tokens.bin", folder / "examples.bin", folder / "examples.partial"
    if not examples.exists():
        with tokens.open("wb") as token_file, partial.open("wb") as example_file:
            offset = 0
            for number, text in enumerate(texts):
                sentences = [text[start:end] for start, end in split_roughly(text, language)] or [""]
                ids = tokenizer(sentences, add_special_tokens=False, split_special_tokens=True)["input_ids"]
                ends = list(accumulate(map(len, ids), initial=offset))
                token_file.write(np.array([token for row in ids for token in row], np.int32).tobytes())
                example_file.write(
                    np.array([(number, *e) for e in cut_examples(ends, room)], np.int64).tobytes()
                )
                offset = ends[-1]
        partial.replace(examples)
    if not examples.stat().st_size:
        raise SensemillError(
            "The rulings have no running text to train on. Add rulings with more than a title."
        )
    return Corpus(np.memmap(tokens, np.int32, "r"), np.memmap(examples, np.int64, "r").reshape(-1, 4))


def cut_examples(boundaries: Sequence[int], room: int) -> Iterator[tuple[int, int, int]]:
    """Fill each example with whole sentences. Only a sentence that stands alone is cut inside."""
    start = boundaries[0]
    while start < boundaries[-1]:
        end = boundaries[bisect_right(boundaries, start + room) - 1]
        if end - start < _SHORTEST_EXAMPLE:
            end = min(start + room, boundaries[-1])
        middle = (start + end) // 2
        inner = boundaries[bisect_right(boundaries, start) : bisect_left(boundaries, end)]
        if end - start >= _SHORTEST_EXAMPLE:
            yield start, min(inner, key=lambda at: abs(at - middle), default=middle), end
        start = end
