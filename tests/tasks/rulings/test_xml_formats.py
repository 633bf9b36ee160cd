import re
from collections import Counter
from dataclasses import astuple
from datetime import date
from itertools import groupby
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from pydantic import ValidationError

from sensemill.schemas.errors import InputError
from sensemill.schemas.settings.rulings import RulingSettings
from sensemill.tasks.rulings.model import Passage, Record, Ruling
from sensemill.tasks.rulings.parse import parse_record
from sensemill.tasks.rulings.records import read_records
from tests.data import shared

RII = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE dokument SYSTEM "rii-dok.dtd">
<dokument>
  <doknr>KORE1</doknr><ecli>ECLI:ECLI:DE:XX:2020:1</ecli><gertyp>LG</gertyp><gerort>Fulda</gerort>
  <spruchkoerper>2. Kammer</spruchkoerper><entsch-datum>20200302</entsch-datum>
  <aktenzeichen>2 O 1/19</aktenzeichen><doktyp>Urteil</doktyp><norm>§ 1 HaftPflG</norm>
  <vorinstanz>vorgehend AG Fulda, Az: 1 C 2/18<br/>nachgehend BGH, Az: V ZR 3/20<br/></vorinstanz>
  <titelzeile><dl><dt/><dd><p>Haftung der Bahn</p></dd></dl></titelzeile><leitsatz/>
  <tenor>Lose im Tenor.<dl><dt/><dd><p>Die Klage wird ab&#173;gewiesen.</p></dd></dl></tenor>
  <tatbestand>
    <dl><dt><a name="rd_1">1</a></dt><dd><p><span>Er bean</span><span>tragt,</span></p></dd></dl>
    <dl><dt/><dd><table><tr><td><p>1.</p></td><td><p>100&nbsp;€</p></td></tr>
      <tr><td>2.</td><td>Zinsen</td></tr></table></dd></dl>
  </tatbestand>
  <entscheidungsgruende>
    <dl><dt/><dd><h2>I.</h2></dd></dl>
    <dl><dt><a name="rd_2">2</a></dt><dd><p><sup>1</sup>Es sind 3 m<sup>2</sup><img src="b.jpg"/>.
      <a href="b.jpg">Abbildung in Originalgröße in neuem Fenster öffnen</a></p></dd></dl>
    <dl><dt/><dd><p>II. Zu den Kosten</p></dd></dl>
    <dl><dt><a name="rd_2">2</a></dt><dd><p>Sie folgen.</p></dd></dl>
  </entscheidungsgruende>
  <neu>Unbekannt, aber erhalten.</neu><language>deutsch</language>
