import io
import json
import re
from contextlib import suppress
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from sensemill.schemas.errors import RecordError
from sensemill.schemas.settings.rulings import FIELDS, RulingSettings
from sensemill.tasks.rulings.model import Passage, Record, Ruling
from sensemill.tasks.rulings.parse import parse_record
from tests.data import shared

ROW = {
    "id": "007",
    "date": "2019-05-03",
    "labels": ["01", "02"],
    "norms": "§ 1 BGB",
    "Preis": "3",
    "text": "Er haftet.",
}
PASSAGES = (Passage("norms", None, "§ 1 BGB"), Passage("other", None, "Er haftet."))


def parquet(row):
    data = io.BytesIO()
    pq.write_table(pa.Table.from_pylist([row]), data)
    return data.getvalue()


def parsed(row, **options):
    return parse_record(
        Record("", "json", json.dumps({"id": 1, "text": "a"} | row).encode()), RulingSettings(**options)
    )


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROW),
        json.dumps(ROW, indent=2),
        json.dumps([ROW]),
        json.dumps({"count": 1, "results": [ROW]}),
        json.dumps({"count": 1, "results": [ROW]}, indent=2),
        parquet(ROW | {"date": date(2019, 5, 3)}),
        "id,date,labels,norms,Preis,text\n007,2019-05-03,\"['01', '02']\",§ 1 BGB,3,Er haftet.\n",
        "\ufeffExport;;\r\n\r\nID;Datum;Labels;Normen;Preis;Volltext\r\n"
        "007;03.05.2019;01|02;§ 1 BGB;3;Er haftet.\r\n;;\r\n",
    ],
)
def test_every_tabular_form_gives_the_same_ruling(read, content):
    [ruling] = read(content)
    [price] = ruling.extra
    assert price.lower() == "preis"
    header = {"date": date(2019, 5, 3), "norms": "§ 1 BGB", "labels": ("01", "02"), "extra": {price: "3"}}
    assert ruling == Ruling("007", None, "de", PASSAGES, **header)


def test_columns_are_mapped_to_fields_and_sections(read):
    row = {
        "Case No": 7,
        "id": 1,
        "bench": {"short": "BGH"},
        "result": "Abgewiesen.",
        "why": ["Eins.", "Zwei."],
    }
    columns = {"id": "case no", "court": "bench.short", "order": "result", "reasons": "why"}
    [ruling] = read(json.dumps(row), columns=columns)
    assert (ruling.source_id, ruling.court, ruling.extra["id"]) == ("7", "BGH", 1)
    assert [(p.section, p.text) for p in ruling.passages] == [
        ("order", "Abgewiesen."),
        ("reasons", "Eins."),
        ("reasons", "Zwei."),
    ]


def test_a_column_for_a_part_is_read_unless_the_whole_text_holds_it():
    ruling = parsed(
        {"leitsatz": "Bahnen haften.", "tenor": "Abgewiesen.", "norms": "n/a", "text": "Tenor\nAbgewiesen."}
    )
    expected = [("headnote", "Bahnen haften."), ("order", "Tenor"), ("order", "Abgewiesen.")]
    assert [(p.section, p.text) for p in ruling.passages] == expected


def test_a_bad_row_costs_only_itself(read):
    bad = [
        b"{broken",
        b"[1]",
        b'{"text": "a"}',
        b'{"id": 1, "text": " "}',
        b'{"id": 1, "text": "\xe4"}',
        b"[" * 9999,
    ]
    *reasons, good = read(b"\n".join([*bad, json.dumps(ROW).encode()]))
    causes = ["broken", "not a JSON object", "has no id", "has no text", "not UTF-8", "nested too deeply"]
    assert all(cause in reason for cause, reason in zip(causes, reasons, strict=True))
    assert good.source_id == "007"
    unclear, good = read("id,text\n1,Eins, zwei\n2,Drei\n")
    assert "more cells than columns" in unclear and good.source_id == "2"


def test_text_may_be_html():
    ruling = parsed({"text": "<h2>Tenor</h2><p>Die B<b>ahn</b> &amp; Co. zahlt.</p><script>x()</script>"})
    assert [(p.section, p.text) for p in ruling.passages] == [
        ("order", "Tenor"),
        ("order", "Die Bahn & Co. zahlt."),
    ]


@pytest.mark.parametrize(
    "written",
    [
        *("2019-05-13", "2019-05-13T10:00:00+02:00", "2019/5/13", 20190513, "13.5.2019", "13.05.2019 00:00"),
        *("13/05/2019", "5/13/2019", "13. Mai 2019", "May 13, 2019", "13-May-2019", "13 maja 2019 r."),
    ],
)
def test_dates(written):
    assert parsed({"date": written}).date == date(2019, 5, 13)


@pytest.mark.parametrize("written", ["01/02/2024", "31.02.2024", "01.02.24", "43598", "Mai 2019"])
def test_an_unclear_date_is_never_guessed(written):
    with pytest.raises(RecordError, match="date_format"):
        parsed({"date": written})


def test_a_date_format_settles_it_and_placeholders_are_empty():
    assert parsed({"date": "01/02/2024"}, date_format="%m/%d/%Y").date == date(2024, 1, 2)
    assert parsed({"date": "n/a", "ecli": " ", "court": float("nan")}) == parsed({})


@pytest.mark.parametrize(
    ("row", "setting", "language"),
    [
        ({"language": "DE-at"}, "pl", "de"),
        ({"language": "Polish"}, None, "pl"),
        ({}, "pl", "pl"),
        ({"text": "Sąd oddalił skargę, bo nie jest zasadna."}, None, "pl"),
        ({"text": "The appeal of the claimant was dismissed."}, None, "en"),
        ({"text": "Kantelu hylätään. " * 60}, None, "und"),
    ],
)
def test_language(row, setting, language):
    assert parsed(row, language=setting).language == language


def test_no_word_of_a_eureka_ruling_is_lost(read_path):
    path = shared("data/rulings/polish-tax/eureka-api-698723.json")
    markup = json.loads(path.read_bytes())["dokument"]["fields"][-1]["value"]
    source = html.fromstring(re.sub("<br>|</p>", r" \g<0>", markup)).text_content()
    text = " ".join(passage.text for passage in read_path(path)[0].passages[1:])
    assert re.findall(r"[^\W\d⁰¹²³⁴-⁹]+", text) == re.findall(r"[^\W\d]+", source.replace("\xad", ""))


VALUES = st.recursive(
    st.none()
    | st.floats()
    | st.integers()
    | st.text()
    | st.sampled_from(["<p>", "[1", "9999-99-99", "[{[]}]"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "fields"]), inner),
    max_leaves=3,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(st.sampled_from([*FIELDS, "text", "dokument", ""]), VALUES, max_size=3))
def test_any_row_is_a_ruling_or_a_record_error(row):
    with suppress(RecordError):
        assert all(passage.text.encode() for passage in parsed(row).passages)
