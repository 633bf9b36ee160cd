import json

import pytest

import sensemill
from sensemill.flows import citations as flow
from sensemill.infra.store.location import Location
from sensemill.infra.store.withdrawal import withdraw
from tests.data import shared
from tests.stores import build_store, files

STAGES = ["rulings", "citations", "graph"]


def ruling(name, text="Die Klage ist unbegründet.", court="BGH", date="2024-01-15", **header):
    return {"id": name, "text": text, "court": court, "date": date, **header}


def edges(path):
    rows = sensemill.open(path).table("citation_graph").to_pylist()
    return sorted(
        tuple(row[key].rpartition(":")[2] for key in ("ruling_id", "cited_ruling_id")) for row in rows
    )


@pytest.fixture
def read(store_path, write_rulings):
    def read(*rulings, name="rulings.jsonl", path=store_path, **options):
        sources = {"sources": [write_rulings(*rulings, name=name)], "allow_shrink": True}
        return build_store(path, "rulings", stages=STAGES, rulings=sources, **options)

    return read


CITED = [
    ruling("bgh", date="2019-05-03", docket="V ZR 1/18", ecli="ECLI:DE:BGH:2019:030519UVZR1.18.0"),
    ruling("bverwg", court="BVerwG", date="2020-02-01", docket="9 A 12.19"),
    ruling("joined", court="BVerfG", date="2020-02-01", docket="1 BvR 1/18, 1 BvR 2/18"),
    ruling("hamm", court="Oberlandesgericht Hamm", date="2020-03-01", docket="4 U 5/19"),
    ruling("koeln", court="OLG Köln", date="2020-04-01", docket="4 U 5/19"),
    ruling("kiel", court="LG Kiel", date="2020-04-01", docket="2 O 7/19"),
    ruling("first", date="2021-01-01", docket="I ZR 9/20", ecli="ECLI:DE:BGH:2021:1"),
    ruling("second", date="2022-02-02", docket="I ZR 9/20", ecli="ECLI:DE:BGH:2021:1"),
    ruling("polish", court=None, date="2021-03-04", docket="I FSK 25/20", language="pl"),
]
LEADS_TO = {
    "BGH, Urteil vom 3. Mai 2019 - V ZR 1/18, BGHZ 222, 10": "bgh",
    "BGHZ 222, 10 Rn. 4": "bgh",
    "ECLI:DE:BGH:2019:030519UVZR1.18.0": "bgh",
    "BGH, Urteil vom 3. Mai 2018 - V ZR 1/18": "bgh",
    "BGH, Beschluss vom 9. Juli 2018 - V ZR 1/18": None,
    "BGH, Urteil vom 3. Mai 2019 - V ZR 11/18": None,
    "BVerwG 9 A 12/19": "bverwg",
    "BVerwG 9 A 12.19": "bverwg",
    "VG Köln, Urteil vom 1. Februar 2020 - 9 A 12/19": None,
    "1 BvR 2/18": "joined",
    "OLG Hamm - 4 U 5/19": "hamm",
    "OLG Celle - 4 U 5/19": None,
    "Urteil vom 1. April 2020 - 4 U 5/19": "koeln",
    "Az. 4 U 5/19": None,
    "Az. 2 O 7/19": None,
    "BGH - I ZR 9/20": None,
    "ECLI:DE:BGH:2021:1": None,
    "BGH, Urteil vom 2. Februar 2022 - I ZR 9/20": "second",
}


def test_cases_resolve_only_where_one_decision_fits(read, store_path):
    citing = [
        ruling(text, f"Das ist geklärt (vgl. {text}).") | {"id": str(i)} for i, text in enumerate(LEADS_TO)
    ]
    others = [
        ruling("early", "Vgl. BGH - I ZR 9/20.", date="2021-06-01"),
        ruling("itself", "Vgl. BGH - II ZR 3/23.", docket="II ZR 3/23"),
        ruling("tax", "Zob. wyrok NSA z 4 marca 2021 r., sygn. I FSK 25/20.", court=None, language="pl"),
    ]
    read(*CITED, *citing, *others)
    expected = [(str(i), cited) for i, cited in enumerate(LEADS_TO.values()) if cited]
    assert edges(store_path) == sorted([*expected, ("early", "first"), ("tax", "polish")])


