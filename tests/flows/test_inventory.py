import pytest

from sensemill.schemas.errors import InputError
from tests.data import shared
from tests.dumps import column, listing, page, spans, write_dump

BAHN = [
    listing(1, "Bahn", "[[Eisenbahn]], Verkehrsmittel auf [[Schiene]]n", "[[Umlaufbahn]]"),
    page(2, "Eisenbahn", "Die Eisenbahn ist ein Verkehrsmittel. Die Bahn fährt.\n\nSie ist alt."),
    page(3, "Umlaufbahn", "Eine Umlaufbahn ist der Weg um einen Stern. Sie ist rund."),
]
VERFAHREN = [
    listing(
        1,
        "Verfahren",
        "[[Methode]], planmäßiges Vorgehen zur Lösung einer Aufgabe",
        "[[Algorithmus]], eindeutiges Vorgehen zur Lösung einer Aufgabe in Schritten",
        "[[Prozess]], Rechtsstreit vor Gericht",
        "[[Verfahren (Film)]], Spielfilm von Erika Muster",
    ),
    page(5, "Text", "Ein [[Methode|Verfahren]], [[Methode|Verfahren]], [[Algorithmus|Verfahren]]."),
    page(6, "Mehr", "Vor Gericht: [[Prozess|Verfahren]]. Im Kino: [[Verfahren (Film)|Verfahren]]."),
]


@pytest.fixture
def mill(build, tmp_path, store_path):
    """Build from these pages and settings, and give the senses' titles."""

    def run(*pages, language="de", **inventory):
        source = write_dump(tmp_path / "dump.xml", *pages, language=language)
        build("wiki", wiki={"sources": [source]}, inventory=inventory)
        return column(store_path, "senses", "title")

    return run


def use(text, page_id=9):
    return page(page_id, f"Text {page_id}", text)


def test_a_listed_sense_stays_without_examples_and_has_a_gloss(mill, store_path):
    mill(*BAHN, listing(4, "Zug", "[[Zug (Schach)]]"))
    assert column(store_path, "senses", "word", "title", "gloss", "examples") == [
        ("Bahn", "Eisenbahn", "Verkehrsmittel auf Schienen", 0),
        ("Bahn", "Umlaufbahn", "Eine Umlaufbahn ist der Weg um einen Stern.", 0),
        ("Zug", "Zug (Schach)", "Zug (Schach)", 0),
    ]


@pytest.mark.parametrize(
    ("marker", "others", "is_listing"),
    [
        ("{{Begriffsklärung}}", [], True),
        ("{{ vorlage:begriffsklärung |x}}", [], True),
        ("__DISAMBIG__", [], True),
        ("[[Kategorie:Begriffsklärung|K]]", [], True),
        ("{{BKL}}", [("BKL", "{{Kasten}}"), ("Kasten", "<includeonly>__DISAMBIG__</includeonly>")], True),
        ("{{BKL}}", [("BKL", "#REDIRECT [[Vorlage:Kasten]]"), ("Kasten", "__DISAMBIG__")], True),
        ("[[Kategorie:Wort]]", [("Kasten", "__DISAMBIG__[[Kategorie:Wort]]")], True),
        (
            "[[Kategorie:Fehler]]",
            [("Kasten", "__DISAMBIG__[[Kategorie:Fehler]]"), ("X", "[[Kategorie:Fehler]]")],
            False,
        ),
        ("{{Hinweis}}", [("Hinweis", "<noinclude>{{Begriffsklärung}} __DISAMBIG__</noinclude>")], False),
        ("{{Hinweis}}", [("Hinweis", "{{#if:{{{1|}}}|{{Begriffsklärung}}}}")], False),
        ("{{Hinweis}}", [("Hinweis", "{{#if:{{{liste|}}}|[[A|b]] {{c|d}} __DISAMBIG__}}")], False),
        ("{{Hinweis}}", [("Hinweis", "{{#if:{{{nocat|}}}||__DISAMBIG__}}")], True),
        ("{{Begriffsklärungshinweis}}", [], False),
        ("<!-- {{Begriffsklärung}} --><nowiki>__DISAMBIG__</nowiki>", [], False),
    ],
)
def test_what_marks_a_disambiguation_page(mill, marker, others, is_listing):
    templates = [page(10 + n, f"Vorlage:{name}", text, namespace=10) for n, (name, text) in enumerate(others)]
    title = "Kiefer" if is_listing else "Kiefer (Begriffsklärung)"
    titles = mill(page(1, title, f"* [[Kiefern]]\n* [[Kiefer (Anatomie)]]\n{marker}"), *templates)
    assert titles == ["Kiefern", "Kiefer (Anatomie)"] * is_listing


