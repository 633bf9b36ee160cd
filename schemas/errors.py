"""Errors, named by their consequence. Each prints as one line."""

from os import PathLike


class SensemillError(Exception):
    """Stops the command. The message gives the cause and the way out."""


class InputError(SensemillError):
    """A file or address that the user named cannot be used."""

    def __init__(self, source: str | PathLike[str], cause: str, remedy: str) -> None:
        # All three go into `args`, so that the error survives pickling on its way back from a worker.
        super().__init__(str(source), cause, remedy)

    def __str__(self) -> str:
        source, cause, remedy = self.args
        return f"{source}: {cause.rstrip('.')}. {remedy}"


class StoreError(SensemillError):
    """The store cannot be read or written."""


class RecordError(Exception):
    """Costs one page or ruling, which goes to `rejects` with this message as its reason."""


def one_line(error: BaseException) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}. Check the path and run again."
    return " ".join(str(error).split())
