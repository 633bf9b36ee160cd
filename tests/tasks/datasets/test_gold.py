import csv
import io
import json
import lzma
import unicodedata
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.schemas.errors import InputError
from sensemill.tasks.datasets import records
from sensemill.tasks.datasets.gold import read_gold
from sensemill.tasks.datasets.questions import marked, question, unmarked
from sensemill.tasks.datasets.sheets import WRITERS

SEAT, MONEY = "Bank (Möbel)", "Bank: Geld"
SENSES = [
    {"title": SEAT, "sense_id": "de:Bank:1", "gloss": "Zum Sitzen,\n2 = oder | Liegen"},
    {"title": MONEY, "sense_id": "de:Bank:2", "gloss": ""},
]
USE = {"word": "Bank", "text": "Über die Bank; ja", "start": 9, "end": 13}


def asked(number=0, **cells):
    return {**question({**USE, "passage_id": f"r:1#{number}"}, SENSES), **cells}


def sheet(path, *answers):
    path.parent.mkdir(exist_ok=True)
    WRITERS[path.suffix]([asked(number, sense=answer) for number, answer in enumerate(answers)], path)
    return path


def table(path, rows, before="", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([list(rows[0]), *(row.values() for row in rows)])
    path.write_bytes((before + text.getvalue()).encode())
    return path


def titles(files):
    return [use["title"] for use in read_gold(files).uses]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_an_answer_is_a_number_a_title_an_id_or_a_line(tmp_path, name):
    decomposed = unicodedata.normalize("NFD", SEAT.lower())
    answers = ["1", " 1.0", "1,0", "1.", decomposed, "de:Bank:2", f"2 = {MONEY}", "0", "None", "", "?"]
    gold = read_gold(sheet(tmp_path / name, *answers))
    assert [use["title"] for use in gold.uses] == [SEAT] * 5 + [MONEY] * 2 + [None] * 2
    assert gold.uses[0] == {
        **USE,
        "title": SEAT,
        "sense_id": "de:Bank:1",
        "item": "r:1#0@9",
        "answers": {"a": SEAT},
    }
    assert (gold.unanswered, gold.agreement) == (2, None)


@pytest.mark.parametrize("answer", ["3", "1,2", "1 2", "-1", "n/a", "Bank"])
def test_an_unclear_answer_is_refused_with_its_row(tmp_path, answer):
    with pytest.raises(InputError, match=r"a\.xlsx: sheet sample, row 4: .* from 0 to 2"):
        read_gold(sheet(tmp_path / "a.xlsx", "1", answer))


def test_a_table_is_read_as_people_save_it(tmp_path):
    rows = [asked(0, sense="2"), asked(1, sense="1")]
    for row in rows:
        row["choices"] = row["choices"].replace("\n", "\r\n")
        del row["sense_ids"]
    rows = [{f" {name.title()}": row[name] for name in reversed(row)} for row in rows]
    assert titles(table(tmp_path / "a.csv", rows, "\ufeffStichprobe;;\r\n;;\r\n", delimiter=";")) == [
        MONEY,
        SEAT,
    ]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("word", ["=1+1", "+49", "-s", "@bc", "1860", "1.2", "WAHR", "#N/A", "'s", "'=a"])
def test_cells_stay_text_and_come_back_unchanged(tmp_path, name, word):
    use = {"word": word, "text": f"{word} \x0bund die Bank", "start": len(word) + 10, "end": len(word) + 14}
    path = tmp_path / name
    WRITERS[path.suffix]([{**question({**use, "passage_id": "p"}, SENSES), "sense": "1"}], path)
    if name == "a.csv":
        assert path.read_text(encoding="utf-8").split("\n")[1].startswith(f'"\'{word}"')
    else:
        assert {cell.data_type for cell in openpyxl.load_workbook(path).active[3] if cell.value} == {"s"}
    (back,) = read_gold(path).uses
    assert {key: back[key] for key in use} == {**use, "text": use["text"].replace("\x0b", " ")}


def test_the_majority_decides_and_ties_are_listed(tmp_path):
    answers = {"anna": ["1", "1", "1", ""], "ben": ["1", "2", "2", "0"], "cem": ["1", "2", "", ""]}
    files = [sheet(tmp_path / who / "sample.csv", *given) for who, given in answers.items()]
    gold = read_gold([*files, files[0]])
    assert [use["title"] for use in gold.uses] == [SEAT, MONEY, None]
    assert [use["item"] for use in gold.disputed] == ["r:1#2@9"]
    assert list(gold.labellers.values()) == [3, 4, 2] and gold.agreement["observed"] == 4 / 7


def test_labellers_are_named_by_rows_columns_or_sheets(tmp_path):
    by_rows = [asked(sense="1", labeller="anna"), asked(sense="1", labeller="ben")]
    by_columns = [asked(**{"Sense Anna": "1", "sense_ben": "1"})]
    for rows in (by_rows, by_columns):
        assert read_gold(table(tmp_path / "a.csv", rows)).labellers == {"anna": 1, "ben": 1}
    once = [asked(0, sense="1", annotator="anna"), asked(1, sense="1", annotator="")]
    assert read_gold(table(tmp_path / "a.csv", once)).labellers == {"anna": 2}
    book = openpyxl.load_workbook(sheet(tmp_path / "a.xlsx", "1"))
    book.copy_worksheet(book.active).title = "ben"
    book.create_sheet("notes", 0).append(["to do"])
    book.save(tmp_path / "a.xlsx")
    assert read_gold(tmp_path / "a.xlsx").labellers == {"a/sample": 1, "a/ben": 1}


def test_label_studios_skipped_tasks_are_no_answers(tmp_path):
    WRITERS[".json"]([asked(0), asked(1)], tmp_path / "a.json")
    tasks = json.loads((tmp_path / "a.json").read_text())
    result = [{"from_name": "mine", "value": {"choices": [tasks[0]["data"]["options"][2]["value"]]}}]
    tasks[0]["annotations"] = [
        {"completed_by": {"id": 1, "email": "a@example.org"}, "result": result},
        {"completed_by": 2, "result": result, "was_cancelled": True},
    ]
    (tmp_path / "a.json").write_text(json.dumps(tasks))
    gold = read_gold(tmp_path / "a.json")
    assert (gold.uses[0]["answers"], gold.unanswered) == ({"a@example.org": None}, 1)


def test_a_gold_set_has_offsets_and_titles(tmp_path):
    rows = [{**USE, "title": SEAT}, {**USE, "text": "Über die Bank", "title": None}]
    lines = "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    (tmp_path / "a.jsonl.xz").write_bytes(
        lzma.compress(unicodedata.normalize("NFD", "\ufeff" + lines).encode())
    )
    for path in (tmp_path / "a.jsonl.xz", table(tmp_path / "a.csv", rows)):
        found = [(use["text"][use["start"] : use["end"]], use["title"]) for use in read_gold(path).uses]
        assert found == [("Bank", SEAT), ("Bank", None)]