CITING = ruling("citing", "Vgl. BGH, Urteil vom 3. Mai 2019 - V ZR 1/18.\n\nSo auch BGH, a.a.O., Rn. 3.")


def test_a_late_ruling_is_linked_with_no_new_extraction(read, store_path, monkeypatch):
    read(CITING)
    assert edges(store_path) == []
    extracted, rows = [], flow.citation_rows
    monkeypatch.setattr(
        flow, "citation_rows", lambda rulings, *rest: extracted.append(len(rulings)) or rows(rulings, *rest)
    )
    read(CITED[0], name="late.jsonl")
    assert edges(store_path) == [("citing", "bgh")] * 2
    assert extracted == [1]


def test_updates_give_what_a_clean_build_gives_and_write_only_changes(
    read, store_path, tmp_path, monkeypatch
):
    monkeypatch.setattr(flow, "_JOINED_ROWS", 1)
    printed = ruling("printed", "Vgl. BGH, Urteil vom 3. Mai 2019 - V ZR 1/18, BGHZ 222, 10.")
    short = ruling("short", "Vgl. BGHZ 222, 10; BVerwG 9 A 12/19.")
    read(CITING, short, *CITED)
    before = files(store_path)
    read(CITING, short, *CITED)
    assert files(store_path) == before

    def graph_state():
        return sensemill.open(store_path).manifest.tables["citation_graph"]

    state = graph_state()
    read(CITING, short, *CITED, ruling("unrelated"))
    assert graph_state() == state
    for step, rulings in enumerate([(CITING, short, printed, *CITED), (short, *CITED), (printed, CITED[1])]):
        read(*rulings)
        read(*rulings, path=tmp_path / f"clean{step}")
        assert edges(store_path) == edges(tmp_path / f"clean{step}")
        assert edges(store_path).count(("short", "bgh")) == (step == 0)
    sources = {"remove": [str(tmp_path / "rulings.jsonl")], "sources": []}
    build_store(store_path, "rulings", stages=STAGES, rulings=sources)
    assert edges(store_path) == []


def test_a_withdrawn_ruling_leaves_citations_and_graph(read, store_path):
    rulings = [CITING, *CITED, ruling("vague", "Vgl. BGH - I ZR 9/20.")]
    read(*rulings)
    withdraw(Location(str(store_path)), "bgh")
    assert edges(store_path) == []
    for name in ("first", "citing"):
        withdraw(Location(str(store_path)), name)
    read(*rulings)
    assert edges(store_path) == [("vague", "second")]
    for table in ("citations", "case_references"):
        assert len(sensemill.open(store_path).table(table)) == 1


def test_the_command_lists_both_directions(read, store_path, cli):
    read(CITING, CITED[0])
    _, output, _ = cli("citations", "citing", "--store", store_path)
    assert "cites 1 ruling of this release:" in output
    assert "BGH, 2019-05-03, V ZR 1/18  (2 times)" in output
    result = json.loads(cli("citations", "V ZR 1/18", "--store", store_path, "--json")[1])
    assert result["cites"] == []
    assert [(one["count"], one["passage_id"].rpartition(":")[2]) for one in result["cited_by"]] == [
        (2, "citing#0")
    ]


def test_a_language_without_rules_is_named_in_the_summary(read):
    summary = read(ruling("dutch", "Zie artikel 6:162 BW.", language="nl"))
    assert "not looked for in these languages: nl" in summary.as_text()


def test_real_court_xml_has_citations_in_its_headers(store_path):
    build_store(store_path, "rulings", stages=STAGES, rulings={"sources": [str(shared("data/rulings/rii"))]})
    store = sensemill.open(store_path)
    passages = {row["passage_id"]: row for row in store.table("passages").to_pylist()}
    cited = {(row["passage_id"], row["kind"]) for row in store.table("citations").to_pylist()}
    for section, kind in (("norms", "law"), ("history", "case")):
        headers = [key for key, row in passages.items() if row["section"] == section]
        assert headers
        assert [passages[key]["text"] for key in headers if (key, kind) not in cited] == []
