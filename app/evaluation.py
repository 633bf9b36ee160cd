"""Measures a release's sense model on the wiki's test examples or on a gold set."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from sensemill.export import written_whole
from sensemill.flows import sense_models
from sensemill.flows.progress import show_progress
from sensemill.infra.store.snapshot import Snapshot, sql_in
from sensemill.schemas.errors import InputError, SensemillError
from sensemill.schemas.tables.wiki import EXAMPLES, SENSES
from sensemill.tasks.datasets.gold import Files, Gold, gold_paths, read_gold
from sensemill.tasks.datasets.sampling import draw
from sensemill.tasks.evaluation.grid import read_grid
from sensemill.tasks.evaluation.measures import all_measures, with_answers, with_frequencies
from sensemill.tasks.senses.tags import Tag

if TYPE_CHECKING:
    from sensemill.store import Store

FAST_LIMIT, TRANSFORMER_LIMIT = 100_000, 2000
"""The test examples that are judged unless the user says otherwise."""
_JUDGED_AT_ONCE = 256
_TEST = "split = 'test'"
_USE = {"word": pl.String, "text": pl.String, "start": pl.Int32, "end": pl.Int32, "title": pl.String}

Titles = dict[str, str]


def evaluate(
    store: "Store",
    model: str | None,
    gold: Files | None,
    grid: str | os.PathLike[str] | None,
    out: str | os.PathLike[str] | None,
    limit: int | None,
    language: str | None,
) -> dict[str, Any]:
    snapshot, report = store.snapshot, None if out is None else _report_path(Path(out).expanduser())
    if limit is not None and limit < 1:
        raise SensemillError(f"The limit is {limit}. Give at least 1.")
    trials = read_grid(os.fspath(grid), store.settings.senses, model) if grid else []
    files = [] if gold is None else gold_paths(gold)
    labels = None if gold is None else read_gold(files)
    tagger = store.tagger(model)
    language = _language(snapshot, language, labels)
    senses = _senses(snapshot, language)
    titles = dict(senses.select("sense_id", "title").iter_rows())
    if labels:
        uses = _gold_uses(labels, senses["word"], titles, files)
        available, uses = uses.height, draw([uses], limit or uses.height)
    else:
        is_fast = {tagger.model, *(trial.model for trial in trials)} == {"fast"}
        available = int(senses["held_out"].sum())
        uses = _test_uses(snapshot, language, titles, limit or (FAST_LIMIT if is_fast else TRANSFORMER_LIMIT))
    # A word's uses stand together, so that its prototypes are computed once.
    uses = with_frequencies(uses.sort("word", "lot").drop("lot"), senses)
    judge = partial(_judged, uses, _found_tags if labels else _given_tags, titles)
    judged, study = judge(tagger, language=language), []
    if trials:
        from sensemill.flows.study import run_study

        study = run_study(snapshot, language, trials, uses, judge)
    results = {
        "release": store.release,
        "model": tagger.model,
        "language": language,
        "gold": [str(file) for file in files],
        "available": available,
        "disputed": len(labels.disputed) if labels else 0,
        **all_measures(judged),
        "agreement": labels and labels.agreement,
        "learning_curves": _curves(sense_models.model_info(snapshot, language)),
        "study": study,
        "report": report and str(report),
    }
    if report:
        from sensemill.tasks.evaluation.report import evaluation_report

        with written_whole(report) as path:
            path.write_text(evaluation_report(results, judged), encoding="utf-8")
    return results


def _report_path(out: Path) -> Path:
    """Checked first, so that no long study ends in a refusal."""
    if out.suffix.lower() not in (".html", ".htm") or out.is_dir():
        raise InputError(out, "the report is one HTML page", "Name a file that ends in .html.")
    out.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(out.parent, os.W_OK):
        raise InputError(out, "cannot be written", "Name another file with --out.")
    return out


def _language(snapshot: Snapshot, wanted: str | None, gold: Gold | None) -> str:
    """Unless one is wanted: that with the most of the gold set's words, or else with the most examples."""
    languages = sense_models.model_languages(snapshot)
    if wanted and wanted not in languages:
        raise SensemillError(f"There is no sense model for {wanted!r}. Choose from {', '.join(languages)}.")

    def fit(code: str) -> int:
        if not gold:
            return snapshot.rows(EXAMPLES.part(code))
        words = sql_in("word", {use["word"] for use in gold.uses})
        return len(snapshot.table(SENSES.part(code), ["word"], words)["word"].unique())

    return wanted or max(languages, key=fit)


