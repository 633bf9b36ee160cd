import bz2
import gzip
import io
import lzma
import pickle
import tarfile
import zipfile
from contextlib import suppress

import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sensemill.schemas.errors import InputError
from sensemill.schemas.settings.rulings import RulingSettings
from sensemill.tasks.rulings import containers, records, row_records
from sensemill.tasks.rulings.records import read_records


def xml(doknr):
    return f"<dokument>\n<doknr>{doknr}</doknr>\n<tenor>Abgewiesen.</tenor></dokument>\n".encode()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def tarred(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def ids(outcomes):
    return [getattr(outcome, "source_id", outcome) for outcome in outcomes]


LINES = b'{"id": "B", "text": "Eins."}\n{"id": "C", "text": "Zwei."}\n'
FILES = {
    ".DS_Store": b"\0",
    "README.txt": b"Read me.",
    "__MACOSX/ä b/._a.xml": b"\0\5",
    "ä b/a.xml": xml("A"),
    "ä b/b.jsonl.gz": gzip.compress(LINES, mtime=0),
    "ä b/bild.JPG": b"\xff\xd8",
    "ä b/jb-D.zip": zipped({"D.xml": xml("D"), "bild.png": b"\x89PNG"}),
}
PACKED = {
    "zip": zipped(FILES),
    "tar": tarred(FILES),
    "tar.gz": gzip.compress(tarred(FILES), mtime=0),
    "tar.bz2": bz2.compress(tarred(FILES)),
    "tar.xz": lzma.compress(tarred(FILES)),
    "tar.zst": pa.compress(tarred(FILES), "zstd", asbytes=True),
    "zip in tar": tarred({"all.zip": zipped(FILES)}),
}


@pytest.fixture(params=[containers.HEAD_BYTES, 600], ids=["small", "streamed"])
def any_size(request, monkeypatch):
    monkeypatch.setattr(containers, "HEAD_BYTES", request.param)


@pytest.mark.parametrize("kind", PACKED)
def test_archives_are_recognised_by_their_content(read, kind, any_size):
    assert ids(read(PACKED[kind])) == ["A", "B", "C", "D"]


@pytest.mark.parametrize("kind", PACKED)
def test_an_archive_that_is_cut_off_anywhere_is_refused(read, kind, any_size):
    whole = PACKED[kind]
    end = len(whole.rstrip(b"\0"))
    for length in {*range(0, end, 512), *range(7, end, 97), end - 1}:
        with pytest.raises(InputError, match="Meine Urteile"):
            read(whole[:length])


def test_a_broken_member_of_a_folder_costs_only_itself(tmp_path, read_path):
    broken = {
        "e.xml": xml("E")[:40],
        "f.zip": PACKED["zip"][:99],
        "g.pdf": b"%PDF-1.7",
        "h.xml": b"",
        "i.txt": b"Hi",
    }
    for name, content in (FILES | broken).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    (tmp_path / "loop").symlink_to(tmp_path)
    found = ids(read_path(tmp_path))
    assert found[5:] == ["A", "B", "C", "D"]
    causes = ["broken or cut off", "cut off", "PDF", "empty", "without any of the headings"]
    assert all(cause in reason for cause, reason in zip(causes, found, strict=False))


def test_a_cut_off_file_of_many_rulings_is_refused_even_in_a_folder(tmp_path, read_path):
    (tmp_path / "many.jsonl").write_bytes((LINES * 50)[:-9])
    with pytest.raises(InputError, match=r"many\.jsonl: is cut off in line 100"):
        read_path(tmp_path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (xml("A")[:45], "broken or cut off"),
        (gzip.compress(LINES, mtime=0)[:-5], "cut off"),
        (b'[{"id": 1, "text": "a"}, {"id"', "cut off"),
        (b"<!DOCTYPE html><html>moved</html>", "is a web page"),
        (b"<mediawiki><page/></mediawiki>", "sensemill wiki"),
        (b"<items><item/></items>", "root <items>"),
        (zipped({"[Content_Types].xml": b"<Types/>"}), "office document"),
        (zipped({"bild.png": b""}), "holds no rulings"),
        (LINES.replace(b"\n", b"\r"), "line ends"),
        (b"Guten Tag", "Give court XML"),
        (b'{"key": 1, "body": "a"}\n', r"no column 'id'.*key, body.*rulings\.columns"),
        ("id,text\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_wrong_kind_of_file_is_named_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=f"Meine Urteile.*{cause}"):
        read(content)


def test_a_missing_file_is_named(tmp_path, read_path):
    with pytest.raises(InputError, match="no such file"):
        read_path(tmp_path / "gone")


def test_limits_on_size_and_nesting(read, monkeypatch):
    for module in (records, row_records):
        monkeypatch.setattr(module, "MAX_RECORD_BYTES", 100)
    long_line = b'{"id": "X", "text": "%b"}\n' % (b"a" * 250)
    too_large, *others = ids(read(long_line + LINES))
    assert "one ruling may have" in too_large and others == ["B", "C"]
    assert "one ruling may have" in read(zipped({"a.xml": xml("A" * 200)}))[0]
    packed = xml("A")
    for _ in range(records.MAX_NESTING + 1):
        packed = gzip.compress(packed)
    with pytest.raises(InputError, match="levels deep"):
        read(packed)


@pytest.mark.parametrize(
    ("opening", "piece", "end", "cause"),
    [
        ("<dokument><doknr>1</doknr>", "<p>a</p>", "</dokument>", "500,000 tags"),
        ('{"id": 1, "text": "', "<p>a</p>", '"}', "500,000 tags"),
        ('{"id": 1, "text": "', "a\\n", '"}', "500,000 lines"),
        ('{"id": 1, "text": "', "a" * 35, '"}', "20,000,000 characters"),
    ],
)
def test_a_ruling_of_too_many_pieces_is_refused(read, opening, piece, end, cause):
    [reason] = read(zipped({"a": opening + piece * 600_000 + end}))
    assert cause in reason


@pytest.mark.parametrize("content", [xml("A"), LINES, b'id,text\nA,"Eins\nzwei."\nB,Drei.\n'])
def test_a_record_does_not_depend_on_name_place_or_line_ends(tmp_path, content):
    (tmp_path / "a").write_bytes(content)
    (tmp_path / "b").write_bytes(b"\xef\xbb\xbf\r\n" + content.replace(b"\n", b"\r\n"))
    first, second = (list(read_records(tmp_path / name, RulingSettings())) for name in "ab")
    assert [(r.format, r.payload) for r in first] == [(r.format, r.payload) for r in second]
    assert pickle.loads(pickle.dumps(first)) == first


INTACT = PACKED | {"xml": xml("A"), "jsonl": LINES, "csv": b"id;text\n1;a\n"}


@settings(derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(list(INTACT)), st.data())
def test_a_damaged_file_gives_rulings_reasons_or_one_input_error(read, kind, data):
    whole = INTACT[kind]
    at = data.draw(st.integers(0, len(whole.rstrip(b"\0")) - 1))
    noise = data.draw(st.binary(min_size=1, max_size=4))
    with suppress(InputError):
        assert read(whole[:at] + noise + whole[at + len(noise) :])
