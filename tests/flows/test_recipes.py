import pytest

from sensemill.flows import recipes
from sensemill.flows.recipes import code_version, what_changed


@pytest.fixture
def version(tmp_path, monkeypatch):
    monkeypatch.setattr(recipes, "_ROOT", tmp_path)
    monkeypatch.setattr(recipes, "LANGUAGES", tmp_path / "languages")
    (tmp_path / "languages" / "de").mkdir(parents=True)

    def version(splitter='facts("stops.toml")', facts="a = 1", unrelated="x = 1"):
        recipes._read_module.cache_clear()
        (tmp_path / "stage.py").write_text("def run():\n    from sensemill.tasks.splitter import split\n")
        (tmp_path / "splitter.py").write_text(splitter)
        (tmp_path / "unrelated.py").write_text(unrelated)
        (tmp_path / "languages" / "de" / "stops.toml").write_text(facts)
        return code_version("stage")

    return version


def test_editing_an_imported_function_or_its_facts_changes_the_version(version):
    assert len({version(), version(splitter='facts("stops.toml", 0)'), version(facts="a = 2")}) == 3


def test_comments_layout_and_unrelated_code_do_not(version):
    assert version() == version(splitter="# Why.\nfacts(\n  'stops.toml',\n)", unrelated="x = 2")
    assert version(splitter='"""One."""\nx = 0') == version(splitter='"""Two."""\nx = 0')


def test_the_reason_names_what_changed():
    old = {"code": "a", "settings": {"epochs": 1, "layers": [2]}}
    assert what_changed(old, {"code": "a", "settings": {"epochs": 1, "layers": (2,)}}) is None
    assert (
        what_changed(old, {"code": "b", "settings": {"epochs": 2, "layers": [2]}})
        == "code, settings.epochs changed"
    )
    assert what_changed(None, old) == "not built yet"
