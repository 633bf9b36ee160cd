"""The sense standard against people's grades, beside the shortest phrase and the centroid.

python -m benchmarks.standard
"""

import time
from dataclasses import replace
from statistics import fmean

from benchmarks.measure import DATA
from sensemill.schemas.settings.analyses import StandardSettings
from sensemill.tasks.standard.choice import Group, Standard, find_standard
from sensemill.tasks.standard.comparison import merits
from sensemill.tasks.standard.corpus import Corpus
from sensemill.tasks.standard.files import read_documents, read_groups
from sensemill.tasks.standard.report import figures

PHRASES = DATA / "phrases"


def standards_of(groups: list[Group], corpus: Corpus) -> list[Standard]:
    return [find_standard(group, corpus, StandardSettings().documents, 0) for group in groups]


def graded_answers() -> None:
    corpus = Corpus(read_documents(PHRASES / "data-structures-textbook.tar.xz"), "en")
    groups, started = read_groups(PHRASES / "graded-answers.jsonl.xz"), time.process_time()
    standards = standards_of(groups, corpus)
    seconds = time.process_time() - started
    found = figures(standards, "en")
    print("| Method | Spearman | Grade of its first phrase |\n|---|---|---|")
    for method, row in found.pop("against_grades").items():
        cells = (f"{row[name]:.2f} ± {row[f'{name}_margin']:.2f}" for name in ("spearman", "grade_of_first"))
        print(f"| {method} | {' | '.join(cells)} |")
    print(f"\n{found}, {seconds:.1f} CPU s\n")


def russian_rewrites() -> None:
    """These have no grades, but people wrote the rewrites to say the original more plainly."""
    groups = [group for group in read_groups(PHRASES / "russian-rewrites.tar.xz") if len(group.phrases) > 2]
    groups = [replace(group, phrases=[group.name, *group.phrases]) for group in groups]
    corpus = Corpus(((str(at), "\n\n".join(group.phrases)) for at, group in enumerate(groups)), "ru")
    standards = standards_of(groups[:500], corpus)
    print("| Method | Puts a rewrite first, not the original |\n|---|---|")
    for method, by_group in merits(standards, "ru").items():
        print(f"| {method} | {1 - fmean((m[0] == m.max()) / sum(m == m.max()) for m in by_group):.0%} |")
    print(f"\n{figures(standards, 'ru')}")


if __name__ == "__main__":
    graded_answers()
    russian_rewrites()
