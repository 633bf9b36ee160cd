from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensemill.schemas.errors import InputError
from sensemill.tasks.wiki import sql
from sensemill.tasks.wiki.sql import read_sql_header, sql_batches, sql_rows
from tests.data import shared
from tests.dumps import write_sql


def rows(folder, values):
    table = read_sql_header(Path(write_sql(folder / "t.sql", "t", "id title", values)))
    return [row for batch in sql_rows(table, ["id", "title"]) for row in batch]


def test_tuples_are_not_split_inside_strings(tmp_path):
    found = rows(tmp_path, r"(1,'A_(x),(y)'),(2,'B\'s'),(3,NULL),(4,'');")
    assert found == [["1", "A_(x),(y)"], ["2", "B's"], ["3", None], ["4", ""]]


def test_other_dumpers_spellings(tmp_path):
    values = "\r\n(1, _binary 'a''b'),\r\n(2, 'NULL');\r\nINSERT INTO `t` (`title`, `id`) VALUES ('c',3);"
    assert rows(tmp_path, values) == [["1", "a'b"], ["2", "NULL"], ["3", "c"]]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text("a'\\(),; \nü"), min_size=1, max_size=6), st.integers(1, 60))
def test_any_strings_survive_any_chunking(tmp_path_factory, titles, chunk_bytes):
    quoted = [title.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") for title in titles]
    values = ";\nINSERT INTO `t` VALUES ".join(f"(0,''),(1,'{title}')" for title in quoted) + ";"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sql, "CHUNK_BYTES", chunk_bytes)
        found = rows(tmp_path_factory.getbasetemp(), values)
    assert [title for _, title in found[1::2]] == titles


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("1a'\\(),; \n", max_size=20))
def test_garbage_is_rows_or_an_error_but_never_an_empty_success(tmp_path_factory, values):
    try:
        assert rows(tmp_path_factory.getbasetemp(), values)
    except InputError as error:
        assert "t.sql" in str(error)


@pytest.mark.parametrize("values", ["(1,'a'),(2,'b", "(1,'a'),", "(1,'a'),(2,'b','c');", "(1);"])
def test_a_cut_off_or_misshapen_row_is_an_error(tmp_path, values):
    with pytest.raises(InputError, match="cut off, or a row does not fit"):
        rows(tmp_path, values)


def test_columns_are_read_by_name(tmp_path):
    path = write_sql(tmp_path / "p.sql", "page", "page_title page_id page_namespace", "('A',1,0),('B',2,10);")
    (batch,) = sql_batches(read_sql_header(Path(path)))
    assert batch.select(["id", "namespace", "name"]).to_pydict() == {
        "id": [1, 2],
        "namespace": [0, 10],
        "name": ["A", "B"],
    }


def test_a_missing_column_is_named(tmp_path):
    path = write_sql(tmp_path / "p.sql", "page", "page_id page_title", "(1,'A'),(2,'B');")
    with pytest.raises(InputError, match="has no column page_namespace"):
        list(sql_batches(read_sql_header(Path(path))))


def test_every_real_layout_is_read():
    paths = sorted(shared("data/wiki/sql").glob("*.sql.gz"))
    firsts = {
        path.name.split(".")[0]: next(sql_batches(read_sql_header(path))).to_pylist()[0] for path in paths
    }
    assert firsts["aawiki-20260101-categorylinks"]["target_id"] == 208
    assert firsts["furwiki-categorylinks"]["name"] == "Aboçs"
    assert firsts["enwiki-20210701-page"]["name"] == "Gandalf"
    assert firsts["itwikibooks-20240301-linktarget"]["name"] == "Allegra,_allegra"
