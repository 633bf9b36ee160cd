"""Pretrained models as a release records them."""

from dataclasses import dataclass, field
from pathlib import Path

from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.release import Recipe
from sensemill.tasks.embeddings.hub import locate_model


@dataclass(frozen=True)
class RecordedModel:
    """Once this machine has converted it, its files are not looked for."""

    name: str
    revision: str
    stored_as: str | None
    """The store's copy of a model that was named by its folder."""
    snapshot: Snapshot = field(compare=False)

    @classmethod
    def of(cls, snapshot: Snapshot, model: Recipe, stored_as: str) -> "RecordedModel":
        return cls(model["name"], model["revision"], stored_as if model["is_local"] else None, snapshot)

    @property
    def folder(self) -> Path:
        if self.stored_as:
            return self.snapshot.model_folder(self.stored_as)
        return locate_model(self.name, self.revision).folder