</dokument>"""

PUBLISHER = {
    "element": "urteil",
    "id": "@nr",
    "court": "kopf/gericht",
    "date": "kopf/datum",
    "labels": "kopf/wort",
    "extra": {"price": "kopf/preis"},
    "sections": {"order": "tenor", "reasons": "gruende"},
    "margin_number": ".//absatz/@rn",
}


def passages(ruling):
    return [astuple(passage) for passage in ruling.passages]


def test_a_whole_federal_ruling(read):
    expected = [
        ("norms", None, "§ 1 HaftPflG"),
        ("history", None, "vorgehend AG Fulda, Az: 1 C 2/18\nnachgehend BGH, Az: V ZR 3/20"),
        ("title", None, "Haftung der Bahn"),
        ("order", None, "Lose im Tenor."),
        ("order", None, "Die Klage wird abgewiesen."),
        ("facts", 1, "Er beantragt,\n1. 100 €\n2. Zinsen"),
        ("reasons", None, "I."),
        ("reasons", 2, "¹ Es sind 3 m²."),
        ("reasons", None, "II. Zu den Kosten"),
        ("reasons", 2, "Sie folgen."),
        ("other", None, "Unbekannt, aber erhalten."),
    ]
    header = ("LG Fulda", "2. Kammer", date(2020, 3, 2), "2 O 1/19", "ECLI:DE:XX:2020:1", "Haftung der Bahn")
    texts = tuple(Passage(*passage) for passage in expected)
    assert read(RII) == [Ruling("KORE1", "rii", "de", texts, *header, "Urteil", "§ 1 HaftPflG")]


@pytest.mark.parametrize(
    ("declared", "saved"),
    [("ISO-8859-1", "latin-1"), ("ISO-8859-1", "utf-8"), ("UTF-16", "utf-16"), ("UTF-8", "utf-8-sig")],
)
def test_encodings(read, declared, saved):
    body = "<byrecht-rspr doknr='Y'><textdaten><tenor>Für\r\nMünchen</tenor></textdaten></byrecht-rspr>"
    [ruling] = read(f'<?xml version="1.0" encoding="{declared}"?>{body}'.encode(saved))
    assert passages(ruling) == [("order", None, "Für München")]


def test_a_publishers_file_of_many_rulings_needs_only_xpath(read):
    one = """<v:urteil nr="{}"><v:kopf><v:gericht>BGH</v:gericht><v:datum>3. Mai 2019</v:datum>
        <v:wort>Bahn</v:wort><v:wort>Gleis</v:wort><v:preis>3</v:preis></v:kopf><v:tenor>Abgewiesen.</v:tenor>
        <v:gruende><v:absatz rn="7">Nach <v:zitat>§ 1 BGB</v:zitat> nicht.</v:absatz>
        </v:gruende></v:urteil>"""
    content = f"<export xmlns:v='urn:verlag'>{one.format('007')}{one.format('')}{one.format('8')}</export>"
    first, nameless, last = read(content, formats=[PUBLISHER])
    assert (first.source_id, nameless, last.source_id) == ("007", "has no id", "8")
    assert (first.court, first.date, first.labels) == ("BGH", date(2019, 5, 3), ("Bahn", "Gleis"))
    assert first.extra == {"price": "3"}
    assert passages(first) == [("order", None, "Abgewiesen."), ("reasons", 7, "Nach § 1 BGB nicht.")]
    with pytest.raises(InputError, match="cut off"):
        read(content[:-30], formats=[PUBLISHER])
    with pytest.raises(InputError, match=r"root <export>.*rulings\.formats"):
        read(content)


def test_text_outside_any_declared_section_is_split_by_its_headings(read):
    paragraphs = [
        "Hoge Raad",
        "1. De feiten",
        "Het regende.",
        "2. Beoordeling",
        "Het faalt.",
        "3. Beslissing",
        "Nee.",
    ]
    header = (
        "<RDF><Description><identifier>ECLI:NL:HR:1:2</identifier><language>nl</language></Description></RDF>"
    )
    body = "".join(f"<para>{text}</para>" for text in paragraphs)
    [ruling] = read(f"<open-rechtspraak>{header}<uitspraak>{body}</uitspraak></open-rechtspraak>")
    assert [name for name, _ in groupby(p.section for p in ruling.passages)] == [
        "heading",
        "facts",
        "reasons",
        "order",
    ]


def test_without_paths_the_file_name_is_the_id_and_headings_give_the_sections(read):
    [ruling] = read(
        "<urteil><p>Tenor</p><p>Abgewiesen.</p></urteil>", "1 C 2.xml", formats=[{"element": "urteil"}]
    )
    assert (ruling.source_id, passages(ruling)[-1]) == ("1 C 2", ("order", None, "Abgewiesen."))


@pytest.mark.parametrize("wrong", [{"id": "//["}, {"sections": {"tenor": "tenor"}}])
def test_a_mistake_in_a_format_is_found_with_the_settings(wrong):
    with pytest.raises(ValidationError, match=r"is not XPath|is none of title"):
        RulingSettings(formats=[PUBLISHER | wrong])


def test_loose_text_and_a_leading_number_are_kept(read):
    content = "<urteil nr='1'><gruende><div><span>3</span>Die <em>Bahn</em> haftet.</div></gruende></urteil>"
    assert passages(read(content, formats=[PUBLISHER])[0]) == [("reasons", 3, "Die Bahn haftet.")]


def test_a_huge_embedded_image_leaves_the_text_intact(read):
    content = f"<urteil nr='1'><bild>{'A' * 11_000_000}</bild><tenor>Abgewiesen.</tenor></urteil>"
    assert passages(read(content, formats=[PUBLISHER])[0]) == [("order", None, "Abgewiesen.")]


@pytest.mark.parametrize("wrapper", ["{}", "<alle>{}</alle>"])
@pytest.mark.parametrize("doctype", ['SYSTEM "{}/own.dtd"', '[<!ENTITY mine SYSTEM "{}/own.txt">]'])
def test_external_entities_and_dtds_are_never_loaded(read_path, tmp_path, doctype, wrapper):
    (tmp_path / "own.dtd").write_text('<!ENTITY mine "loaded">')
    (tmp_path / "own.txt").write_text("loaded")
    (tmp_path / "in").mkdir()
    body = wrapper.format("<dokument><doknr>1</doknr><tenor>Es ist &mine;.</tenor></dokument>")
    (tmp_path / "in" / "a.xml").write_text(f"<!DOCTYPE dokument {doctype.format(tmp_path)}>{body}")
    [reason] = read_path(tmp_path / "in")
    assert "Entity 'mine' not defined" in reason


def test_internal_entities_are_read_unless_they_explode_and_nesting_is_limited(read):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    content = f'<!DOCTYPE dokument [<!ENTITY e0 "Bahn">{levels}]><dokument><doknr>1</doknr>%s</dokument>'
    assert read(content % "<tenor>&e0;</tenor>")[0].passages[0].text == "Bahn"
    for body in ("<tenor>&e9;</tenor>", "<b>" * 5000 + "</b>" * 5000):
        with pytest.raises(InputError, match=r"amplification|depth"):
            read(content % body)


TAGS = st.sampled_from(["p", "dl", "dt", "dd", "tr", "td", "span", "h2", "div", "gruende", "fremd", "sup"])
TREES = st.recursive(
    st.text("aß<. \n", max_size=6).map(escape),
    lambda inner: st.builds(lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag}>", TAGS, st.lists(inner)),
    max_leaves=15,
)


@settings(derandomize=True, deadline=None)
@given(st.lists(TREES, max_size=3).map("".join))
def test_any_markup_keeps_its_letters_in_order(body):
    payload = f"<dokument><doknr>1</doknr><tenor>a</tenor>{body}</dokument>".encode()
    ruling = parse_record(Record("", "xml", payload), RulingSettings())
    kept = "".join(passage.text for passage in ruling.passages)
    assert re.findall("[aß]", kept) == re.findall("[aß]", "".join(etree.fromstring(payload).itertext()))


METADATA = """//*[local-name() = 'meta' or local-name() = 'RDF' or name() = 'metadaten'
    or starts-with(name(), 'BIB.')]
    | /dokument/*[following-sibling::norm or self::region or preceding-sibling::sonstlt]"""


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("rii", 60),
        ("bavaria", 1),
        ("neuris", 20),
        ("formex", 3),
        ("uk-akoma-ntoso.tar.xz", 9),
        ("rechtspraak.tar.xz", 40),
    ],
)
def test_no_word_of_a_real_ruling_is_lost(source, count):
    records = list(read_records(shared(f"data/rulings/{source}"), RulingSettings()))
    assert len(records) == count
    for record in records:
        ruling = parse_record(record, RulingSettings())
        assert ruling.court and ruling.date
        root = etree.fromstring(record.payload, etree.XMLParser(encoding="utf-8", remove_pis=True))
        for element in root.xpath(METADATA):
            element.clear(keep_tail=True)
        text = "".join(passage.text for passage in ruling.passages)
        letters = iter(re.findall(r"[^\W\d]", text))
        assert all(letter in letters for letter in filter(str.isalpha, "".join(root.itertext()))), record.name
        words = Counter(re.findall(r"[^\W\d]{4,}", " ".join(passage.text for passage in ruling.passages)))
        source_words = Counter(re.findall(r"[^\W\d]{4,}", " ".join(root.itertext()).replace("\xad", "")))
        assert (source_words - words).total() <= 3, "words run together"  # The UK's spans cut a few in two.


@pytest.mark.parametrize(
    ("source", "header", "sections", "last_number"),
    [
        (
            "bavaria/ruling.xml",
            ("Y-300-Z-BECKRS-B-2018-N-29496", "OLG München", date(2018, 11, 21), "34 Wx 105/18", "de"),
            "norms order reasons headnote title",
            30,
        ),
        (
            "neuris/BORE040030050.xml",
            ("BORE040030050", "LG Testort8", date(2025, 4, 9), "TT 98765", "de"),
            "title headnote heading order facts",
            1,
        ),
        (
            "formex/62024CO0878.xml",
            ("62024CO0878", "CJ", date(2025, 4, 9), "C-878/24 P(R)", "de"),
            "heading title headnote heading reasons order other",
            41,
        ),
        (
            "rechtspraak.tar.xz",
            ("ECLI:NL:RBGEL:2015:6991", "Rechtbank Gelderland", date(2015, 11, 12), "AWB - 13 _ 7992", "nl"),
            "headnote heading facts reasons order",
            0,
        ),
        (
            "polish-tax/eureka-api-698723.json",
            ("698723", None, date(2026, 7, 3), "0112-KDIL3.4012.367.2026.2.AK", "pl"),
            "title heading facts questions party_position authority_position other",
            0,
        ),
    ],
)
def test_real_headers_sections_and_margin_numbers(read_path, source, header, sections, last_number):
    ruling = read_path(shared(f"data/rulings/{source}"))[-1]
    assert (ruling.source_id, ruling.court, ruling.date, ruling.docket, ruling.language) == header
    assert [name for name, _ in groupby(p.section for p in ruling.passages)] == sections.split()
    assert [p.margin_number for p in ruling.passages if p.margin_number] == list(range(1, last_number + 1))


def test_akoma_ntoso_of_the_uk_and_of_anyone_else(read):
    template = """<akomaNtoso xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0">
        <judgment name="judgment">
        <meta><identification source="{}"><FRBRWork><FRBRthis value="https://example.org/id/uksc/2020/1"/>
        </FRBRWork><FRBRExpression><FRBRlanguage language="eng"/></FRBRExpression></identification></meta>
        <judgmentBody><decision><paragraph><num>1.</num><intro><p>It says:</p></intro><embeddedStructure>
        <paragraph><num>9.</num><content><p>Quoted.</p></content></paragraph></embeddedStructure></paragraph>
        </decision></judgmentBody></judgment></akomaNtoso>"""
    [british], [other] = read(template.format("#tna")), read(template.format("#court"))
    assert (british.scheme, british.source_id, british.language) == ("uk", "uksc/2020/1", "en")
    assert passages(british) == [("reasons", 1, "It says:\n9. Quoted.")]
    assert (other.scheme, other.passages[0].section) == ("akn", "order")
