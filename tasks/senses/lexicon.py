"""Builds the table of spellings that a model finds its words by."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from sensemill.schemas.facts import language_facts, languages_with
from sensemill.tasks.senses.tokens import joined, tokenize
from sensemill.tasks.senses.uses import WORD_SHIFT, Mark
from sensemill.tasks.text.forms import (
    capitalises_nouns,
    dictionary,
    inflected_forms,
    lower_first,
    upper_first,
)

_PUNCTUATION = {Mark.STOP: ". ! ? :", Mark.COMMA: ",", Mark.OPENING: '„ “ « » "'}
_TWO_LETTERS = re.compile(r"[^\W\d_].*[^\W\d_]")


def lexicon_entries(words: Sequence[str], is_name: Sequence[bool], language: str) -> np.ndarray:
    """Return a row of keys and a row of values for `hash_table`. `is_name`: all the word's senses are."""
    entries: dict[str, int] = {}
    for number, spelling in _claims(words, is_name, language):
        if spelling not in entries:
            entries[spelling] = (number + 1) << WORD_SHIFT | _verb_marks(spelling, words[number], language)
    for spelling, mark in _marked_spellings(language):
        entries[spelling] = entries.get(spelling, 0) | mark

    tokens = tokenize(list(entries))
    values = np.array(list(entries.values()), np.uint64)
    lengths = np.diff(tokens.bounds)
    keyed = dict(
        zip(
            *(a.tolist() for a in (tokens.cased[tokens.bounds[:-1][lengths == 1]], values[lengths == 1])),
            strict=True,
        )
    )
    for phrase in np.flatnonzero(lengths > 1):
        key, *rest = tokens.cased[tokens.bounds[phrase] : tokens.bounds[phrase + 1]]
        for following in rest:
            keyed[int(key)] = keyed.get(int(key), 0) | Mark.CONTINUES
            key = np.uint64(joined(key, following))
        # "Rock-Band" and "Rock - Band" are the same tokens, and the first keeps them.
        if not keyed.get(int(key), 0) >> WORD_SHIFT:
            keyed[int(key)] = keyed.get(int(key), 0) | int(values[phrase])
    return np.array([list(keyed), list(keyed.values())], np.uint64)


def lemma_entries(language: str) -> np.ndarray:
    """The hash of each known form, and that of its lemma. Forms that differ in case alone count once."""
    lemmas = {form.lower(): base for form, base in dictionary(language).items() if (form + base).isalpha()}
    return np.stack([tokenize(list(lemmas)).lower, tokenize(list(lemmas.values())).lower])


def _claims(words: Sequence[str], is_name: Sequence[bool], language: str) -> Iterator[tuple[int, str]]:
    """Spellings with their word, best claim first: a noun itself, then its forms, and only then a name."""
    for names in (False, True):
        group = [
            (n, word) for n, word in enumerate(words) if is_name[n] == names and _TWO_LETTERS.search(word)
        ]
        yield from group
        for number, word in group:
            for form in sorted(inflected_forms(word, language)):
                yield from ((number, spelling) for spelling in _spellings(form, language))


def _spellings(form: str, language: str) -> list[str]:
    found = [form, upper_first(form)]
    if form[1:].islower():
        if not capitalises_nouns(language):
            found.append(lower_first(form))
        # Shorter words in capitals are abbreviations rather than headings.
        if len(form) > 4:
            found.append(form.upper())
    return found if form.isascii() else found + [unicodedata.normalize("NFD", spelling) for spelling in found]


def _verb_marks(spelling: str, word: str, language: str) -> int:
    facts = language_facts(language, "senses.toml").get("verbs")
    form = spelling.lower()
    base = dictionary(language).get(form) if facts else None
    if not facts or not base or not _is_verb(base, language):
        return 0
    is_finite = form.endswith(facts["finite_ending"]) and not base.startswith(form)
    return Mark.VERB | Mark.FINITE * is_finite | Mark.INFINITIVE * (form == base and form != word.lower())


@cache
def _is_verb(base: str, language: str) -> bool:
    """A verb is what has a participle."""
    rules = language_facts(language, "senses.toml")["verbs"]["participles"]
    return base.islower() and any(re.sub(end, by, base, count=1) in dictionary(language) for end, by in rules)


def _marked_spellings(language: str) -> Iterator[tuple[str, int]]:
    facts = language_facts(language, "senses.toml")
    lists = {**facts.get("function_words", {}), **facts.get("cues", {})}
    marked = [(word, Mark[name.upper()]) for name, words in lists.items() for word in words.split()]
    # Without its own function words, a language cannot be told from its neighbours.
    if own := _function_words(language):
        others = set().union(*map(_function_words, languages_with("senses.toml")))
        marked += [(word, Mark.FOREIGN) for word in sorted(others - own) if len(word) > 1]
    for word, mark in marked:
        yield word, mark
        yield upper_first(word), mark
        if len(word) > 4:
            yield word.upper(), mark
    for mark, signs in _PUNCTUATION.items():
        yield from ((sign, mark) for sign in signs.split())


def _function_words(language: str) -> set[str]:
    return set(" ".join(language_facts(language, "senses.toml").get("function_words", {}).values()).split())
