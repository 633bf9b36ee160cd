import json
import re
from dataclasses import astuple
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.schemas.settings.rulings import RulingSettings
from sensemill.tasks.rulings.parse import parse_record
from sensemill.tasks.rulings.passages import LONGEST_UNNUMBERED, PIECE, build_passages
from sensemill.tasks.rulings.plain_text import structure, text_lines
from sensemill.tasks.rulings.records import read_records
from sensemill.tasks.rulings.values import clean
from tests.data import shared


def passages(text, language="de"):
    return [astuple(p) for p in build_passages(structure(text_lines(text), language), language)]


def sections(text, language):
    return {
        name: " ".join(p[2] for p in group)
        for name, group in groupby(passages(text, language), lambda p: p[0])
    }


def letters(text):
    return re.sub(r"[\W\d_]|Randnummer", "", text)


def is_whole(found, source):
    """Every letter and digit of the source is in the passages, or is the margin number of one."""
    rest = re.sub(r"[\W_]|Randnummer", "", source)
    at = 0
    for passage in found:
        text = re.sub(r"[\W_]|Randnummer", "", passage.text)
        start = rest.index(text, at)
        # Some courts also number headings and empty paragraphs.
        if start > at and not (rest[at:start].isdecimal() and any(p.margin_number for p in found)):
            return False
        at = start + len(text)
    return at == len(rest) or (rest[at:].isdecimal() and any(p.margin_number for p in found))


@pytest.mark.parametrize(
    ("language", "parts"),
    [
        ("de", {"heading": "LG Fulda", "order": "Tenor:\nAbgewiesen.", "reasons": "G r ü n d e :\nKeine."}),
        ("de", {"order": "beschlossen:\nAbgewiesen.", "facts": "I. TATBESTAND\nEr nennt keine\nGründe."}),
        ("de", {"facts": "Tatbestand\nDas Amtsgericht hat\nbeschlossen:\nNein."}),
        ("de", {"order": "## Tenor\nAbgewiesen.", "reasons": "**Gründe**\nKeine."}),
        ("de", {"other": "Gründe nennt er nicht."}),
        (
            "pl",
            {
                "heading": "Szanowny Panie.",
                "facts": "Opis zdarzenia przyszłego\nSprzeda Pan dom.",
                "questions": "Pytanie\nCzy jest podatek?",
                "party_position": "Pana stanowisko w sprawie\nNie ma.\nUzasadnienie\nBo nie.",
                "authority_position": "Ocena stanowiska\nJest prawidłowe.",
            },
        ),
        (
            "pl",
            {
                "heading": "UZASADNIENIE\nZłożono wniosek.",
                "facts": "W przedmiotowym wniosku przedstawiono następujący stan faktyczny:\nJest dom.",
                "questions": "W związku z powyższym zadano następujące pytanie.\nCzy jest podatek?",
                "party_position": "Stanowisko Wnioskodawcy\nNie ma.",
                "authority_position": "W świetle obowiązującego stanu prawnego stanowisko jest prawidłowe.",
            },
        ),
        (
            "uk",
            {
                "heading": "Суд, -",
                "reasons": "в с т а н о в и в :\nСуд встановив факти.",
                "order": "УХВАЛИЛА:\nВідмовити.",
            },
        ),
    ],
)
def test_headings_give_the_sections(language, parts):
    text = "\n".join(parts.values())
    expected = [(name, part.split()) for name, part in parts.items()]
    for saved in [text, text.replace("\n", " ")] if language != "de" else [text]:
        assert [(name, part.split()) for name, part in sections(saved, language).items()] == expected


@pytest.mark.parametrize("style", ["\n[{}] ", "\nRandnummer\n{}\n", "\n{}\n", "\n{} "])
def test_margin_numbers(style):
    text = "Gründe" + "".join(
        style.format(n) + words for n, words in enumerate(["Eins:\nZitat.", "Zwei.", "Drei."], 1)
    )
    assert passages(text)[1:] == [
        ("reasons", 1, "Eins:\nZitat."),
        ("reasons", 2, "Zwei."),
        ("reasons", 3, "Drei."),
    ]


def test_text_that_lost_its_line_breaks():
    long = "Die Bahn fuhr ab. " * 120 + "Ende."
    found = passages(f"TenorAbgewiesen.Tatbestand1Er fuhr 2019.2Sie nicht.Entscheidungsgründe3{long}")
    assert [p for p in found if " " in p[2]] == [
        ("facts", 1, "Er fuhr 2019."),
        ("facts", 2, "Sie nicht."),
        ("reasons", 3, long),
    ]


