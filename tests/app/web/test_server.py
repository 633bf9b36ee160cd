"""What the server refuses, and how it follows its store."""

import re
import shutil
import signal
import socket

import httpx
import psutil
import pytest

from sensemill.infra.store.location import Location
from sensemill.infra.store.withdrawal import withdraw
from sensemill.web.guard import is_own_host
from tests.processes import BIN, running
from tests.stores import SAMPLE_SOURCES, files

NEW = {"id": "new", "text": "Die Bahn fuhr mit dem Zug und den Fahrgästen auf den Gleisen nach Zwickau."}


def found(client, **parameters):
    return [hit["ruling_id"] for hit in client.get("/api/search", params=parameters).json()["hits"]]


@pytest.mark.parametrize(
    "host", ["localhost:8000", "LOCALHOST", "127.0.0.1:80", "[::1]:8000", "law.test:443"]
)
def test_addresses_and_given_names_are_our_own(host):
    assert is_own_host(host, {"law.test"})


@pytest.mark.parametrize("host", ["", "other.test", "localhost.other.test", "127.0.0.1.other.test", "[::1"])
def test_other_names_are_not(host):
    assert not is_own_host(host, {"law.test"})


def test_a_foreign_host_name_gets_nothing(serve, sample_store):
    client = serve(sample_store, names=["Law.test"])
    for path in ("/", "/api/ruling?id=MUSTER001", "/static/page.css"):
        refused = client.get(path, headers={"Host": "other.test"})
        assert (refused.status_code, "--allow-host" in refused.text) == (421, True)
        assert client.get(path, headers={"Host": "law.test:8000"}).status_code == 200


def test_the_server_only_reads(site, sample_store):
    before = files(sample_store)
    for path in ("/?q=Bahn&sense=Laufbahn", "/ruling?id=MUSTER001", "/api/release"):
        answer = site.get(path, headers={"Origin": "https://other.test"})
        assert "default-src 'none'" in answer.headers["content-security-policy"]
        assert answer.headers["cache-control"] == "no-store"
        assert "access-control-allow-origin" not in answer.headers
        assert {site.request(method, path).status_code for method in ("POST", "PUT", "DELETE")} == {405}
    assert site.get("/static/%2e%2e/server.py").status_code == 404
    assert files(sample_store) == before


def test_a_new_release_appears_and_its_rulings_are_tagged_on_demand(
    serve, sample_store, store_path, build, write_rulings
):
    shutil.copytree(sample_store, store_path)
    following, pinned = serve(store_path), serve(store_path, release=1)
    assert "late:new" not in found(following, q="Zwickau")
    build("rulings", rulings={"sources": [write_rulings(NEW, name="late.jsonl")]})

    assert found(following, q="Zwickau")[0] == "late:new"
    assert "late:new" in found(following, q="Bahn", sense="Eisenbahn")
    assert "late:new" not in found(following, q="Bahn", sense="Laufbahn")
    assert 'data-sense="Eisenbahn' in following.get("/ruling?id=new").text
    assert "no vector" in following.get("/similar?id=new").text
    assert following.get("/api/release").json()["changes"]["rulings"]["added"] == ["late:new"]
    assert pinned.get("/ruling?id=new").status_code == 404


def test_a_withdrawn_ruling_leaves_every_view_at_once(serve, sample_store, store_path, build, write_rulings):
    shutil.copytree(sample_store, store_path)
    build("rulings", rulings={"sources": [write_rulings(NEW, name="late.jsonl")]})
    clients = serve(store_path), serve(store_path, release=1)
    views = ("/", "/?q=Satellit", "/word?word=Bahn", "/ruling?id=MUSTER002", "/similar?id=MUSTER001")

    def showing():
        return [view for client in clients for view in views if "MUSTER005" in client.get(view).text]

    assert showing() == [*views, *views]
    withdraw(Location(str(store_path)), "MUSTER005")
    assert showing() == []
    for client in clients:
        assert client.get("/ruling?id=MUSTER005").status_code == 404
        senses = client.get("/api/senses?q=Bahn").json()["words"][0]["senses"]
        assert (senses[-1]["title"], senses[-1]["count"]) == ("Umlaufbahn", 0)


def test_a_withdrawal_reaches_the_changes_of_old_releases(serve, store_path, build, write_rulings):
    stays = [{"id": f"r{number}", "text": f"Der Zug {number} fuhr ab."} for number in range(12)]
    for records in (stays, [*stays, NEW], stays):
        build("rulings", rulings={"sources": [write_rulings(*records, name="late.jsonl")]})
    client = serve(store_path)
    assert "late:new" in client.get("/release?number=2").text
    withdraw(Location(str(store_path)), "late:new")
    assert "late:new" not in client.get("/release?number=2").text


def test_a_store_without_rulings_or_model_has_every_page(serve, store_path, build):
    build("wiki", **SAMPLE_SOURCES)
    client = serve(store_path)
    for view in ("/", "/?q=Bahn", "/words", "/word?word=Bahn", "/release"):
        answer = client.get(view)
        assert answer.status_code == 200
        assert "sense=" not in answer.text and 'name="sense"' not in answer.text
    shutil.rmtree(store_path)
    assert client.get("/api/words").status_code == 503


def test_the_command_serves_on_loopback_and_stops_quietly(topics_store):
    command = (BIN / "sensemill", "serve", "--port", 0, "--store", topics_store)
    with running(*command, SENSEMILL_SEARCH__VECTORS="false") as server:
        address = re.search(r"http://\S+", server.stdout.readline())[0]
        assert httpx.get(f"{address}/api/search?q=Beute", timeout=120, trust_env=False).json()["hits"]
        listening = [one.laddr.ip for one in server.net_connections() if one.status == psutil.CONN_LISTEN]
        assert listening == ["127.0.0.1"]
        server.send_signal(signal.SIGTERM)
        assert server.communicate(timeout=60) == ("", "")


def test_a_port_in_use_is_named(cli, topics_store):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, error = cli("serve", "--port", taken.getsockname()[1], "--store", topics_store)
    assert code == 1
    assert "Address already in use" in error and "--port" in error