def lines(*rows):
    return "\n".join(json.dumps({**USE, "title": SEAT, **row}) for row in rows).encode()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", lines({}, {"start": 10, "end": 14}), "line 2: start and end do not enclose a word"),
        ("a.jsonl", lines({"end": 99}), "do not enclose a word"),
        ("a.jsonl", lines({}, {"title": MONEY}), "line 2: a has given this use another sense"),
        ("a.jsonl", json.dumps(USE).encode(), "there is no title"),
        ("a.jsonl", lines({})[:-4], "cut off"),
        ("a.jsonl", b"", "no use has an answer"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.json", b"[3]", "entry 1 is neither"),
        ("a.csv", "word,text,title\nBank,Über [[Bank]],x".encode("cp1252"), "CSV UTF-8"),
        ("a.csv", b"word,text,title\nBank,Die Bank,x", "line 2: the text must mark one use"),
        ("a.csv", b"word,title\nBank,x", "has no column 'text'"),
        ("a.csv", lzma.compress(b"a" * 2**21), "more than 1 MB"),
        ("a.xlsx", b"PK\x03\x04 and no more", "not a whole Excel workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(records, "MAX_BYTES", 2**20)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_gold(tmp_path / name)


_TEXT = st.text("[] ab\n", max_size=30)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(_TEXT, st.sampled_from(["Bank", "a b", "[a]", "a]"]), _TEXT, st.integers(1, 40))
def test_the_marked_use_is_found_again_among_any_brackets(before, use, after, reach):
    text, start, end = unmarked(marked(before + use + after, len(before), len(before + use), reach))
    assert text[start:end] == use.replace("[", "(").replace("]", ")")


_NAMES = st.sampled_from([*USE, *asked(), "title", "data", "annotations", "result", "value", "completed_by"])
_VALUES = st.recursive(
    st.sampled_from([None, True, -1, 9, 13, 1e99, "", "1", "\ud800", *asked().values()]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_NAMES, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.sampled_from([{**USE, "title": SEAT}, asked(sense="1"), {"data": asked()}]),
    st.dictionaries(_NAMES, _VALUES, max_size=2),
)
def test_any_json_gives_spans_within_their_text_or_a_message(tmp_path_factory, row, damage):
    path = tmp_path_factory.getbasetemp() / "damaged.jsonl"
    path.write_text(json.dumps({**row, **damage}))
    with suppress(InputError):
        for use in read_gold(path).uses:
            assert 0 <= use["start"] < use["end"] <= len(use["text"])
            assert json.dumps(use, ensure_ascii=False).encode()
