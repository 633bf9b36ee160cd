import io
import json
import zipfile

import pytest

import sensemill
from sensemill.citation_graph import release_finder
from sensemill.tasks.citations.finder import Finder
from sensemill.tasks.citations.law_table import law_rows, law_table, named_laws, read_law_file
from tests.data import shared
from tests.infra.downloads.conftest import site, start_site  # noqa: F401

TEXT = "Der Anspruch folgt aus § 1 des Aufwendungsausgleichsgesetzes, nicht aus Art. 2 BGBEG."


def law_zip(**fields):
    header = "".join(f"<{name}>{value}</{name}>" for name, value in fields.items())
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("law.xml", f"<dokumente><norm><metadaten>{header}</metadaten></norm></dokumente>")
    return data.getvalue()


LAWS = {
    "aufag": law_zip(
        jurabk="AufAG", amtabk="AAG", kurzue="Aufwendungsausgleichsgesetz", langue="Gesetz über den Ausgleich"
    ),
    "bgbeg": law_zip(jurabk="BGBEG", langue="Einführungsgesetz zum Bürgerlichen Gesetzbuche"),
}


@pytest.fixture
def publish(site, monkeypatch):  # noqa: F811
    monkeypatch.setenv("SENSEMILL_CITATIONS__LAWS_URL", f"{site.url}/gii-toc.xml")
    monkeypatch.setenv("SENSEMILL_DOWNLOADS", site.settings.model_dump_json())

    def publish(laws):
        items = "".join(
            f"<item><title>{slug}</title><link>{site.url}/{slug}/xml.zip</link></item>" for slug in laws
        )
        site.files = {f"/{slug}/xml.zip": data for slug, data in laws.items()}
        site.files["/gii-toc.xml"] = f"<items>{items}</items>".encode()
        site.requests.clear()
        return site

    return publish


@pytest.fixture
def run(cli, store_path):
    return lambda *arguments: cli(*arguments, "--store", store_path)


def cited_laws(store_path):
    return [row["targets"][0]["law"] for row in sensemill.open(store_path).table("citations").to_pylist()]


def test_a_refresh_renames_the_citations_and_later_runs_keep_it(publish, run, store_path, write_rulings):
    source = write_rulings({"id": "a", "text": TEXT})
    run("rulings", source)
    assert cited_laws(store_path) == ["Aufwendungsausgleichsgesetz", "EGBGB"]
    server = publish(LAWS | {"broken": b"no zip"})
    assert "would be read" in run("laws", "--refresh", "--dry-run")[1]
    assert server.requests == []

    code, output, _ = run("laws", "--refresh")
    assert code == 0
    assert "could not be read" in output
    assert cited_laws(store_path) == ["AAG", "EGBGB"]
    assert release_finder(sensemill.open(store_path).snapshot).find(TEXT)[0].targets[0].law == "AAG"
    assert json.loads(run("laws", "des", "Gesetzes", "über", "den", "Ausgleich", "--json")[1]) == {
        "law": "AAG",
        "names": ["AufAG", "Aufwendungsausgleichsgesetz", "Gesetz über den Ausgleich"],
    }

    publish({"bgbeg": LAWS["bgbeg"]})
    assert run("laws", "--refresh")[0] == run("rulings", source)[0] == 0
    assert [path for path, _ in server.requests] == ["/gii-toc.xml"]
    assert sensemill.open(store_path).release == 2


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        (b"<items><item>", "cut off"),
        (b"<html/>", "lists no laws"),
        (b"<items><item/></items>", "none of its laws"),
    ],
)
def test_a_broken_index_publishes_nothing(publish, run, store_path, index, cause):
    publish(LAWS).files["/gii-toc.xml"] = index
    code, _, errors = run("laws", "--refresh")
    assert code == 1
    assert cause in errors
    assert not list(store_path.glob("releases/*"))


def test_laws_are_fetched_from_the_host_of_the_index_only(publish, run, start_site):  # noqa: F811
    server, elsewhere = publish(LAWS), start_site()
    server.faults["/aufag/xml.zip"] = [f"{elsewhere.url}/xml.zip"]
    assert run("laws", "--refresh")[0] == 0
    assert elsewhere.requests == []
    assert "has no 'AAG'" in run("laws", "AAG")[2]


def test_a_file_of_laws_replaces_the_last_one(run, tmp_path):
    path = tmp_path / "Länder recht.csv"
    path.write_bytes(
        "\ufeffMy laws\r\n\r\nTitle;Abbreviation\r\nSächsisches Naturschutzgesetz;SächsNatSchG\r\n".encode()
    )
    assert run("laws", "--file", path)[0] == 0
    assert run("laws", "Sächsischen Naturschutzgesetzes")[1].startswith("SächsNatSchG\n")
    path.write_text("abbreviation,title\n,Nameless\n")
    assert "line 2: the abbreviation is missing" in run("laws", "--file", path)[2]
    path.write_text("abbreviation,title\n")
    assert run("laws", "--file", path)[0] == 0
    assert run("laws", "SächsNatSchG")[0] == 1


def test_real_laws_and_their_titles_in_the_genitive(publish, run):
    publish({"gg": shared("data/citations/gg.zip").read_bytes()})
    assert run("laws", "--refresh")[0] == 0
    records = read_law_file(shared("data/citations/federal-laws.tsv.xz"))
    finder = Finder("de", named_laws(law_table(law_rows(records, "file")), "de"))
    titled = [
        row
        for row in records
        if row["amtabk"] and row["kurzue"].endswith("gesetz") and " " not in row["kurzue"]
    ]
    right = [
        [
            target.law
            for citation in finder.find(f"Das folgt aus § 2 des {row['kurzue']}es.")
            for target in citation.targets
        ]
        == [finder.laws.known(row["amtabk"])]
        for row in titled
    ]
    assert sum(right) > 0.97 * len(titled) > 400
