"""Tags texts in one language with one model."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property
from itertools import pairwise

import numpy as np
from safetensors.numpy import load_file

from sensemill.schemas.errors import SensemillError
from sensemill.schemas.settings.senses import DEFAULT_BUDGET
from sensemill.tasks.collector import collector_paused
from sensemill.tasks.embeddings.hub import ModelFiles
from sensemill.tasks.senses.cascade import pool, spend_budget
from sensemill.tasks.senses.choices import Choices
from sensemill.tasks.senses.context import FastBert, Prototypes, Reading, joined_readings
from sensemill.tasks.senses.encoder import open_word_encoder
from sensemill.tasks.senses.model import CONTEXT, EXEMPLARS, SenseModel
from sensemill.tasks.senses.prototypes import Exemplars
from sensemill.tasks.senses.tags import Answers, Spans, Tag
from sensemill.tasks.senses.tokens import Tokens, look_up_all, tokenize
from sensemill.tasks.senses.uses import FUNCTION_WORD, WORD_SHIFT, Uses, find_uses, uses_at
from sensemill.tasks.senses.windows import Window, window_at

_CHUNK_CHARACTERS = 100_000
"""So much text at a time stays in the processor's cache."""
_ADAPTATION = 0.25
"""What the courts' frequencies count beside the transformer. In full they overrule it on rare senses."""
_USES_AT_ONCE, _WINDOWS_AT_ONCE = 50_000, 512


