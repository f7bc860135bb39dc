"""The way back from each change and decision."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any


class History:
    def __init__(self) -> None:
        self._steps: list[list[tuple[object, str, Any]]] = []
        self._depth = 0

    def set(self, owner: object, name: str, value: Any) -> None:
        """Set an attribute, as a step or as part of one."""
        with self.step():
            self._steps[-1].append((owner, name, copy(getattr(owner, name))))
            setattr(owner, name, value)

    @contextmanager
    def step(self) -> Iterator[None]:
        """All that is set inside is undone at once."""
        if not self._depth:
            self._steps.append([])
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
            if not self._depth and not self._steps[-1]:
                self._steps.pop()

    @contextmanager
    def trial(self) -> Iterator[None]:
        """All that is set inside is undone at the end."""
        kept = len(self._steps)
        try:
            yield
        finally:
            while len(self._steps) > kept:
                self.undo()

    def undo(self) -> bool:
        if not self._steps:
            return False
        for owner, name, value in reversed(self._steps.pop()):
            setattr(owner, name, value)
        return True
