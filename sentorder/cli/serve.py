"""sentorder serve"""

import os
from typing import Annotated

from typer import Option

from sentorder.cli import shared
from sentorder.runtime import downloads
from sentorder.systems import OFFERED
from sentorder.systems.plugins import imported, own_proposer, own_verifier

_OWN = "Your own, as module:name, for the Inspect and Evaluate pages. It can be repeated."


def serve(
    host: Annotated[str, Option(help="The address to listen on. Any but loopback needs accounts.")] = "127.0.0.1",
    port: Annotated[int | None, Option(min=0, max=65535, help="By default, the first free one from 7860.")] = None,
    open_browser: Annotated[bool, Option("--open", help="Open the app in the browser.")] = False,
    db: shared.Db = None,
    models: shared.Models = None,
    device: shared.Device = None,
    proposer: Annotated[list[str] | None, Option(help=_OWN)] = None,
    verifier: Annotated[list[str] | None, Option(help=_OWN)] = None,
) -> None:
    """Start the web app."""
    from sentorder.runtime.heap import keep_few_kernels, share_one_heap, trim_after_work

    share_one_heap()  # before any import starts a thread
    keep_few_kernels()
    trim_after_work()
    OFFERED.extend(own_proposer(imported(name), name) for name in proposer or [])
    OFFERED.extend(own_verifier(imported(name), name) for name in verifier or [])
    from sentorder.web import server

    try:
        server.serve(host, port, open_browser=open_browser, models=models, device=device, db=db)
    except KeyboardInterrupt:
        if downloads.progress():
            os._exit(130)  # or Python would wait for the requests that wait for the download
        raise
