"""One thread for all of a server's model work, and the queue for it.

Each thread that has run a model keeps matrix buffers of its own, which add up with many visitors. So a long job is
not set aside for another thread: at its checkpoints, it runs the much shorter jobs that are waiting.
Outside the server, models run on the caller's thread, where its callbacks expect to be.
"""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from sentorder.errors import BusyError

MAX_CLIENTS = 64
TURN_SECONDS = 0.5  # how long a job runs before shorter ones may cut in


class Abandoned(Exception):
    """The client has left, so nobody wants this work."""


@dataclass(eq=False)
class Client:
    """Whoever waits for a request."""

    ticket: str | None = None  # by which its page asks how the wait goes
    has_left: bool = False


_client: ContextVar[Client | None] = ContextVar("client", default=None)


@dataclass(eq=False)
class Job:
    work: Callable[[], Any]
    size: float = 0  # in proportion to the time that it will take
    key: Hashable = None  # jobs with one key share what the models have read, so neither interrupts the other
    subject: Any = None  # what a job ahead of it may read on its behalf
    client: Client | None = field(default_factory=_client.get)
    outcome: Future[Any] = field(default_factory=Future)
    turn_began: float = 0


class ModelQueue:
    def __init__(self) -> None:
        self._changing = threading.Condition()
        self._clients: list[Client] = []
        self._waiting: list[Job] = []
        self._running: list[Job] = []  # each has cut in on the one before
        self._thread = threading.Thread(target=self._serve, name="models", daemon=True)  # an executor holds up Ctrl+C

    def start(self) -> None:
        if not self._thread.is_alive():
            self._thread.start()

    @contextmanager
    def serving(self, client: Client) -> Iterator[None]:
        """Jobs that are made in this context are the client's."""
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)
            self.drop(client)

    def admit(self) -> None:
        """Give the present client a place, which it keeps for all its jobs."""
        with self._changing:
            if (client := _client.get()) and not client.has_left and client not in self._clients:
                if len(self._clients) >= MAX_CLIENTS:
                    raise BusyError(f"{MAX_CLIENTS} requests are waiting for the models already. Try again shortly.")
                self._clients.append(client)

    def drop(self, client: Client) -> None:
        """Its waiting jobs end now, and its running one at the next checkpoint."""
        with self._changing:
            client.has_left = True
            self._clients = [other for other in self._clients if other is not client]
            for job in [job for job in self._waiting if job.client is client]:
                self._waiting.remove(job)
                job.outcome.set_exception(Abandoned())

    def run(self, job: Job) -> Any:
        if not self._thread.is_alive() or threading.current_thread() is self._thread:
            return job.work()
        with self._changing:
            if job.client and job.client.has_left:
                raise Abandoned
            self._waiting.append(job)
            self._changing.notify()
        return job.outcome.result()

    def checkpoint(self) -> None:
        """For long work to call often, wherever it may end or be interrupted."""
        if threading.current_thread() is not self._thread:
            return
        job = self._running[-1]
        if job.client and job.client.has_left:
            raise Abandoned
        if time.monotonic() - job.turn_began >= TURN_SECONDS:
            busy = [running.key for running in self._running]
            for other in self.waiting():
                if 2 * other.size <= job.size and other.key not in busy:
                    self._do(other)
                    job.turn_began = time.monotonic()

    def waiting(self) -> list[Job]:
        with self._changing:
            return list(self._waiting)

    def is_admitted(self, ticket: str) -> bool:
        return any(client.ticket == ticket for client in self._clients)

    def ahead_of(self, ticket: str) -> int:
        """How many jobs are before this client's, if it has one waiting."""
        tickets = [job.client and job.client.ticket for job in self.waiting()]
        return len(self._running) + tickets.index(ticket) if ticket in tickets else 0

    def _serve(self) -> None:
        while True:
            self._do(self._first())

    def _first(self) -> Job:
        with self._changing:
            return self._changing.wait_for(lambda: self._waiting)[0]

    def _do(self, job: Job) -> None:
        with self._changing:
            if job not in self._waiting:  # its client has left meanwhile, or it has cut in already
                return
            self._waiting.remove(job)
            self._running.append(job)
        job.turn_began = time.monotonic()
        try:
            job.outcome.set_result(job.work())
        except BaseException as error:
            job.outcome.set_exception(error)
        finally:
            self._running.pop()


QUEUE = ModelQueue()
