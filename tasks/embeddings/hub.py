"""Finds a pretrained model on disk, fetching it from the Hugging Face Hub the first time."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from sensemill.schemas.digests import digest, file_sha256
from sensemill.schemas.errors import InputError

# Many repositories hold the same weights for several runtimes, and code that is never run here.
OTHER_RUNTIMES = ("onnx/*", "openvino/*", "coreml/*", "*.onnx", "*.h5", "*.msgpack", "*.ot", "*.gguf", "*.py")
PICKLED_WEIGHTS = "*.bin"
MODEL_MARKERS = ("config.json", "modules.json")


class ModelFiles(Hashable, Protocol):
    """A model whose folder may cost something to get, so it is asked for only when it is needed."""

    @property
    def revision(self) -> str: ...

    @property
    def folder(self) -> Path: ...


@dataclass(frozen=True)
class LocatedModel:
    folder: Path
    revision: str
    """The commit on the Hub, or for a local folder a digest of its files."""
    is_local: bool


def locate_model(name_or_folder: str | Path, revision: str | None = None) -> LocatedModel:
    """Find a model by folder or by name. A model that is cached is used without asking the network."""
    path = Path(name_or_folder).expanduser()
    if path.is_dir():
        if not any((path / marker).is_file() for marker in MODEL_MARKERS):
            raise InputError(path, "holds no model (no config.json)", "Name the folder that it was saved to.")
        return LocatedModel(path.resolve(), _folder_revision(path), is_local=True)
    name = str(name_or_folder)
    if path.exists() or name.startswith((".", "/", "~")):
        raise InputError(
            name, "is not a folder", "Name a model's folder, or a model on the Hugging Face Hub."
        )
    folder = _fetch(name, revision)
    return LocatedModel(folder, folder.name, is_local=False)


def _folder_revision(folder: Path) -> str:
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    visible = {name: path for name, path in files.items() if "/." not in f"/{name}"}
    return digest({name: file_sha256(path) for name, path in visible.items()})


def _fetch(name: str, revision: str | None) -> Path:
    from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalEntryNotFoundError

    try:
        folder = _snapshot(name, revision, (*OTHER_RUNTIMES, PICKLED_WEIGHTS))
        return folder if any(folder.rglob("*.safetensors")) else _snapshot(name, revision, OTHER_RUNTIMES)
    except (HFValidationError, HfHubHTTPError, LocalEntryNotFoundError) as error:
        cause = "is neither a folder nor a model that could be fetched from the Hugging Face Hub"
        remedy = "Check the name and the connection, or name a folder that holds the model."
        raise InputError(name, cause, remedy) from error


def _snapshot(name: str, revision: str | None, ignored: tuple[str, ...]) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import LocalEntryNotFoundError
    from huggingface_hub.utils import disable_progress_bars, logging

    logging.set_verbosity_error()
    disable_progress_bars()

    def download(cached: bool) -> Path:
        return Path(
            snapshot_download(name, revision=revision, ignore_patterns=list(ignored), local_files_only=cached)
        )

    try:
        return download(cached=True)
    except LocalEntryNotFoundError:
        return download(cached=False)
