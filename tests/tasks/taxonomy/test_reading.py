import gzip
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import SKOS, Graph

from sensemill.schemas.errors import InputError, SensemillError
from sensemill.tasks.taxonomy import extras, reading
from sensemill.tasks.taxonomy.concepts import row_of
from sensemill.tasks.taxonomy.skos import concepts_as_turtle

CSV = "id,parent,label\n01,,Recht\n02,01,Bürgschaft auf Zeit\n03,01,Kauf\n04,,Steuer\n"
HEAD = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .\n"
TURTLE = f"""{HEAD}
:a skos:prefLabel "Recht"@de ; skos:notation "01" ; skos:narrower :c .
:b skos:prefLabel "Bürgschaft auf Zeit"@de-AT , "surety"@en ; skos:broader :a .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
:c xl:prefLabel [ xl:literalForm "Kauf"@de ] .
:d a skos:Concept ; skos:prefLabel "Steuer" .
:e skos:prefLabel "Alt"@de ; skos:broader :a ; <http://www.w3.org/2002/07/owl#deprecated> true .
"""
TREE = {"Recht": [], "Bürgschaft auf Zeit": ["Recht"], "Kauf": ["Recht"], "Steuer": []}


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return reading.read_taxonomy(tmp_path / name)

    return read


def tree(taxonomy):
    names = [concept.caption("de") for concept in taxonomy.concepts]
    return {name: [names[at] for at in row_of(taxonomy.parents, row)] for row, name in enumerate(names)}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", CSV),
        ("T.CSV", "\ufeffMeine Liste\r\n\r\n" + CSV.replace(",", ";").replace("\n", "\r\n\r\n")),
        ("t.tsv", CSV.replace(",", "\t").replace("id\tparent", "ID\tBroader")),
        ("t.csv", unicodedata.normalize("NFD", CSV).replace(" auf", "\xa0auf")),
        ("t.csv", CSV.replace(",,", ",NULL,")),
        ("t.csv", CSV.replace(",,", ",0,")),
        ("t.csv", CSV.replace(",01,", ",recht,")),
        ("t.csv.gz", gzip.compress(CSV.encode())),
        ("t.ttl", "\ufeff" + TURTLE),
        ("t.nt", Graph().parse(data=TURTLE).serialize(format="nt")),
        ("t.rdf", Graph().parse(data=TURTLE).serialize(format="xml")),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_every_way_of_saving_gives_the_same_tree(read, name, content):
    assert tree(read(name, content)) == TREE


def test_a_concept_may_have_several_parents_and_a_cycle_ends(read):
    taxonomy = read("t.csv", "id,parent\na,c\nb,\nc,a|b\nd,a\nd,b\n")
    assert tree(taxonomy) == {"a": ["c"], "b": [], "c": ["a", "b"], "d": ["a", "b"]}
    assert taxonomy.ancestors(3) == {0, 1, 2}


def test_a_label_is_an_address_an_id_or_a_name(read):
    taxonomy = read("t.ttl", TURTLE)
    assert {taxonomy.find(label) for label in ("http://example.org/a", "01", "a", " RECHT ")} == {0}
    assert taxonomy.find("1") is None


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", CSV.replace(",01,", ",1,"), "refers to 1, but lists 01"),
        ("t.csv", "id,label\n1,a\n", "has no column 'parent'"),
        ("t.csv", "id,parent\n,1\n", "line 2: the id is empty"),
        ("t.csv", CSV.encode("cp1252"), "is not UTF-8"),
        ("t.ttl", "", "gives no concept a parent"),
        ("t.ttl", TURTLE[:200], "is not valid Turtle"),
        ("t.ttl", HEAD + ":a :b " + "[ :b " * 5000, "is not valid Turtle"),
        ("t.rdf", TURTLE, "is not valid RDF/XML"),
        ("t.xlsx", CSV, "is not a kind of taxonomy"),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_file_gets_one_line(read, name, content, cause):
    with pytest.raises(InputError, match=cause) as error:
        read(name, content)
    assert "\n" not in str(error.value)


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="is larger than"):
        read("t.ttl.gz", gzip.compress(b" " * 101))


def test_a_missing_extra_names_the_install_command(read, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(SensemillError, match=r"needs rdflib.*pip install .*\[taxonomy\]"):
        read("t.ttl", TURTLE)
    assert tree(read("t.csv", CSV)) == TREE


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from([("t.csv", CSV), ("t.ttl", TURTLE)]),
    st.integers(0, 400),
    st.text('<>"|,;\n:0 []', max_size=4),
)
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, file, at, inserted):
    name, content = file
    path = tmp_path_factory.mktemp("damaged") / name
    path.write_text(
        content[: at % len(content)] + inserted + content[at % len(content) + 1 :], encoding="utf-8"
    )
    try:
        assert reading.read_taxonomy(path).parents.nnz
    except InputError as error:
        assert name in str(error)


def test_a_term_stays_text_in_turtle():
    term = 'a" . <x> <y> "b\n'
    proposal = {"term": term, "parent_iri": "http://example.org/a b", "definition": ""}
    written = concepts_as_turtle([proposal | {"source": "rulings", "parent": "a", "similarity": 1}], "de")
    graph = Graph().parse(data=written)
    assert [str(name) for name in graph.objects(None, SKOS.prefLabel)] == [term]
    assert len(graph) == 4
