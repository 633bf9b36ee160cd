"""The `[[schedules]]` tables of `sensemill.toml`."""

from typing import Literal

from sensemill.schemas.settings.section import Section


class Schedule(Section):
    """One cron deployment that `sensemill schedule` serves."""

    name: str
    """The deployment's name in Prefect."""
    cron: str
    """When it runs, such as `0 3 * * *`."""
    timezone: str = "UTC"
    """The time zone of `cron`, such as `Europe/Berlin`."""
    command: Literal["run", "wiki", "rulings", "train", "tag", "embed"] = "run"
    """The command that it runs, with the sources and settings of this file."""
