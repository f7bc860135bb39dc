"""/api/evaluate: starting runs (start.py), their results (results.py), and the script that draws the charts."""

from importlib.util import find_spec
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

from sentorder.evaluation.runner import Runner
from sentorder.evaluation.runs import RunFiles
from sentorder.web.bodies import json_router
from sentorder.web.pages.evaluate import results, start
from sentorder.web.services import Services


def routes(services: Services) -> APIRouter:
    files = RunFiles()
    runner = Runner(files)
    services.store.on_erase.append(files.erase)
    router = json_router("/api/evaluate")
    start.add_routes(router, services, runner, files)
    results.add_routes(router, services, runner, files)

    @router.get("/plotly.js")
    def plotly_script() -> FileResponse:
        """The copy inside the Python package, so that charts need no network."""
        package = Path(find_spec("plotly").origin).parent  # type: ignore[union-attr, arg-type]
        return FileResponse(
            package / "package_data" / "plotly.min.js",
            media_type="text/javascript",
            headers={"Cache-Control": "private, max-age=86400"},
        )

    return router
