import unicodedata

import pytest

from sensemill import SensemillError, find_citations
from sensemill.tasks.citations.cases import court_key, docket_key, docket_keys
from sensemill.tasks.citations.finder import Finder, spell_law

FRAMES = ("{}", "Das folgt aus {} und ist geklärt.", "Die Klage hat keinen Erfolg (vgl. {}).")


def targets(text):
    return [target for citation in find_citations(text) for target in citation.targets]


def filled(target):
    return {name: value for name, value in target._asdict().items() if value}


def spans(text):
    return [(text[citation.start : citation.end], citation.kind) for citation in find_citations(text)]


STATUTES = {
    "§ 80 Abs. 5 i.V.m. § 123 VwGO": "80 VwGO, 123 VwGO",
    "§ 80 Abs. 5 i. V. m. § 123 VwGO": "80 VwGO, 123 VwGO",
    "§ 80 Abs. 5 in Verbindung mit § 123 VwGO": "80 VwGO, 123 VwGO",
    "§ 160 Abs 2 Nr 3 iVm § 160a Abs 2 S 3 SGG": "160 SGG, 160a SGG",
    "§ 173 VwGO i.V.m. § 251 ZPO": "173 VwGO, 251 ZPO",
    "Art. 2 Abs. 1 i.V.m. Art. 1 Abs. 1 GG": "2 GG, 1 GG",
    "Artikel 2 Absatz 2 Satz 2 in Verbindung mit Artikel 104 Absatz 2 des Grundgesetzes": "2 GG, 104 GG",
    "Art. 6 Abs. 1 Buchst. f DSGVO": "6 DSGVO",
    "Art. 3 Abs. 1 Buchstabe c) Markenrichtlinie": "3 Markenrichtlinie",
    "§§ 812 ff. BGB": "812 BGB",
    "Art. 3 („Freie Rechtswahl“) Abs. 1 der Rom-I-Verordnung": "3 Rom-I-VO",
    "§ 4 der Förderricht-\nlinie": "4 Förderrichtlinie",
    "§§ 1 bis 3 KSchG": "1 KSchG, 2 KSchG, 3 KSchG",
    "§§ 305-305c BGB": "305 BGB, 305a BGB, 305b BGB, 305c BGB",
    "§§ 1 bis 240 BGB": "1 BGB, 240 BGB",
    "§§ 280 Abs. 1, 281 BGB": "280 BGB, 281 BGB",
    "§ 280 Abs. 1, 3 BGB": "280 BGB",
    "§ 52 Abs. 1 bis 3 GKG": "52 GKG",
    "§§ 708 Nr. 11, 711 ZPO": "708 ZPO, 711 ZPO",
    "§§ 823 Abs. 2 BGB, 263 StGB": "823 BGB, 263 StGB",
    "§§ 167 VwGO, 708 Nr. 11, 711 ZPO": "167 VwGO, 708 ZPO, 711 ZPO",
    "§ 823 I BGB": "823 BGB",
    "§242 BGB": "242 BGB",
    "§ 23 BGB": "23 BGB",
    "§ 4 SGB 5": "4 SGB V",
    "§ 22 Abs 1 Satz 1 SGB II": "22 SGB II",
    "§ 4 Absatz 2 des Allgemeinen Eisenbahngesetzes": "4 AEG",
    "§ 823 des Bürgerlichen Gesetzbuchs": "823 BGB",
    "§ 823 Bürgerliches Gesetzbuch": "823 BGB",
    "§ 14 Abs. 2 des Teilzeit- und Befristungsgesetzes": "14 TzBfG",
    "§ 3 des Gesetzes gegen den unlauteren Wettbewerb": "3 UWG",
    "§ 7 des Zweiten Buches Sozialgesetzbuch": "7 SGB II",
    "§ 114 der Zivilprozessordnung": "114 ZPO",
    "§ 7 der Straßenverkehrs-Ordnung": "7 StVO",
    "§ 2 Abs. 1 der 35. BImSchV": "2 35. BImSchV",
    "§ 21 des Sächsischen Naturschutzgesetzes": "21 Sächsisches Naturschutzgesetz",
    "§ 6 der Hessischen Bauordnung": "6 Hessische Bauordnung",
    "§ 6 BauO NRW": "6 BauO NRW",
    "Art. 3 der Richtlinie 93/13/EWG": "3 Richtlinie 93/13/EWG",
    "Art. 3 der Richtlinie 93/13": "3 Richtlinie 93/13/EWG",
    "Art. 17 der Verordnung (EU) 2016/679": "17 DSGVO",
    "Art. 8 Nr. 1 der Verordnung Nr. 1215/2012": "8 EuGVVO",
    "Art. 3 der Verordnung (EG) Nr. 883/2004": "3 Verordnung (EG) Nr. 883/2004",
    "Art. 267 des Vertrags über die Arbeitsweise der Europäischen Union": "267 AEUV",
    "Art. 6 Abs. 1 der Europäischen Menschenrechtskonvention": "6 EMRK",
}


