import bz2
import gzip
import hashlib
import json
import random
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import sensemill
from sensemill.flows import wiki as stage
from sensemill.schemas.errors import InputError, SensemillError
from sensemill.tasks.wiki import articles
from tests.data import shared
from tests.dumps import FOOTER, column, header, listing, page, revision, spans, write_dump, write_sql
from tests.stores import build_store, contents

PAGES = [page(number, f"Seite {number}", f"Text {number}.") for number in (1, 2, 3)]
TEXTS = ["Text 1.", "Text 2.", "Text 3."]


@pytest.fixture
def read(build):
    return lambda *sources, **wiki: build("wiki", wiki={"sources": list(map(str, sources)), **wiki})


def texts(store):
    return sorted(column(store, "wiki_paragraphs", "text"))


def reasons(summary):
    return {report.name: report.reasons for report in summary.stages}


def test_every_compression_and_schema_gives_the_same_rows(tmp_path):
    names = {"a.xml": "0.11", "b.xml.bz2": "0.10", "c.xml.gz": "0.8", "d.xml.xz": "0.11"}
    for name, schema in names.items():
        source = write_dump(tmp_path / name, *PAGES, schema=schema)
        build_store(tmp_path / name[0], "wiki", wiki={"sources": [source]})
    assert texts(tmp_path / "a") == TEXTS
    assert all(contents(tmp_path / name) == contents(tmp_path / "a") for name in "bcd")


def test_a_dump_saved_on_windows(read, tmp_path, store_path):
    xml = '\ufeff<?xml version="1.0"?>\n' + header() + page(1, "A", "Eins.\n\nZwei.") + FOOTER
    (tmp_path / "mein Dump ä.xml").write_text(xml, encoding="utf-8", newline="\r\n")
    read(tmp_path / "mein Dump ä.xml")
    assert texts(store_path) == ["Eins.", "Zwei."]


def test_multistream(read, tmp_path, store_path):
    streams = [header(), PAGES[0] + PAGES[1], FOOTER]
    (tmp_path / "d.xml.bz2").write_bytes(b"".join(bz2.compress(stream.encode()) for stream in streams))
    read(tmp_path / "d.xml.bz2")
    assert texts(store_path) == TEXTS[:2]


@pytest.mark.parametrize("archive", [None, "zip", "gztar"])
def test_parts_in_a_folder_or_an_archive(read, tmp_path, store_path, archive):
    folder = tmp_path / "dump"
    write_dump(folder / "dewiki-20260101-pages-articles1.xml-p1p2.bz2", *PAGES[:2])
    write_dump(folder / "more" / "dewiki-2026-01-01-p3p3.xml.bz2", PAGES[2])
    (folder / "__MACOSX").mkdir()
    for other in (
        "__MACOSX/._a.xml",
        "dewiki-20260101-stub-articles.xml.gz",
        "dewiki-20260101-langlinks.sql.gz",
    ):
        (folder / other).write_text("something else")
    read(shutil.make_archive(tmp_path / "packed", archive, folder) if archive else folder)
    assert texts(store_path) == TEXTS


@pytest.mark.parametrize("kind", ["zip", "tar"])
def test_an_archive_is_named_in_inputs_and_errors(read, tmp_path, store_path, monkeypatch, kind):
    dump = Path(write_dump(tmp_path / "dump" / "d.xml", *PAGES))
    read(archive := shutil.make_archive(tmp_path / "packed", kind, dump.parent))
    assert list(sensemill.open(store_path).manifest.inputs) == [f"{archive}/d.xml"]
    dump.write_text("")
    with pytest.raises(InputError, match=f"^{re.escape(archive)}/d.xml: is empty"):
        read(shutil.make_archive(tmp_path / "packed", kind, dump.parent))
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=-1))
    with pytest.raises(InputError, match="free space"):
        read(archive)


@pytest.mark.parametrize(
    ("name", "wiki", "titles"),
    [
        ("aawiki-20260101-pages-meta-current", "aawiki", 0),
        ("english-schema-0.3", "enwiki", 2),
        ("english-tables", "enwiki", 5),
        ("french-history", "frwiki", 2),
        ("multistream", "elwikivoyage", 16),
    ],
)
def test_real_formats(read, store_path, name, wiki, titles):
    folder = shared("data/wiki/formats")
    read(folder / f"{name}.xml.bz2", folder / "multistream-index.txt.bz2", shard_bytes=4096)
    pages = set(column(store_path, "wiki_paragraphs", "wiki", "title", "revision_id"))
    assert [row[0] for row in pages] == [wiki] * titles
    assert column(store_path, "rejects", "reason") == []