def test_a_motion_and_a_missed_number_do_not_stop_the_count():
    long = "Die Bahn fuhr ab. " * 120 + "Ende."
    found = passages(f"Gründe1Er beantragt,2die Bahn zu verurteilen.3Sie nicht.5Er doch.6{long}")
    assert [number for _, number, _ in found[1:]] == [1, 2, 3, 5, 6]


@pytest.mark.parametrize("space", [" ", "\n"])
def test_the_numbers_of_citations_are_never_taken_for_margin_numbers(space):
    text = " ".join(
        f"Das folgt aus § 26 Abs.{space}{n} Satz 3 VwGO. {'Es trifft zu. ' * 50}" for n in range(1, 6)
    )
    found = passages(text)
    assert {number for _, number, _ in found} == {None}
    assert " ".join(text for _, _, text in found).split() == text.split()


@pytest.mark.parametrize("style", ["\n", " ", "\n{}\n", "\n{} ", "{}", " {} "])
def test_the_courts_own_margin_numbers_are_found_again_in_their_plain_text(read_path, style):
    right = wrong = total = 0
    for ruling in read_path(shared("data/rulings/rii")):
        numbered = {p.margin_number: p.text for p in ruling.passages if p.margin_number}
        text = "Gründe" + "".join(style.format(n) + text.replace("\n", " ") for n, text in numbered.items())
        starts = {number: text[:20] for _, number, text in reversed(passages(text)) if number}
        hits = sum(
            numbered.get(number, "").replace("\n", " ")[:20] == start for number, start in starts.items()
        )
        right, wrong, total = right + hits, wrong + len(starts) - hits, total + len(numbered)
    assert (right > 0.93 * total and wrong == 0) if "{}" in style else right + wrong == 0


def test_reasons_without_a_heading_begin_after_the_orders_formulas():
    order = "Tenor:\nDer Antrag wird abgelehnt.\nEr trägt die Kosten.\nDer Streitwert beträgt 5 Euro."
    reasons = "\n".join(["Der Antrag ist unbegründet."] * 100 + ["Die Kosten folgen daraus."])
    found = sections(f"{order}\n{reasons}", "de")
    assert {name: text.split() for name, text in found.items()} == {
        "order": order.split(),
        "reasons": reasons.split(),
    }


def test_page_numbers_are_no_margin_numbers_and_a_wrapped_citation_stays_whole():
    page = "Das folgt aus § 823 Abs.\n1 BGB, denn die Bahn hat den Kläger auf dem Gleis\n{}\nverletzt."
    pages = [page.format(number) for number in range(1, 5)]
    assert passages("\n".join(["Gründe", *pages]))[1:] == [("reasons", None, text) for text in pages]


def test_long_text_is_cut_at_sentences():
    sentence = "Der 4. Senat folgt dem (vgl. Urt. v. 1. März 2020, Rn. 7)."
    texts = [text for _, _, text in passages(" ".join([sentence] * 200))]
    assert " ".join(texts) == " ".join([sentence] * 200)
    assert all(text.startswith("Der 4.") and len(text) < 1.2 * PIECE for text in texts)


def test_a_text_file_is_a_ruling_named_after_the_file(read):
    [ruling] = read("Tenor\r\nAbgewiesen.", "V ZR 1-18.txt")
    assert (ruling.source_id, ruling.passages[-1].section) == ("V ZR 1-18", "order")


PIECES = [
    *"\n\n .:",
    "1",
    "2",
    "3",
    "[1]",
    "Tenor",
    "Gründe",
    "Die",
    "УХВАЛИВ",
    "Pytanie",
    "x" * 2000,
    "ab " * 900,
    "." * 3000,
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from(["de", "pl", "uk", "xx"]))
def test_any_text_keeps_its_letters_in_passages_of_bounded_size(text, language):
    found = passages(text, language)
    assert letters("".join(text for _, _, text in found)) == letters(text)
    assert all(number is not None or len(text) <= LONGEST_UNNUMBERED + PIECE for _, number, text in found)


@pytest.mark.parametrize(
    ("source", "parts", "at_least"),
    [
        ("german-full-text.jsonl.xz", {"order", "reasons"}, 265),
        ("polish-judgments.jsonl.xz", {"reasons"}, 380),
        ("polish-tax/texts.jsonl.xz", {"facts", "questions", "party_position", "authority_position"}, 1),
        ("../search/legalquad-rulings.jsonl.xz", {"reasons"}, 195),
        ("ukrainian-decisions.jsonl.xz", {"heading", "reasons", "order"}, 48),
    ],
)
def test_real_texts_are_split_and_lose_no_word(source, parts, at_least):
    split = 0
    for record in read_records(shared(f"data/rulings/{source}"), RulingSettings()):
        found = parse_record(record, RulingSettings()).passages
        assert is_whole(found, clean(json.loads(record.payload)["text"])), record.name
        split += parts <= {passage.section for passage in found}
    assert split >= at_least
