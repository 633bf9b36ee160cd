import tarfile

import pytest

from sensemill.tasks.wiki.pages import Page
from sensemill.tasks.wiki.wiktionary import noun_senses
from sensemill.tasks.wikitext.site import Site
from tests.data import shared

ENGLISH = """==English==
===Noun===
# {{lb|en|finance}} A firm that keeps [[money]].
#: {{ux|en|My '''bank''' is shut.}}
#* A quotation.
# {{plural of|en|ban}}
===Verb===
# To tilt.
===Proper noun===
# A village.
==Dutch==
===Noun===
# A bench.
"""
POLISH = """== zamek ({{język polski}}) ==
{{znaczenia}}
''rzeczownik, rodzaj męskorzeczowy''
: (1.1) [[warowny|warowna]] budowla
: (1.2) zapięcie kurtki
{{odmiana}}
: (1.1) zamek, zamku
{{przykłady}}
: (1.2) ''Zepsuł się zamek.''
"""


def senses(text, language):
    rows = noun_senses(Page(1, 1, "word", text, None), Site.of(language))
    return [(gloss, is_name, sentences) for _, _, gloss, is_name, _, sentences in rows]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        (
            ENGLISH,
            "en",
            [("A firm that keeps money.", False, ["My bank is shut."]), ("A village.", True, [])],
        ),
        (POLISH, "pl", [("warowna budowla", False, []), ("zapięcie kurtki", False, ["Zepsuł się zamek."])]),
    ],
)
def test_only_the_nouns_of_the_wiktionarys_own_language(text, language, expected):
    assert senses(text, language) == expected


def test_real_german_entries():
    with tarfile.open(shared("data/senses/german-wiktionary-pages.tar.xz")) as pages:
        entries = {member.name: senses(pages.extractfile(member).read().decode(), "de") for member in pages}
    train, *_, place = entries["Zug.txt"]
    assert train[0].startswith("mehrere hintereinandergekoppelte Fahrzeuge")
    assert train[1:] == (False, ["Dies ist der Zug nach nirgendwo."])
    assert place[1]
    assert entries["Kiefer.txt"][1][0] == "Holz aus Kiefern"
    assert entries["reden.txt"] == entries["milliard.txt"] == []
