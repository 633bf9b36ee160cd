import pytest

from sensemill.schemas.errors import InputError
from sensemill.schemas.settings import load_settings


@pytest.fixture
def config(tmp_path, monkeypatch):
    path = tmp_path / "sensemill.toml"
    monkeypatch.setenv("SENSEMILL_CONFIG", str(path))
    return path


def test_flags_override_variables_which_override_the_file(config, monkeypatch):
    config.write_text('store = "file"\nworkers = 1\n[rulings]\nsources = ["a"]\nallow_shrink = true\n')
    assert load_settings().store == "file"
    monkeypatch.setenv("SENSEMILL_STORE", "variable")
    monkeypatch.setenv("SENSEMILL_RULINGS__ALLOW_SHRINK", "false")
    settings = load_settings(store=None)
    assert (settings.store, settings.rulings.sources, settings.rulings.allow_shrink) == (
        "variable",
        ("a",),
        False,
    )
    settings = load_settings(store="flag", rulings={"sources": ["b"], "allow_shrink": None})
    assert (settings.store, settings.workers, settings.rulings.sources) == ("flag", 1, ("b",))


def test_a_file_saved_on_windows_reads_the_same(config):
    config.write_bytes(b'\xef\xbb\xbfstore = "s"\r\nworkers = 3\r\n')
    assert load_settings().workers == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wokers = 2", "no setting wokers. Did you mean workers"),
        ("[rulings]\nsource = []", "Did you mean rulings.sources"),
        ("allow_shrink = true", "Did you mean .*rulings.allow_shrink"),
        ('[[schedules]]\nname = "n"\ncron = "* * * * *"\ntimezon = "UTC"', "Did you mean schedules.timezone"),
        ('workers = "many"', "workers: Input should be a valid integer"),
        ("store = ", "cannot be read as TOML"),
    ],
)
def test_a_mistake_is_named_with_the_file(config, text, message):
    config.write_text(text)
    with pytest.raises(InputError, match=rf"sensemill\.toml: .*{message}"):
        load_settings()


@pytest.mark.parametrize(
    ("name", "message"),
    [("SENSEMILL_WORKERS", "valid integer"), ("SENSEMILL_STOR", "Did you mean SENSEMILL_STORE")],
)
def test_a_mistake_in_a_variable_names_the_variable(config, monkeypatch, name, message):
    config.write_text("")
    monkeypatch.setenv(name, "x")
    with pytest.raises(InputError, match=f"^{name}: .*{message}"):
        load_settings()
