"""Candidates for new concepts: the corpus' terms, and the inventory's senses that occur in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log
from typing import Any

from sensemill.schemas.facts import language_facts
from sensemill.tasks.taxonomy.concepts import unqualified
from sensemill.tasks.taxonomy.naming import Namer
from sensemill.tasks.taxonomy.words import function_words, stems
from sensemill.tasks.text.forms import capitalises_nouns

LONGEST_TERM_WORDS = 3
BOILERPLATE_SHARE = 0.2
_TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*+(?!\w)|\w+|[^\w\s'’]|\n")

Key = tuple[str, ...]


@dataclass(frozen=True)
class Candidate:
    term: str
    source: str
    rulings: int
    definition: str = ""


@dataclass(frozen=True)
class Usage:
    rulings: int
    spellings: dict[Key, Counter[str]]
    term_rulings: Counter[Key]
    stem_rulings: Counter[str]
    namer: Namer


def term_key(name: str, language: str) -> Key:
    return tuple(stems(name, language))


def noun_phrases(text: str, language: str) -> Iterator[str]:
    """Runs of content words after an article or preposition. Where nouns are capitalised, one ends a run."""
    ignored, openers = function_words(language), function_words(language, ("articles", "prepositions"))
    facts = language_facts(language, "analyses.toml")
    openers -= set(facts.get("verb_markers", "").split())
    no_nouns = re.compile(facts.get("not_a_noun", "(?!)"))
    marks_nouns = capitalises_nouns(language)
    run: list[str] | None = None
    for token in [*_TOKEN.findall(text), "."]:
        lower = token.lower()
        if lower in ignored or len(token) < 3 or not token[0].isalpha():
            if (
                run
                and not marks_nouns
                and len(run) <= LONGEST_TERM_WORDS
                and not no_nouns.fullmatch(run[-1].lower())
            ):
                yield " ".join(run)
            run = [] if lower in openers else None
        elif run is not None:
            run.append(token)
            if marks_nouns and token[0].isupper():
                if len(run) <= 2:
                    yield " ".join(run)
                run = None


def count_usage(texts: Iterable[str], language: str) -> Usage:
    spellings: dict[Key, Counter[str]] = defaultdict(Counter)
    term_rulings: Counter[Key] = Counter()
    stem_rulings: Counter[str] = Counter()
    rulings, namer = 0, Namer(language)
    for text in texts:
        rulings += 1
        namer.read(text)
        phrases = Counter(noun_phrases(text, language))
        keys = {phrase: term_key(phrase, language) for phrase in phrases}
        for phrase, key in keys.items():
            spellings[key][phrase] += phrases[phrase]
        term_rulings.update(set(keys.values()))
        stem_rulings.update(set(stems(text, language)))
    return Usage(rulings, spellings, term_rulings, stem_rulings, namer)


def corpus_terms(usage: Usage, min_rulings: int) -> list[Candidate]:
    """The most term-like first: a subject recurs within its rulings, and a long term says more."""
    most = max(BOILERPLATE_SHARE * usage.rulings, 10 * min_rulings)
    ranked = []
    for key, rulings in usage.term_rulings.items():
        spelt = usage.spellings[key]
        if min_rulings <= rulings <= most and min(usage.stem_rulings[stem] for stem in key) <= most:
            term = usage.namer.name(spelt)
            weight = log(1 + rulings) * log(spelt.total() / rulings) * log(len(term))
            if weight > 0 and len(term) > 4 and sum(map(str.isupper, term)) <= len(key):
                ranked.append((-weight, term, rulings))
    return [Candidate(term, "rulings", rulings) for _, term, rulings in sorted(ranked)]


def sense_terms(
    senses: Sequence[Mapping[str, Any]], tagged: Mapping[str, int], usage: Usage, language: str
) -> list[Candidate]:
    """The senses in use, most used first: those `tagged`, or without tags all senses of a used word."""
    found = {}
    for sense in senses:
        with_word = min((usage.stem_rulings[stem] for stem in stems(sense["word"], language)), default=0)
        rulings = tagged.get(sense["sense_id"], 0) if tagged else with_word
        if rulings or not usage.rulings:
            found[sense["title"]] = Candidate(
                sense["title"], "sense inventory", rulings, sense["gloss"] or ""
            )
    return sorted(found.values(), key=lambda candidate: (-candidate.rulings, candidate.term))


def only_new(candidates: Iterable[Candidate], known: set[Key], language: str, limit: int) -> list[Candidate]:
    """Those that are not `known` in any inflection. They are known afterwards."""
    new: list[Candidate] = []
    taken = set()
    for candidate in candidates:
        keys = {term_key(name, language) for name in (candidate.term, unqualified(candidate.term))}
        if len(new) < limit and known.isdisjoint(keys):
            new.append(candidate)
            taken |= keys
    known |= taken
    return new
