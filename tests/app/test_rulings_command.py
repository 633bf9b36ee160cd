import json
import shutil

import sensemill
from tests.data import shared

RULING = """<dokument><doknr>{0}</doknr><ecli>{1}</ecli><gertyp>LG</gertyp><gerort>{0}</gerort>
<aktenzeichen>{2}</aktenzeichen><tenor>Abgewiesen in {0}.</tenor></dokument>"""


def test_every_published_format_in_one_folder(cli, store_path, tmp_path):
    folder = tmp_path / "Urteile für März"
    for name in ("bavaria", "formex", "neuris", "polish-tax"):
        shutil.copytree(shared(f"data/rulings/{name}"), folder / name)
    for name in ("rechtspraak.tar.xz", "uk-akoma-ntoso.tar.xz", "rii-toc-excerpt.xml"):
        shutil.copy(shared(f"data/rulings/{name}"), folder)
    code, output, _ = cli("rulings", folder, "--store", store_path, "--json")
    assert code == 0 and json.loads(output)["rows"]["rulings"] == 1 + 3 + 17 + 27 + 40 + 9
    store = sensemill.open(store_path)
    assert set(store.table("rulings")["language"].to_pylist()) == {"de", "en", "nl", "pl"}
    reasons = store.table("rejects")["reason"].to_pylist()
    assert sorted(reason[:16] for reason in reasons) == ["XML with the roo"] + ["its id neuris:YY"] * 3


def test_a_shared_ecli_or_docket_overwrites_nothing(cli, store_path, tmp_path):
    headers = [
        ("Fulda", "ECLI:DE:XX:2020:1", "1 O 1/20"),
        ("Kiel", "ECLI:DE:XX:2020:1", "2 O 2/20"),
        ("Ulm", "ECLI:ECLI:DE:XX:2020:2", "2 O 2/20"),
    ]
    (tmp_path / "in").mkdir()
    for header in headers:
        (tmp_path / "in" / f"{header[0]}.xml").write_text(RULING.format(*header))
    _, output, _ = cli("rulings", tmp_path / "in", "--store", store_path)
    assert "several rulings, all of them kept: ECLI:DE:XX:2020:1." in output
    rulings = sensemill.open(store_path).table("rulings").sort_by("ruling_id")
    assert rulings["ecli"].to_pylist() == ["ECLI:DE:XX:2020:1", "ECLI:DE:XX:2020:1", "ECLI:DE:XX:2020:2"]
