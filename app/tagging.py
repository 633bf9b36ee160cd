"""A release's tagger."""

from collections.abc import Sequence

import pyarrow as pa

from sensemill.flows import sense_models
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.settings import Settings
from sensemill.tasks.senses.tags import Tag


def has_tagger(snapshot: Snapshot) -> bool:
    return bool(sense_models.model_languages(snapshot))


class ReleaseTagger:
    def __init__(self, snapshot: Snapshot, settings: Settings, model: str | None) -> None:
        choice = sense_models.choice(snapshot, settings.senses)
        self.model = model or choice["model"]
        self._taggers = {
            code: sense_models.language_tagger(
                snapshot, code, self.model, choice["budget"], settings.senses.device
            )
            for code in sense_models.model_languages(snapshot)
        }

    def tag(self, texts: Sequence[str], language: str | None = None) -> list[list[Tag]]:
        return self._taggers[language or next(iter(self._taggers))].tag(texts)

    def judge(
        self,
        texts: Sequence[str],
        words: Sequence[str],
        starts: Sequence[int],
        ends: Sequence[int],
        language: str | None = None,
    ) -> list[Tag | None]:
        return self._taggers[language or next(iter(self._taggers))].judge(texts, words, starts, ends)

    def tag_rulings(self, rulings: pa.Table, passages: pa.Table) -> pa.Table:
        return sense_models.tag_rulings(self._taggers, rulings, passages)


def open_tagger(snapshot: Snapshot, settings: Settings, model: str | None) -> ReleaseTagger:
    if not has_tagger(snapshot):
        raise SensemillError("This release has no sense model. Make one: sensemill train.")
    return ReleaseTagger(snapshot, settings, model)
