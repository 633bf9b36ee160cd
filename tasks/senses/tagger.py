"""Tags texts in one language with one model."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from sensemill.tasks.embeddings.hub import LocatedModel
from sensemill.tasks.senses.choices import ranges
from sensemill.tasks.senses.context import Prototypes
from sensemill.tasks.senses.encoder import open_word_encoder
from sensemill.tasks.senses.model import EXEMPLARS, SenseModel, log_priors
from sensemill.tasks.senses.prototypes import Exemplars
from sensemill.tasks.senses.tags import Answers, Tag
from sensemill.tasks.senses.tokens import Tokens, look_up_all, tokenize
from sensemill.tasks.senses.uses import Uses, find_uses, uses_at
from sensemill.tasks.senses.windows import window_at

DEFAULT_BUDGET = 60


class Tagger:
    def __init__(
        self,
        model: SenseModel,
        kind: str,
        encoder: LocatedModel | None = None,
        budget: int = DEFAULT_BUDGET,
        device: str = "auto",
    ) -> None:
        self.model, self.kind = model, kind
        self._encoder, self._budget, self._device = encoder, budget, device
        self._settings = model.card.settings
        self._priors = log_priors(model.counts, self._settings.prior_weight)

    def tag(self, texts: Sequence[str]) -> list[list[Tag]]:
        """The tags of each text."""
        answers = self.answer(texts, np.arange(len(texts)))
        tags = answers.as_tags(self.model.inventory)
        bounds = np.searchsorted(answers.texts, np.arange(len(texts) + 1)).tolist()
        return [tags[low:high] for low, high in pairwise(bounds)]

    def judge(
        self, texts: Sequence[str], words: Sequence[str], starts: Sequence[int], ends: Sequence[int]
    ) -> list[Tag | None]:
        """The tag of one given use in each text; None for a word that the model lacks."""
        numbers = np.array([self.model.inventory.word_numbers.get(word, -1) for word in words], np.int64)
        known = np.flatnonzero(numbers >= 0)
        texts = [texts[index] for index in known]
        spans = np.asarray(starts, np.int64)[known], np.asarray(ends, np.int64)[known]
        tokens = tokenize(texts, self._settings.fast.prefix)
        uses = uses_at(tokens, numbers[known], *spans)
        answers = self._decide(texts, tokens, uses, *spans, uses.text)
        tags = dict(zip(known.tolist(), answers.as_tags(self.model.inventory), strict=True))
        return [tags.get(index) for index in range(len(words))]

    def answer(self, texts: Sequence[str], documents: np.ndarray) -> Answers:
        """Find and judge all uses. `documents` numbers the ruling that each text is a passage of."""
        lexicon = self.model.lexicon
        tokens = tokenize(texts, self._settings.fast.prefix)
        entries = look_up_all(lexicon, tokens.cased)
        uses = find_uses(tokens, entries, lexicon, self.model.card.capitalised_nouns)
        offsets = tokens.text_starts[uses.text]
        starts, ends = tokens.starts[uses.first] - offsets, tokens.ends[uses.stop - 1] - offsets
        return self._decide(texts, tokens, uses, starts, ends, documents[uses.text])

    def _decide(
        self,
        texts: Sequence[str],
        tokens: Tokens,
        uses: Uses,
        starts: np.ndarray,
        ends: np.ndarray,
        documents: np.ndarray,
    ) -> Answers:
        model, blends = self.model, self.model.card.blends
        choices = model.inventory.choices(uses.word)
        fast = model.fast.scores(model.featurizer.of_uses(texts, tokens, uses), choices)
        scores = blends["fast"].fast * fast + self._priors[choices.senses]
        if self.kind != "fast":
            sureness = choices.highest(choices.softmax(scores))
            read = np.flatnonzero((sureness < self._settings.sure) | (self.kind == "context"))
            if len(read):
                margin, blend = self._settings.context.window, blends[self.kind]
                windows = [window_at(texts[uses.text[u]], starts[u], ends[u], margin) for u in read]
                _, places = ranges(choices.bounds[read], choices.bounds[read + 1])
                scores[places] += (blend.fast - blends["fast"].fast) * fast[places]
                scores[places] += blend.context * self._context.scores(windows, uses.word[read])
        shares = choices.softmax(scores)
        best, probabilities = choices.best(shares), choices.highest(shares)
        return Answers(uses.text, starts, ends, uses.word, best, probabilities, choices, shares)

    @cached_property
    def _context(self) -> Prototypes:
        assert self._encoder is not None
        settings = self._settings.context
        encoder = open_word_encoder(self._encoder, settings.depth, self._device)
        exemplars = Exemplars(self.model.folder / EXEMPLARS, self.model.inventory, encoder, settings.window)
        return Prototypes(exemplars, encoder, settings.gloss_weight)
