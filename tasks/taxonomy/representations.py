"""The paper's three representations of a text. Each learns from the training documents alone."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from sensemill.tasks.taxonomy.pairs import Document
from sensemill.tasks.taxonomy.words import function_words, words

TFIDF_TERMS = 3000
DOC2VEC_WORDS, DOC2VEC_SIZE, DOC2VEC_EPOCHS = 600, 100, 15


def content_words(documents: Sequence[Document]) -> list[list[str]]:
    return [
        [sys.intern(word) for word in words(document.text) if len(word) > 1 and word not in ignored]
        for document in documents
        for ignored in [function_words(document.language)]
    ]


def tfidf_vectors(texts: Sequence[list[str]], training: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The vectors, and the term of each column."""
    model = TfidfVectorizer(analyzer=list, sublinear_tf=True, max_features=TFIDF_TERMS, dtype=np.float32)
    model.fit([texts[at] for at in training])
    return model.transform(texts).toarray(), model.get_feature_names_out().tolist()


def doc2vec_vectors(texts: Sequence[list[str]], training: np.ndarray, seed: int) -> np.ndarray:
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument
    from gensim.models.doc2vec_inner import train_document_dbow

    tagged = [TaggedDocument(texts[at][:DOC2VEC_WORDS], [tag]) for tag, at in enumerate(training)]
    model = Doc2Vec(
        tagged, dm=0, vector_size=DOC2VEC_SIZE, min_count=2, epochs=DOC2VEC_EPOCHS, workers=1, seed=seed
    )
    # `infer_vector` starts from Python's string hash, which differs in every process. This starts from zero.
    vectors = np.zeros((len(texts), DOC2VEC_SIZE), np.float32)
    frozen = {"learn_words": False, "learn_hidden": False, "doctags_lockf": np.ones(1, np.float32)}
    for text, vector in zip(texts, vectors, strict=True):
        for rate in np.linspace(model.alpha, model.min_alpha, DOC2VEC_EPOCHS):
            train_document_dbow(model, text[:DOC2VEC_WORDS], [0], rate, doctag_vectors=vector[None], **frozen)
    return normalize(vectors - vectors[training].mean(axis=0))


def bert_vectors(
    documents: Sequence[Document], folder: Path, window: int, advance: Callable[[int], None]
) -> np.ndarray:
    from transformers import AutoModel

    from sensemill.tasks.pretrain.devices import choose_device, load_pretrained
    from sensemill.tasks.pretrain.vectors import mean_vectors

    tokenizer, model = load_pretrained(folder, AutoModel)
    texts = [document.text for document in documents]
    return mean_vectors(model.to(choose_device()), tokenizer, texts, window, advance)
