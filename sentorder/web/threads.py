"""Threads that a queue of slow requests cannot use up."""

from collections.abc import Awaitable, Callable
from functools import partial, wraps
from typing import ParamSpec, TypeVar

from anyio import CapacityLimiter, to_thread

P = ParamSpec("P")
T = TypeVar("T")


def own_threads(function: Callable[P, T]) -> Callable[P, Awaitable[T]]:
    """FastAPI's plain routes share 40 threads, and all of those may be waiting for the model."""
    limiter = CapacityLimiter(16)

    @wraps(function)
    async def run(*args: P.args, **kwargs: P.kwargs) -> T:
        return await to_thread.run_sync(partial(function, *args, **kwargs), limiter=limiter)

    return run
