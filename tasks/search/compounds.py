"""Splits a query's compounds by the rulings' words, so `Mietminderung` finds `Minderung der Miete`."""

from dataclasses import replace

import numpy as np

from sensemill.tasks.search.frequencies import Frequencies
from sensemill.tasks.search.grams import hash_terms
from sensemill.tasks.search.query import Query
from sensemill.tasks.search.terms import analyser_of

SHORTEST_PART = 4


def with_compounds(query: Query, known: Frequencies) -> Query:
    term_of = analyser_of(query.language).term
    # Stemming the first part removes a joining `s` or `en`.
    splits = [
        (word, term_of(word[:cut]), word[cut:])
        for word in query.words
        if word.isalpha()
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
    ]
    splits = [split for split in splits if len(split[1]) >= SHORTEST_PART]
    counts = known.of(hash_terms([term for split in splits for term in split])).reshape(-1, 3)
    rarer_part = counts[:, 1:].min(axis=1)
    # In rising order, so that each word keeps the split whose rarer part is commonest.
    likely = [
        splits[place]
        for place in np.argsort(rarer_part, kind="stable")
        if rarer_part[place] > counts[place, 0]
    ]
    return replace(query, compounds={word: (first, second) for word, first, second in likely})
