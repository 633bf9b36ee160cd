from types import SimpleNamespace

import polars as pl
import pytest

from sensemill.tasks.evaluation.measures import all_measures, mistakes, with_answers, with_frequencies

SENSES = pl.DataFrame({"word": ["Bank", "Bank"], "title": ["Geld", "Sitz"], "examples": [30, 2]})


def judged(*cases):
    """Each case is the right title, the best candidate, the answer and its probability."""
    uses = pl.DataFrame(
        [("Bank", case[0]) for case in cases], {"word": pl.String, "title": pl.String}, orient="row"
    )

    def sense(title, **more):
        return SimpleNamespace(sense_id=title, title=title and f"{title}, as it once was", **more)

    tags = [best and sense(answer, candidates=[sense(best)], probability=p) for _, best, answer, p in cases]
    return with_answers(with_frequencies(uses, SENSES), tags, {"Geld": "Geld", "Sitz": "Sitz"})


def test_every_figure_of_a_small_case():
    uses = judged(
        ("Geld", "Geld", "Geld", 1.0),
        ("Geld", "Geld", "Geld", 0.9),
        ("Geld", "Geld", None, 0.55),
        ("Sitz", "Geld", "Geld", 0.55),
        ("Ufer", None, None, None),
        (None, "Geld", None, 0.55),
        (None, "Sitz", "Sitz", 0.95),
    )
    found = all_measures(uses)
    plain = {name: value for name, value in found.items() if not isinstance(value, list | dict)}
    assert plain == pytest.approx(
        {
            **{"uses": 7, "words": 1, "untagged": 1, "unknown_senses": 1},
            **{"micro": 3 / 5, "macro": 1 / 3, "lost": 1 / 5, "none": 1 / 2},
            "calibration_error": (abs(0.55 - 1 / 3) + abs(0.95 - 2 / 3)) / 2,
        }
    )
    assert found["most_frequent_sense"] == pytest.approx({"micro": 3 / 5, "macro": 1 / 3})
    assert found["thresholds"][4] == pytest.approx({"min_probability": 0.9, "kept": 3 / 7, "accuracy": 2 / 3})
    assert found["by_examples"] == [
        {"examples": "1 to 4", "accuracy": 0, "uses": 1},
        {"examples": "20 to 99", "accuracy": 1, "uses": 3},
    ]
    assert found["worst_words"] == [
        {"word": "Bank", "uses": 5, "wrong": 2, "accuracy": 0.6, "most_frequent_sense": 0.6}
    ]
    assert [use["title"] for use in mistakes(uses, "Bank")] == ["Sitz", "Ufer"]


def test_a_figure_without_uses_is_none():
    found = all_measures(judged((None, None, None, None)))
    assert [found[name] for name in ("micro", "macro", "lost", "calibration_error", "none")] == [None] * 4 + [
        0
    ]
