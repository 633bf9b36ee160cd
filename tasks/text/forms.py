"""Inflected forms of nouns, and the dictionary form of any word.

Both come from simplemma's dictionaries, completed by the `[forms]` rules in a language's `senses.toml`.
In a language that has neither, a word is its only form.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from sensemill.schemas.facts import language_facts


def inflected_forms(word: str, language: str) -> set[str]:
    """Return the word and its forms as a noun. Each begins in the case in which the word begins."""
    rules = _rules(language)
    base = word if capitalises_nouns(language) else lower_first(word)
    listed = _forms_by_lemma(language).get(base) if rules.get("from_dictionary", True) else None
    forms = listed or rules.get("irregular", {}).get(base) or _regular_forms(base, language)
    for respelled in {re.sub(new, old, base) for new, old in rules.get("older_spellings", [])} - {base}:
        forms = [*forms, respelled, *_forms_by_lemma(language).get(respelled, [])]
    recase = upper_first if word[:1].isupper() else lower_first
    return {word, *map(recase, forms)}


@lru_cache(maxsize=1 << 18)
def lemma(form: str, language: str) -> str:
    """Return the dictionary form, or the form itself where none is known."""
    lemmas = dictionary(language)
    return lemmas.get(form) or lemmas.get(form.lower()) or form


def capitalises_nouns(language: str) -> bool:
    return bool(_rules(language).get("capitalised_nouns"))


def upper_first(word: str) -> str:
    return word[:1].upper() + word[1:]


def lower_first(word: str) -> str:
    return word[:1].lower() + word[1:]


def dictionary(language: str) -> Mapping[str, str]:
    """Map each known form to its lemma. Loading German takes a second."""
    from simplemma.strategies.dictionaries import dictionary_factory as factory

    is_known = language in factory.SUPPORTED_LANGUAGES
    return factory.DEFAULT_DICTIONARY_FACTORY.get_dictionary(language) if is_known else {}


def _rules(language: str) -> dict[str, Any]:
    return language_facts(language, "senses.toml").get("forms", {})


def _regular_forms(word: str, language: str) -> list[str]:
    for pattern, endings in _endings(language):
        if found := pattern.search(word):
            return [word[: found.start()] + ending for ending in endings]
    return []


@cache
def _endings(language: str) -> list[tuple[re.Pattern[str], list[str]]]:
    return [(re.compile(rule["replace"]), rule["by"]) for rule in _rules(language).get("endings", [])]


@cache
def _forms_by_lemma(language: str) -> dict[str, list[str]]:
    capitalised = capitalises_nouns(language)
    forms = defaultdict(list)
    for form, base in dictionary(language).items():
        if form != base and base[0].isupper() == capitalised:
            forms[base].append(form)
    return dict(forms)
