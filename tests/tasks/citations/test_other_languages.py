import pytest

from sensemill import SensemillError, find_citations
from sensemill.tasks.citations import finder


def found(text, language):
    return [
        " | ".join(value for name, value in target._asdict().items() if value and name != "pinpoint")
        for citation in find_citations(text, language)
        for target in citation.targets
    ]


@pytest.mark.parametrize(
    ("citation", "expected"),
    [
        ("art. 43 ust. 1 pkt 9 ustawy o VAT", ["ustawa o VAT | 43"]),
        ("art. 5 ustawy z dnia 11 marca 2004 r. o podatku od towarów i usług", ["ustawa o VAT | 5"]),
        ("art. 14b § 1 Ordynacji podatkowej", ["Ordynacja podatkowa | 14b"]),
        (
            "art. 13 § 2 w zw. z art. 397 § 2 i z art. 98 k.p.c.",
            ["k.p.c. | 13", "k.p.c. | 397", "k.p.c. | 98"],
        ),
        ("art. 385 3 pkt 21 k.c.", ["k.c. | 385(3)"]),
        ("art. 385³ kc", ["k.c. | 385(3)"]),
        ("art. 9 ust. 1 dyrektywy VAT", ["dyrektywa 2006/112/WE | 9"]),
        ("art. 11 Prawa upadłościowego", ["Prawo upadłościowe | 11"]),
        ("art. 138 krio", ["k.r.o. | 138"]),
        ("art. 62 ustawy o przeciwdziałaniu narkomanii", ["ustawa o przeciwdziałaniu narkomanii | 62"]),
        ("Dz. U. z 2025 r. poz. 775", ["Dz.U. 2025 poz. 775"]),
        ("sygn. I FSK 25/20", ["NSA | I FSK 25/20"]),
        ("wyrok SN z dnia 26 kwietnia 2013 r., IICSK 459/12", ["SN | 2013-04-26 | II CSK 459/12"]),
        ("0112-KDIL3.4012.367.2026.2.AK", ["0112-KDIL3.4012.367.2026.2.AK"]),
        ("C-180/10", ["TSUE | C-180/10"]),
    ],
)
def test_polish(citation, expected):
    assert found(citation, "pl") == found(f"Wynika to z {citation}, co jest bezsporne.", "pl") == expected


@pytest.mark.parametrize(
    ("citation", "expected"),
    [
        ("ч. 1 ст. 315 КАС України", ["КАС України | 315"]),
        ("частини першої статті 309", ["309"]),
        (
            "статтями 328-329 Кодексу адміністративного судочинства України",
            ["КАС України | 328", "КАС України | 329"],
        ),
        ("статтею 54 Закону № 796-ХІІ", ["Закон № 796-XII | 54"]),
        ("у справі № 160/28752/23", ["160/28752/23"]),
        (
            "постанові Верховного Суду від 17 грудня 2019 року у справі №160/8324/19",
            ["ВС | 2019-12-17 | 160/8324/19"],
        ),
        ("у справах №527/1655/17, №3/24/18", ["527/1655/17", "3/24/18"]),
    ],
)
def test_ukrainian(citation, expected):
    assert found(citation, "uk") == found(f"Як зазначено, {citation} суд дійшов висновку.", "uk") == expected


def test_english():
    pytest.importorskip("eyecite")
    text = "Roe v. Wade, 410 U.S. 113 (1973). Id. at 125. See 42 U.S.C. § 1983; "
    text += "section 3(1) of the Human Rights Act 1998; [2019] UKSC 0041."
    assert found(text, "en") == [
        "scotus | 410 U.S. 113",
        "scotus | 410 U.S. 113",
        "42 U.S.C. | 1983",
        "Human Rights Act 1998 | 3",
        "[2019] UKSC 41",
    ]


def test_english_without_the_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(finder, "has_eyecite", lambda: False)
    monkeypatch.setattr(finder, "finder_of", finder.finder_of.__wrapped__)
    with pytest.raises(SensemillError, match=r"pip install .*\[english\]"):
        find_citations("410 U.S. 113", "en")
