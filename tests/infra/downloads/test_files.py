import pytest

from sensemill.infra.downloads.files import download
from sensemill.infra.downloads.http import Client
from sensemill.schemas.errors import InputError

BODY = bytes(range(256)) * 4


def test_redirects_busy_answers_and_cut_connections_end_in_the_whole_file(site, tmp_path):
    site.files["/real.zip"] = BODY
    site.faults = {
        "/Urteile%202024.zip": ["/real.zip"] * 9,
        "/real.zip": [429, 503, "cut", "cut", "cut", "cut"],
    }
    path = download(f"{site.url}/Urteile%202024.zip", tmp_path, site.settings)
    assert (path.name, path.read_bytes()) == ("Urteile 2024.zip", BODY)
    ranges = [asked for _, asked in site.requests if asked]
    assert sorted(set(ranges)) == ["bytes=512-", "bytes=768-", "bytes=896-", "bytes=960-"]


def test_waits_double_and_retry_after_wins(site, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(Client, "pause", lambda self, seconds: seconds and waits.append(seconds))
    site.files["/a"], site.faults["/a"], site.retry_after = BODY, [429] * 4, "3"
    download(
        f"{site.url}/a", tmp_path, site.settings.model_copy(update={"backoff_seconds": 1, "attempts": 5})
    )
    assert waits == [3, 3, 4, 8]


@pytest.mark.parametrize("has_tags", [True, False])
def test_the_part_of_an_older_version_is_never_continued(site, tmp_path, has_tags):
    site.files["/a"], site.faults["/a"], site.has_tags = BODY, ["cut", 500, 500, 500], has_tags
    with pytest.raises(InputError, match="500"):
        download(f"{site.url}/a", tmp_path, site.settings)
    site.files["/a"] = BODY[::-1]
    assert download(f"{site.url}/a", tmp_path, site.settings).read_bytes() == BODY[::-1]


def test_a_copy_is_replaced_only_when_the_file_changed(site, tmp_path):
    site.files["/a"] = BODY
    first = download(f"{site.url}/a", tmp_path, site.settings).stat()
    assert download(f"{site.url}/a", tmp_path, site.settings).stat().st_mtime_ns == first.st_mtime_ns
    site.files["/a"] = b"new"
    assert download(f"{site.url}/a", tmp_path, site.settings).read_bytes() == b"new"


@pytest.mark.parametrize(
    ("fault", "cause"), [(403, "403.*contact"), (404, "404"), (301, "301"), ("/a", "circle")]
)
def test_a_refusal_is_one_line_without_the_token(site, tmp_path, fault, cause):
    site.faults = {"/a?token=secret": [fault], "/a": [fault] * 20}
    with pytest.raises(InputError, match=cause) as caught:
        download(f"{site.url}/a?token=secret", tmp_path, site.settings)
    assert "secret" not in str(caught.value)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
