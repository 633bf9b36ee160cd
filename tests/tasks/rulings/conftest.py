import pytest

from sensemill.schemas.errors import RecordError
from sensemill.schemas.settings.rulings import RulingSettings
from sensemill.tasks.rulings.parse import parse_record
from sensemill.tasks.rulings.records import read_records


@pytest.fixture
def read_path():
    """Each record of a source as its ruling, or as the reason for rejecting it."""

    def outcomes(path, **settings):
        options, found = RulingSettings(**settings), []
        for record in read_records(path, options):
            try:
                found.append(parse_record(record, options))
            except RecordError as error:
                found.append(str(error))
        return found

    return outcomes


@pytest.fixture
def read(tmp_path, read_path):
    def outcomes(content, name="Meine Urteile.dat", **settings):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_path(tmp_path / name, **settings)

    return outcomes