def test_small_shards_change_no_row(tmp_path):
    source = str(shared("data/wiki/german-2017.xml.bz2"))
    build_store(tmp_path / "a", "wiki", wiki={"sources": [source]})
    build_store(tmp_path / "b", "wiki", wiki={"sources": [source], "shard_bytes": 1024})
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_a_page_that_breaks_the_parser_costs_that_page(read, tmp_path, store_path, monkeypatch):
    parse = articles.parse_wikitext
    monkeypatch.setattr(
        articles, "parse_wikitext", lambda text, *a, **k: parse(text, *a, **k) if "2" not in text else 1 / 0
    )
    read(write_dump(tmp_path / "d.xml", *PAGES, page(4, "Vier", "x").replace("x</", "\x01</")))
    assert texts(store_path) == ["Text 1.", "Text 3."]
    (second, why), (fourth, _) = column(store_path, "rejects", "source", "reason")
    assert (second, fourth) == ("d.xml, page 2 (Seite 2)", "d.xml, page 4 (Vier)")
    assert "ZeroDivisionError" in why


def test_a_page_that_comes_twice_keeps_its_newest_revision(read, tmp_path, store_path):
    first = write_dump(
        tmp_path / "a.xml", page(2, "Seite 2", revisions=revision("Neu.", 9)), PAGES[0], PAGES[0]
    )
    read(first, write_dump(tmp_path / "b.xml", *PAGES[1:]), first)
    assert texts(store_path) == ["Neu.", "Text 1.", "Text 3."]
    assert len(column(store_path, "rejects", "reason")) == 2


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("d.xml.bz2", lambda data: data[:-20], "is cut off"),
        ("d.xml.gz", lambda data: data[:-4], "is cut off"),
        ("d.xml.xz", lambda data: data[:-20], "is cut off"),
        ("d.xml", lambda data: data[:-13], "is cut off"),
        ("d.xml.bz2", lambda data: bz2.compress(bz2.decompress(data)[:-13]), "is cut off"),
        ("d.xml.bz2", lambda data: data[:100] + b"xx" + data[102:], "is damaged"),
        ("d.xml.bz2", lambda data: b"<html>moved</html>", "is not a MediaWiki dump"),
        ("d.xml", lambda data: data.decode().encode("utf-16"), "is saved as UTF-16"),
        ("d.xml", lambda data: b"", "is empty"),
        ("d.xml", lambda data: (header() + FOOTER).encode(), "holds no page"),
        ("d.xml", lambda data: data.replace(b"<text>", b"<text>&"), "no page can be read: broken XML"),
        ("d.zip", lambda data: data, "cannot be unpacked"),
    ],
)
def test_a_bad_dump_publishes_nothing(read, tmp_path, store_path, name, spoil, cause):
    read(write_dump(tmp_path / "good.xml", PAGES[0]))
    path = Path(write_dump(tmp_path / name, *PAGES))
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match=f"{name}: {cause}"):
        read(path)
    assert texts(store_path) == ["Text 1."]


@pytest.mark.parametrize("listed_in", ["SHA256SUMS", "dumpstatus.json"])
def test_a_known_checksum_is_checked_before_parsing(read, tmp_path, monkeypatch, listed_in):
    path = Path(write_dump(tmp_path / "d.xml", *PAGES))
    files = {"d.xml": {"sha1": hashlib.sha1(path.read_bytes()).hexdigest()}}
    lists = {
        "SHA256SUMS": f"{hashlib.sha256(path.read_bytes()).hexdigest()}  d.xml\n",
        "dumpstatus.json": json.dumps({"jobs": {"articlesdump": {"files": files}}}),
    }
    (tmp_path / listed_in).write_text(lists[listed_in])
    read(path)
    write_dump(path, *PAGES[:2])
    monkeypatch.setattr(stage, "read_piece", None)
    with pytest.raises(InputError, match="not the one listed"):
        read(path)


def test_a_stopped_run_resumes_from_its_finished_shards(tmp_path, monkeypatch):
    chance = random.Random(0)
    pages = [page(n, f"Seite {n}", chance.randbytes(4_750).hex()) for n in range(1, 101)]
    (tmp_path / "d.xml.bz2").write_bytes(bz2.compress((header() + "".join(pages) + FOOTER).encode(), 1))
    options = {"wiki": {"sources": [str(tmp_path / "d.xml.bz2")], "shard_bytes": 1024}}
    build_store(tmp_path / "clean", "wiki", **options)
    read_piece, done = stage.read_piece, []

    def stopping(piece, *arguments):
        if len(done) == 6:
            done.append("stopped")
            raise KeyboardInterrupt
        done.append(piece.number)
        return read_piece(piece, *arguments)

    monkeypatch.setattr(stage, "read_piece", stopping)
    with pytest.raises(KeyboardInterrupt):
        build_store(tmp_path / "store", "wiki", **options)
    build_store(tmp_path / "store", "wiki", **options)
    assert done == [0, 1, 2, 3, 4, 5, "stopped", 6, 7, 8, 9, stage.SEAMS]
    assert contents(tmp_path / "store") == contents(tmp_path / "clean")
    assert len(texts(tmp_path / "store")) == 100