@pytest.mark.parametrize(("citation", "expected"), STATUTES.items())
def test_statutes_give_each_section_with_its_law(citation, expected):
    for frame in FRAMES:
        assert ", ".join(f"{t.section} {t.law}" for t in targets(frame.format(citation))) == expected


@pytest.mark.parametrize(
    ("citation", "kind", "expected"),
    [
        ("§§ 812 ff. BGB", "law", [{"law": "BGB", "section": "812", "following": "ff."}]),
        (
            "§ 111i Abs. 2 StPO a.F.",
            "law",
            [{"law": "StPO", "section": "111i", "pinpoint": "Abs. 2", "version": "a.F."}],
        ),
        (
            "§ 4 Absatz 2 des Allgemeinen Eisenbahngesetzes",
            "law",
            [{"law": "AEG", "section": "4", "pinpoint": "Absatz 2"}],
        ),
        (
            "BGH, Urteil vom 3. Mai 2019 - V ZR 1/18, NJW 2019, 2310 Rn. 12",
            "case",
            [
                {
                    "court": "BGH",
                    "date": "2019-05-03",
                    "docket": "V ZR 1/18",
                    "reporter": "NJW 2019, 2310",
                    "pinpoint": "Rn. 12",
                }
            ],
        ),
        (
            "Oberlandesgericht Hamm, Beschl. v. 2.11.2020 - 15 W 34/20",
            "case",
            [{"court": "OLG Hamm", "date": "2020-11-02", "docket": "15 W 34/20"}],
        ),
        ("OVG Hamburg, NordÖR 2016, 413", "case", [{"court": "OVG Hamburg", "reporter": "NordÖR 2016, 413"}]),
        ("ECLI:EU:C:2020:559", "case", [{"court": "EuGH", "ecli": "ECLI:EU:C:2020:559"}]),
        ("Gehrlein, WM 2017, 1385", "literature", [{"author": "Gehrlein", "reporter": "WM 2017, 1385"}]),
        ("BT-Drucks. 17/6906, S. 52", "literature", [{"reporter": "BT-Drs. 17/6906", "pinpoint": "S. 52"}]),
        (
            "BeckOK BGB/Förster, 77. Ed., § 823 Rn. 268",
            "literature",
            [{"author": "Förster", "work": "BeckOK BGB, 77. Ed.", "pinpoint": "§ 823 Rn. 268"}],
        ),
    ],
)
def test_whole_spans_and_targets(citation, kind, expected):
    for frame in FRAMES[::2]:
        assert spans(frame.format(citation)) == [(citation, kind)]
        assert list(map(filled, targets(frame.format(citation)))) == expected


def test_a_reporter_series_carries_on_to_the_next_volume():
    found = targets("Das ist geklärt (vgl. BVerfGE 65, 1 <43>; 120, 274 <312>).")
    assert [(t.court, t.reporter, t.pinpoint) for t in found] == [
        ("BVerfG", "BVerfGE 65, 1", "43"),
        ("BVerfG", "BVerfGE 120, 274", "312"),
    ]


def test_a_court_is_named_once_for_a_list():
    text = "So BVerwG, Urteile vom 3. Mai 2019 - 9 A 12.19 - und vom 4. Juni 2020 - 4 C 3.18 -."
    assert [(t.court, t.date, t.docket) for t in targets(text)] == [
        ("BVerwG", "2019-05-03", "9 A 12/19"),
        ("BVerwG", "2020-06-04", "4 C 3/18"),
    ]


