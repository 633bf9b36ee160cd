import random
import time

import pytest

from sensemill.tasks.citations.finder import Finder

WORDS = {
    "de": """
        § §§ Art. Abs. Nr. S. ff. f. a.F. i.V.m. bis und des der BGB SGB V I Gesetzes vom Richtlinie
        93/13/EWG BGH OLG Hamm Urteil Senat Mai 31.2.2019 ZR 1/18 12.19 BVerfGE NJW Rn. a.a.O. aaO ders.
        in Müller ECLI: EU:C:2020:559 Az: vorgehend Anlage zu Teil SozR BeckOK dieses BT-Drs. 305c
    """,
    "pl": """
        art. § ust. pkt w zw. z i k.c. ustawy o dnia 3 maja r. Dz.U. poz. sygn. FSK I 25/20 SN WSA tej
        385³ C-180/10 OSNC
    """,
    "uk": """
        ст. статті ч. п. частини першої КАС України Закону « » № 796-ХІІ у справі 160/28752/23 від 3
        травня року цього та
    """,
    "en": """
        section s. (1) of the Human Act 1998 [2019] UKSC 41 410 U.S. 113 Id. at supra v. § U.S.C. and to
    """,
}
MARKS = [*"()<>[],;.:-–/={}\n\xa0\xad\u200b\0\u0308²٣😀\ud800", "0", "1", "12", "2019", "9" * 30]
SECTIONS = ("reasons", "norms", "history")


def pieces(language):
    return WORDS[language].split() + MARKS + REPEATED[language]


@pytest.mark.parametrize("language", WORDS)
def test_any_text_gives_ordered_spans_inside_it(language):
    chance, finder, found = random.Random(1), Finder(language), 0
    for _ in range(300 if language == "en" else 3000):
        words = chance.choices(pieces(language), k=chance.randint(1, 30))
        text = "".join(word + chance.choice(("", " ", " ", " ")) for word in words)
        (citations,) = finder.find_in_ruling([(chance.choice(SECTIONS), text)])
        position = 0
        for citation in citations:
            assert position <= citation.start < citation.end <= len(text), repr(text)
            assert citation.targets, repr(text)
            position = citation.end
        found += len(citations)
    assert found > 10


REPEATED = {
    "de": [
        "§ 1, ",
        "§ 1 Abs. 1 ",
        "§§ 1 bis 99, ",
        "BGH, a.a.O.; ",
        "Müller/",
        "1/18 ",
        "(",
        "A",
        "1",
        " ",
        "§ 1 BGB; ",
    ],
    "pl": ["art. 1 i ", "§ 1 ", "ustawy z dnia ", "I CSK 1/18 ", "a.", " "],
    "uk": ["ст. 1, ", "ч. 1 ", "№ ", "Закону «", " "],
    "en": ["Human Act 1998 ", "410 U.S. 113. Id. "],
}


@pytest.mark.parametrize("language", REPEATED)
def test_repeated_pieces_do_not_hang(language):
    """Linear time takes a fraction of a second here, and quadratic time minutes."""
    finder = Finder(language)
    finder.find(WORDS[language] * 30)
    for piece in REPEATED[language]:
        text = REPEATED[language][0] + piece * (20_000 // len(piece))
        started = time.process_time()
        list(finder.find_in_ruling((section, text) for section in SECTIONS))
        assert time.process_time() - started < 10, piece
