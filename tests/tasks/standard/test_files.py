import gzip
import json
import shutil
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sensemill.schemas.errors import InputError
from sensemill.tasks.standard import files
from sensemill.tasks.standard.files import read_documents, read_groups

PHRASES = [["Eins, grün.", "Zwei."], ["Drei.", "Vier."]]
ROWS = [{"id": number, "phrases": phrases} for number, phrases in enumerate(PHRASES, 1)]
SAVED = {
    "a.jsonl": "".join(json.dumps(row) + "\r\n\r\n" for row in ROWS),
    "b.json": json.dumps(ROWS, indent=1),
    "c.json": json.dumps(PHRASES),
    "d.jsonl": "\n".join(json.dumps({"Group": row["id"], "Text": t}) for row in ROWS for t in row["phrases"]),
    "e.csv": 'group,phrase\n1,"Eins, grün."\n2,Drei.\n1,Zwei.\n2,Vier.\n',
    "f.csv": "\ufeffSätze;\r\n;\r\nGROUP;Phrase\r\n1;Eins, grün.\r\n1;Zwei.\r\n;\r\n2;Drei.\r\n2;Vier.\r\n",
    "g.txt": "\ufeff\r\nEins, grün.\r\n Zwei.\r\n \r\n\r\nDrei.\r\nVier.",
}


@pytest.fixture
def write(tmp_path):
    def save(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_groups(write, name):
    for path in (write(name, SAVED[name]), write(f"{name}.gz", gzip.compress(SAVED[name].encode()))):
        assert [group.phrases for group in read_groups(path)] == PHRASES


def test_grades_stay_with_their_phrases(write):
    [group] = read_groups(write("a.csv", "question;answer;grade\nWhy?;So.;4,5\nWhy?;;0\nWhy?;Thus.;2\n"))
    assert (group.name, group.phrases, group.grades) == ("Why?", ["So.", "Thus."], [4.5, 2])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "", "no group of two"),
        ("a.txt", "Größe\nMaß".encode("cp1252"), "not UTF-8"),
        ("a.txt", "\n".join(["a"] * 1001), "over 1,000 phrases"),
        ("a.csv", "name,words\n1,a\n", "no column 'group' and 'phrase'"),
        ("a.csv", "group,phrase\n1,a\n,b\n", "line 3 has neither"),
        ("a.jsonl", '{"phrases": ["a", "b"]}\n{"phr', "line 2: the JSON is broken"),
        ("a.jsonl", '{"phrases": "a"}', "no list of texts"),
        ("a.jsonl", '{"phrases": ["a", "b"], "grades": [1]}', "lacks a grade"),
        ("a.gz", gzip.compress(b"a\nb\n")[:-6], "cut off"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "",
)
def test_an_unusable_file_is_named_with_its_cause(write, name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_groups(write(name, content))


def test_too_much_text_is_refused(write, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="holds more than"):
        read_documents(write("a.txt", "word " * 3))


def test_a_corpus_is_a_folder_or_archive_of_texts_without_their_markup(write, tmp_path):
    write("Bücher 1/a.tex", "\\section{Heaps}\\index{heap}% note\nA \\emph{heap} of $n$ items.")
    write("Bücher 1/b.html", "<p>A <b>tree</b>.</p><script>x()</script>")
    write("Bücher 1/c.jsonl", '{"text": "One."}\n{"text": "Two."}\n')
    write("Bücher 1/d.md", "Three.")
    write("Bücher 1/.DS_Store", b"\xff")
    expected = ["Heaps A heap of items.", "A tree.", "One.", "Two.", "Three."]
    archive = shutil.make_archive(tmp_path / "books", "zip", tmp_path / "Bücher 1")
    for path in (tmp_path / "Bücher 1", tmp_path / archive):
        assert [" ".join(text.split()) for _, text in read_documents(path)] == expected
    assert [text for _, text in read_documents(write("one.txt", "A b.\n\nC d."))] == ["A b.", "C d."]


@settings(derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(list(SAVED)), st.integers(0, 120), st.text('{}[]",:;\n\\1a', max_size=4))
def test_a_damaged_file_gives_groups_or_one_input_error(write, name, at, noise):
    with suppress(InputError):
        assert all(
            group.phrases
            for group in read_groups(write(name, SAVED[name][:at] + noise + SAVED[name][at + 2 :]))
        )