def test_only_what_changed_is_redone(build, read, tmp_path):
    source = write_dump(tmp_path / "d.xml", *PAGES)
    read(source)
    assert reasons(read(shutil.copy(source, tmp_path / "moved.xml"))) == {"wiki": [], "inventory": []}
    changed = build("wiki", wiki={"sources": [source]}, inventory={"min_links": 2})
    assert reasons(changed) == {"wiki": [], "inventory": ["inventory.min_links changed"]}


def test_a_dry_run_writes_nothing(build, tmp_path, store_path):
    summary = build("wiki", dry=True, wiki={"sources": [write_dump(tmp_path / "d.xml", *PAGES)]})
    assert reasons(summary) == {"wiki": ["not built yet"], "inventory": ["follows wiki"]}
    assert not store_path.exists()


def test_one_wiki_per_language(read, tmp_path, store_path):
    read(
        write_dump(tmp_path / "de.xml", *PAGES),
        write_dump(tmp_path / "en.xml", page(1, "A", "Text."), language="en"),
    )
    read(write_dump(tmp_path / "newer.xml", page(1, "A", "Neu.")))
    assert column(store_path, "wiki_paragraphs", "wiki", "text") == [("dewiki", "Neu."), ("enwiki", "Text.")]
    with pytest.raises(InputError, match="one wiki per language"):
        read(tmp_path / "de.xml", write_dump(tmp_path / "books.xml", *PAGES, name="dewikibooks"))


def test_a_single_part_does_not_replace_a_whole_wiki(read, tmp_path, store_path, monkeypatch):
    monkeypatch.setattr(stage, "_FEW_PAGES", 1)
    read(write_dump(tmp_path / "whole.xml", *PAGES))
    with pytest.raises(InputError, match="--allow-shrink"):
        read(write_dump(tmp_path / "part.xml", PAGES[0]))
    read(tmp_path / "part.xml", allow_shrink=True)
    assert texts(store_path) == ["Text 1."]


def test_no_source_and_no_wiki(read):
    with pytest.raises(SensemillError, match="no dump to read"):
        read()


def test_the_new_categorylinks_layout(read, tmp_path, store_path):
    dump = write_dump(tmp_path / "d.xml", page(7, "Bahn", "* [[Zug]]\n* [[Orbit]]"))
    columns = "cl_from cl_sortkey cl_target_id"
    members = write_sql(tmp_path / "cl.sql", "categorylinks", columns, "(7,'BAHN',3);")
    with pytest.raises(InputError, match="linktarget table is missing"):
        read(dump, members)
    targets = write_sql(
        tmp_path / "lt.sql", "linktarget", "lt_id lt_namespace lt_title", "(3,14,'Begriffsklärung');"
    )
    read(dump, members, targets)
    assert column(store_path, "senses", "title") == ["Zug", "Orbit"]
    read(dump)
    assert column(store_path, "senses", "title") == ["Zug", "Orbit"]
    read(write_dump(tmp_path / "newer.xml", page(7, "Bahn", "* [[Zug]]")))
    assert column(store_path, "senses", "title") == []


def test_sql_redirects_and_sql_without_its_dump(read, tmp_path, store_path):
    pages = write_sql(tmp_path / "p.sql", "page", "page_id page_namespace page_title", "(50,0,'Alter_Name');")
    redirects = write_sql(
        tmp_path / "r.sql", "redirect", "rd_from rd_namespace rd_title", "(50,0,'Der_Zug');"
    )
    with pytest.raises(InputError, match="the text of its wiki is missing"):
        read(pages, redirects)
    read(
        write_dump(
            tmp_path / "d.xml", listing(1, "Bahn", "[[Der Zug]]"), page(2, "A", "Die [[Alter Name|Bahn]].")
        )
    )
    read(pages, redirects)
    assert spans(store_path) == [("Bahn", "Der Zug")]


def test_xml_and_sql_find_the_same_friulian_disambiguation_pages(read, tmp_path, store_path):
    expected = set(shared("data/wiki/friulian-disambiguation-pages.txt").read_text("utf-8").splitlines())
    dump = shared("data/wiki/friulian.xml.gz")
    read(dump)
    assert set(column(store_path, "senses", "word")) == expected
    assert sensemill.open(store_path).table("examples").num_rows
    # Without its marker templates the XML tells nothing, and the tables must.
    (tmp_path / "blind.xml").write_bytes(
        gzip.decompress(dump.read_bytes()).replace(b"isambig", b"x").replace(b"DISAMBIG", b"X")
    )
    read(tmp_path / "blind.xml")
    assert column(store_path, "senses", "word") == []
    for table in ("categorylinks", "page_props"):
        read(*(shared(f"data/wiki/sql/furwiki-{name}.sql.gz") for name in ("page", "redirect", table)))
        assert set(column(store_path, "senses", "word")) == expected


def test_the_command(cli, tmp_path, store_path):
    source = write_dump(tmp_path / "d.xml", listing(1, "Bahn", "[[Zug]]", "[[Orbit]]"))
    code, output, _ = cli("wiki", source, "--store", store_path)
    assert code == 0
    assert "1 disambiguation pages, 1 words, 2 senses" in output