def test_an_old_wiki_lists_its_templates(mill):
    message = page(2, "MediaWiki:Disambiguationspage", "* [[Vorlage:Dp]]", namespace=8)
    assert mill(page(1, "Bank", "* [[Sofa]]\n{{dp}}"), message, language="nl") == ["Sofa"]


def test_the_main_article_is_a_sense_and_other_listings_are_not(mill):
    entries = [
        "[[Bank (Möbel)]]",
        "[[Banken]]",
        "[[Sandbank (Begriffsklärung)]]",
        "[[:Kategorie:Bank]]",
        "[[wikt:Bank]]",
    ]
    pages = [listing(1, "Bank (Begriffsklärung)", *entries), page(2, "Bank", "Geld."), listing(3, "Banken")]
    assert mill(*pages) == ["Bank (Möbel)", "Bank"]


def test_a_link_that_begins_the_descriptions_of_many_words_is_no_sense(mill):
    pages = [listing(n, word, "[[Ortsteil]] von [[Neustadt]]") for n, word in enumerate(["Au", "Berg"], 2)]
    assert mill(listing(1, "Bahn", "[[Ortsteil]] von [[Altstadt]]", "[[Spur]] im Schnee"), *pages) == ["Spur"]


def test_padded_targets_and_redirects_lead_to_one_sense(mill, store_path):
    titles = mill(
        listing(1, "Schloss", "[[Schloss (Technik)]]", "[[Türschloss]]"),
        page(2, "Schloss (Technik)", "Es sperrt."),
        page(3, "Türschloss", "#redirect[[Riegel]]", redirect="Riegel"),
        page(4, "Riegel", redirect="Schloss (Technik)"),
        page(5, "Kreis", redirect="Kreis"),
        use(
            "[[ Schloss_(Technik) |Schloss]] und [[Schloss (Technik)|Schloss]], "
            "[[türschloss|Schloss]], [[Kreis]]"
        ),
    )
    assert titles == ["Schloss (Technik)"]
    assert spans(store_path) == [("Schloss", "Schloss (Technik)")] * 3


def test_sections(mill, store_path):
    mill(
        listing(1, "Zug", "[[Schach#Regeln]], ein Spielschritt", "[[Zug (Eisenbahn)]]"),
        page(2, "Schach", "Schach ist ein Spiel."),
        page(3, "Schachzug", "#WEITERLEITUNG [[Schach#Regeln]]", redirect="Schach"),
        use("[[Schachzug|Zug]], [[Schach#Regeln|Zug]], [[Schach|Zug]], [[Zug (Eisenbahn)#Arten|Zug]]"),
    )
    assert [title for _, title in spans(store_path)] == ["Schach#Regeln", "Schach#Regeln", "Zug (Eisenbahn)"]


