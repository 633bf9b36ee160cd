"""Senses in search: those of a query's words, the filter by them, and tags on demand."""

import re
import threading
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sensemill.infra.store.snapshot import Snapshot, sql_in, sql_text
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.settings import Settings
from sensemill.schemas.tables.accounts import LEDGER
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS
from sensemill.schemas.tables.senses import SENSE_TAGS
from sensemill.schemas.tables.wiki import SENSES
from sensemill.search_index import index_of, kept_with
from sensemill.tasks.inventory.granularity import merge_senses
from sensemill.tasks.search.query import clean_query
from sensemill.tasks.search.terms import STOP_WORD, analyser_of
from sensemill.tasks.text.forms import inflected_forms, lemma, upper_first

LEAST_SHARE = 0.2
"""The share of a ruling's uses of a word that must have the sense, so that a stray tag does not count."""
_FEW_RULINGS = 3000
_TAG_COLUMNS = [name for name in SENSE_TAGS.schema.names if name != "content_key"]
_NO_TAGS = SENSE_TAGS.schema.empty_table().select(_TAG_COLUMNS)
_QUERY_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


@dataclass(frozen=True)
class SenseChoice:
    """A sense, or several that the granularity has merged. The first id is that of the title."""

    sense_ids: list[str]
    title: str
    gloss: str
    count: int | None
    """The rulings that use the word in this sense; None while the release has no tags."""


@dataclass(frozen=True)
class QueryWord:
    word: str
    start: int
    end: int
    senses: list[SenseChoice]


def query_senses(
    snapshot: Snapshot, settings: Settings, query: str, granularity: float | None = None
) -> list[QueryWord]:
    """The words of a query that have several senses, commonest sense first. Names are not offered."""
    clean_query(query)
    senses = _senses_of(snapshot)
    granularity = settings.search.granularity if granularity is None else granularity
    found = []
    for typed in _QUERY_WORD.finditer(query):
        rows = senses.of_form(typed[0])
        if len(rows) > 1 and (choices := senses.choices(rows, granularity)):
            found.append(QueryWord(rows[0]["word"], *typed.span(), choices))
    return found


def ruling_tags(snapshot: Snapshot, settings: Settings, ruling_ids: Sequence[str]) -> pa.Table:
    """The rulings' stored tags. Those that have none yet are tagged now, if the release has a model."""
    stored = snapshot.table(SENSE_TAGS, _TAG_COLUMNS, sql_in("ruling_id", ruling_ids))
    return pa.concat_tables([stored, _senses_of(snapshot).fresh_tags(settings, ruling_ids, None)])


class SenseFilter:
    """Keeps the rulings that use each of some words in a chosen sense."""

    def __init__(self, snapshot: Snapshot, settings: Settings, typed: Sequence[str], query: str) -> None:
        self._senses, self._settings = _senses_of(snapshot), settings
        self.chosen: dict[str, set[str]] = defaultdict(set)
        for name in typed:
            for sense in self._senses.named(name, query):
                self.chosen[sense["word"]].add(sense["sense_id"])
        self.tags_on_demand = bool(self.chosen and self._senses.untagged)
        if self.tags_on_demand and not self._senses.tagger(settings):
            raise SensemillError("Filtering by sense needs a sense model. Make one: sensemill train.")

    def rounds(self, most: int) -> int:
        """How often to look further down the list when a page stays short."""
        return 1 if self.tags_on_demand else most

    def few_kept(self) -> list[str] | None:
        """All the rulings that pass, if they are few and known without tagging."""
        if not self.chosen or self.tags_on_demand:
            return None
        kept = set.intersection(*(self._senses.using(*choice) for choice in self._choices()))
        return sorted(kept) if len(kept) <= _FEW_RULINGS else None

    def _choices(self) -> list[tuple[str, frozenset[str]]]:
        return [(word, frozenset(sense_ids)) for word, sense_ids in self.chosen.items()]

    def passing(self, ruling_ids: Sequence[str]) -> set[str]:
        kept = set(ruling_ids)
        for word, sense_ids in self._choices():
            fresh = self._senses.fresh_tags(self._settings, kept, word)
            kept &= self._senses.using(word, sense_ids) | _using(_uses(fresh), sense_ids)
        return kept


Uses = dict[str, Counter[str | None]]
"""How often each ruling uses a word in each sense."""


def _uses(tags: pa.Table) -> Uses:
    uses: Uses = defaultdict(Counter)
    for row in tags.group_by(["ruling_id", "sense_id"]).aggregate([([], "count_all")]).to_pylist():
        uses[row["ruling_id"]][row["sense_id"]] = row["count_all"]
    return uses


def _using(uses: Uses, sense_ids: Collection[str]) -> set[str]:
    return {
        ruling_id
        for ruling_id, counts in uses.items()
        if sum(counts[sense_id] for sense_id in sense_ids) >= LEAST_SHARE * counts.total()
    }


def _senses_of(snapshot: Snapshot) -> "_Senses":
    return kept_with(snapshot, _Senses)