class Tagger:
    def __init__(
        self,
        model: SenseModel,
        kind: str,
        encoder: ModelFiles | None = None,
        budget: int = DEFAULT_BUDGET,
        device: str = "auto",
        priors: np.ndarray | None = None,
    ) -> None:
        """`priors` are those that were adapted to the rulings, if any were."""
        self.model, self.kind = model, kind
        self.priors = model.priors if priors is None else priors
        self._encoder, self._budget, self._device = encoder, budget, device
        self._settings = model.card.settings

    def tag(self, texts: Sequence[str]) -> list[list[Tag]]:
        """The tags of each text. A text counts as a ruling of its own."""
        tagged = []
        # Tags form no cycles, and searching them for some takes longer than making them.
        with collector_paused() if self.kind == "fast" else nullcontext():
            for first, stop in chunks(texts):
                answers = self.answer(texts[first:stop], np.arange(stop - first))
                tags = answers.as_tags(self.model.inventory)
                bounds = np.searchsorted(answers.spans.texts, np.arange(stop - first + 1)).tolist()
                tagged += [tags[low:high] for low, high in pairwise(bounds)]
        return tagged

    def judge(
        self, texts: Sequence[str], words: Sequence[str], starts: Sequence[int], ends: Sequence[int]
    ) -> list[Tag | None]:
        """The tag of one given use in each text; None for a word that the model lacks."""
        for text, word, start, end in zip(texts, words, starts, ends, strict=True):
            if not 0 <= start < end <= len(text):
                raise SensemillError(
                    f"{start} to {end} is no span of the text given for {word!r}. Correct it."
                )
        numbers = np.array([self.model.inventory.word_numbers.get(word, -1) for word in words], np.int64)
        known = np.flatnonzero(numbers >= 0).tolist()
        spans = np.array([starts, ends, numbers], np.int64)[:, known]
        tags: list[Tag | None] = [None] * len(words)
        for first, stop in chunks([texts[index] for index in known]):
            answers = self.answer_at([texts[index] for index in known[first:stop]], *spans[:, first:stop])
            for index, tag in zip(known[first:stop], answers.as_tags(self.model.inventory), strict=True):
                tags[index] = tag
        return tags

    def familiarity(self, texts: Sequence[str]) -> np.ndarray:
        """How much of each text is of this language: its function words, and for less its ambiguous ones."""
        found = [np.empty(0)]
        for first, stop in chunks(texts):
            tokens = tokenize(texts[first:stop])
            entries = look_up_all(self.model.tables["lexicon"], tokens.cased).view(np.int64)
            weights = (entries & FUNCTION_WORD != 0) + (entries >> WORD_SHIFT != 0) / 4
            found.append(np.diff(np.concatenate([[0], np.cumsum(weights)])[tokens.bounds]))
        return np.concatenate(found)

    def find(self, texts: Sequence[str]) -> tuple[Tokens, Uses, Spans]:
        lexicon, tokens = self.model.tables["lexicon"], tokenize(texts, self._settings.fast.prefix)
        uses = find_uses(
            tokens, look_up_all(lexicon, tokens.cased), lexicon, self.model.card.capitalised_nouns
        )
        offsets = tokens.text_starts[uses.text]
        starts, ends = tokens.starts[uses.first] - offsets, tokens.ends[uses.stop - 1] - offsets
        return tokens, uses, Spans(uses.text, starts, ends, uses.word)

    def answer(self, texts: Sequence[str], rulings: np.ndarray) -> Answers:
        """Find and judge all uses. `rulings` numbers the ruling of each text, in rising order."""
        tokens, uses, spans = self.find(texts)
        return self._decide(texts, tokens, uses, spans, rulings[uses.text])

    def answer_at(
        self, texts: Sequence[str], starts: np.ndarray, ends: np.ndarray, words: np.ndarray
    ) -> Answers:
        tokens = tokenize(texts, self._settings.fast.prefix)
        uses = uses_at(tokens, words, starts, ends)
        return self._decide(texts, tokens, uses, Spans(uses.text, starts, ends, uses.word), uses.text)

    def _decide(
        self, texts: Sequence[str], tokens: Tokens, uses: Uses, spans: Spans, rulings: np.ndarray
    ) -> Answers:
        model, blend = self.model, self.model.card.blends[self.kind]
        choices = model.inventory.choices(uses.word)
        fast = self._fast_scores(texts, tokens, uses, choices)
        evidence, priors = model.card.blends["fast"].fast * fast, self.priors[choices.senses]
        shares, unlisted = choices.softmax(evidence + priors), np.zeros(len(rulings))
        if self.kind == "fast":
            return Answers(spans, choices, shares, unlisted)

        # The courts' frequencies alone must not make `fast` sure: they cannot see an unlisted sense.
        by_wiki = choices.softmax(evidence + model.priors[choices.senses])
        sureness = choices.highest(np.minimum(shares, by_wiki))
        unsure = np.flatnonzero((sureness < self._settings.sure) | (self.kind == "context"))
        windows = self._windows(texts, spans, rulings, unsure, 1 - sureness)
        read = np.fromiter(windows, np.int64, len(windows))
        reading = self._read(list(windows.values()), uses.word[read])
        own, places = choices.some(read)
        tempered = _ADAPTATION * priors[places] + (1 - _ADAPTATION) * model.priors[own.senses]
        shares[places] = own.softmax(blend.fast * fast[places] + blend.context * reading.scores + tempered)
        if blend.abstention:
            fits = own.sums(own.softmax(model.card.blends["context"].context * reading.scores) * reading.fits)
            unlisted[read] = blend.abstention.probability(fits)
        groups = rulings.astype(np.int64) * len(model.inventory) + uses.word
        pool(groups, read, np.setdiff1d(unsure, read), choices, shares, unlisted, self.priors)
        return Answers(spans, choices, shares, unlisted)

    def _fast_scores(self, texts: Sequence[str], tokens: Tokens, uses: Uses, choices: Choices) -> np.ndarray:
        model, count = self.model, len(uses.word)
        if count <= _USES_AT_ONCE:
            return model.fast.scores(model.featurizer.of_uses(texts, tokens, uses), choices)
        halves = (Uses(*(column[part] for column in uses)) for part in np.array_split(np.arange(count), 2))
        return np.concatenate(
            [self._fast_scores(texts, tokens, half, model.inventory.choices(half.word)) for half in halves]
        )

    def _windows(
        self, texts: Sequence[str], spans: Spans, rulings: np.ndarray, unsure: np.ndarray, doubts: np.ndarray
    ) -> dict[int, Window]:
        """The uses that the transformer is to read, with what it reads."""
        words, margin = self.model.inventory.words, self._settings.context.window
        uses = zip(unsure.tolist(), *(column[unsure].tolist() for column in spans), strict=True)
        windows = {
            use: window_at(texts[text], start, end, words[word], margin)
            for use, text, start, end, word in uses
        }
        if self.kind == "context":
            return windows
        chosen = []
        for own in np.split(unsure, np.flatnonzero(np.diff(rulings[unsure])) + 1):
            texts_read = [windows[use].text for use in own.tolist()]
            chosen += own[
                spend_budget(doubts[own], spans.words[own].tolist(), texts_read, self._budget)
            ].tolist()
        return {use: windows[use] for use in sorted(chosen)}

    def _read(self, windows: list[Window], words: np.ndarray) -> Reading:
        parts = (slice(first, first + _WINDOWS_AT_ONCE) for first in range(0, len(windows), _WINDOWS_AT_ONCE))
        return joined_readings([self._context.read(windows[part], words[part]) for part in parts])

    @cached_property
    def _context(self) -> Prototypes | FastBert:
        assert self._encoder is not None
        folder, settings = self.model.folder, self._settings.context
        encoder, weights = open_word_encoder(self._encoder, self._device), load_file(folder / CONTEXT)
        exemplars = Exemplars(folder / EXEMPLARS, self.model.inventory, encoder, settings.window)
        if settings.method == "fastbert":
            return FastBert(exemplars, weights)
        return Prototypes(exemplars, weights, settings.gloss_weight)


def chunks(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    return runs(np.fromiter(map(len, texts), np.int64, len(texts)))


def runs(lengths: np.ndarray) -> Iterator[tuple[int, int]]:
    """Cut texts or rulings of these lengths into runs of a handy size."""
    firsts = np.flatnonzero(np.diff((np.cumsum(lengths) - lengths) // _CHUNK_CHARACTERS, prepend=-1))
    return pairwise([*firsts.tolist(), len(lengths)])