@pytest.mark.parametrize(
    ("text", "settings", "anchors"),
    [
        ("𝔸 Zwei [[Eisenbahn|Bahnen]] und drei [[Eisenbahn|Bahn]]en.", {}, ["Bahnen", "Bahnen"]),
        ("DIE [[Eisenbahn|BAHN]] KOMMT.", {}, ["BAHN"]),
        ("Zwei [[Eisenbahn|Bahnen]].", {"inflected": False}, []),
        ("[[Eisenbahn|Bahn]]höfe, Straßen[[Eisenbahn|Bahn]] und [[Eisenbahn]]", {}, []),
        ("[[Eisenbahn|Bahn]]höfe und [[Eisenbahn]]", {"any_anchor": True}, ["Bahnhöfe", "Eisenbahn"]),
        ("* [[Eisenbahn|Bahn]]\n* Er fuhr mit der [[Eisenbahn|Bahn]]", {}, ["Bahn"]),
        (
            "Die [[Eisenbahn|Bahn]] ist {{Unbekannt|1}} m lang. Zwei [[Eisenbahn|Bahnen]] fahren.",
            {},
            ["Bahnen"],
        ),
        (
            "Zwei [[Eisenbahn|Bahnen]] fahren. Die [[Eisenbahn|Bahn]] ist ca. {{Unbekannt|1}} m lang.",
            {},
            ["Bahnen"],
        ),
        ("Nichts.", {"own_article": True}, ["Bahn"]),
    ],
)
def test_what_is_an_example(mill, store_path, text, settings, anchors):
    mill(*BAHN, use(text), **settings)
    assert spans(store_path) == [(anchor, "Eisenbahn") for anchor in anchors]


@pytest.mark.parametrize("links", [4, 5])
def test_an_unlisted_sense_needs_five_links(mill, store_path, links):
    text = "Die [[Piste|Bahnen]], [[Piste#Belag|Bahn]]" + ", [[Piste|Bahn]]" * (links - 2) + " [[Bahn]]" * 6
    assert mill(*BAHN, use(text))[2:] == ["Piste"] * (links == 5)
    assert len(spans(store_path)) == (5 if links == 5 else 0)


def test_the_thesis_rules(mill, store_path):
    paragraphs = "\n\n".join(f"Absatz {number} über die [[Eisenbahn]]." for number in range(100))
    rules = {"min_examples": 14, "any_anchor": True, "own_article": True, "split_by": "paragraph"}
    assert mill(*BAHN, use(paragraphs), **rules) == ["Eisenbahn"]
    assert column(store_path, "senses", "examples") == [102]
    assert ("Sie ist alt.", "Eisenbahn") in spans(store_path)
    assert set(column(store_path, "examples", "split")) == {"train", "dev", "test"}


def test_an_article_has_one_split_and_keeps_it(mill, store_path):
    text = "Die [[Eisenbahn|Bahn]] fährt.\n\nDie [[Umlaufbahn|Bahn]] ist rund."
    mill(*BAHN, *(use(text, page_id) for page_id in range(10, 610)))
    before = set(column(store_path, "examples", "page_id", "split"))
    splits = list(dict(before).values())
    assert len(before) == 600
    assert 40 < splits.count("dev") < 80 and 40 < splits.count("test") < 80
    mill(*BAHN, *(page(page_id, f"Umbenannt {page_id}", "Neu. " + text) for page_id in range(300, 610)))
    assert set(column(store_path, "examples", "page_id", "split")) < before


def test_ids_survive_renames_new_articles_and_absence(mill, store_path):
    mill(listing(1, "Bahn", "[[Eisenbahn]]", "[[Piste]]", "[[Umlaufbahn]]"), *BAHN[1:])
    before = column(store_path, "senses", "sense_id")
    mill(listing(1, "Bahn", "[[Eisenbahn]]"), BAHN[1])
    titles = mill(
        listing(1, "Bahn (Begriffsklärung)", "[[Eisenbahn]]", "[[Piste]]", "[[Orbit]]", "[[Umlaufbahn]]"),
        page(2, "Schienenbahn", "Umbenannt."),
        page(20, "Eisenbahn", redirect="Schienenbahn"),
        page(21, "Piste", "Neu geschrieben."),
        page(3, "Orbit", "Umbenannt."),
        page(22, "Umlaufbahn", "Ein anderer Artikel unter dem alten Titel."),
    )
    assert titles == ["Schienenbahn", "Piste", "Orbit", "Umlaufbahn"]
    assert column(store_path, "senses", "sense_id") == [*before, "de:Bahn:22"]


