"""Tagged passages as spaCy documents."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, groupby, islice, pairwise
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pyarrow as pa
import spacy
from spacy.tokens import Doc, DocBin, SpanGroup
from srsly.msgpack import Packer

SPANS_KEY = "sc"
"""Where spaCy's span categorizer looks unless it is told otherwise."""
NO_SENSE = "none"
_SHARD_DOCS = 5000
_SPAN = struct.Struct(">QQQllll")
_CACHED_WORDS = 500_000
_ABOUT_THE_PASSAGE = ("passage_id", "ruling_id", "court", "section", "language", "split")


def add_senses(doc: Doc, key: str, tags: Sequence[Any]) -> None:
    """A span's label is the sense's title and its `kb_id` the sense's id. It covers whole tokens."""
    spans = [
        doc.char_span(tag.start, tag.end, tag.title or NO_SENSE, tag.sense_id or 0, alignment_mode="expand")
        for tag in tags
    ]
    attrs = {"scores": [float(tag.probability) for tag in tags], "words": [tag.word for tag in tags]}
    doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)  # type: ignore[arg-type]


def passage_docs(batches: Iterable[pa.RecordBatch]) -> Iterator[Doc]:
    rows = (SimpleNamespace(**row) for batch in batches for row in batch.to_pylist())
    for _, group in groupby(rows, attrgetter("passage_id")):
        tags = list(group)
        first = tags[0]
        doc = _blank(first.language).make_doc(first.text)
        if any(doc.char_span(tag.start, tag.end) is None for tag in tags):
            doc = _cut_at(doc, {edge for tag in tags for edge in (tag.start, tag.end)})
        add_senses(doc, SPANS_KEY, tags)
        doc.user_data.update({name: getattr(first, name) for name in _ABOUT_THE_PASSAGE})
        doc.user_data["date"] = first.date and first.date.isoformat()
        yield doc


def write_docbin(docs: Iterable[Doc], path: Path) -> None:
    """Fills in what `DocBin.add` would. That searches all plug-ins thrice a document, and takes longer than
    everything else together."""
    packed, seen = DocBin(attrs=["ORTH"], store_user_data=True), set[int]()
    pack = Packer(use_bin_type=True).pack
    for doc in docs:
        words, spaces = np.hsplit(doc.to_array(["ORTH", "SPACY"]), 2)
        packed.tokens.append(words)
        packed.spaces.append(spaces.astype(bool))
        packed.flags.append({"has_unknown_spaces": False})
        packed.cats.append({})
        packed.user_data.append(pack(doc.user_data))
        group = doc.spans[SPANS_KEY]
        spans = [_SPAN.pack(0, s.kb_id, s.label, s.start, s.end, s.start_char, s.end_char) for s in group]
        as_bytes = pack({"name": SPANS_KEY, "attrs": group.attrs, "spans": spans})
        packed.span_groups.append(pack({as_bytes: [SPANS_KEY]}))
        new = set(words.ravel().tolist()) - seen
        seen |= new
        packed.strings.update(doc.vocab.strings[word] for word in new)
        packed.strings.update(name for span in group for name in (span.label_, span.kb_id_))
    packed.to_disk(path)


def write_docbin_shards(docs: Iterator[Doc], folder: Path) -> None:
    """A DocBin is built and read in memory, so a large corpus is a folder of them."""
    for number, first in enumerate(docs):
        folder.mkdir(exist_ok=True)
        write_docbin(chain([first], islice(docs, _SHARD_DOCS - 1)), folder / f"{number:05}.spacy")


@cache
def _blank(language: str) -> spacy.Language:
    try:
        nlp = spacy.blank(language)
    except ImportError:
        nlp = spacy.blank("xx")
    nlp.tokenizer.max_cache_size = _CACHED_WORDS  # type: ignore[union-attr]
    return nlp


def _cut_at(doc: Doc, offsets: set[int]) -> Doc:
    """Split the tokens in which a tag begins or ends, such as "Bank" in "Bank-Filiale"."""
    text, words, spaces = doc.text, [], []
    for token in doc:
        end = token.idx + len(token)
        cuts = [token.idx, *(at for at in range(token.idx + 1, end) if at in offsets), end]
        for start, stop in pairwise(cuts):
            words.append(text[start:stop])
            spaces.append(stop == end and bool(token.whitespace_))
    return Doc(doc.vocab, words=words, spaces=spaces)
