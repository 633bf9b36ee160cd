import bz2
import datetime
import hashlib
import shutil

import pytest

from sensemill.infra.downloads.wikimedia import fetch_dump, is_remote, list_dump
from sensemill.schemas.errors import InputError
from tests.dumps import FOOTER, column, header, page

ROOT = "/other/mediawiki_content_current/dewiki/"


def shard(date, first):
    return bz2.compress((header() + page(first, f"Seite {first}", f"Stand {date}.") + FOOTER).encode())


def publish(site, date, complete=True):
    shards = {f"dewiki-{date}-p{first}p{first + 8}.xml.bz2": shard(date, first) for first in (2, 11)}
    sums = {name: hashlib.sha256(body).hexdigest() for name, body in shards.items()}
    folder = f"{ROOT}{date}/xml/bzip2/"
    site.files |= {folder + name: body for name, body in shards.items()}
    site.files[ROOT] = site.files.get(ROOT, b"") + f'<a href="{date}/">{date}/</a>'.encode()
    if complete:
        site.files[folder + "SHA256SUMS"] = "".join(
            f"{s}  {name}\n" for name, s in sorted(sums.items())
        ).encode()
    return folder, shards, sums


def fetch(site, source, folder, progress=lambda done, total: None):
    return {path.name: path.read_bytes() for path in fetch_dump(source, folder, site.settings, progress)}


def test_names_and_addresses_are_remote_unless_such_a_file_exists(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "furwiki").mkdir()
    assert all(map(is_remote, ["dewiki", "zh_yuewiki:2026-12-01", "dewiktionary", "https://a.invalid/x.bz2"]))
    assert not any(map(is_remote, ["furwiki", "dewiki.xml.bz2", "./dewiki"]))


def test_the_newest_complete_export_arrives_despite_a_rough_server(site, tmp_path):
    publish(site, "2026-10-01")
    folder, shards, sums = publish(site, "2026-11-01")
    publish(site, "2026-12-01", complete=False)
    assert list(list_dump("dewiki", tmp_path, site.settings).items()) == list(sums.items())
    assert not list(tmp_path.iterdir())
    site.faults = {folder + name: [429, "cut", 503, "cut"] for name in shards}
    steps = []
    assert fetch(site, "dewiki", tmp_path, lambda *step: steps.append(step)) == shards
    assert steps[-1] == (sum(map(len, shards.values())),) * 2
    site.requests.clear()
    assert fetch(site, "dewiki", tmp_path) == shards
    assert not [path for path, _ in site.requests if path.endswith(".bz2")]


def test_a_mirror_without_folder_listings_works(site, tmp_path):
    last_month = (datetime.date.today().replace(day=1) - datetime.timedelta(days=1)).replace(day=1)
    _, shards, _ = publish(site, last_month.isoformat())
    del site.files[ROOT]
    assert fetch(site, "dewiki", tmp_path) == shards


def test_a_pinned_date_that_is_gone_uses_the_retained_copy_and_never_another(site, tmp_path):
    _, shards, sums = publish(site, "2026-08-01")
    fetch(site, "dewiki:2026-08-01", tmp_path)
    site.files.clear()
    for date in ("2026-09-01", "2026-10-01", "2026-11-01"):
        publish(site, date)
        fetch(site, "dewiki", tmp_path)
    assert sorted(path.name for path in (tmp_path / "dewiki").iterdir()) == [
        "2026-08-01",
        "2026-10-01",
        "2026-11-01",
    ]
    assert list_dump("dewiki:2026-08-01", tmp_path, site.settings) == sums
    assert fetch(site, "dewiki:20260801", tmp_path) == shards
    with pytest.raises(InputError, match="is gone"):
        fetch(site, "dewiki:2026-08-01", tmp_path / "elsewhere")
    next(tmp_path.glob("dewiki/2026-08-01/*.bz2")).write_bytes(b"damaged")
    with pytest.raises(InputError, match="no intact copy"):
        fetch(site, "dewiki:2026-08-01", tmp_path)


