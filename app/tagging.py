"""A release's tagger, for all its languages."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from sensemill.flows import sense_models
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.settings import Settings
from sensemill.tasks.senses.tagger import Tagger
from sensemill.tasks.senses.tags import Tag

LONGEST_TEXT = 20_000_000


class ReleaseTagger:
    def __init__(self, snapshot: Snapshot, settings: Settings, model: str | None) -> None:
        choice = sense_models.choice(snapshot, settings.senses)
        self.model: str = model or choice["model"]
        sense_models.require_kind(snapshot, self.model)
        self._taggers = {
            code: sense_models.language_tagger(
                snapshot, code, self.model, choice["budget"], settings.senses.device
            )
            for code in sense_models.model_languages(snapshot)
        }

    def __repr__(self) -> str:
        return f"<sensemill tagger {self.model} for {', '.join(self._taggers)}>"

    def tag(self, texts: Iterable[str], language: str | None = None) -> list[list[Tag]]:
        """The tags of each text. With several wikis and no `language`, each text's words tell its own."""
        return self._by_language(Tagger.tag, language, _checked(texts))

    def judge(
        self,
        texts: Iterable[str],
        words: Sequence[str],
        starts: Sequence[int],
        ends: Sequence[int],
        language: str | None = None,
    ) -> list[Tag | None]:
        """The tag of one given use in each text; None for a word that the model lacks."""
        return self._by_language(Tagger.judge, language, _checked(texts), words, starts, ends)

    def tag_rulings(self, rulings: pa.Table, passages: pa.Table) -> pa.Table:
        """Rows of `sense_tags`, as the `tag` stage makes them."""
        return sense_models.tag_rulings(self._taggers, rulings, passages)

    def _by_language(self, work: Callable[..., list], language: str | None, *columns: Sequence[Any]) -> list:
        if language and language not in self._taggers:
            raise SensemillError(
                f"This release has no sense model for {language!r}. Choose from {', '.join(self._taggers)}."
            )
        taggers = [self._taggers[language]] if language else list(self._taggers.values())
        if len(taggers) == 1:
            return work(taggers[0], *columns)
        likeliest = np.argmax([tagger.familiarity(columns[0]) for tagger in taggers], axis=0)
        results: dict[int, Any] = {}
        for number, tagger in enumerate(taggers):
            own = np.flatnonzero(likeliest == number).tolist()
            results.update(
                zip(own, work(tagger, *([column[i] for i in own] for column in columns)), strict=True)
            )
        return [results[index] for index in range(len(results))]


def has_tagger(snapshot: Snapshot) -> bool:
    return bool(sense_models.model_languages(snapshot))


def open_tagger(snapshot: Snapshot, settings: Settings, model: str | None) -> ReleaseTagger:
    if not has_tagger(snapshot):
        raise SensemillError("This release has no sense model. Make one: sensemill train.")
    return ReleaseTagger(snapshot, settings, model)


def _checked(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise SensemillError("A tagger takes several texts. Put a single one in a list: tag([text]).")
    texts = texts.to_pylist() if isinstance(texts, pa.Array | pa.ChunkedArray) else list(texts)
    if odd := [kind for kind in set(map(type, texts)) if not issubclass(kind, str)]:
        raise SensemillError(f"A tagger takes texts, and was given a {odd[0].__name__}. Leave that out.")
    if max(map(len, texts), default=0) > LONGEST_TEXT:
        raise SensemillError(f"A text has more than {LONGEST_TEXT:,} characters. Cut it into paragraphs.")
    return texts
