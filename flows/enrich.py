"""The `enrich` stage: new concepts for a taxonomy, from the rulings' terms and the sense inventory."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from sensemill.flows.analysis import (
    NO_RULINGS,
    REPORT,
    Folders,
    Outcome,
    analyse,
    analysed_release,
    input_digest,
    read_rulings,
    read_texts,
    table_versions,
    usual_encoder,
)
from sensemill.flows.embeddings import RecordedModel, release_encoder
from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.errors import InputError, SensemillError
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS
from sensemill.schemas.tables.senses import SENSE_TAGS
from sensemill.schemas.tables.wiki import SENSES
from sensemill.tasks.embeddings.encoder import open_encoder
from sensemill.tasks.embeddings.hub import LocatedModel, locate_model
from sensemill.tasks.taxonomy.concepts import Taxonomy, unqualified
from sensemill.tasks.taxonomy.extras import require
from sensemill.tasks.taxonomy.reading import read_taxonomy
from sensemill.tasks.taxonomy.terms import corpus_terms, count_usage, only_new, sense_terms, term_key

NAME = "enrich"
CONCEPTS = "new-concepts.ttl"
_CHARACTERS_READ = 20_000


def enrich(run: Run) -> None:
    settings, view = run.settings.analyses.enrich, analysed_release(run)
    if settings.taxonomy is None:
        raise SensemillError("Name the taxonomy: sensemill enrich --taxonomy FILE.")
    if not view.rows(RULINGS) and not view.rows(SENSES):
        run.lacks(NO_RULINGS)
        return
    require("rdflib", "Proposing concepts as SKOS")
    encoder = settings.encoder or usual_encoder(run, view)
    locate: Callable[[], LocatedModel | RecordedModel] = (
        partial(release_encoder, view) if encoder == view.manifest.encoder else partial(locate_model, encoder)
    )
    recipe = {
        "settings": settings.model_dump(mode="json", exclude={"out"}),
        "taxonomy": input_digest(settings.taxonomy, settings.out),
        "encoder": encoder,
        "revision": (run.draft.recipe(NAME) or {}).get("revision") if run.dry else locate().revision,
        "tables": table_versions(view, RULINGS, PASSAGES, SENSES, SENSE_TAGS),
        "code": code_version("taxonomy.enrichment", "taxonomy.reading", "embeddings.encoder"),
    }
    analyse(run, NAME, recipe, settings.out, [CONCEPTS], partial(_work, run, view, settings.taxonomy, locate))


def _work(
    run: Run, view: Snapshot, path: Path, locate: Callable[[], LocatedModel | RecordedModel], folders: Folders
) -> Outcome:
    from sensemill.tasks.taxonomy.enrichment import enrich_taxonomy, enrichment_report
    from sensemill.tasks.taxonomy.skos import concepts_as_turtle

    settings, whole = run.settings.analyses.enrich, read_taxonomy(path)
    rulings = read_rulings(view)
    senses = view.table(SENSES, ["language", "sense_id", "word", "title", "gloss"], "NOT is_name").to_pylist()
    language = _language(
        whole, path, settings.language, [[row["language"] for row in rows] for rows in (rulings, senses)]
    )
    taxonomy = whole.without([at for at, concept in enumerate(whole.concepts) if not concept.names(language)])
    rulings = [ruling for ruling in rulings if ruling["language"] == language][: settings.max_rulings]
    senses = [sense for sense in senses if sense["language"] == language]

    usage = count_usage(read_texts(view, rulings, _CHARACTERS_READ), language)
    names = [name for concept in taxonomy.concepts for name in concept.names(language)]
    known = {term_key(form, language) for name in names for form in (name, unqualified(name))}
    from_senses = only_new(
        sense_terms(senses, _rulings_by_sense(view), usage, language), known, language, settings.max_terms
    )
    from_rulings = only_new(corpus_terms(usage, settings.min_rulings), known, language, settings.max_terms)
    candidates = [*from_rulings, *from_senses]
    with run.progress("comparing", len(taxonomy.concepts) + len(candidates), "names") as advance:
        encode = _remembering(partial(open_encoder(locate()).encode, language=language), advance)
        enrichment = enrich_taxonomy(
            taxonomy, language, candidates, encode, settings.threshold, settings.hidden_leaves
        )

    (folders.quoting / CONCEPTS).write_text(concepts_as_turtle(enrichment.proposals, language), "utf-8")
    (folders.quoting / REPORT).write_text(
        enrichment_report(path.name, enrichment, settings.threshold), "utf-8"
    )
    notes = [f"The proposals are in {CONCEPTS}, beside the report; {path.name} is unchanged."]
    return Outcome(
        {"from_release": view.manifest.number, "language": language, **enrichment.figures},
        [r["ruling_id"] for r in rulings],
        notes,
    )


def _rulings_by_sense(view: Snapshot) -> dict[str, int]:
    import polars as pl

    counts = (
        view.scan(SENSE_TAGS, "sense_id IS NOT NULL").group_by("sense_id").agg(pl.col("ruling_id").n_unique())
    )
    return dict(counts.collect(engine="streaming").iter_rows())


def _language(taxonomy: Taxonomy, path: Path, wanted: str | None, sources: Sequence[Sequence[str]]) -> str:
    """The first language, of the rulings and then of the senses, in which the taxonomy names concepts."""
    named = {code for concept in taxonomy.concepts for code in concept.preferred}
    if not named:
        raise InputError(path, "gives its concepts no names", "Add skos:prefLabel, or a column `label`.")
    present = list(dict.fromkeys(code for codes in sources for code, _ in Counter(codes).most_common()))
    if wanted and wanted not in present:
        raise SensemillError(
            f"No ruling or sense has the language {wanted!r}. Choose from {', '.join(present)}."
        )
    for code in [wanted] if wanted else present:
        if named & {code, ""}:
            return code
    cause = f"has names in {', '.join(sorted(named))}, but none in {wanted or ', '.join(present)}"
    raise InputError(path, cause, "Add names in that language, or rulings in one of the taxonomy's.")


def _remembering(
    encode: Callable[[list[str]], np.ndarray], advance: Callable[[int], None]
) -> Callable[[list[str]], np.ndarray]:
    """Measuring and proposing compare the same names."""
    vectors: dict[str, np.ndarray] = {}

    def remembered(texts: list[str]) -> np.ndarray:
        new = [text for text in dict.fromkeys(texts) if text not in vectors]
        for start in range(0, len(new), 500):
            vectors.update(zip(new[start : start + 500], encode(new[start : start + 500]), strict=True))
            advance(len(vectors))
        return np.stack([vectors[text] for text in texts])

    return remembered