@pytest.mark.parametrize(
    ("entry", "article", "is_name"),
    [
        ("[[X]] (1901–1980), Malerin", "", True),
        ("[[X]] (* 1970), Maler", "", True),
        ("[[X]], Gemeinde im Landkreis Harz", "", True),
        ("[[X]], Ortsteil von Neustadt", "", True),
        ("[[X]], deutsches Verkehrsunternehmen", "", True),
        ("[[X]]", "X ist eine Stadt in Polen.", True),
        ("[[X]]", "X malt.\n{{Personendaten}}", True),
        ("[[X]]", "Ein X ist ein Turm.\n\nEiner steht bei {{Coordinate|NS=1|EW=2}}", False),
        ("[[Bahn (Film)]]", "", True),
        ("[[Bahn (Film)]]", "Als Bahn bezeichnet man den Weg der Kamera.", False),
        ("[[X]], Unternehmen, das Kredite vergibt", "", False),
        ("[[X]], Ort der Verhandlung", "", False),
        ("[[X]], Einfluss der Schwerkraft", "", False),
        ("[[X]], französisches Längenmaß", "", False),
    ],
)
def test_proper_names(mill, store_path, entry, article, is_name):
    mill(listing(1, "Bahn", entry), page(2, entry[2:].partition("]")[0], article))
    assert column(store_path, "senses", "is_name") == [is_name]


def test_capitals_tell_names_where_nouns_have_none(mill, store_path):
    text = "We like an [[Apple (fruit)|apple]], but not [[Apple (maker)|Apple]]. " * 3
    mill(listing(1, "Apple", "[[Apple (fruit)]]", "[[Apple (maker)]]"), use(text), language="en")
    assert column(store_path, "senses", "is_name", "examples") == [(False, 3), (True, 3)]


def test_names_can_be_removed(mill, store_path):
    assert mill(*VERFAHREN, keep_names=False) == ["Methode", "Algorithmus", "Prozess"]
    assert len(spans(store_path)) == 4


@pytest.mark.parametrize(
    ("granularity", "counts"),
    [
        (1, {"Methode": 2, "Algorithmus": 1, "Prozess": 1}),
        (0.5, {"Methode": 3, "Prozess": 1}),
        (0, {"Methode": 4}),
    ],
)
def test_senses_that_are_hard_to_tell_apart_merge_first(mill, store_path, granularity, counts):
    mill(*VERFAHREN, granularity=granularity)
    assert dict(column(store_path, "senses", "title", "examples")) == counts | {"Verfahren (Film)": 1}


def test_a_wiktionary_adds_senses(mill, build, tmp_path, store_path):
    def entry(page_id, word, *lines):
        head = f"== {word} ({{{{Sprache|Deutsch}}}}) ==\n=== {{{{Wortart|Substantiv|Deutsch}}}} ===\n"
        return page(page_id, word, head + "\n".join(["{{Bedeutungen}}", *lines]))

    meanings = [
        ":[1] kurz für [[Eisenbahn]]",
        ":[2] breiter Streifen",
        "{{Beispiele}}",
        ":[2] Zwei ''Bahnen'' Stoff.",
    ]
    entries = [
        entry(1, "Bahn", *meanings),
        entry(2, "Hahn", ":[1] Vogel", ":[2] Ventil"),
        entry(3, "Ei", ":[1] Keim"),
    ]
    mill(*BAHN)
    build("wiki", wiki={"sources": [write_dump(tmp_path / "words.xml", *entries, name="dewiktionary")]})
    added = ["Bahn (breiter Streifen)", "Hahn (Vogel)", "Hahn (Ventil)"]
    assert mill(*BAHN, use("Eine neuere Ausgabe."))[2:] == added
    assert spans(store_path) == [("Bahnen", "Bahn (breiter Streifen)")]
    assert mill(*BAHN, wiktionary=False) == ["Eisenbahn", "Umlaufbahn"]


