"""Builds one language's inventory and examples from the stored wiki, streaming its paragraphs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from sensemill.schemas.facts import language_facts
from sensemill.schemas.settings.inventory import InventorySettings
from sensemill.tasks.inventory.descriptions import described
from sensemill.tasks.inventory.disambiguation import Batches, survey
from sensemill.tasks.inventory.edits import Edit, added_senses, changes_of
from sensemill.tasks.inventory.entries import Line, Style
from sensemill.tasks.inventory.examples import PARAGRAPH_COLUMNS, ExampleFinder
from sensemill.tasks.inventory.granularity import merge_senses
from sensemill.tasks.inventory.habits import see_also_heading, writes_nouns_small
from sensemill.tasks.inventory.ids import with_ids
from sensemill.tasks.inventory.mentions import MentionCounter, forms_of
from sensemill.tasks.inventory.senses import KEY, linked_senses, listed_senses, wiktionary_senses, with_titles
from sensemill.tasks.inventory.similarity import with_nearest
from sensemill.tasks.inventory.titles import unqualified
from sensemill.tasks.text.forms import capitalises_nouns

_COUNTS = ["links", "capitalised", "lower"]


@dataclass(frozen=True)
class StoredWiki:
    language: str
    paragraphs: Batches
    pages: Batches
    sql: Batches
    meanings: pl.DataFrame
    """`wiktionary_senses`."""
    history: pl.DataFrame
    """`sense_ids`."""


class Inventory:
    """Read `examples()` to its end before `senses()`, which counts them."""

    _senses: pl.DataFrame

    def __init__(self, wiki: StoredWiki, settings: InventorySettings, edits: Sequence[Edit] = ()) -> None:
        self._wiki, self._settings = wiki, settings
        self.pages = survey(wiki.pages, wiki.sql, wiki.language, settings)
        self._gather(edits)
        self._senses, self.history = with_ids(self._senses, wiki.history, wiki.language)
        self._routes = self._senses.select(*KEY, "page_id", "sense_id", "sentences", "entry_id")
        self._edit(edits)
        if not settings.keep_names:
            self._keep(~pl.col("is_name"))
        self._senses = with_nearest(self._senses).drop("context")
        if settings.granularity < 1:
            rows = self._senses.select("sense_id", "nearest", "similarity").iter_rows(named=True)
            self._merge(merge_senses(rows, settings.granularity))
        if settings.min_examples:
            for _ in self.examples():
                pass
            self._keep(pl.col("examples") >= settings.min_examples)

    def examples(self) -> Iterator[pl.DataFrame]:
        finder = ExampleFinder(self._routes, self._forms, self.pages, self._wiki.language, self._settings)
        counts = pl.DataFrame(schema={"sense_id": pl.String, "examples": pl.Int64})
        for examples in self._found(finder):
            new = examples.group_by("sense_id").agg(examples=pl.len().cast(pl.Int64))
            counts = pl.concat([counts, new]).group_by("sense_id").sum()
            yield examples
        senses = self._senses.drop("examples", strict=False).join(
            counts, on="sense_id", how="left", maintain_order="left"
        )
        self._senses = senses.with_columns(pl.col("examples").fill_null(0))

    def senses(self) -> pl.DataFrame:
        is_kept = pl.col("nearest").is_in(self._senses["sense_id"].implode())
        return self._senses.sort("word", maintain_order=True).with_columns(
            language=pl.lit(self._wiki.language),
            nearest=pl.when(is_kept).then("nearest"),
            similarity=pl.when(is_kept).then("similarity").otherwise(0),
        )

    def _found(self, finder: ExampleFinder) -> Iterator[pl.DataFrame]:
        if not self._senses.is_empty():
            yield from map(finder.in_paragraphs, self._wiki.paragraphs(PARAGRAPH_COLUMNS, None))
        sentences = self._routes.select("word", "sense_id", text="sentences", page_id="entry_id")
        yield finder.in_sentences(sentences.explode("text").drop_nulls())

    def _gather(self, edits: Sequence[Edit]) -> None:
        wiki, settings, pages = self._wiki, self._settings, self.pages
        see_also, case_tells = list(settings.see_also_headings), not capitalises_nouns(wiki.language)
        if not language_facts(wiki.language, "inventory.toml"):
            sample = next(iter(wiki.paragraphs(["page_id", "text", "links", "depth", "heading"], None)))
            see_also += see_also_heading(sample, pages)
            case_tells = case_tells and writes_nouns_small(sample)
        words = pages.disambiguations.select(word=unqualified(pl.col("page")))
        added = added_senses(edits, words, pages.titles)
        words = pl.concat([words, added.select("word")])
        self._forms = forms_of(words["word"].unique(), wiki.language, settings.inflected)
        counter = MentionCounter(self._forms, pages.titles)
        senses = listed_senses(self._listings(counter), pages, Style.of(wiki.language, see_also))
        senses = pl.concat([senses, added]).unique(KEY, keep="first", maintain_order=True)
        mentions = counter.total()
        senses = pl.concat([senses, linked_senses(mentions, senses, pages, settings.min_links)])

        meanings = wiktionary_senses(wiki.meanings, senses, pages)
        new_words = meanings.join(words, on="word", how="anti")["word"].unique()
        self._forms = pl.concat([self._forms, forms_of(new_words, wiki.language, settings.inflected)])
        senses = with_titles(pl.concat([senses, meanings], how="diagonal"), pages)
        senses = senses.join(mentions, on=KEY, how="left", maintain_order="left").with_columns(
            pl.col(_COUNTS).fill_null(0),
            context=pl.coalesce("context", pl.col("sentences").list.join(" "), pl.lit("")),
        )
        self._senses = described(senses, wiki.pages, wiki.language, case_tells)

    def _listings(self, counter: MentionCounter) -> Iterator[pl.DataFrame]:
        """Yield the disambiguation pages' paragraphs, and in the same pass count the links of all others."""
        is_listing = pl.col("page_id").is_in(self.pages.disambiguations["page_id"].implode())
        for batch in self._wiki.paragraphs(["page_id", "title", *Line._fields], None):
            counter.add(batch.filter(~is_listing))
            yield batch.filter(is_listing)

    def _edit(self, edits: Sequence[Edit]) -> None:
        changes = changes_of(edits, self._senses, self.history, self.pages.titles)
        self.unmatched_edits = changes.unmatched
        sense_id = pl.col("sense_id")
        self._senses = self._senses.with_columns(
            gloss=sense_id.replace_strict(changes.glosses, default=pl.col("gloss"), return_dtype=pl.String),
            is_name=sense_id.replace_strict(
                changes.is_name, default=pl.col("is_name"), return_dtype=pl.Boolean
            ),
        )
        self._merge(changes.merged)
        self._keep(~sense_id.is_in(list(changes.dropped)))

    def _merge(self, into: dict[str, str]) -> None:
        self._routes = self._routes.with_columns(pl.col("sense_id").replace(into))
        if "nearest" in self._senses.columns:
            self._senses = self._senses.with_columns(pl.col("nearest").replace(into))
        self._keep(pl.col("sense_id").replace(into) == pl.col("sense_id"))

    def _keep(self, condition: pl.Expr) -> None:
        self._senses = self._senses.filter(condition)
        is_kept = pl.col("sense_id").is_in(self._senses["sense_id"].implode())
        self._routes = self._routes.with_columns(pl.when(is_kept).then("sense_id"))
