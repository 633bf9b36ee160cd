"""The tagger as a spaCy component: `nlp.add_pipe("sensemill_senses")`."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from sensemill.schemas.errors import SensemillError

_ANY_LANGUAGE = "xx"


class SenseComponent:
    """Puts a document's senses into `doc.spans[spans_key]`, and changes nothing else."""

    def __init__(
        self, language: str, store: str | None, release: int | str | None, model: str | None, spans_key: str
    ) -> None:
        # spaCy imports this module for every pipeline, also for those that do not use it.
        from sensemill.flows.sense_models import model_languages
        from sensemill.store import open

        opened = open(store, release)
        self._tagger = opened.tagger(model)
        self._language = None if language == _ANY_LANGUAGE else language
        self._spans_key = spans_key
        self._arguments = language, str(opened.snapshot.location), opened.release, model, spans_key
        if self._language not in (None, *(known := model_languages(opened.snapshot))):
            cause = (
                f"The pipeline's language is {language!r}, but the release's senses are {', '.join(known)}"
            )
            raise SensemillError(f"{cause}. Start from spacy.blank({known[0]!r}).")

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the same release anew."""
        return SenseComponent, self._arguments

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        from sensemill.tasks.datasets.docbins import add_senses

        for batch in minibatch(docs, batch_size):
            for doc, tags in zip(
                batch, self._tagger.tag([doc.text for doc in batch], self._language), strict=True
            ):
                add_senses(doc, self._spans_key, tags)
                yield doc


@Language.factory(
    "sensemill_senses",
    assigns=["doc.spans"],
    default_config={"store": None, "release": None, "model": None, "spans_key": "senses"},
)
def make_component(
    nlp: Language, name: str, store: str | None, release: int | str | None, model: str | None, spans_key: str
) -> SenseComponent:
    return SenseComponent(nlp.lang or _ANY_LANGUAGE, store, release, model, spans_key)
