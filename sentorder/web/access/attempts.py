"""The limit on failed logins. It lives in memory, so a restart clears it."""

import time
from collections import deque
from typing import NamedTuple

WINDOW_SECONDS = 15 * 60
MAX_FOR_NAME_AT_ADDRESS = 5
MAX_FOR_ADDRESS = 30  # a class may share one
MAX_FOR_NAME = 50  # higher, so that one stranger cannot lock its owner out


class _Attempt(NamedTuple):
    time: float
    name: str
    address: str


class Attempts:
    """For one thread."""

    def __init__(self) -> None:
        self._failed: deque[_Attempt] = deque()

    def allow(self, name: str, address: str) -> bool:
        while self._failed and self._failed[0].time < time.monotonic() - WINDOW_SECONDS:
            self._failed.popleft()
        names_here = [attempt.name for attempt in self._failed if attempt.address == address]
        return (
            names_here.count(name) < MAX_FOR_NAME_AT_ADDRESS
            and len(names_here) < MAX_FOR_ADDRESS
            and sum(attempt.name == name for attempt in self._failed) < MAX_FOR_NAME
        )

    def fail(self, name: str, address: str) -> None:
        self._failed.append(_Attempt(time.monotonic(), name, address))

    def forgive(self, name: str, address: str) -> None:
        self._failed = deque(each for each in self._failed if (each.name, each.address) != (name, address))
