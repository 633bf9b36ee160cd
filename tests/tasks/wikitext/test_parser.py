import pickle

import pytest

from sensemill.tasks.wikitext.parser import parse_wikitext
from sensemill.tasks.wikitext.site import Site


def texts(wikitext, language="de", **options):
    return [paragraph.text for paragraph in parse_wikitext(wikitext, language, **options)]


def links(wikitext, language="de", **options):
    paragraphs = parse_wikitext(wikitext, language, **options)
    return [(p.text[link.start : link.end], link.target) for p in paragraphs for link in p.links]


def test_a_page_gives_its_blocks_with_headings_depths_and_spans():
    page = "Eine '''Bahn'''\nfährt.\n\n== [[Sport]] ==\n* [[Laufbahn#Maße|Bahn]] im Stadion\n"
    page += "*# innen\n; Wort: Sinn"
    assert parse_wikitext(page) == [
        ("Eine Bahn fährt.", [], "paragraph", 0, "", (), False),
        ("Bahn im Stadion", [(0, 4, "Laufbahn", "Maße")], "item", 1, "Sport", (), False),
        ("innen", [], "item", 2, "Sport", (), False),
        ("Wort", [], "item", 1, "Sport", (), True),
        ("Sinn", [], "item", 1, "Sport", (), False),
    ]


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("", []),
        ("\ufeffa\r\nb\r\n\r\nc", ["a b", "c"]),
        ("a\n<!-- x -->\nb", ["a b"]),
        ("a\n<br />\nb", ["a b"]),
        ("a<br>b <!-- never closed\n\nc", ["a b"]),
        ("==x==\t\na", ["a"]),
        ("a\n code\nb", ["a", "b"]),
        ("a\n----\nb", ["a", "b"]),
        ("a<ref name='x/y'>{{b|<i>c</i>}}</ref> d<ref name=e /> f", ["a d f"]),
        ("a\n{|\n|b\n{|\n|c\n|}\n|d\n|}\ne", ["a", "e"]),
        ("a\n{|\n|b\n|-\n|c\n{{Ende}}\nd", ["a", "d"]),
        ("{{Infobox\n|a=\n{|\n|b\n|}\n|}}\nc", ["c"]),
        ("a<table><tr><td>b</td></tr></table>c", ["a", "c"]),
        ("a\n<gallery>\nB.jpg|c\n</gallery>\nd", ["a", "d"]),
        ("<ul><li>a</li><li>b</li></ul>", ["a", "b"]),
        ("<onlyinclude>* a</onlyinclude>", ["a"]),
        ("H<sub>2</sub>O ist <kein Tag>", ["H2O ist <kein Tag>"]),
        ("<nowiki>* [[a]] {{b}} ''c'' &amp;</nowiki>", ["* [[a]] {{b}} ''c'' &"]),
        ("&#91;&#91;a]] &amp;lt; &nbsp; &copy &nix;", ["[[a]] &lt; &copy &nix;"]),
        ("[https://example.org Ein ''Ort''] und [//example.org] [kein Link]", ["Ein Ort und [kein Link]"]),
        ("__NOTOC__\na __init__", ["a __init__"]),
        ("'''!Kung''' und '''''beides'''''", ["!Kung und beides"]),
        ("per l'''amore'' e d''''oro'''\n\nl'''a''", ["per l'amore e d'oro", "l'a"]),
        ("[[Datei:]] [[Kategorie:a [[b]]]]", ["[[Datei:]] [[Kategorie:a b]]"]),
        ("a\n[[Kategorie:B|c]]\n[[en:D]]", ["a"]),
        ("Satz.\n[[Datei:A.jpg|mini|Ein [[B]] [http://example.org c]]]\nSatz.", ["Satz.", "Satz."]),
        (r"Es ist <math>\alpha \le \frac{1}{n+1}</math>.", ["Es ist α ≤ 1/(n+1)."]),
        ("Es gilt\n:<math>a=b</math>,\nalso", ["Es gilt", "also"]),
    ],
)
def test_text(wikitext, expected):
    assert texts(wikitext) == expected


