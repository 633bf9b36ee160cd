"""`parse_wikitext` against MediaWiki's rendering, and its speed against wikiextractor's.

Run `pip install wikiextractor==3.1.0`, then `python -m benchmarks.wikitext`.
"""

import bz2
import gzip
import importlib
import lzma
import sys
from pathlib import Path
from types import ModuleType

from benchmarks.measure import DATA, SHARED, cpu_seconds
from sensemill.tasks.wikitext.parser import parse_wikitext


def scorer() -> ModuleType:
    sys.path.append(str(SHARED / "tools"))
    return importlib.import_module("score_wikitext")


def read_sample(dump: Path) -> tuple[str, dict[str, str]]:
    """The dump's language, and its articles by title."""
    codec = {".bz2": bz2, ".gz": gzip, ".xz": lzma}[dump.suffix]
    return scorer().articles(codec.decompress(dump.read_bytes()))


def accuracy(dump: Path, language: str, pages: dict[str, str]) -> dict[str, float]:
    parsed = {title: parse_wikitext(text, language) for title, text in pages.items()}
    produced = {
        title: [(paragraph.text, [link[:3] for link in paragraph.links]) for paragraph in paragraphs]
        for title, paragraphs in parsed.items()
    }
    gold = scorer().load(dump.with_name(dump.name.split(".")[0] + ".rendered.jsonl.xz"))
    score = scorer().score(gold, produced)
    prose = [paragraph for page in parsed.values() for paragraph in page if paragraph.kind == "paragraph"]
    return {
        "exact": score.exact.value,
        "link recall": score.link_recall.value,
        "link precision": score.link_precision.value,
        "item links": score.item_link_recall.value,
        "markup": score.markup.value,
        "holes": sum(bool(paragraph.holes) for paragraph in prose) / len(prose),
    }


def speeds(language: str, pages: dict[str, str]) -> tuple[float, float]:
    """Megabytes of wikitext per CPU second: ours, and that of `wikiextractor --links --no-templates`."""
    from wikiextractor.extract import Extractor

    def ours() -> None:
        for text in pages.values():
            parse_wikitext(text, language)

    def theirs() -> None:
        for title, text in pages.items():
            Extractor(0, 0, "", title, [text], keepLinks=True).clean_text(text, expand_templates=False)

    megabytes = sum(len(text.encode()) for text in pages.values()) / 1e6
    return megabytes / cpu_seconds(ours), megabytes / cpu_seconds(theirs)


def main() -> None:
    for dump in sorted((DATA / "wiki").glob("*.xml.*")):
        language, pages = read_sample(dump)
        ours, theirs = speeds(language, pages)
        shares = ", ".join(f"{name} {share:.2%}" for name, share in accuracy(dump, language, pages).items())
        print(f"{dump.name}: {shares}; {ours:.1f} MB/s against {theirs:.1f}, {ours / theirs:.1f}x")


if __name__ == "__main__":
    main()
