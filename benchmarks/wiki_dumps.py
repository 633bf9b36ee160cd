"""Generates large dumps for the benchmarks of the `wiki` command."""

import bz2
import random
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, product
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.measure import DATA
from sensemill.tasks.wiki.dump import pieces
from sensemill.tasks.wiki.pages import OPENING, PageCutter, read_page

REAL = [DATA / "wiki/german-2013.xml.bz2", DATA / "wiki/german-2017.xml.bz2"]
# Roughly the German Wikipedia's own proportions.
LISTINGS_PER_MB = 12
REDIRECTS_PER_MB = 70
_LINK = re.compile(r"\[\[([^\[\]|:#]+)(?:\|([^\[\]|]+))?\]\]")

Page = tuple[str, str]


def write_dump(path: Path, pages: Iterable[Page]) -> None:
    """Write plain XML or, for `.bz2`, one stream as in a classic dump. A file that exists is kept."""
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    plain = path.with_suffix(".partial")
    with plain.open("w", encoding="utf-8") as file, bz2.open(REAL[1], "rt", encoding="utf-8") as real:
        file.write(real.read().partition("  <page>")[0])
        for number, (title, text) in enumerate(pages, 1):
            redirect = f'    <redirect title="{escape(text[12:-2])}" />\n' * text.startswith("#REDIRECT")
            file.write(
                f"  <page>\n    <title>{escape(title)}</title>\n    <ns>0</ns>\n    <id>{number}</id>\n"
                f"{redirect}    <revision>\n      <id>{number}</id>\n"
                f'      <text xml:space="preserve">{escape(text, {chr(34): "&quot;"})}</text>\n'
                "    </revision>\n  </page>\n"
            )
        file.write("</mediawiki>\n")
    if path.suffix == ".bz2":
        subprocess.run(["lbzip2" if shutil.which("lbzip2") else "bzip2", "-f", plain], check=True)
        plain.with_suffix(".partial.bz2").rename(path)
    else:
        plain.rename(path)


def repeated_articles(megabytes: int) -> Iterator[Page]:
    """Real German articles under ever new titles, with disambiguation pages for their anchors."""
    articles = [page for path in REAL for page in _real_pages(path) if not page[1].startswith("#")]
    articles = [page for page in articles if "{{Begriffsklärung}}" not in page[1]]
    targets = defaultdict(dict)
    for _, text in articles:
        for target, anchor in _LINK.findall(text):
            targets[anchor or target][target] = None
    words = [word for word in targets if word.isalpha() and word.istitle()][::2]
    words += _invented_words(megabytes * LISTINGS_PER_MB)
    for word in words[: megabytes * LISTINGS_PER_MB]:
        listed = [*targets.get(word, ()), *(f"{word} ({field})" for field in ("Recht", "Technik", "Film"))]
        yield f"{word} (Begriffsklärung)", _listing(word, [f"[[{title}]], Fachwort" for title in listed])
    for number in range(megabytes * REDIRECTS_PER_MB):
        yield f"Weiterleitung {number}", "#REDIRECT [[Alan Smithee]]"
    written = 0
    for copy in count():
        for title, text in articles:
            yield f"{title} {copy}" if copy else title, text
            written += len(escape(text).encode())
            if written >= megabytes * 1e6:
                return


def many_senses(senses: int, examples: int) -> Iterator[Page]:
    """Words of four senses each, and paragraphs of real prose with five links each, skewed like real ones."""
    chance = random.Random(0)
    prose = " ".join(text for _, text in _real_pages(DATA / "senses/german-pages-articles.xml.bz2"))
    tokens = re.findall(r"\b[^\W\d_]+\b", re.sub(r"\[\[.*?\]\]", "", prose))
    phrases = [" ".join(tokens[at : at + 11]) for at in range(len(tokens) - 11)]
    words = _invented_words(senses // 4)
    titles = [f"{word} ({field})" for word in words for field in ("Recht", "Technik", "Sport", "Kunst")]
    links = [f"[[{title}|{title.partition(' ')[0]}]]" for title in titles]
    for at, word in enumerate(words):
        entries = [f"[[{title}]], {chance.choice(phrases)}" for title in titles[4 * at : 4 * at + 4]]
        yield word, _listing(word, entries)
    paragraphs = examples // 5
    for at, title in enumerate(titles):
        own = paragraphs * (at + 1) // len(titles) - paragraphs * at // len(titles)
        uses = (f"{chance.choice(phrases)} {links[int(chance.random() ** 2 * len(links))]}." for _ in count())
        body = [" ".join(next(uses) for _ in range(5)) for _ in range(own)]
        yield title, "\n\n".join([f"Das ist {chance.choice(phrases)}.", *body])


def _listing(word: str, entries: list[str]) -> str:
    return "\n".join(
        [f"'''{word}''' steht für:", *(f"* {entry}" for entry in entries), "{{Begriffsklärung}}"]
    )


def _invented_words(number: int) -> list[str]:
    syllables = [start + vowel for start in "bdfgklmprtwz" for vowel in "aiou"]
    spellings = zip(range(number), product(syllables, repeat=4), strict=False)
    return ["".join(reversed(parts)).title() + "k" for _, parts in spellings]


def _real_pages(path: Path) -> Iterator[Page]:
    chunks = [chunk for piece in pieces(path, 1 << 28) for chunk in piece.chunks()]
    for page in map(read_page, PageCutter([*chunks, OPENING])):
        yield page.title, page.text
