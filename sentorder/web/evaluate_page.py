"""/evaluate: order a corpus in the background, then study the figures and the failures."""

from importlib.util import find_spec
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

from sentorder.evaluation.runner import Runner
from sentorder.evaluation.runs import RunFiles
from sentorder.web import evaluate_results, evaluate_start
from sentorder.web.components import component
from sentorder.web.services import Services

_SCRIPTS = ("shared", "start_form", "run_list", "scores", "charts", "failures", "evaluator")


def build(services: Services) -> None:
    component("evaluate", ["requests", *(f"evaluate/{name}" for name in _SCRIPTS)])


def routes(services: Services) -> APIRouter:
    files = RunFiles()
    runner = Runner(files)
    router = APIRouter(prefix="/api/evaluate")
    evaluate_start.add_routes(router, services, runner)
    evaluate_results.add_routes(router, services, runner, files)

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