def test_a_web_page_in_place_of_a_shard_or_the_checksums_is_refused(site, tmp_path):
    folder, shards, _ = publish(site, "2026-11-01")
    name = next(iter(shards))
    site.files[folder + name] = b"<html>moved</html>"
    with pytest.raises(InputError, match="does not match its checksum"):
        fetch(site, "dewiki", tmp_path)
    assert not list(tmp_path.rglob(f"{name}*")) + list(tmp_path.rglob("SHA256SUMS"))
    site.files[folder + "SHA256SUMS"] = b"<html>moved</html>"
    with pytest.raises(InputError, match="no complete list"):
        fetch(site, "dewiki", tmp_path)


@pytest.mark.parametrize("part", [shard("2026-11-01", 2)[:99], b"damaged", b"too long" * 500], ids=len)
def test_a_part_left_by_a_killed_run_is_resumed_or_replaced(site, tmp_path, part):
    _, shards, _ = publish(site, "2026-11-01")
    local = tmp_path / "dewiki" / "2026-11-01"
    local.mkdir(parents=True)
    (local / f"{next(iter(shards))}.part").write_bytes(part)
    assert fetch(site, "dewiki", tmp_path) == shards
    assert f"bytes={len(part)}-" in [asked for _, asked in site.requests]


@pytest.mark.parametrize("has_tags", [True, False])
def test_addresses_of_a_file_and_of_an_export(site, tmp_path, has_tags):
    folder, shards, _ = publish(site, "2026-11-01")
    site.has_tags = has_tags
    assert fetch(site, site.url + folder, tmp_path) == shards
    site.files["/a.xml"] = b"old"
    assert fetch(site, f"{site.url}/a.xml", tmp_path) == {"a.xml": b"old"}
    site.files["/a.xml"] = b"new"
    assert fetch(site, f"{site.url}/a.xml", tmp_path) == {"a.xml": b"new"}


@pytest.mark.parametrize(
    ("source", "cause"), [("xxwiki", "no complete export"), ("dewiki:Dezember", "no date")]
)
def test_a_wrong_name_is_explained(site, tmp_path, source, cause):
    with pytest.raises(InputError, match=cause):
        list_dump(source, tmp_path, site.settings)


def test_the_command_reads_an_export_once_and_then_the_next(site, cli, store_path, monkeypatch):
    def wiki(*arguments):
        site.requests.clear()
        code, output, errors = cli("wiki", *arguments, "--store", store_path)
        return code, output + errors, sum(path.endswith(".bz2") for path, _ in site.requests)

    monkeypatch.setenv("SENSEMILL_DOWNLOADS__WIKIMEDIA_URL", site.url)
    monkeypatch.setenv("SENSEMILL_DOWNLOADS__BACKOFF_SECONDS", "0")
    folder, shards, _ = publish(site, "2026-10-01")
    _, output, fetched = wiki("dewiki", "--dry-run")
    assert "dewiki would be downloaded" in output
    assert not fetched and not store_path.exists()
    site.faults = {folder + name: [429, "cut"] for name in shards}
    assert wiki("dewiki")[0] == 0
    assert column(store_path, "wiki_paragraphs", "text") == ["Stand 2026-10-01."] * 2
    shutil.rmtree(store_path / "downloads")
    assert wiki("dewiki")[::2] == (0, 0)

    folder, shards, _ = publish(site, "2026-11-01")
    site.faults = {folder + name: [403] for name in shards}
    code, output, _ = wiki("dewiki")
    assert code == 1 and "403" in output
    code, output, _ = wiki("dewiki:2026-09-01")
    assert code == 1 and "is gone" in output
    assert column(store_path, "wiki_paragraphs", "text") == ["Stand 2026-10-01."] * 2
    site.faults = {}
    wiki("dewiki")
    assert column(store_path, "wiki_paragraphs", "text") == ["Stand 2026-11-01."] * 2
    site.files["/a.xml.bz2"] = shard("heute", 1)
    wiki(f"{site.url}/a.xml.bz2")
    assert column(store_path, "wiki_paragraphs", "text") == ["Stand heute."]
