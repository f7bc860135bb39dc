"""Starting a retraining, in this process or in one of its own. Run as a module, this file is that process."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Lock, Thread
from typing import Any

from sentorder.errors import InputError, ModelError
from sentorder.learning.retraining import job
from sentorder.learning.retraining.dataset import Labelled, check, count
from sentorder.store import Store
from sentorder.store.collections import collection_ids

NICENESS = 5
PATIENCE_SECONDS = 2

_starting = Lock()


def labelled_in(store: Store, collections: Sequence[str] = ()) -> list[Labelled]:
    """From the collections of these names, or else from all."""
    return [*map(Labelled.of, store.corrections(*collection_ids(store, collections)))]


def supply_in(store: Store, collections: Sequence[str] = ()) -> dict[str, Any]:
    """What there is to learn from, and how many disputed passages are left out."""
    settled = store.settled(*collection_ids(store, collections))
    return count([*map(Labelled.of, settled.corrections)]) | {"disputed": settled.disputed}


def retrain(
    labelled: Sequence[Labelled],
    budget: float = 1,
    device: str | None = None,
    on_progress: Callable[..., None] | None = None,
    collections: Sequence[str] = (),
) -> str:
    """Returns the new version, which is active if it passed the gate. `budget` multiplies the most text it reads.

    `collections` are only for the record: the names of those that were chosen.
    """
    check(labelled, budget)
    with job.running(on_progress) as current:
        from sentorder.learning.retraining.pipeline import make_version  # slow, so only once the job shows as running

        return make_version(labelled, budget, device, current, collections)


def retrain_in_background(
    store: Store, budget: float, device: str | None, on_exit: Callable[[], object], collections: Sequence[str] = ()
) -> None:
    """Returns once `job.status` shows the run."""
    with _starting:
        if job.is_running():
            raise job.already_running()
        check(labelled_in(store, collections), budget)
        asked_at = time.time()
        command = [sys.executable, "-P", "-m", __name__]
        same_modules = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        process = subprocess.Popen(command, stdin=subprocess.PIPE, env=same_modules)
        # The URL may hold a password, which a command line would show to everyone on the machine.
        db = store.url.render_as_string(hide_password=False)
        request = {"db": db, "budget": budget, "device": device, "collections": collections}

        def attend() -> None:
            process.communicate(json.dumps(request).encode())
            on_exit()

        attendant = Thread(target=attend, daemon=True)
        attendant.start()
        while True:
            attendant.join(0.1)
            has_ended = not attendant.is_alive()
            if (run := job.status()) and run["started"] >= asked_at:
                return
            if has_ended:
                raise ModelError("The retraining could not start. Run `sentorder retrain` to see why.")


def _enforce_cancel() -> None:
    """A run that is loading or downloading cannot see a Cancel. Ending it abruptly is as safe as a crash."""
    was_cancelled = False
    while not ((is_cancelled := job.is_cancelled()) and was_cancelled):
        was_cancelled = is_cancelled
        time.sleep(PATIENCE_SECONDS)
    os._exit(0)


def _main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)  # the app's visitors go first
    request = json.load(sys.stdin)
    try:
        labelled = labelled_in(Store(request["db"], create=False), request["collections"])
        Thread(target=_enforce_cancel, daemon=True).start()
        with suppress(job.Cancelled, KeyboardInterrupt):
            retrain(labelled, request["budget"], request["device"], collections=request["collections"])
    except (InputError, ModelError) as error:
        sys.exit(f"sentorder: {error}")


if __name__ == "__main__":
    _main()
