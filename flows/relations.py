"""The `relations` stage: how two rulings relate in a taxonomy, told from their text."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sensemill.flows.analysis import (
    NO_RULINGS,
    REPORT,
    Folders,
    Outcome,
    Row,
    analyse,
    analysed_release,
    extra_field,
    in_language,
    input_digest,
    pretrained_revision,
    read_rulings,
    read_texts,
    table_versions,
    write_json_lines,
)
from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.errors import InputError, SensemillError
from sensemill.schemas.settings.analyses import RelationSettings
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS
from sensemill.tasks.embeddings.hub import locate_model
from sensemill.tasks.taxonomy.concepts import RELATIONS, Taxonomy
from sensemill.tasks.taxonomy.drift import Distributions, drift
from sensemill.tasks.taxonomy.extras import require
from sensemill.tasks.taxonomy.pairs import SHARES, Document, decision_numbers, draw_splits, relation_matrix
from sensemill.tasks.taxonomy.reading import read_taxonomy
from sensemill.tasks.text.tabular import read_csv

if TYPE_CHECKING:
    from sensemill.tasks.taxonomy.study import Study

NAME = "relations"
LINKS, PAIRS, ANSWERS, SIMILARITIES = "related-links.ttl", "pairs.jsonl", "answers.jsonl", "similarities.json"
_CHARACTERS_READ = 20_000
_MAX_ASKED_RULINGS = 4000


def relations(run: Run) -> None:
    settings, view = run.settings.analyses.relations, analysed_release(run)
    if settings.taxonomy is None:
        raise SensemillError("Name the taxonomy: sensemill relations --taxonomy FILE.")
    if not view.rows(RULINGS):
        run.lacks(NO_RULINGS)
        return
    require("rdflib", "Proposing links as SKOS")
    if settings.grid:
        require("gensim", "The grid's Doc2Vec")
    recipe = {
        "settings": settings.model_dump(mode="json", exclude={"out"}),
        "taxonomy": input_digest(settings.taxonomy, settings.out),
        "pairs": input_digest(settings.pairs, settings.out),
        "bert": pretrained_revision(run, NAME, "bert", settings.bert) if settings.grid else None,
        "tables": table_versions(view, RULINGS, PASSAGES),
        "code": code_version("taxonomy.relations_report", "taxonomy.reading"),
    }
    work = partial(_work, run, view, settings, settings.taxonomy)
    analyse(run, NAME, recipe, settings.out, [LINKS, PAIRS, ANSWERS, SIMILARITIES], work)


def _work(run: Run, view: Snapshot, settings: RelationSettings, path: Path, folders: Folders) -> Outcome:
    from sensemill.tasks.taxonomy.links import propose_links
    from sensemill.tasks.taxonomy.relations_report import relations_report
    from sensemill.tasks.taxonomy.representations import bert_vectors
    from sensemill.tasks.taxonomy.skos import links_as_turtle
    from sensemill.tasks.taxonomy.study import BASELINE, TFIDF, run_study

    taxonomy = read_taxonomy(path)
    rulings = read_rulings(view, "labels", "court", "date", "docket", "ecli", "extra")
    labelled, notes = _labelled(rulings, taxonomy, path, settings.max_rulings)
    documents = [document for document in _documents(view, labelled, taxonomy) if document.text]
    decisions = decision_numbers(documents)
    splits = draw_splits(
        relation_matrix(documents, taxonomy), decisions, settings.pairs_per_class, settings.seeds
    )
    everything, asked = _with_asked(view, settings.pairs, documents, rulings, taxonomy)

    bert = None
    if settings.grid:
        with run.progress("BERT", len(documents), "rulings") as advance:
            bert = bert_vectors(documents, locate_model(settings.bert).folder, settings.bert_window, advance)
    with run.progress("training", unit="models") as advance:
        study = run_study(everything, taxonomy, splits, decisions, asked, bert, advance)
    links = propose_links(documents, taxonomy, in_language(labelled, None)[0], settings.links)

    cosines = {relation: values.tolist() for relation, values in study.similarities[TFIDF].items()}
    now = Distributions(view.manifest.number, table_versions(view, RULINGS, PASSAGES), cosines)
    earlier = _earlier_distributions(run.draft.view, path, now)
    test_f1 = study.scores(study.chosen)[:, 2].mean(axis=1)
    results = {
        "macro_f1": float(test_f1.mean()),
        "model": " and ".join(study.chosen),
        "tfidf_macro_f1": float(study.scores(BASELINE)[:, 2].mean()),
        "from_release": view.manifest.number,
        "rulings": len(documents),
        "proposed_links": len(links.proposed),
        "macro_f1_by_seed": test_f1.tolist(),
        "models": study.models(),
        "per_class": study.per_class(),
        "confusion": study.confusion(),
        "t_tests": study.t_tests(),
        "drift": drift(now, earlier) if earlier else [],
        "link_check": links.check,
    }
    recorded = [asdict(distributions) for distributions in (now, earlier) if distributions]
    (folders.kept / SIMILARITIES).write_text(json.dumps(recorded), encoding="utf-8")
    (folders.kept / LINKS).write_text(links_as_turtle(links.proposed), encoding="utf-8")
    (folders.quoting / REPORT).write_text(
        relations_report(path.name, results, study, earlier, links), "utf-8"
    )
    write_json_lines(folders.quoting / PAIRS, _pairs(study, documents))
    if len(asked):
        write_json_lines(folders.quoting / ANSWERS, _answers(study, everything, asked))
        notes.append(f"The relations of your pairs are in {ANSWERS}, beside the report.")
    if absent := [relation for relation in RELATIONS if relation not in study.relations]:
        notes.append(
            f"The labels give too few pairs that are {' or '.join(absent)}, so that is never predicted."
        )
    return Outcome(results, [document.ruling_id for document in documents], notes)


def _labelled(rulings: list[Row], taxonomy: Taxonomy, path: Path, limit: int) -> tuple[list[Row], list[str]]:
    labels = {label for ruling in rulings for label in ruling["labels"]}
    if not labels:
        raise SensemillError("No ruling has labels. Give the rulings a `labels` field, and read them again.")
    unknown = {label for label in labels if taxonomy.find(label) is None}
    examples = ", ".join(map(repr, sorted(unknown)[:3]))
    unpadded = {label.lstrip("0"): label for label in sorted(unknown) if label.startswith("0")}
    if lost := next(
        (short for short in unpadded if short not in labels and taxonomy.find(short) is not None), None
    ):
        remedy = "A spreadsheet took ids for numbers: format the columns as text and save it again."
        raise InputError(path, f"has {lost} where the rulings have {unpadded[lost]}", remedy)
    if unknown == labels:
        remedy = "A label must be a concept's id, IRI or name."
        raise InputError(path, f"has none of the rulings' labels, such as {examples}", remedy)
    notes = []
    if unknown:
        notes.append(f"The taxonomy lacks {len(unknown):,} of {len(labels):,} labels, such as {examples}.")
    labelled = [ruling for ruling in rulings if not unknown.issuperset(ruling["labels"])]
    if len(labelled) > limit:
        notes.append(
            f"A sample of {limit:,} of the {len(labelled):,} labelled rulings was used (max_rulings)."
        )
    return labelled[:limit], notes


def _documents(view: Snapshot, rulings: Sequence[Row], taxonomy: Taxonomy) -> Iterator[Document]:
    for ruling, text in zip(rulings, read_texts(view, rulings, _CHARACTERS_READ), strict=True):
        concepts = {taxonomy.find(label) for label in ruling["labels"]}
        names = {"decision": extra_field(ruling, "decision"), "ecli": ruling["ecli"]}
        names["docket"] = ruling["docket"] and (ruling["court"], ruling["date"], ruling["docket"])
        decisions = tuple(f"{kind} {name}" for kind, name in names.items() if name)
        known = tuple(sorted(concept for concept in concepts if concept is not None))
        yield Document(ruling["ruling_id"], ruling["language"], text, known, decisions)


def _with_asked(
    view: Snapshot, path: Path | None, documents: list[Document], rulings: list[Row], taxonomy: Taxonomy
) -> tuple[list[Document], np.ndarray]:
    """Add the rulings that the user asks about, and give those pairs as positions."""
    if path is None:
        return documents, np.empty((0, 2), int)
    rows = read_csv(path, ["first", "second"])
    ids: dict[str, str] = {}
    for row in rows:
        for typed in {row.cells["first"], row.cells["second"]} - ids.keys():
            try:
                ids[typed] = view.ruling_id(typed)
            except SensemillError as error:
                raise InputError(path, f"line {row.line}", str(error)) from error
        if len(ids) > _MAX_ASKED_RULINGS:
            raise InputError(
                path, f"names more than {_MAX_ASKED_RULINGS:,} rulings", "Split it into several."
            )
    new = set(ids.values()) - {document.ruling_id for document in documents}
    everything = [*documents, *_documents(view, [r for r in rulings if r["ruling_id"] in new], taxonomy)]
    position = {document.ruling_id: at for at, document in enumerate(everything)}
    pairs = [[position[ids[row.cells[side]]] for side in ("first", "second")] for row in rows]
    return everything, np.array(pairs, int).reshape(-1, 2)


def _earlier_distributions(latest: Snapshot, path: Path, now: Distributions) -> Distributions | None:
    """Those of the last run with this taxonomy that read other rulings."""
    model = latest.manifest.models.get(NAME)
    if model is None or Path(model.recipe["settings"]["taxonomy"]).name != path.name:
        return None
    recorded = json.loads((latest.model_folder(NAME) / SIMILARITIES).read_bytes())
    return next((Distributions(**entry) for entry in recorded if entry["tables"] != now.tables), None)


def _pairs(study: "Study", documents: Sequence[Document]) -> Iterable[Row]:
    for split, predicted in zip(study.splits, study.trials[study.chosen].predicted, strict=True):
        for side in SHARES:
            pairs = getattr(split, side)
            for at, relation in enumerate(pairs.relation):
                yield {
                    "seed": split.seed,
                    "split": side,
                    "first": documents[pairs.first[at]].ruling_id,
                    "second": documents[pairs.second[at]].ruling_id,
                    "relation": RELATIONS[relation],
                    "predicted": RELATIONS[predicted[at]] if side == "test" else None,
                }


def _answers(study: "Study", documents: Sequence[Document], asked: np.ndarray) -> Iterable[Row]:
    for (first, second), chances in zip(asked, np.mean(study.answers, axis=0), strict=True):
        yield {
            "first": documents[first].ruling_id,
            "second": documents[second].ruling_id,
            "predicted": study.relations[chances.argmax()],
            "probabilities": dict(zip(study.relations, chances.round(3).tolist(), strict=True)),
        }
