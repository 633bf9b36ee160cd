import json
import shutil

import pytest
from rdflib import SKOS, Graph

from sensemill.infra.store.location import Location
from sensemill.infra.store.withdrawal import withdraw
from tests.analyses import BRANCHES, invented_rulings, store_of, write_taxonomy
from tests.dumps import listing, page, write_dump
from tests.encoders import save_encoder
from tests.stores import build_store


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("embedded")
    store = store_of(folder / "store", invented_rulings(32))
    pages = [
        listing(1, "Senat", "[[Spruchkörper]], Teil eines Gerichts", "[[Oberhaus]], Kammer eines Parlaments"),
        page(2, "Spruchkörper", "Ein Spruchkörper entscheidet. Der Senat tagt."),
        page(3, "Oberhaus", "Ein Oberhaus berät. Der Senat stimmt ab."),
    ]
    build_store(store, "wiki", wiki={"sources": [str(write_dump(folder / "wiki.xml", *pages))]})
    build_store(store, "embed", embeddings={"encoder": save_encoder(folder / "encoder")})
    return store


@pytest.fixture
def enrich(embedded, cli, store_path, tmp_path, monkeypatch):
    shutil.copytree(embedded, store_path)
    monkeypatch.chdir(tmp_path)

    def run(taxonomy, *flags):
        code, output, errors = cli("enrich", "--taxonomy", taxonomy, "--store", store_path, "--json", *flags)
        return errors if code else json.loads(output)

    return run


def test_proposes_terms_and_senses_with_the_releases_encoder(enrich, tmp_path, store_path):
    taxonomy = write_taxonomy(tmp_path / "law.csv")
    before = taxonomy.read_bytes()
    result = enrich(taxonomy, "--threshold", "0")
    graph = Graph().parse(tmp_path / "sensemill-enrich" / "new-concepts.ttl")
    terms = {str(name) for name in graph.objects(None, SKOS.prefLabel)}
    assert terms >= {"Spruchkörper", *(f"{stem}streitigkeit" for stem in BRANCHES)}
    assert "Mietvertrag" not in terms
    assert len(list(graph[: SKOS.broader :])) == len(terms) == result["proposals"]
    assert all(parent.startswith("urn:sensemill:concept:0") for parent in graph.objects(None, SKOS.broader))
    assert (result["hidden_leaves"], taxonomy.read_bytes()) == (2, before)
    recorded = json.loads((tmp_path / "sensemill-enrich" / "results.json").read_bytes())
    assert recorded["made_from"]["encoder"].endswith("encoder")
    assert enrich(taxonomy, "--threshold", "1")["proposals"] == 0
    assert withdraw(Location(str(store_path)), "r7").models[0].startswith("enrich")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "id,parent\na,\nb,a\n", "gives its concepts no names"),
        (
            "t.nt",
            f'<a:a> <{SKOS.broader}> <a:b> .\n<a:a> <{SKOS.prefLabel}> "x"@fi .',
            "in fi, but none in de",
        ),
    ],
)
def test_a_taxonomy_needs_names_in_the_stores_language(enrich, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    assert cause in enrich(name)


def test_the_taxonomy_cannot_be_among_the_results(enrich, tmp_path):
    mine = tmp_path / "new-concepts.ttl"
    mine.write_text("# mine")
    assert "would be overwritten" in enrich(mine, "--out", ".")
    assert mine.read_text() == "# mine"
