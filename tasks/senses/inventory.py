"""A model's own copy of the sense inventory, with words and senses numbered."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sensemill.tasks.senses.choices import Choices

COLUMNS = ["word", "sense_id", "title", "gloss", "definition", "is_name"]


class Inventory:
    """`table` has `COLUMNS`, and a word's senses stand together."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table.combine_chunks()
        runs = pc.run_end_encode(self.table["word"].combine_chunks())
        self.bounds = np.concatenate([[0], runs.run_ends.to_numpy()]).astype(np.int64)
        """Word `i` has the senses from `bounds[i]` to `bounds[i + 1]`."""
        self.word_array: pa.Array = runs.values
        self.word_of_sense = np.repeat(np.arange(len(runs.values)), np.diff(self.bounds))

    @classmethod
    def sorting(cls, senses: pa.Table) -> "Inventory":
        return cls(senses.select(COLUMNS).sort_by([("word", "ascending"), ("sense_id", "ascending")]))

    def __len__(self) -> int:
        return self.table.num_rows

    @cached_property
    def words(self) -> np.ndarray:
        return self.word_array.to_numpy(zero_copy_only=False)

    @cached_property
    def sense_ids(self) -> np.ndarray:
        """Like `titles` it ends in None, which is thus the sense numbered -1."""
        return np.array([*self.table["sense_id"].to_pylist(), None], object)

    @cached_property
    def titles(self) -> np.ndarray:
        return np.array([*self.table["title"].to_pylist(), None], object)

    def numbers(self, sense_ids: pa.Array | pa.ChunkedArray) -> np.ndarray:
        """Each sense's number; -1 for one that is not listed."""
        listed = self.table["sense_id"].combine_chunks()
        return pc.index_in(sense_ids.cast(listed.type), listed).fill_null(-1).to_numpy().astype(np.int64)

    @cached_property
    def word_numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def senses_of(self, word: int) -> range:
        return range(self.bounds[word], self.bounds[word + 1])

    def choices(self, words: np.ndarray) -> Choices:
        return Choices.of(words, self.bounds)

    def per_word(self, values: np.ndarray) -> np.ndarray:
        """Sum a value of each sense over its word."""
        return np.add.reduceat(values, self.bounds[:-1])