class _Senses:
    """One release's inventory and tags, with what is worth keeping between keystrokes."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._tagger_lock = threading.Lock()
        self._tagger: Any = None
        self.of_form = lru_cache(maxsize=4096)(self._of_form)
        self.using = lru_cache(maxsize=256)(self._using)
        self._stored_uses = lru_cache(maxsize=32)(self._read_uses)
        self._tagged_now = lru_cache(maxsize=64)(self._tag_now)

    @cached_property
    def _inventory(self) -> pa.Table:
        columns = ["language", "word", "sense_id", "title", "gloss", "is_name", "nearest", "similarity"]
        rows = self._snapshot.table(SENSES, columns, sql_in("language", self._languages)).combine_chunks()
        return rows.append_column("lower", pc.utf8_lower(rows["word"]))

    @cached_property
    def _languages(self) -> list[str]:
        of_wikis = self._snapshot.partitions(SENSES)
        return [code for code in index_of(self._snapshot).languages if code in of_wikis] or of_wikis

    @cached_property
    def untagged(self) -> set[str]:
        from sensemill.flows.sense_models import TAG_LAYER

        of_wikis = sql_in("language", self._snapshot.partitions(SENSES))
        rulings = self._snapshot.table(RULINGS, ["ruling_id"], of_wikis)["ruling_id"]
        tagged = self._snapshot.table(LEDGER.part(TAG_LAYER), ["ruling_id"])["ruling_id"]
        return set(rulings.filter(pc.invert(pc.is_in(rulings, tagged.combine_chunks()))).to_pylist())

    def _of_form(self, form: str) -> list[dict[str, Any]]:
        """The senses of the word that this is a form of, in whatever case it was typed."""
        for language in self._languages:
            if analyser_of(language).term(form).startswith(STOP_WORD) and form.islower():
                continue
            for word in _dictionary_forms(form, language):
                rows = self._inventory.filter(pc.equal(self._inventory["lower"], word.lower())).to_pylist()
                rows = [row for row in rows if row["language"] == language]
                common = {row["word"] for row in rows if not row["is_name"]}
                if spelled := next(
                    (w for w in (word, upper_first(word), *sorted(common)) if w in common), None
                ):
                    return [row for row in rows if row["word"] == spelled]
        return []

    def choices(self, rows: list[dict[str, Any]], granularity: float) -> list[SenseChoice]:
        heads = merge_senses(rows, granularity)
        has_tags = self._snapshot.rows(SENSE_TAGS)
        choices = []
        for head in rows:
            own = head["sense_id"]
            if heads[own] == own and not head["is_name"]:
                members = [own, *(other for other in heads if heads[other] == own != other)]
                count = len(self.using(head["word"], frozenset(members))) if has_tags else None
                choices.append(SenseChoice(members, head["title"], head["gloss"], count))
        return sorted(choices, key=lambda choice: (-(choice.count or 0), choice.title))

    def named(self, name: str, query: str) -> list[dict[str, Any]]:
        """The sense with this id or title. Several words can share a title; the query's come first."""
        inventory = self._inventory
        if by_id := inventory.filter(pc.equal(inventory["sense_id"], name)).to_pylist():
            return by_id
        offered = [row for word in _QUERY_WORD.findall(query) for row in self.of_form(word)]
        if in_query := [row for row in offered if row["title"].lower() == name.lower()]:
            return in_query
        anywhere = inventory.filter(pc.equal(pc.utf8_lower(inventory["title"]), name.lower())).to_pylist()
        if len(anywhere) == 1:
            return anywhere
        known = [row["sense_id"] for row in anywhere] or [
            row["title"] for row in offered if not row["is_name"]
        ]
        way_out = f"Use one of: {', '.join(known[:12])}." if known else "Search for a word to see its senses."
        raise SensemillError(
            f"{'Several words have' if anywhere else 'There is no'} sense {name!r}. {way_out}"
        )

    def _using(self, word: str, sense_ids: frozenset[str]) -> set[str]:
        return _using(self._stored_uses(word), sense_ids)

    def _read_uses(self, word: str) -> Uses:
        return _uses(self._snapshot.table(SENSE_TAGS, ["ruling_id", "sense_id"], f"word = {sql_text(word)}"))

    def tagger(self, settings: Settings) -> Any:
        """The release's default tagger, or None if it has no sense model."""
        from sensemill.tagging import has_tagger, open_tagger

        with self._tagger_lock:
            if self._tagger is None and has_tagger(self._snapshot):
                self._tagger = open_tagger(self._snapshot, settings, None)
            return self._tagger

    def fresh_tags(self, settings: Settings, ruling_ids: Iterable[str], word: str | None) -> pa.Table:
        """Tags for those of the rulings that have none stored: of one word, or of all."""
        missing = tuple(sorted(self.untagged.intersection(ruling_ids)))
        if not missing or not self.tagger(settings):
            return _NO_TAGS
        with self._tagger_lock:
            return self._tagged_now(missing, word)

    def _tag_now(self, ruling_ids: tuple[str, ...], word: str | None) -> pa.Table:
        where = sql_in("ruling_id", ruling_ids)
        rulings = self._snapshot.table(RULINGS, ["ruling_id", "language"], where)
        passages = self._snapshot.table(PASSAGES, where=where)
        if word:
            forms = {form for code in self._languages for form in inflected_forms(word, code)}
            pattern = "|".join(rf"\Q{form}\E" for form in sorted(forms))
            passages = passages.filter(pc.match_substring_regex(passages["text"], pattern, ignore_case=True))
        passages = passages.sort_by([("ruling_id", "ascending"), ("position", "ascending")])
        tags = self._tagger.tag_rulings(rulings, passages).select(_TAG_COLUMNS).cast(_NO_TAGS.schema)
        return tags.filter(pc.equal(tags["word"], word)) if word else tags


def _dictionary_forms(form: str, language: str) -> Iterable[str]:
    """The form itself first, so that a word typed as it is listed needs no dictionary."""
    yield form
    yield lemma(upper_first(form), language)
