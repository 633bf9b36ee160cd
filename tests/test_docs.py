"""Every command and snippet of the manual runs, page by page, beside a store of the bundled sample.

A block after `<!-- tested by FILE::TEST -->` is left to that test. One that starts with `# NAME.EXTENSION`,
or follows `<!-- file: NAME -->`, is written to that file.
"""

import re
import runpy
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from sensemill.schemas.settings import load_settings
from tests.data import SHARED, shared
from tests.processes import BIN, ROOT
from tests.stores import SAMPLE

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(
    r"(?:^<!-- (tested by|file:) (\S+) -->\n+)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL
)
GENERATED = runpy.run_path(str(ROOT / "docs" / "generate.py"))["pages"]


def run_shell(code, cli):
    for line in filter(str.strip, code.replace("\\\n", " ").splitlines()):
        words = shlex.split(line, comments=True)
        if words[:1] == ["sensemill"] and not {"|", ">", "&&"} & set(words):
            status, _, errors = cli(*words[1:])
            assert (status, "Traceback" in errors) == (0, False), f"{line}\n{errors}"
        else:
            subprocess.run(["bash", "-eo", "pipefail", "-c", line], check=True)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda page: page.stem
)
def test_the_page_runs(page, sample_store, tmp_path, monkeypatch, cli):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    shutil.copytree(sample_store, tmp_path / "sensemill-store")
    (tmp_path / "data").symlink_to(SHARED / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SENSEMILL_CONFIG")
    monkeypatch.setenv("PATH", str(BIN), prepend=":")
    names = {"__name__": "manual"}
    for mark, target, language, code in BLOCK.findall(page.read_text("utf-8")):
        named = re.match(r"# (\S+\.\w+)\n", code)
        if mark == "tested by":
            file, _, test = target.partition("::")
            assert (ROOT / file).exists() and (not test or f"def {test}(" in (ROOT / file).read_text("utf-8"))
        elif mark or named:
            Path(target or named[1]).write_text(code, "utf-8")
            load_settings()
        elif language in ("sh", "python"):
            if "data/" in code:
                shared("data")
            run_shell(code, cli) if language == "sh" else exec(code, names)
        elif language == "toml":
            assert tomllib.loads(code)
        else:
            assert language in ("text", "json", "mermaid"), f"an untested {language} block"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_its_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_references_are_current():
    for name, text in GENERATED().items():
        assert (ROOT / "docs" / name).read_text("utf-8") == text, "run: make docs"
