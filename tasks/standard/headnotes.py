"""Groups of headnotes that say nearly the same."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from sensemill.schemas.facts import language_facts
from sensemill.tasks.standard.choice import Group
from sensemill.tasks.taxonomy.words import function_words, stemmer, words

_FEWEST_WORDS = 8
_LONGEST_HEADNOTE = 2000
_LONGEST_BARE_TEXT = 6000
_LARGEST_GROUP = 100
_ROWS_AT_ONCE = 500
_RARE_SHARE = 0.3
# "(Anschluss an BGH, Urteil vom ...)" is no part of the wording.
_REFERENCE = re.compile(r"\s\((?=[^()]{0,300}(?:\d/\d\d|\b\d{4}\b))(?:[^()]|\([^()]*\)){25,}+\)")
_NUMBERING = re.compile(r"^(?:\(?(?:\d{1,2} ?[a-z]?|[IVX]{1,4}|[a-z]{1,2})[.)]{1,2} )+")


def headnotes_of(passages: list[dict[str, Any]]) -> list[str]:
    """A ruling's headnotes. A short text without any sections is taken for one, as collections give them."""
    is_bare = all(p["section"] == "other" for p in passages)
    is_bare = is_bare and sum(len(p["text"]) for p in passages) <= _LONGEST_BARE_TEXT
    texts = (" ".join(p["text"].split()) for p in passages if is_bare or p["section"] == "headnote")
    wordings = (
        _REFERENCE.sub("", _NUMBERING.sub("", text)) for text in texts if len(text) <= _LONGEST_HEADNOTE
    )
    return [text for text in wordings if text.count(" ") + 1 >= _FEWEST_WORDS]


def headnote_groups(headnotes: Iterable[tuple[str, str]], language: str, similarity: float) -> list[Group]:
    """Group rulings' headnotes so that every two in a group are similar enough. The largest come first."""
    by_words: dict[str, str] = {}
    rulings: dict[str, list[str]] = defaultdict(list)
    for ruling_id, text in sorted(set(headnotes)):
        rulings[by_words.setdefault(" ".join(words(text)), text)].append(ruling_id)
    texts = list(rulings)
    near: dict[int, dict[int, float]] = defaultdict(dict)
    for first, second, cosine in _similar_pairs(texts, language, similarity):
        # Two headnotes of one ruling make different points, however alike they sound.
        apart = set(rulings[texts[first]]).isdisjoint(rulings[texts[second]])
        if apart and _may_agree(texts[first], texts[second], language):
            near[first][second] = near[second][first] = cosine
    groups = sorted(_cliques(near), key=lambda members: (-len(members), members))
    sources = [{texts[at]: rulings[texts[at]] for at in members} for members in groups]
    return [Group(str(number), list(found), sources=found) for number, found in enumerate(sources, 1)]


def _may_agree(first: str, second: str, language: str) -> bool:
    """One "nicht" or another section number barely moves the cosine, but changes the law."""
    negations = language_facts(language, "standard.toml").get("negations", "").split()
    one, other = words(first), words(second)
    numbers, other_numbers = ({word for word in text if word[0].isdigit()} for text in (one, other))
    is_as_negative = sum(word in negations for word in one) == sum(word in negations for word in other)
    return is_as_negative and (numbers <= other_numbers or other_numbers <= numbers)


def _similar_pairs(texts: list[str], language: str, similarity: float) -> Iterator[tuple[int, int, float]]:
    """Every pair with this TF-IDF cosine, without comparing all pairs."""
    stem, skipped = stemmer(language), function_words(language)
    terms = [[stem(word) for word in words(text) if word not in skipped] for text in texts]
    if sum(map(bool, terms)) < 2:
        return
    weigher = TfidfVectorizer(analyzer=list, sublinear_tf=True)
    vectors = weigher.fit_transform(terms)[:, np.argsort(weigher.idf_, kind="stable")].sorted_indices()
    # The most common words, up to this norm, add at most as much to a cosine. Rare ones must do the rest.
    common = max(similarity - _RARE_SHARE, similarity / 2)
    running = np.concatenate([[0], np.cumsum(vectors.data**2)])
    lengths = running[1:] - np.repeat(running[vectors.indptr[:-1]], np.diff(vectors.indptr))
    rare = sparse.csr_matrix(
        (vectors.data * (lengths > common**2), vectors.indices, vectors.indptr), vectors.shape, copy=True
    )
    rare.eliminate_zeros()
    columns = vectors.T.tocsr()
    for start in range(0, len(texts), _ROWS_AT_ONCE):
        partial = (rare[start : start + _ROWS_AT_ONCE] @ columns).tocoo()
        possible = (partial.data >= similarity - common - 1e-9) & (partial.row + start < partial.col)
        first, second = partial.row[possible] + start, partial.col[possible]
        cosines = np.asarray(vectors[first].multiply(vectors[second]).sum(axis=1)).ravel()
        close = cosines >= similarity - 1e-9
        yield from zip(first[close].tolist(), second[close].tolist(), cosines[close].tolist(), strict=True)


def _cliques(near: Mapping[int, Mapping[int, float]]) -> Iterator[list[int]]:
    taken: set[int] = set()
    for centre in sorted(near, key=lambda at: (-len(near[at]), at)):
        members = [centre]
        for other in sorted(near[centre], key=lambda at: (-near[centre][at], at)):
            if (
                len(members) < _LARGEST_GROUP
                and other not in taken
                and all(m in near[other] for m in members)
            ):
                members.append(other)
        if centre not in taken and len(members) > 1:
            taken.update(members)
            yield sorted(members)
