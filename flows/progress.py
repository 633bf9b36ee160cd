"""Progress on standard error: a bar on a terminal, a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

Advance = Callable[..., None]
"""Called with the amount done so far and, optionally, a new total."""

_LINE_SECONDS = 10

console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)


def _amount(done: float, total: float | None, unit: str) -> str:
    return f"{done:,.0f} of {total:,.0f} {unit}" if total else f"{done:,.0f} {unit}"


@contextmanager
def show_progress(label: str, total: float | None, unit: str) -> Iterator[Advance]:
    columns = (TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[amount]}"))
    bar = Progress(
        *columns, TimeRemainingColumn(), console=console, transient=True, disable=not console.is_terminal
    )
    task = bar.add_task(label, total=total, amount="")
    next_line = time.monotonic() + _LINE_SECONDS

    def advance(done: float, new_total: float | None = None) -> None:
        nonlocal next_line, total
        total = new_total or total
        bar.update(task, completed=done, total=total, amount=_amount(done, total, unit))
        if bar.disable and time.monotonic() > next_line:
            next_line = time.monotonic() + _LINE_SECONDS
            console.print(f"{label}: {_amount(done, total, unit)}")

    if bar.disable:
        yield advance
    else:
        with bar:
            yield advance
