"""Estimates from unlabelled rulings how often the courts use each sense (Saerens et al. 2002)."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl
import pyarrow as pa

from sensemill.tasks.senses.rulings import whole_rulings
from sensemill.tasks.senses.tagger import Tagger

_USES_PER_WORD, _LEAST_USES, _MOST_USES = 20, 3, 4000
_WIKI_WEIGHT = 6.0
"""The number of rulings that Wikipedia's frequencies count as. It keeps a rare sense possible."""
_ROUNDS, _READ_AT_ONCE, _REACH = 30, 100, 400


Verdicts = tuple[np.ndarray, np.ndarray]
"""Each candidate's share, and each use's probability that no listed sense fits."""


def adapt_priors(
    tagger: Tagger, rulings: Iterable[pa.Table], judge_all: Callable[[list[pl.DataFrame]], list[Verdicts]]
) -> np.ndarray:
    """The logarithm of each sense's share of its word. `rulings` are tables of whole rulings' passages.

    `judge_all` applies `judge` to each batch of uses, wherever it likes.
    """
    inventory, wiki = tagger.model.inventory, np.exp(tagger.model.priors)
    uses = _sample(tagger, rulings)
    if uses.is_empty():
        return tagger.model.priors
    judged, unlisted = map(
        np.concatenate, zip(*judge_all(list(uses.iter_slices(_READ_AT_ONCE))), strict=True)
    )
    choices = inventory.choices(uses["word"].to_numpy())
    likelihoods, listed = judged / wiki[choices.senses], 1 - unlisted[choices.uses]
    shares = wiki
    for _ in range(_ROUNDS):
        weights = likelihoods * shares[choices.senses]
        weights *= listed / choices.sums(weights)[choices.uses]
        counts = np.bincount(choices.senses, weights, len(inventory)) + _WIKI_WEIGHT * wiki
        shares = counts / inventory.per_word(counts)[inventory.word_of_sense]
    return np.log(shares)


def judge(tagger: Tagger, uses: pl.DataFrame) -> Verdicts:
    answers = tagger.answer_at(
        uses["text"].to_list(), *(uses[n].to_numpy() for n in ("start", "end", "word"))
    )
    return answers.shares, answers.unlisted


def _sample(tagger: Tagger, rulings: Iterable[pa.Table]) -> pl.DataFrame:
    """Some uses of each of the commonest words, each from another ruling: its middle one there."""
    seen = np.zeros(len(tagger.model.inventory.word_array), np.int64)
    uses = []
    for passages, numbers in (run for table in rulings for run in whole_rulings(table)):
        texts = passages["text"].to_pylist()
        *_, spans = tagger.find(texts)
        found = pl.DataFrame({"ruling": numbers[spans.texts], **spans._asdict()})
        middle = found.filter((pl.int_range(pl.len()) == pl.len() // 2).over("ruling", "words"))
        for _, text, start, end, word in middle.iter_rows():
            seen[word] += 1
            if seen[word] <= _USES_PER_WORD:
                low = max(start - _REACH, 0)
                uses.append((texts[text][low : end + _REACH], start - low, end - low, word))
    sample = pl.DataFrame(uses, {"text": str, "start": int, "end": int, "word": int}, orient="row")
    sample = sample.with_columns(rulings=seen[sample["word"].to_numpy()]).filter(
        pl.col("rulings") >= _LEAST_USES
    )
    return sample.sort("rulings", "word", descending=[True, False], maintain_order=True).head(_MOST_USES)
