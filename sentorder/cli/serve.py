"""sentorder serve"""

import os
from typing import Annotated

from typer import Option

from sentorder.cli import shared
from sentorder.runtime import downloads


def serve(
    host: Annotated[str, Option(help="The address to listen on. Any but loopback needs accounts.")] = "127.0.0.1",
    port: Annotated[int | None, Option(min=0, max=65535, help="By default, the first free one from 7860.")] = None,
    open_browser: Annotated[bool, Option("--open", help="Open the app in the browser.")] = False,
    db: shared.Db = None,
    models: shared.Models = None,
    device: shared.Device = None,
) -> None:
    """Start the web app."""
    from sentorder.runtime.heap import keep_few_kernels, share_one_heap, trim_after_work

    share_one_heap()  # before any import starts a thread
    keep_few_kernels()
    trim_after_work()
    from sentorder.web import server

    try:
        server.serve(host, port, open_browser=open_browser, models=models, device=device, db=db)
    except KeyboardInterrupt:
        if downloads.progress():
            os._exit(130)  # or Python would wait for the requests that wait for the download
        raise
