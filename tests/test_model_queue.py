"""The server's one thread for the models. Events, never times, decide what these tests see."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from queueing import until
from texts import BAKING, GARDEN

from sentorder import InputError
from sentorder.errors import BusyError
from sentorder.models.joint.network import Joint
from sentorder.runtime import model_queue
from sentorder.runtime.model_queue import Abandoned, Client, Job

LONG = [f"On day {day} the travellers walked on and on." for day in range(1, 15)]


@pytest.fixture
def visitors():
    with ThreadPoolExecutor(8) as pool:
        yield pool


def held(queue, visitors):
    """Keeps the queue busy until the event is set."""
    began, released = threading.Event(), threading.Event()
    visitors.submit(queue.run, Job(lambda: (began.set(), released.wait())))
    began.wait()
    return released


def as_client(queue, client, work):
    with queue.serving(client):
        queue.admit()
        return work()


def test_outside_the_server_callbacks_run_on_the_callers_thread(orderer):
    threads = set()
    orderer.order(GARDEN, on_step=lambda _: threads.add(threading.current_thread()))
    assert threads == {threading.current_thread()}


def test_an_error_reaches_its_caller_and_the_thread_goes_on(orderer, queue):
    with pytest.raises(InputError, match="different indices"):
        orderer.read(BAKING).score([0, 0])
    assert queue.run(Job(lambda: queue.run(Job(lambda: threading.current_thread().name)))) == "models"


def test_a_short_job_cuts_in_within_joints_pass_and_changes_no_result(orderer, queue, visitors):
    alone, events = [orderer.order(items).to_dict() for items in (LONG, GARDEN)], []
    orderer.read(BAKING)  # so that both are read anew
    release = held(queue, visitors)
    long = visitors.submit(orderer.order, LONG, on_progress=lambda share, _: share and events.append("long"))
    until(queue.waiting)
    short = visitors.submit(orderer.order, GARDEN, on_step=lambda _: events.append("short"))
    until(lambda: len(queue.waiting()) == 2)
    release.set()
    assert [long.result().to_dict(), short.result().to_dict()] == alone
    assert events[:4] == ["short", "short", "short", "long"]


def test_waiting_passages_share_joints_pass_and_equal_ones_are_read_once(fresh_orderer, queue, visitors):
    passages, rows = [BAKING[:3], BAKING[2:], BAKING[1:4], BAKING[2::-1]], []
    release = held(queue, visitors)
    results = [visitors.submit(fresh_orderer.order, items) for items in passages]
    until(lambda: len(queue.waiting()) == 4)
    with fresh_orderer.models.get(Joint).encoder.register_forward_hook(lambda _, given, __: rows.append(len(given[0]))):
        release.set()
        assert [result.result().sentences for result in results] == [*passages[:3], passages[0]]
    assert rows == [3]


def test_work_stops_with_its_client_whether_it_waits_or_runs(orderer, queue, visitors):
    running, waiting, steps = Client("a"), Client("b"), []

    def leave(step):
        steps.append(step)
        queue.drop(running)

    release = held(queue, visitors)
    first = visitors.submit(as_client, queue, running, lambda: orderer.order(BAKING, on_step=leave))
    until(queue.waiting)
    second = visitors.submit(as_client, queue, waiting, lambda: orderer.order(BAKING, on_step=steps.append))
    until(lambda: queue.ahead_of("b") == 2)
    queue.drop(waiting)
    assert isinstance(second.exception(), Abandoned)
    release.set()
    assert (type(first.exception()), len(steps)) == (Abandoned, 1)
    assert orderer.order(BAKING[::-1]).sentences == BAKING


def test_a_full_queue_refuses_only_newcomers(queue, monkeypatch):
    monkeypatch.setattr(model_queue, "MAX_CLIENTS", 1)
    with queue.serving(Client()):
        queue.admit()
        with pytest.raises(BusyError):
            as_client(queue, Client(), list)
        queue.admit()
    assert as_client(queue, Client(), list) == []