def _senses(snapshot: Snapshot, language: str) -> pl.DataFrame:
    """Each sense, with the numbers of its `held_out` and its other `examples`."""
    tests = snapshot.scan(EXAMPLES.part(language), _TEST).group_by("sense_id").len("held_out").collect()
    senses = pl.DataFrame(snapshot.table(SENSES.part(language), ["word", "sense_id", "title", "examples"]))
    senses = senses.join(tests, on="sense_id", how="left").with_columns(pl.col("held_out").fill_null(0))
    return senses.with_columns(examples=pl.col("examples") - pl.col("held_out"))


def _test_uses(snapshot: Snapshot, language: str, titles: Titles, limit: int) -> pl.DataFrame:
    columns = ["word", "text", "start", "end", "sense_id"]
    batches = snapshot.batches(EXAMPLES.part(language), columns, _TEST, batch_rows=1 << 16)
    uses = draw(map(pl.DataFrame, batches), limit)
    if uses.is_empty():
        raise SensemillError(f"The {language} wiki has no test examples. Give a gold set: --gold FILE.")
    return uses.with_columns(title=pl.col("sense_id").replace_strict(titles)).drop("sense_id")


def _gold_uses(gold: Gold, known: pl.Series, titles: Titles, files: list[Path]) -> pl.DataFrame:
    """In the release's spellings: an id outlasts the renaming of a title, and `word` may be in any case."""
    source = ", ".join(map(str, files))
    if not gold.uses:
        raise InputError(source, "the labellers disagree on every use", "Add another labeller's answers.")
    words = {word.lower(): word for word in known.sort()} | {word: word for word in known}
    rows = [
        {
            **use,
            "word": words.get(use["word"]) or words.get(use["word"].lower(), use["word"]),
            "title": titles.get(use["sense_id"]) or use["title"] or use["sense_id"],
        }
        for use in gold.uses
    ]
    if not any(row["word"] in words for row in rows):
        cause = f"the release knows none of its words, such as {rows[0]['word']!r}"
        raise InputError(source, cause, "Name the store that it was sampled from: --store.")
    return pl.DataFrame(rows, _USE)


def _judged(
    uses: pl.DataFrame, answer: Callable[..., list[Tag | None]], titles: Titles, tagger: Any, **language: str
) -> pl.DataFrame:
    parts, done = [], 0
    with show_progress("evaluate", uses.height, "uses") as advance:
        for some in uses.iter_slices(_JUDGED_AT_ONCE):
            parts.append(with_answers(some, answer(tagger, some, **language), titles))
            advance(done := done + some.height)
    return pl.concat(parts)


def _given_tags(tagger: Any, uses: pl.DataFrame, **language: str) -> list[Tag | None]:
    """A link's words need not be the word, so the tagger is told where to look."""
    return tagger.judge(*(uses[name].to_list() for name in ("text", "word", "start", "end")), **language)


def _found_tags(tagger: Any, uses: pl.DataFrame, **language: str) -> list[Tag | None]:
    """The tagger has to find each use itself, as in a ruling."""
    tagged = tagger.tag(uses["text"].to_list(), **language)
    return [
        next((tag for tag in tags if tag.start < end and start < tag.end), None)
        for tags, start, end in zip(tagged, uses["start"], uses["end"], strict=True)
    ]


def _curves(info: dict[str, Any]) -> dict[str, list[dict[str, float]]]:
    return {
        name: info[key] for name, key in (("fast", "curve"), ("context", "context_curve")) if info.get(key)
    }
