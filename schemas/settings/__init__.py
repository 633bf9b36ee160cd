"""Settings. Flags override `SENSEMILL_*` variables, which override `sensemill.toml`."""

import os
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, NonNegativeInt, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError
from pydantic_settings.sources import InitSettingsSource

from sensemill.schemas.errors import InputError
from sensemill.schemas.settings.analyses import AnalysisSettings
from sensemill.schemas.settings.citations import CitationSettings
from sensemill.schemas.settings.downloads import DownloadSettings
from sensemill.schemas.settings.embeddings import EmbeddingSettings
from sensemill.schemas.settings.inventory import InventorySettings
from sensemill.schemas.settings.rulings import RulingSettings
from sensemill.schemas.settings.schedules import Schedule
from sensemill.schemas.settings.search import SearchSettings
from sensemill.schemas.settings.senses import SenseSettings
from sensemill.schemas.settings.wiki import WikiSettings

FILE_NAME = "sensemill.toml"


class Settings(BaseSettings):
    """Everything that can be set."""

    model_config = SettingsConfigDict(
        env_prefix="SENSEMILL_",
        env_ignore_empty=True,
        env_nested_delimiter="__",
        frozen=True,
        use_attribute_docstrings=True,
    )

    store: str = "sensemill-store"
    """The store: a folder or an `s3://` address."""
    workers: NonNegativeInt | None = None
    """Processes of the local Dask cluster; one per core by default. 0 does the work without a cluster."""
    scheduler: str | None = None
    """The address of a Dask scheduler to use instead of a local cluster."""
    wiki: WikiSettings = WikiSettings()
    inventory: InventorySettings = InventorySettings()
    rulings: RulingSettings = RulingSettings()
    downloads: DownloadSettings = DownloadSettings()
    citations: CitationSettings = CitationSettings()
    senses: SenseSettings = SenseSettings()
    embeddings: EmbeddingSettings = EmbeddingSettings()
    search: SearchSettings = SearchSettings()
    analyses: AnalysisSettings = AnalysisSettings()
    schedules: tuple[Schedule, ...] = ()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, InitSettingsSource(settings_cls, _read_file())


def load_settings(**overrides: Any) -> Settings:
    """Read the settings. An override of None, at any depth, is a flag that was not given."""
    _refuse_mistyped_variables()
    try:
        return Settings(**_given(overrides))
    except ValidationError as error:
        raise _explain(error) from error
    except SettingsError as error:
        remedy = 'Write lists and tables as JSON, such as ["a.xml"].'
        raise InputError("SENSEMILL_* variables", str(error).partition(" from source")[0], remedy) from error


def settings_file() -> Path:
    return Path(os.environ.get("SENSEMILL_CONFIG") or FILE_NAME).expanduser()


def _read_file() -> dict[str, Any]:
    path = settings_file()
    if not os.environ.get("SENSEMILL_CONFIG") and not path.exists():
        return {}
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(path, f"cannot be read as TOML ({error})", "Correct it and run again.") from error


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {k: _given(v) if isinstance(v, dict) else v for k, v in values.items() if v is not None}


def _variable(setting: str) -> str:
    return f"SENSEMILL_{setting.upper().replace('.', '__')}"


def _refuse_mistyped_variables() -> None:
    """A misspelt SENSEMILL_STORE would send a run to another store. Unrelated names are the user's own."""
    known = [*map(_variable, setting_names()), "SENSEMILL_CONFIG", "SENSEMILL_TRACEBACK"]
    for name in os.environ:
        is_unknown = name.startswith("SENSEMILL_") and name.upper() not in known
        if is_unknown and (nearest := get_close_matches(name, known, n=1, cutoff=0.92)):
            raise InputError(name, "there is no such setting", f"Did you mean {nearest[0]}?")


def _explain(error: ValidationError) -> InputError:
    problem = error.errors()[0]
    *parents, last = problem["loc"] or ("settings",)
    name = ".".join(map(str, problem["loc"]))
    variable = _variable(name)
    source = (
        variable if variable in os.environ else settings_file() if settings_file().exists() else "settings"
    )
    if problem["type"] == "tuple_type":
        return InputError(source, f"{name} must be a list", 'Put it in brackets, such as ["a.xml"].')
    if problem["type"] != "extra_forbidden":
        return InputError(source, f"{name}: {problem['msg']}", "Correct the setting, flag or variable.")
    known = setting_names()
    wanted = ".".join([*(part for part in parents if isinstance(part, str)), str(last)])
    elsewhere = [key for key in known if key.rpartition(".")[2] == last]
    nearest = elsewhere or get_close_matches(wanted, known, n=1, cutoff=0)
    return InputError(source, f"there is no setting {name}", f"Did you mean {' or '.join(nearest[:3])}?")


def section_of(annotation: Any) -> type[BaseModel] | None:
    """Return the section that a field holds, alone or in a collection."""
    held = (annotation, *get_args(annotation))
    return next((kind for kind in held if isinstance(kind, type) and issubclass(kind, BaseModel)), None)


def setting_names(model: type[BaseModel] = Settings, prefix: str = "") -> list[str]:
    names = []
    for name, field in model.model_fields.items():
        names.append(prefix + name)
        if section := section_of(field.annotation):
            names += setting_names(section, f"{prefix}{name}.")
    return names