def test_both_spellings_of_a_docket_have_one_key_and_keep_their_text():
    text = "BVerwG 9 A 12.19 and BVerwG 9 A 12/19"
    assert spans(text.replace(" and", ";")) == [("BVerwG 9 A 12.19", "case"), ("BVerwG 9 A 12/19", "case")]
    assert [target.docket for target in targets(text)] == ["9 A 12/19"] * 2


@pytest.mark.parametrize(
    ("spelling", "key"),
    [
        ("9 A 12.19", "9 A 12/19"),
        ("V\xa0ZR  1/18", "V ZR 1/18"),
        ("1 BvR 0123/2019", "1 BvR 123/19"),
        ("5 HK O 17/15", "5 HK O 17/15"),
        ("(4) 151 AuslA 159/13 (97/14)", "151 AuslA 159/13"),
        ("C‑311/18", "C-311/18"),
        ("B 2 U 3/13 R", "B 2 U 3/13 R"),
        ("20 NE 20.123", "20 NE 20.123"),
        ("unheard of", "unheard of"),
    ],
)
def test_docket_keys(spelling, key):
    assert docket_key(spelling) == key


def test_headers_of_rulings():
    assert docket_keys("1 BvR 1/18, 1 BvR 2/18, 3/18") == ["1 BvR 1/18", "1 BvR 2/18", "1 BvR 3/18"]
    assert court_key("Oberlandesgericht Hamm 4. Senat") == "OLG Hamm"
    assert court_key("OVG Münster") == court_key("Oberverwaltungsgericht für das Land Nordrhein-Westfalen")
    assert (
        court_key("LG Frankfurt am Main")
        == court_key("Landgericht Frankfurt")
        != court_key("LG Frankfurt (Oder)")
    )
    assert court_key("LG München I") != court_key("LG München II")
    assert court_key("AG Bad Homburg") != court_key("AG Bad Segeberg")


@pytest.mark.parametrize(
    "citation",
    [
        "BGH, Urteil vom 3. Mai 2019 - V ZR 1/18",
        "§ 160 Abs 2 Nr 3 iVm § 160a Abs 2 S 3 SGG",
        "§ 823 des Bürgerlichen Gesetzbuchs",
        "§ 111i Abs. 2 StPO a.F.",
        "BVerfGE 65, 1 <43>; 120, 274 <312>",
        "Gehrlein, WM 2017, 1385",
    ],
)
def test_line_breaks_and_odd_spaces_change_nothing(citation):
    variants = [citation.replace(" ", space) for space in ("\xa0", "\u202f", "  ", "\r\n")]
    variants += [f"{citation[:i]}\n{citation[i + 1 :]}" for i, letter in enumerate(citation) if letter == " "]
    variants += [unicodedata.normalize("NFD", citation), citation.replace("Gesetz", "Ge\xadsetz")]
    for variant in variants:
        assert targets(f"Vgl. {variant}.") == targets(f"Vgl. {citation}."), variant


EARLIER = (
    "Das ist geklärt (BGH, Urteil vom 3. Mai 2019 - V ZR 1/18; "
    "BGH, Beschluss vom 4. Juni 2020 - XII ZB 7/19; "
    "Senat, Urteil vom 1. März 2017 - 4 U 5/16; BVerfGE 65, 1; Seer in Tipke/Kruse, AO, § 149 Rz 28; "
    "Gehrlein, WM 2017, 1385). Daran ist festzuhalten "
)