@pytest.mark.parametrize("namespace", ["Datei", "Bild", "File", "image", " datei "])
def test_image_options_stay_out_of_the_sentence(namespace):
    assert texts(f"Ein [[{namespace}:Z.jpg|mini|90px|Lok]] Zug.") == ["Ein Zug."]


@pytest.mark.parametrize(
    ("language", "wikitext", "expected"),
    [
        ("de", "[[Eisenbahn|Bahn]]höfe", [("Bahnhöfe", "Eisenbahn")]),
        ("en", "[[bank]]s and [[caf]]é", [("banks", "Bank"), ("caf", "Caf")]),
        ("pl", "[[zam]]ków", [("zamków", "Zam")]),
        ("uk", "«[[ключ]]і» «''[[Сон]]''»", [("«ключі»", "Ключ"), ("Сон", "Сон")]),
        ("fr", "[[march]]és", [("marchés", "March")]),
        ("zh", "[[北京]]大学", [("北京", "北京")]),
        (
            "de",
            "[[Bahn]]<nowiki />hof [[Amt]]s<nowiki/>weg ''[[Tor]]''e",
            [("Bahn", "Bahn"), ("Amts", "Amt"), ("Tor", "Tor")],
        ),
        (
            "de",
            "[[ Schloss_(Technik) |Schloss]] und [[Schloss (Technik)|Schloss]]",
            [("Schloss", "Schloss (Technik)")] * 2,
        ),
        ("de", "a [[B| c ]] 😀 {{x}} [[D|''e'' &amp; f]]", [("c", "B"), ("e & f", "D")]),
        ("de", "[[Star Trek: Voyager]] [[:de:Bahn|x]]", [("Star Trek: Voyager",) * 2, ("x", "Bahn")]),
        ("de", "[[:en:A|a]] [[wikt:b|b]] [[Hilfe:C|c]] [[:Kategorie:D|d]] [[#E|e]]", []),
    ],
)
def test_links(language, wikitext, expected):
    assert links(wikitext, language) == expected


def test_a_link_elsewhere_keeps_its_words():
    assert texts("[[:en:A|a]] [[wikt:b|b]] [[:Kategorie:D]]") == ["a b Kategorie:D"]


def test_the_title_fills_links_within_the_page():
    (paragraph,) = parse_wikitext("{{PAGENAME}}: [[#Bau|unten]]", title="Bahn")
    assert (paragraph.text, paragraph.links) == ("Bahn: unten", [(6, 11, "Bahn", "Bau")])


def test_an_unknown_language_loses_its_images_and_categories():
    page = "Un.\n[[Skeudenn:A.jpg|munud|B]]\nDaou [[SQL:1999]]\n\n[[Rannbarzh:C]] [[Rannbarzh:D|e]]"
    assert texts(page, "xx") == ["Un.", "Daou SQL:1999"]


def test_of_several_scripts_the_first_is_kept():
    assert texts("-{H|zh-cn:甲}--{zh-cn:软件;zh-tw:軟體}-和-{Linux}-", "zh") == ["软件和Linux"]


def test_a_dump_names_its_namespaces_and_its_title_case():
    site = Site.of("xx", {4: "Raktres", 6: "Skeudenn", 14: "Rannbarzh"}, first_letter_case=False)
    page = "a [[Skeudenn:B]] [[Raktres:C|c]] [[iPod]] [[Rannbarzh:D]] e"
    assert (texts(page, site=site), links(page, site=site)) == (["a c iPod e"], [("iPod", "iPod")])
    assert pickle.loads(pickle.dumps(site)) is site


@pytest.mark.parametrize(
    ("language", "written", "title"),
    [
        ("de", " schloss__(Technik)\xa0#Bau", "Schloss (Technik)"),
        ("de", ":K%C3%B6ln\u200e", "Köln"),
        ("de", "a\u0308 &amp; b", "Ä & b"),
        ("de", "ß", "ß"),
        ("tr", "istanbul", "İstanbul"),
        ("ka", "თბილისი", "თბილისი"),
    ],
)
def test_titles(language, written, title):
    assert Site.of(language).normalise_title(written) == title
    assert [target for _, target in links(f"[[{written}|x]]", language)] == [title]
