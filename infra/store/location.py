"""A store's files, in a folder or on S3, behind one set of atomic operations."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from obstore.exceptions import AlreadyExistsError, BaseError, PreconditionError
from obstore.store import LocalStore, S3Store
from pydantic import BaseModel, ValidationError

from sensemill.schemas.digests import digest
from sensemill.schemas.errors import StoreError
from sensemill.schemas.folders import cache_folder

FORMAT_VERSION = 1
MARKER = "store.json"

Document = TypeVar("Document", bound=BaseModel)


@dataclass(frozen=True)
class Entry:
    path: str
    size: int
    modified: datetime


class Location:
    def __init__(self, address: str | os.PathLike[str]) -> None:
        address = os.fspath(address)
        if not address.strip():
            raise StoreError("The store's name is empty. Name a folder or an s3:// address.")
        self.is_remote = address.startswith("s3://")
        if "://" in address and not self.is_remote:
            raise StoreError(f"{address}: a store is a folder or an s3:// address. Name one of those.")
        self.address = address.rstrip("/") if self.is_remote else str(Path(address).expanduser().resolve())
        self._client: LocalStore | S3Store | None = None
        if self.is_remote:
            # Plain HTTP is used only if the user's own AWS_ENDPOINT_URL says http://.
            os.environ.setdefault("AWS_ALLOW_HTTP", "true")

    def __reduce__(self) -> tuple[type["Location"], tuple[str]]:
        return Location, (self.address,)

    def __str__(self) -> str:
        return self.address

    @property
    def local_folder(self) -> Path:
        """Where downloads and checkpoints lie: in the store, or in this machine's cache for one on S3."""
        return cache_folder("stores", digest(self.address)) if self.is_remote else Path(self.address)

    def table_uri(self, stored_name: str) -> str:
        return f"{self.address}/tables/{stored_name}"

    def exists(self) -> bool:
        """Say whether a store is here, and refuse one that this version cannot read."""
        marker = self.read(MARKER)
        if marker is None:
            return False
        try:
            version = int(json.loads(marker)["format"])
        except (ValueError, KeyError, TypeError) as error:
            raise StoreError(f"{self}/{MARKER} is not a store's marker. Name another store.") from error
        if version > FORMAT_VERSION:
            raise StoreError(
                f"{self}: the store has format {version}, newer than the format {FORMAT_VERSION} "
                "that this sensemill reads. Upgrade sensemill."
            )
        return True

    def require_store_or_nothing(self) -> None:
        """Clean-ups delete what no release needs, so a store must never share a folder with other files."""
        if self.exists() or self._is_absent():
            return
        with self._errors():
            top = self._objects().list_with_delimiter()
        names = [*top["common_prefixes"], *(entry["path"] for entry in top["objects"])]
        if any(not name.startswith((".", "lost+found", MARKER)) for name in names) and not self.exists():
            raise StoreError(f"{self}: holds other files and is not a store. Name a new or empty folder.")

    def initialise(self) -> None:
        self.require_store_or_nothing()
        if not self.is_remote:
            Path(self.address).mkdir(parents=True, exist_ok=True)
        if not self.exists():
            self.create(MARKER, json.dumps({"format": FORMAT_VERSION}).encode())

    def read(self, path: str) -> bytes | None:
        if self._is_absent():
            return None
        with self._errors(), suppress(FileNotFoundError):
            return self._objects().get(path).bytes().to_bytes()
        return None

    def read_document(self, path: str, kind: type[Document]) -> Document | None:
        data = self.read(path)
        try:
            return None if data is None else kind.model_validate_json(data)
        except ValidationError as error:
            raise StoreError(f"{self}/{path} is damaged. Restore it from a backup.") from error

    def documents(self, prefix: str, kind: type[Document], name_start: str = "") -> dict[str, Document]:
        paths = [entry.path for entry in self.entries(prefix)]
        wanted = (path for path in paths if path.startswith(f"{prefix}/{name_start}"))
        return {path: found for path in wanted if (found := self.read_document(path, kind)) is not None}

    def download(self, path: str, target: Path) -> None:
        with self._errors(), target.open("wb") as file:
            for chunk in self._objects().get(path):
                file.write(chunk)

    def write(self, path: str, content: bytes | Path | BaseModel) -> None:
        data = content.model_dump_json(indent=1).encode() if isinstance(content, BaseModel) else content
        with self._errors():
            self._objects().put(path, data)

    def create(self, path: str, content: bytes) -> bool:
        """Write a file unless it exists. Of several writers at once, exactly one succeeds."""
        with self._errors(), suppress(AlreadyExistsError, PreconditionError):
            self._objects().put(path, content, mode="create")
            return True
        return False

    def entries(self, prefix: str) -> list[Entry]:
        if self._is_absent():
            return []
        with self._errors():
            found = self._objects().list(prefix).collect()
        return sorted((Entry(e["path"], e["size"], e["last_modified"]) for e in found), key=lambda e: e.path)

    def delete(self, paths: Iterable[str]) -> None:
        for path in paths:
            with self._errors(), suppress(FileNotFoundError):
                self._objects().delete(path)

    def remove_litter(self, *prefixes: str) -> None:
        """Remove empty folders and the `name#1` files of interrupted writes, which listings hide."""
        for prefix in () if self.is_remote else prefixes:
            for path in sorted(Path(self.address, prefix).rglob("*"), reverse=True):
                if path.is_dir() and not any(path.iterdir()):
                    path.rmdir()
                elif "#" in path.name and path.name.rpartition("#")[2].isdecimal():
                    path.unlink()

    def _is_absent(self) -> bool:
        if self.is_remote or Path(self.address).is_dir():
            return False
        if Path(self.address).is_file():
            raise StoreError(f"{self}: is a file, and a store is a folder. Name another path.")
        return True

    def _objects(self) -> LocalStore | S3Store:
        if self._client is None:
            self._client = S3Store.from_url(self.address) if self.is_remote else LocalStore(self.address)
        return self._client

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except BaseError as error:
            cause = str(error).splitlines()[0].removeprefix("Generic LocalFileSystem error: ")
            remedy = (
                "Check the address and the AWS_* variables."
                if self.is_remote
                else "Check the disk, and your right to write there."
            )
            raise StoreError(f"{self}: {cause}. {remedy} Published releases are unharmed.") from error
