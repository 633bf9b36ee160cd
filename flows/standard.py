"""The `standard` stage: of several phrases that mean the same, those that say it best."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from sensemill.flows.analysis import (
    REPORT,
    Folders,
    Outcome,
    Row,
    analyse,
    analysed_release,
    in_language,
    input_digest,
    read_passages,
    read_rulings,
    read_texts,
    table_versions,
    write_json_lines,
)
from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.settings.analyses import StandardSettings
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS

if TYPE_CHECKING:
    from sensemill.tasks.standard.choice import Group

NAME = "standard"
STANDARDS = "standards.jsonl"
_CHARACTERS_READ = 20_000
_PHRASES_FOR_LANGUAGE = 2000


def standard(run: Run) -> None:
    settings, view = run.settings.analyses.standard, analysed_release(run)
    if settings.phrases is None and not view.rows(RULINGS):
        run.lacks(
            "There are no phrases to compare. Give a file of them, or add rulings: sensemill rulings SRC."
        )
        return
    recipe = {
        "settings": settings.model_dump(mode="json", exclude={"out"}),
        "phrases": input_digest(settings.phrases, settings.out),
        "corpus": input_digest(settings.corpus, settings.out),
        "tables": None if settings.phrases and settings.corpus else table_versions(view, RULINGS, PASSAGES),
        "code": code_version("standard.report", "standard.files", "standard.headnotes"),
    }
    analyse(run, NAME, recipe, settings.out, [STANDARDS], partial(_work, run, view))
    if not run.dry:
        run.results["standards"] = str(settings.out / STANDARDS)


def _work(run: Run, view: Snapshot, folders: Folders) -> Outcome:
    from sensemill.tasks.standard.choice import find_standard
    from sensemill.tasks.standard.corpus import Corpus
    from sensemill.tasks.standard.files import FEWEST_DOCUMENTS, read_documents
    from sensemill.tasks.standard.report import figures, standard_report

    settings, notes = run.settings.analyses.standard, []
    language, rulings, groups = _groups(view, settings)
    used = {ruling_id for group in groups for ids in group.sources.values() for ruling_id in ids}
    documents: Iterable[tuple[str, str]]
    if settings.corpus:
        documents, described = read_documents(settings.corpus), settings.corpus.name
    elif len(rulings) >= FEWEST_DOCUMENTS or not settings.phrases:
        rulings = rulings[: settings.max_rulings]
        ids = [ruling["ruling_id"] for ruling in rulings]
        documents = zip(ids, read_texts(view, rulings, _CHARACTERS_READ), strict=True)
        described = f"{len(ids):,} rulings of release {view.manifest.number}"
        used.update(ids)
    else:
        documents, described = _as_documents(groups, FEWEST_DOCUMENTS), "the phrases themselves"
        notes.append(
            f"With too few rulings in {language!r}, the phrases were their own corpus. Give --corpus."
        )

    standards = []
    if groups:
        with run.progress("reading the corpus"):
            corpus = Corpus(documents, language)
        with run.progress("scoring", len(groups), "groups") as advance:
            for group in groups:
                standards.append(find_standard(group, corpus, settings.documents, settings.further_phrases))
                advance(len(standards))
    else:
        notes.append(
            f"No two headnotes reach the similarity {settings.similarity}. Try a lower --similarity."
        )
    results = {
        "from_release": view.manifest.number or None,
        "language": language,
        **figures(standards, language),
    }
    if results["groups_without_standard"]:
        notes.append("A group has no standard where the corpus lacks its words. Give --corpus on its topic.")
    write_json_lines(folders.quoting / STANDARDS, (one.as_json() for one in standards))
    (folders.quoting / REPORT).write_text(standard_report(standards, results, described), "utf-8")
    return Outcome({name: value for name, value in results.items() if value is not None}, used, notes)


def _groups(view: Snapshot, settings: StandardSettings) -> tuple[str, list[Row], list["Group"]]:
    """The language, the store's rulings in it, and the groups of phrases."""
    from sensemill.tasks.standard.files import read_groups
    from sensemill.tasks.standard.headnotes import headnote_groups, headnotes_of
    from sensemill.tasks.taxonomy.words import likeliest_language

    rulings = read_rulings(view)
    if settings.phrases:
        groups = read_groups(settings.phrases)
        phrases = [phrase for group in groups for phrase in group.phrases]
        language = settings.language or likeliest_language(phrases[:_PHRASES_FOR_LANGUAGE])
        return language, [ruling for ruling in rulings if ruling["language"] == language], groups
    language, rulings = in_language(rulings, settings.language)
    headnotes = [
        (ruling["ruling_id"], text)
        for ruling, passages in zip(rulings, read_passages(view, rulings), strict=True)
        for text in headnotes_of(passages)
    ]
    if not headnotes:
        raise SensemillError(
            "The store's rulings have no headnotes. Give a file: sensemill standard PHRASES."
        )
    return language, rulings, headnote_groups(headnotes, language, settings.similarity)


def _as_documents(groups: list["Group"], fewest: int) -> list[tuple[str, str]]:
    if len(groups) >= fewest:
        return [(f"group {group.name}", "\n\n".join(group.phrases)) for group in groups]
    return [(f"group {group.name}", phrase) for group in groups for phrase in group.phrases]