EDITS = """Meine Bedeutungen;;;;\r
Action;Word;Sense;Into;Gloss\r
merge;Verfahren;Algorithmus;Methode;\r
;;;;\r
Drop;Verfahren;Verfahren (Film);;\r
add;Verfahren;Irrfahrt;;das Abkommen vom Weg\r
name;Verfahren;Prozess;;\r
drop;Verfahren;Tippfehler;;\r
"""


def test_edits_survive_refreshes_renames_and_the_loss_of_their_file(mill, tmp_path, store_path):
    edits = tmp_path / "edits.csv"
    edits.write_bytes(EDITS.encode("utf-8-sig"))
    pages = [*VERFAHREN, use("Das [[Irrfahrt|Verfahren]] im Wald.")]
    mill(*pages, page(7, "Algorithmus", "Alt."), edits=str(edits))
    expected = [("Methode", False, 3), ("Prozess", True, 1), ("Irrfahrt", False, 1)]
    assert column(store_path, "senses", "title", "is_name", "examples") == expected
    assert column(store_path, "senses", "gloss")[2] == "das Abkommen vom Weg"
    assert column(store_path, "rejects", "source") == ["the edit 'drop Verfahren Tippfehler'"]
    edits.unlink()
    mill(*(text.replace("Algorithmus", "Rechenweg") for text in pages), page(7, "Rechenweg", "Umbenannt."))
    assert column(store_path, "senses", "title", "is_name", "examples") == expected
    assert len(mill(*pages, edits="")) == 4


def test_edits_that_merge_in_a_circle_add_a_word_or_drop_one(mill, tmp_path):
    rows = [
        "merge,Bahn,Eisenbahn,Umlaufbahn",
        "merge,Bahn,Umlaufbahn,Eisenbahn",
        "add,Rüge,Tadel",
        "drop,Zug",
    ]
    (tmp_path / "e.csv").write_text("\n".join(["action,word,sense,into", *rows]), encoding="utf-8")
    assert mill(*BAHN, listing(4, "Zug", "[[Luftzug]]"), edits=str(tmp_path / "e.csv")) == [
        "Umlaufbahn",
        "Tadel",
    ]


@pytest.mark.parametrize(("row", "cause"), [("join,Bahn,A", "no action 'join'"), ("merge,Bahn,A", "'into'")])
def test_a_bad_edit_names_its_line(mill, tmp_path, row, cause):
    (tmp_path / "e.csv").write_text(f"action,word,sense\n{row}\n")
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        mill(*BAHN, edits=str(tmp_path / "e.csv"))


def test_the_german_sense_dump(build, store_path):
    build("wiki", wiki={"sources": [str(shared("data/senses/german-pages-articles.xml.bz2"))]})
    words = column(store_path, "senses", "word")
    assert (len(set(words)), len(words)) == (172, 362)
    examples = column(store_path, "examples", "word", "text", "start", "end")
    assert len(examples) == 3331
    assert all(text[start:end][0] == word[0] for word, text, start, end in examples)


@pytest.mark.parametrize(
    ("dump", "senses", "not_senses"),
    [
        (
            "german-2017.xml.bz2",
            ["Paraphrase (Sprache)", "Galopin (Einheit)", "Arnould Galopin"],
            ["Gallopin"],
        ),
        (
            "english.xml.bz2",
            ["Extraterrestrial life", "Austin", "Anatolia", "Aliens (film)"],
            [
                "Astrobiology",
                "Aberdeen Act",
                "Port Blair",
                "Ada Gospels",
                "Sixteen Stone",
                "City of Devonport",
            ],
        ),
        (
            "italian.xml.gz",
            ["Camice", "Picea abies"],
            ["Albachiara", "Alba Parietti", "Piemonte", "Francia", "Italia"],
        ),
    ],
)
def test_real_disambiguation_pages(build, store_path, dump, senses, not_senses):
    build("wiki", wiki={"sources": [str(shared(f"data/wiki/{dump}"))]})
    assert set(column(store_path, "senses", "title")) & {*senses, *not_senses} == set(senses)
