import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.schemas.errors import InputError
from sensemill.tasks.text.tabular import csv_rows, read_csv

EXPECTED = [{"sense_id": "007", "title": "Bahn, Zug"}, {"sense_id": "1e3", "title": ""}]


def read(tmp_path, content, required=("sense_id", "title")):
    path = tmp_path / "sheet.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_csv(path, required)


@pytest.mark.parametrize(
    "content",
    [
        'sense_id,title\n007,"Bahn, Zug"\n1e3,\n',
        "\ufeffSense ID;TITLE\r\n007;Bahn, Zug\r\n1e3;\r\n",
        "sense_id\ttitle\r007\tBahn, Zug\r1e3",
        "sep=;\nMy senses, 2026;;\n;;\nsense_id;title;\n\n007;Bahn, Zug;\n;;\n1e3;;\n",
        ' title , sense-id \n "Bahn, Zug" , 007 \ntitle,sense_id\n,1e3\n',
    ],
)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, content):
    assert [row.cells for row in read(tmp_path, content)] == EXPECTED


def test_rows_know_their_line_and_columns_may_have_other_names(tmp_path):
    rows = read(tmp_path, 'Title\nid,text\n1,"a\r\nb"\n2,c\n', [("key", "id")])
    assert [(row.line, row.cells["text"]) for row in rows] == [(3, "a\nb"), (5, "c")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("sense_id,name\n1,a\n", "no column 'title': its columns are 'sense_id, name'"),
        ("sense_id,title,Title\n", "two columns named title"),
        ("sense_id,title\n1,a,b\n", "line 2: more cells than columns"),
        ('sense_id,title\n1,"a\n2,b\n', "line 2: a quote is never closed"),
        ('sense_id,title\n1,"a\n2,"b"\n', "line 2: a quote is never closed"),
        ('sense_id,title\n1,a\n2,"b', "line 3: a quote is never closed"),
        ("sense_id,title\n1,Straße\n".encode("cp1252"), "not UTF-8"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(',;\t|"\n aß0').map(str.strip), max_size=5), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_wrote_comes_back(texts, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    rows = csv_rows(io.BytesIO(out.getvalue().encode()), "sheet", ["id", "text"])
    assert [row.cells["text"] for row in rows] == texts
