"""The packages of the extra `taxonomy`."""

from importlib.util import find_spec

from sensemill.schemas.errors import SensemillError


def require(package: str, purpose: str) -> None:
    if find_spec(package) is None:
        raise SensemillError(
            f'{purpose} needs {package}. Install it with `pip install ".[taxonomy]"` in a clone of sensemill.'
        )
