import io
import zipfile

import pytest

import sensemill
from sensemill.infra.downloads.rii import feed_changes, forget, sync_feed
from sensemill.schemas.errors import InputError
from sensemill.schemas.settings.rulings import RulingSettings
from sensemill.tasks.rulings.parse import parse_record
from sensemill.tasks.rulings.records import read_records
from tests.data import shared


def publish(site, rulings, hosts=None):
    """`rulings` maps a doknr to its text, which also serves as its time of change."""
    items = ""
    for doknr, text in rulings.items():
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            archive.writestr(
                f"{doknr}.xml", f"<dokument><doknr>{doknr}</doknr><tenor>{text}</tenor></dokument>"
            )
            archive.writestr("bild1.jpg", "picture")
        site.files[f"/jb-{doknr}.zip"] = data.getvalue()
        host = (hosts or {}).get(doknr, site.url)
        items += f"<item><link>{host}/jb-{doknr}.zip</link><modified>{text}</modified></item>"
    site.files["/rii-toc.xml"] = f"<items>{items}</items>".encode()


def sync(site, folder, skip=()):
    site.requests.clear()
    sync_feed(folder, site.settings, skip, lambda done, total: None)
    records = read_records(folder, RulingSettings())
    return [record.problem or parse_record(record, RulingSettings()).passages[0].text for record in records]


def fetched(site):
    return sorted(path for path, _ in site.requests if path.endswith(".zip"))


def test_only_what_changed_is_fetched_and_an_idle_sync_writes_nothing(site, tmp_path):
    publish(site, {"A": "eins", "B": "zwei", "C": "drei"})
    assert sync(site, tmp_path) == ["eins", "zwei", "drei"]
    publish(site, {"A": "eins", "B": "neu", "D": "vier"})
    assert feed_changes(tmp_path, site.settings, ()) == 3
    assert sync(site, tmp_path) == ["eins", "neu", "vier"]
    assert fetched(site) == ["/jb-B.zip", "/jb-D.zip"]
    times = {path: path.stat().st_mtime_ns for path in [tmp_path, *tmp_path.iterdir()]}
    sync(site, tmp_path)
    assert (fetched(site), feed_changes(tmp_path, site.settings, ())) == ([], 0)
    assert times == {path: path.stat().st_mtime_ns for path in [tmp_path, *tmp_path.iterdir()]}


def test_a_withdrawn_ruling_is_forgotten_and_never_fetched_again(site, tmp_path):
    publish(site, {"A": "eins", "B": "zwei"})
    sync(site, tmp_path)
    forget(tmp_path, "B")
    assert not (tmp_path / "B.xml").exists()
    assert (sync(site, tmp_path, {"B"}), fetched(site)) == (["eins"], [])


def test_a_failing_ruling_costs_only_itself_and_is_tried_again(site, tmp_path):
    publish(site, {"A": "alt"})
    sync(site, tmp_path)
    rulings = {"A": "neu", "B": "zwei", "C": "drei", "D": "vier"}
    publish(site, rulings)
    site.files["/jb-A.zip"] = site.files["/jb-B.zip"] = b"<html>Wartung</html>"
    site.faults = {"/jb-C.zip": [404], "/jb-D.zip": [429, "cut"]}
    kept, broken, missing, whole = sync(site, tmp_path)
    assert (kept, whole) == ("alt", "vier")
    assert "no zip file" in broken and "404" in missing
    publish(site, rulings)
    assert sync(site, tmp_path) == list(rulings.values())


def test_links_and_redirects_to_another_server_are_not_followed(site, start_site, tmp_path):
    other = start_site()
    publish(site, {"A": "eins", "B": "zwei", "C": "drei"}, hosts={"B": other.url})
    site.faults["/jb-C.zip"] = [f"{other.url}/jb-C.zip"]
    kept, linked, redirected = sync(site, tmp_path)
    assert (kept, other.requests) == ("eins", [])
    assert "not on the feed's host" in linked and "leads away" in redirected


@pytest.mark.parametrize("contents", [b"<items></items>", b"<items><item><link>", b"<html>Wartung</html>"])
def test_an_empty_or_cut_off_feed_removes_nothing(site, tmp_path, contents):
    publish(site, {"A": "eins"})
    sync(site, tmp_path)
    site.files["/rii-toc.xml"] = contents
    with pytest.raises(InputError, match=r"rii-toc\.xml"):
        sync(site, tmp_path)
    assert (tmp_path / "A.xml").exists()


def test_a_server_that_goes_down_stops_the_sync_and_the_next_one_resumes(site, tmp_path):
    publish(site, {f"K{number:02}": "Text" for number in range(40)})
    site.faults = {f"/jb-K{number:02}.zip": [503] * 3 for number in range(5, 40)}
    with pytest.raises(InputError, match="503"):
        sync(site, tmp_path)
    assert len(set(fetched(site))) < 20
    site.faults.clear()
    assert sync(site, tmp_path) == ["Text"] * 40
    assert len(fetched(site)) == 35


def test_the_real_table_of_contents_is_understood(site, tmp_path):
    contents = shared("data/rulings/rii-toc-excerpt.xml").read_bytes()
    site.files["/rii-toc.xml"] = contents
    assert feed_changes(tmp_path, site.settings, ()) == contents.count(b"<item>")


def test_the_command_follows_the_feed(cli, site, store_path, monkeypatch):
    monkeypatch.setenv("SENSEMILL_DOWNLOADS__RII_URL", site.settings.rii_url)
    for rulings, new in [({"A": "eins", "B": "zwei"}, "AB"), ({"A": "eins", "B": "neu", "C": "drei"}, "BC")]:
        publish(site, rulings)
        site.requests.clear()
        assert cli("rulings", "rii", "--store", store_path)[0] == 0
        assert fetched(site) == [f"/jb-{doknr}.zip" for doknr in new]
        passages = sensemill.open(store_path).table("passages").to_pylist()
        assert {row["ruling_id"]: row["text"] for row in passages} == {
            f"rii:{k}": v for k, v in rulings.items()
        }