@pytest.mark.parametrize(
    ("again", "expected"),
    [
        ("BGH, a.a.O., Rn. 12", {"docket": "XII ZB 7/19", "pinpoint": "Rn. 12"}),
        ("BGH aaO", {"docket": "XII ZB 7/19"}),
        ("BGH, Urteil vom 3. Mai 2019, a. a. O., Rn. 5", {"docket": "V ZR 1/18", "pinpoint": "Rn. 5"}),
        ("BVerfG, a.a.O.", {"reporter": "BVerfGE 65, 1"}),
        ("Senat, a.a.O.", {"docket": "4 U 5/16"}),
        ("BAG, a.a.O.", {"court": "BAG", "docket": None}),
        ("Gehrlein, a.a.O., S. 1387", {"reporter": "WM 2017, 1385", "pinpoint": "S. 1387"}),
        ("Drüen in Tipke/Kruse, a.a.O., § 4 Rz 3", {"author": "Drüen", "work": "Tipke/Kruse, AO"}),
        ("a.a.O.", {"author": "Gehrlein", "reporter": "WM 2017, 1385"}),
    ],
)
def test_a_back_reference_gets_the_target_that_it_repeats(again, expected):
    text = f"{EARLIER}({again})."
    last = find_citations(text)[-1]
    assert text[last.start : last.end] == again
    assert {name: getattr(last.targets[0], name) for name in expected} == expected


def test_back_references_cross_passages_but_not_rulings():
    passages = [
        ("reasons", "Vgl. Senat, Urteil vom 3. Mai 2019 - 4 U 5/18."),
        ("reasons", "So auch Senat, a.a.O."),
    ]
    finder = Finder("de")
    _, (again,) = finder.find_in_ruling(passages, "Oberlandesgericht Hamm")
    assert (again.targets[0].court, again.targets[0].docket) == ("OLG Hamm", "4 U 5/18")
    assert finder.find("Das ist geklärt (a.a.O.).") == []


def test_the_norm_and_vorinstanz_headers():
    norms = "§ 78 Abs 3 Nr 3 AsylVfG 1992, § 4 SGB 5, Art 3 EWGRL 13/93, Nr 3100 RVG-VV"
    history = (
        "vorgehend VG Stuttgart, 5. April 2019, Az: 17 K 2038/19, Beschluss\n"
        "nachgehend BGH, 3. Mai 2020, Az: V ZR 1/19"
    )
    laws, cases = Finder("de").find_in_ruling([("norms", norms), ("history", history)])
    assert [(t.law, t.section, t.version) for citation in laws for t in citation.targets] == [
        ("AsylVfG", "78", "1992"),
        ("SGB V", "4", None),
        ("Richtlinie 93/13/EWG", "3", None),
        ("RVG-VV", "3100", None),
    ]
    assert [filled(citation.targets[0]) for citation in cases] == [
        {"court": "VG Stuttgart", "date": "2019-04-05", "docket": "17 K 2038/19"},
        {"court": "BGH", "date": "2020-05-03", "docket": "V ZR 1/19"},
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Die Miete beträgt seit dem 3. Mai 2019 monatlich 242 Euro.",
        "Der Bundesgerichtshof hat die Art der Klage nicht geprüft.",
        "Im Schuljahr 2018/19 erhielt er 3/10 des Betrags.",
        "Die Müller GmbH & Co. KG schloss mit der Bahn AG einen Mietvertrag.",
    ],
)
def test_plain_prose_cites_nothing(text):
    assert find_citations(text) == []


def test_laws_are_spelled_as_lawyers_do():
    assert [spell_law("BGB", "823"), spell_law("GG", "3"), spell_law("BGB", None)] == [
        "§ 823 BGB",
        "Art. 3 GG",
        "BGB",
    ]


def test_an_unknown_language_is_named():
    with pytest.raises(SensemillError, match=r"'xx'.*de, en, pl, uk"):
        find_citations("§ 1 BGB", "xx")


@pytest.mark.parametrize("link", [" und ", " sowie ", ", und ", "; "])
@pytest.mark.parametrize(
    "works",
    [
        ("BT-Drs. 17/2345 S. 11", "BT-Drs. 17/3456 S. 8"),
        ("Maurer, Staatsrecht, 6. Aufl., § 8 Rn. 4", "Lange in Weber/Roth, VwGO, § 40 Rn. 12"),
    ],
)
def test_works_in_a_row_are_told_apart(works, link):
    assert spans(f"Das ist geklärt (vgl. {link.join(works)}).") == [(work, "literature") for work in works]


@pytest.mark.parametrize("name", ["KraftTV", "TV Demografie", "Medienstaatsvertrag", "WindBeschlG"])
def test_an_unknown_name_of_a_law_is_found_without_a_section(name):
    assert spans(f"Der Kläger meint, dass der {name} hier nicht gilt.") == [(name, "law")]
