import os
import runpy
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from texts import BAKING, GARDEN

from sentorder import InputError
from sentorder.models import model_set
from sentorder.runtime import model_thread


@pytest.fixture
def on_model_thread(monkeypatch):
    """From a copy of the module, so that other tests have no such thread."""
    copy = runpy.run_path(model_thread.__file__)
    copy["start_model_thread"]()
    monkeypatch.setattr(model_set, "on_model_thread", copy["on_model_thread"])
    return copy["on_model_thread"]


def order_and_threads(orderer, items):
    threads = set()
    result = orderer.order(items, on_step=lambda _: threads.add(threading.current_thread().name))
    return sorted(result.sentences), threads


def test_outside_the_server_callbacks_run_on_the_callers_thread(orderer):
    assert order_and_threads(orderer, BAKING) == (sorted(BAKING), {threading.current_thread().name})


def test_in_the_server_all_visitors_share_one_thread(orderer, on_model_thread):
    passages = [BAKING, GARDEN, BAKING[:3]]
    with ThreadPoolExecutor(3) as visitors:
        answers = list(visitors.map(order_and_threads, [orderer] * 3, passages))
    assert answers == [(sorted(items), {"models"}) for items in passages]


def test_an_error_reaches_its_caller_and_the_thread_goes_on(orderer, on_model_thread):
    with pytest.raises(InputError, match="different indices"):
        orderer.read(BAKING).score([0, 0])
    assert on_model_thread(lambda: on_model_thread(lambda: threading.current_thread().name)) == "models"


@pytest.mark.parametrize(
    ("variable", "own", "expected"),
    [
        ("GOMP_SPINCOUNT", {}, "3000"),
        ("GOMP_SPINCOUNT", {"GOMP_SPINCOUNT": "7"}, "7"),
        ("GOMP_SPINCOUNT", {"OMP_WAIT_POLICY": "active"}, "None"),
        ("OPENBLAS_THREAD_TIMEOUT", {}, "4"),
        ("OPENBLAS_THREAD_TIMEOUT", {"OPENBLAS_THREAD_TIMEOUT": "20"}, "20"),
    ],
)
def test_threads_spin_briefly_unless_the_user_has_chosen(variable, own, expected):
    others = {name: value for name, value in os.environ.items() if name not in (variable, "OMP_WAIT_POLICY")}
    code = f"import os, sys, sentorder; assert 'numpy' not in sys.modules; print(os.environ.get({variable!r}))"
    assert subprocess.check_output([sys.executable, "-c", code], env=others | own, text=True).strip() == expected
