"""Name each cluster by what its rulings have and the others lack."""

from collections import defaultdict

import polars as pl

from sensemill.tasks.citations.finder import spell_law
from sensemill.tasks.search.terms import STOP_WORD, analyser_of
from sensemill.tasks.text.forms import capitalises_nouns, lemma

LEAST_LIFT = 2


def without_citations(passages: pl.DataFrame, citations: pl.DataFrame) -> pl.DataFrame:
    """Cut the citations out of `text`: their words ("Senatsurteil", "Absatz") say nothing of a subject."""
    spans: dict[str, list[int]] = defaultdict(list)
    for passage_id, *span in citations.sort("start").select("passage_id", "start", "end").iter_rows():
        spans[passage_id] += span
    texts = []
    for passage_id, text in passages.select("passage_id", "text").iter_rows():
        edges = [0, *spans[passage_id], len(text)]
        texts.append("|".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))
    return passages.with_columns(text=pl.Series(texts, dtype=pl.String))


def terms_of(passages: pl.DataFrame, language: str) -> pl.DataFrame:
    """From `ruling_id` and `text` to `ruling_id` and `name`: each ruling's words, in their shortest form."""
    if capitalises_nouns(language):
        # After a lower-case word, capitals mark a noun or a fixed phrase, and not the start of a sentence.
        nouns = pl.col("text").str.extract_all(r"\p{Ll}{2},?( \p{Lu}\p{Ll}{3,}[\p{L}-]*){1,2}")
        words = nouns.list.eval(pl.element().str.extract(r" (.+)"))
    else:
        # Here capitals mostly mark names, such as the judges'.
        words = pl.col("text").str.extract_all(r"\b\p{Ll}{4,}\b")
    forms = passages.select("ruling_id", name=words).explode("name").drop_nulls().unique()
    names, shortest = {}, dict[tuple[str, ...], str]()
    for form in sorted(forms["name"].unique(), key=lambda form: (len(form), form)):
        stems = tuple(analyser_of(language).terms(form))
        if not (form.endswith("-") or any(stem.startswith(STOP_WORD) for stem in stems)):
            names[form] = shortest.setdefault(stems, form)
    named = pl.col("name").replace_strict(names, default=None, return_dtype=pl.String)
    return forms.with_columns(named).drop_nulls()


def dictionary_forms(terms: list[str], language: str) -> list[str]:
    """A phrase keeps its endings, and a noun does not turn into the verb or adjective that it came from."""
    lemmas = ((term, lemma(term, language)) for term in terms)
    return list(dict.fromkeys(new if new[0].isupper() == old[0].isupper() else old for old, new in lemmas))


def statutes_of(citations: pl.DataFrame, language: str) -> pl.DataFrame:
    """The provisions that each ruling cites, as `ruling_id` and `name`."""
    fields = pl.col("targets").struct.field("law", "section")
    laws = citations.filter(pl.col("kind") == "law").explode("targets")
    cited = laws.select("ruling_id", fields).drop_nulls().unique()
    rows = [(ruling_id, spell_law(law, section, language)) for ruling_id, law, section in cited.iter_rows()]
    return pl.DataFrame(rows, {"ruling_id": pl.String, "name": pl.String}, orient="row")


def typical_names(mentions: pl.DataFrame, members: pl.DataFrame, count: int) -> dict[int, list[str]]:
    """Per cluster, the names that mark it, best first.

    `mentions` has `ruling_id` and `name`; `members` has `ruling_id` and `cluster`. A name scores by its share
    of the cluster's rulings, times the squared log of how far that share exceeds its share of all the others.
    """
    sizes = members.group_by("cluster").len("size")
    inside = pl.col("rulings") / pl.col("size")
    elsewhere = pl.col("rulings").sum().over("name") - pl.col("rulings")
    outside = (elsewhere + 1) / (len(members) - pl.col("size") + 2)
    ranked = (
        mentions.unique()
        .join(members, on="ruling_id")
        .group_by("cluster", "name")
        .len("rulings")
        .join(sizes, on="cluster")
        .with_columns(lift=inside / outside)
        .filter(pl.col("rulings") > 1, pl.col("lift") > LEAST_LIFT)
        .with_columns(score=inside * pl.col("lift").log() ** 2)
        .sort("score", "name", descending=[True, False])
        .group_by("cluster")
        .agg(pl.col("name").head(count))
    )
    return dict(ranked.iter_rows())
