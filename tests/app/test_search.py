import datetime
import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings

import sensemill
from sensemill.infra.store.location import Location
from sensemill.infra.store.withdrawal import withdraw
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.tables.citations import LAWS
from sensemill.schemas.tables.search import SEARCH_TEXT, TERM_COUNTS
from sensemill.search_index import index_of
from sensemill.tasks.search import frequencies
from sensemill.tasks.search.grams import hash_terms
from tests.encoders import save_encoder
from tests.queries import odd_queries
from tests.stores import build_store, files

RULINGS = {
    "faith": ("BGH", "2019-05-03", "V ZR 1/18", "Der Anspruch ist nach § 242 BGB verwirkt."),
    "decoy": ("BGH", "2019-05-04", "V ZR 11/18", "Er zahlte 242 Euro. Das BGB verlangt nicht mehr."),
    "citing": ("OLG Köln", "2020-01-01", "3 U 9/19", "So schon BGH, Urteil vom 3. Mai 2019 - V ZR 1/18."),
    "tort": (
        "OLG Hamm",
        "2021-01-01",
        "7 U 2/20",
        "Tenor\n\nDer Halter haftet.\n\nGründe\n\nEs gilt § 823 BGB.",
    ),
    "with": ("BAG", "2018-01-01", "2 AZR 1/17", "Die Kündigung mit Grund ist wirksam, § 23 BGB."),
    "without": ("BAG", None, "2 AZR 2/17", "Die Kündigung ohne Grund ist unwirksam, § 123 BGB."),
    "tax": ("BFH", "2017-01-01", "X R 1/16", "Der Einkommensteuerbescheid nennt <b>Xylophone</b>\u009b2J."),
    "rent": ("BGH", "2016-01-01", "VIII ZR 1/15", "Schimmel erlaubt eine Minderung der Miete."),
    "lease": ("BGH", "2015-01-01", "VIII ZR 2/14", "Lärm erlaubt keine Minderung der Miete."),
    **{f"filler{n}": ("LG Bonn", "2010-01-01", None, f"Räumung Fall {n}, § 546 BGB.") for n in range(130)},
}


