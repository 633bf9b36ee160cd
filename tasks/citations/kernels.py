"""Loops that run compiled by numba, or as plain Python where loading numba would take longer."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
_STEPS: list[Callable[..., Any]] = []


def step(function: Function) -> Function:
    """Let compiled kernels call this function. Keep it in their file, by which numba's cache is renewed."""
    _STEPS.append(function)
    return function


@cache
def compiled(kernel: Callable[..., Any]) -> Callable[..., Any]:
    import numba.extending

    while _STEPS:
        numba.extending.register_jitable(fastmath=True)(_STEPS.pop())
    return numba.njit(cache=True, fastmath=True)(kernel)


def interpreted(kernel: Callable[..., Any]) -> Callable[..., Any]:
    return kernel
