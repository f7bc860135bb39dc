"""The server's queue, in the tests' own process."""

import sys
import time

import pytest
from texts import BAKING

from sentorder.runtime import model_queue
from sentorder.runtime.model_queue import ModelQueue


@pytest.fixture
def queue(orderer, monkeypatch):
    """A started queue in place of the usual one, so that other tests have no such thread."""
    orderer.order(BAKING[:2])
    usual, own = model_queue.QUEUE, ModelQueue()
    for name, module in list(sys.modules.items()):
        if name.startswith("sentorder") and vars(module).get("QUEUE") is usual:
            monkeypatch.setattr(module, "QUEUE", own)
    monkeypatch.setattr(model_queue, "TURN_SECONDS", 0)
    own.start()
    return own


def until(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.005)
    raise TimeoutError
