"""The base of every table in `sensemill.toml`."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Each field's docstring is its entry in the settings reference."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)
