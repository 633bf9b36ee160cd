import shutil
import subprocess
import sys
import zipfile

from tests.processes import ROOT

FOLDERS = {
    "app": "sensemill",
    **{name: f"sensemill/{name}" for name in ("flows", "infra", "schemas", "tasks")},
}
DEPLOYMENT_FILES = {"Dockerfile", "Dockerfile.dockerignore", "compose.yaml", "prefect.yaml", ".env"}


def test_the_wheel_holds_every_source_file(tmp_path):
    source = tmp_path / "source"
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    expected = {
        f"{package}/{path.relative_to(source / folder)}"
        for folder, package in FOLDERS.items()
        for path in (source / folder).rglob("*")
        if path.is_file() and path.name not in DEPLOYMENT_FILES
    }
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info" not in name} == expected