def write_source(path, rulings):
    fields = ("court", "date", "docket", "text")
    records = (
        {"id": key, "language": "de", **dict(zip(fields, row, strict=True))} for key, row in rulings.items()
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return {"sources": [str(path)]}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Release 1 has no vectors, and release 2 has."""
    folder = tmp_path_factory.mktemp("search")
    build_store(folder / "store", "rulings", rulings=write_source(folder / "r.jsonl", RULINGS))
    build_store(folder / "store", "embed", embeddings={"encoder": save_encoder(folder / "encoder")})
    return folder / "store"


@pytest.fixture(scope="module")
def store(built):
    return sensemill.open(built, 1)


@pytest.fixture(scope="module", params=[1, 2], ids=["full text", "with vectors"])
def either(built, request):
    return sensemill.open(built, request.param)


def ids(hits):
    return [hit.ruling_id.removeprefix("r:") for hit in hits]


@pytest.mark.parametrize("query", ["§ 242 BGB", "§242 BGB", "bgb 242"])
def test_a_statute_is_not_searched_as_loose_words(either, query):
    (hit,) = either.search(query)
    assert hit.ruling_id == "r:faith"
    assert [hit.passage.text[start:end] for start, end in hit.passage.highlights] == ["§ 242 BGB"]


@pytest.mark.parametrize("query", ["V ZR 1/18", "Az. V ZR 1/18", "v zr 1/18"])
def test_a_docket_finds_its_ruling_then_those_that_cite_it_and_the_count_agrees(either, query):
    hits = either.search(query)
    assert (ids(hits), hits.total, hits.is_capped) == (["faith", "citing"], 2, False)


@pytest.mark.parametrize(
    ("query", "filters", "expected"),
    [
        ("§ 23 BGB", {}, {"with"}),
        ('"mit Grund"', {}, {"with"}),
        ("kuendigungen", {}, {"with", "without"}),
        ("Bescheid", {}, {"tax"}),
        ("Mietminderung", {}, {"rent", "lease"}),
        ("Quastenflosser", {}, set()),
        ("", {}, set()),
        ("Kündigung", {"before": "2018-01-01"}, set()),
        ("Kündigung", {"before": "2.1.2018"}, {"with"}),
        ("Kündigung", {"after": datetime.date(2018, 1, 1)}, {"with"}),
        ("BGB", {"court": "bundesgerichtshof"}, {"faith", "decoy"}),
        ("", {"court": "olg"}, {"citing", "tort"}),
        ("", {"court": "Oberlandesgericht Köln"}, {"citing"}),
        ("", {"court": "x' OR '1'='1"}, set()),
        ("Halter", {"section": "order", "law": "§823 bgb"}, {"tort"}),
        ("Halter", {"section": "reasons"}, set()),
        ("Kündigung", {"law": "§ 123 BGB"}, {"without"}),
        ("Kündigung", {"law": "Bürgerliches Gesetzbuch"}, {"with", "without"}),
    ],
)
def test_words_and_filters(store, query, filters, expected):
    assert set(ids(store.search(query, **filters))) == expected


def test_vectors_find_what_shares_no_word_and_obey_the_filters(sample_store):
    store, query = sensemill.open(sample_store), "passenger injured when boarding the train"
    assert not store.search(query, vectors=False)
    assert store.search(query)[0].ruling_id.endswith("MUSTER001")
    assert all(hit.date.year > 2019 for hit in store.search(query, after="2020-01-01"))


def test_a_filter_alone_lists_the_newest_first(store):
    hits = store.search("", after="2000-01-01", limit=200)
    order = [(-hit.date.toordinal(), hit.ruling_id) for hit in hits]
    assert (order, hits.total) == (sorted(order), len(RULINGS) - 1)


def test_pages_neither_repeat_nor_skip(either):
    pages = [either.search("Räumung", limit=50, offset=offset) for offset in (0, 50, 100)]
    assert ids(hit for page in pages for hit in page) == ids(either.search("Räumung", limit=150))
    assert {f"filler{n}" for n in range(130)} <= set(ids(hit for page in pages for hit in page))
    assert (pages[0].is_capped, pages[2].is_capped) == (True, False)
    assert either.search("§ 546 BGB").total == 130


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"before": "01/02/2020"}, "is not a date"),
        ({"before": 2020}, "is not a date"),
        ({"section": "tenor"}, "There is no section"),
        ({"limit": -1}, "cannot be negative"),
        ({"senses": "Eisenbahn"}, "There is no sense"),
    ],
)
def test_a_bad_option_gets_one_line(store, options, message):
    with pytest.raises(SensemillError, match=message):
        store.search("Bahn", **options)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(odd_queries, odd_queries)
def test_no_query_or_filter_crashes(either, query, filtered):
    for hit in either.search(query):
        assert all(0 <= start < end <= len(hit.passage.text) for start, end in hit.passage.highlights)
    either.search("Miete", court=filtered, law=filtered)


def test_a_withdrawn_ruling_leaves_hits_counts_and_every_index(built, tmp_path):
    path = shutil.copytree(built, tmp_path / "store")
    assert ids(sensemill.open(path).search("Xylophon"))[0] == "tax"
    withdraw(Location(path), "tax")
    for release in (1, 2):
        store = sensemill.open(path, release)
        assert (
            not store.search("Xylophon")
            and not store.search("X R 1/16")
            and not store.search("", court="BFH")
        )
        assert "r:tax" not in store.table("embeddings")["ruling_id"].to_pylist()
        assert not index_of(store.snapshot).frequencies.of(hash_terms(["xylophon"])).any()
    assert not [file for file in files(path) if b"ylophon" in file.read_bytes()]


def test_a_refreshed_index_equals_a_clean_one(tmp_path, monkeypatch):
    monkeypatch.setattr(frequencies, "SAMPLE_CHARACTERS", 2000)
    changed = RULINGS | {"rent": ("BGH", "2016-01-01", None, "Ein Hagelschaden.")}
    for name, editions in {"refreshed": (RULINGS, changed), "clean": (changed,)}.items():
        for rulings in editions:
            build_store(tmp_path / name, "rulings", rulings=write_source(tmp_path / "r.jsonl", rulings))
    assert not build_store(tmp_path / "refreshed", "index").published
    refreshed, clean = (sensemill.open(tmp_path / name) for name in ("refreshed", "clean"))
    for table in (SEARCH_TEXT, TERM_COUNTS):
        first, second = (sorted(s.snapshot.table(table).to_pylist(), key=repr) for s in (refreshed, clean))
        assert first == second
    assert (ids(refreshed.search("Hagelschaden")), ids(refreshed.search("Schimmel"))) == (["rent"], [])


def test_a_store_whose_last_ruling_has_left(store_path, build, write_rulings):
    build("rulings", rulings={"sources": [write_rulings({"id": "a", "text": "Die Bahn fuhr."})]})
    assert len(sensemill.open(store_path).search("Bahn")) == 1
    withdraw(Location(store_path), "a")
    build("index")
    assert sensemill.open(store_path).search("Bahn", court="BGH") == []


def test_a_law_is_named_as_in_the_releases_own_table(store_path, build, write_rulings):
    def add_laws(run):
        laws = [{"language": "de", "law": "AAG", "name": "Aufwendungsausgleichsgesetz", "source": "file"}]
        run.draft.replace(LAWS, LAWS.from_rows(laws))

    source = write_rulings({"id": "a", "text": "Der Anspruch folgt aus § 1 AAG."})
    build("rulings", stages=[add_laws, "rulings", "citations", "index"], rulings={"sources": [source]})
    store = sensemill.open(store_path)
    assert store.search("§ 1 Aufwendungsausgleichsgesetz")
    assert store.search("Anspruch", law="Aufwendungsausgleichsgesetz")


def test_each_language_has_its_own_stems(store_path, build, write_rulings):
    texts = {"de": "Die Häuser brannten.", "en": "The tenants were evicted.", "uk": "Суд стягнув борг."}
    records = ({"id": code, "language": code, "text": text} for code, text in texts.items())
    build("rulings", rulings={"sources": [write_rulings(*records)]})
    for query, code in {"Haus": "de", "evicting a tenant": "en", "борг": "uk"}.items():
        assert [hit.ruling_id for hit in sensemill.open(store_path).search(query)] == [f"rulings:{code}"]


def test_the_command(cli, built):
    code, output, errors = cli("search", "Xylophone", "--no-vectors", "--store", built)
    assert (code, errors) == (0, "")
    assert output.splitlines() == [
        "1. BFH, 2017-01-01, X R 1/16  r:tax",
        "   [other] Der Einkommensteuerbescheid nennt <b>Xylophone</b> 2J.",
        "",
        "1 hit.",
    ]
    found = json.loads(
        cli("search", "Az.", "V ZR 1/18", "--before", "2020-01-01", "--json", "--store", built)[1]
    )
    assert ([hit["date"] for hit in found["hits"]], found["total"]) == (["2019-05-03"], 1)
    assert "nothing to search for" in cli("search", "--store", built)[2]


def test_a_search_with_vectors_loads_neither_torch_nor_prefect(built):
    script = (
        f"import sys, sensemill; assert sensemill.open({str(built)!r}).search('Miete'); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert {"onnxruntime"} == {"onnxruntime", "torch", "prefect", "dask"} & set(loaded.stdout.split())
    assert loaded.stderr == ""
