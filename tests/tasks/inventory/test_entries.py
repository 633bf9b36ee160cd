import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.tasks.inventory.entries import Line, Style, read_entries
from sensemill.tasks.wikitext.parser import parse_wikitext


def entries(text, word="Bahn", language="de"):
    lines = [
        Line(p.text, [link._asdict() for link in p.links], p.depth, p.is_term, p.heading)
        for p in parse_wikitext(text, language)
    ]
    return list(read_entries(word, lines, Style.of(language)))


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("* [[Eisenbahn]], ein [[Verkehrsmittel]] auf [[Schiene]]n", ["Eisenbahn"]),
        ("* ''„[[Spur]]“'' im [[Schnee]]", ["Spur"]),
        ("* umgangssprachlich für den [[Zug]]\n* ein alter Name für [[Banie]]", ["Zug", "Banie"]),
        ("* [[Spur]]\nNicht zu verwechseln mit:\n* [[Bann]]", ["Spur"]),
        ("* die [[Karriere]]", ["Karriere"]),
        ("* in der [[Physik]] die [[Trajektorie]]", ["Trajektorie"]),
        ("* Weg eines [[Planet]]en, siehe [[Orbit]]", ["Orbit"]),
        ("* Stück eines [[Gewebe]]s, [[Bahn (Textil)]]", ["Bahn (Textil)"]),
        ("* [[Mathematik]]: [[Bahn (Gruppentheorie)]]", ["Bahn (Gruppentheorie)"]),
        ("* Sport: [[Piste]]", ["Piste"]),
        ("* [[Piste]]: Teil eines [[Flugplatz]]es", ["Piste"]),
        ("* Bahn, Ortsteil von [[Neustadt]]", []),
        ("* Bahn, Lied auf dem Album [[Bahnfahrt]]", []),
        ("* ein [[Werkzeug]] der Schmiede", []),
        ("* Nebenfluss der [[Oder]]", []),
        ("* Streifen einer Tapete (siehe auch [[Tapetenbahn]])", []),
        ("* [[Polen]]:\n** [[Banie]]\n* in [[Bayern]]\n** [[Bahn (Ort)]]", ["Banie", "Bahn (Ort)"]),
        ("* [[Polen]]\n** [[Bahn (Pommern)]]", ["Bahn (Pommern)"]),
        ("; [[Polen]]\n* [[Banie]]\n; [[Zug]]: ein Verkehrsmittel", ["Banie", "Zug"]),
        ("* [[Abkürzung]] für [[Zugverkehr]]", ["Zugverkehr"]),
        ("* [[Weg]] eines Planeten, siehe [[Orbit]]", ["Orbit"]),
        ("* [[Eisenbahn]]\n** [[Straßenbahn]]", ["Eisenbahn", "Straßenbahn"]),
        ("* [[Spur]]\n== Siehe auch ==\n* [[Bahnhof]]\n== Orte ==\n* [[Banie]]", ["Spur", "Banie"]),
        ("* [[Spur]]\n'''Siehe auch:'''\n* [[Bahnhof]]\n* [[Bahner]]", ["Spur"]),
        ("* [[Spur]]\n;Siehe auch\n* [[Bahnhof]]", ["Spur"]),
        ("* Siehe auch: [[Bahnhof]]\n* [[Spur]]", ["Spur"]),
        ("* siehe auch:\n** [[Bahnhof]]\n* [[Spur]]", ["Spur"]),
        ("'''Bahn''' (von [[Mittelhochdeutsch|mhd.]] ban) steht für:\n* [[Spur]]", ["Spur"]),
        ("'''Bahn''' steht für [[Eisenbahn]].", ["Eisenbahn"]),
    ],
)
def test_which_link_is_the_sense(text, targets):
    assert [entry.target for entry in entries(text)] == targets


@pytest.mark.parametrize(
    ("text", "gloss"),
    [
        ("* [[Eisenbahn]], ein [[Verkehrsmittel]]", "ein Verkehrsmittel"),
        ("* [[Eisenbahn]] – Verkehrsmittel", "Verkehrsmittel"),
        ("* [[Eisenbahn]], Verkehrsmittel;", "Verkehrsmittel"),
        ("* [[Eisenbahn]]-Unternehmen", "Eisenbahn-Unternehmen"),
        ("* Weg eines Planeten, siehe [[Orbit]]", "Weg eines Planeten"),
        ("* in der Physik die [[Trajektorie]]", "in der Physik die Trajektorie"),
    ],
)
def test_the_gloss_is_the_entrys_description(text, gloss):
    assert [entry.gloss for entry in entries(text)] == [gloss]


def test_a_language_without_facts():
    text = "* la sigla de [[Red Nacional]], una [[empresa]]\n* el [[radón]]\n== See also ==\n* [[RNA]]"
    text = "En [[España]]:\n* En [[física]], una fuerza\n" + text
    assert [entry.target for entry in entries(text, "RN", "es")] == ["Red Nacional", "Radón"]


PARTS = [
    "\n* ",
    "\n** ",
    "\n; ",
    "\n",
    ":",
    ", ",
    " ",
    "[[A]]",
    "[[Bahn|b]]",
    "[[:en:C]]",
    "siehe",
    "Siehe auch",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=15).map("".join))
def test_any_page_gives_at_most_one_of_its_links_to_a_line(text):
    found = entries(text)
    assert {entry.target for entry in found} <= {"A", "Bahn"}
    assert len(found) <= len(parse_wikitext(text))
