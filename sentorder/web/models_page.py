"""/models: retrain on the corrections, compare, promote and roll back."""

from typing import Any

from fastapi import APIRouter

from sentorder import versions
from sentorder.train.retraining import job, lessons, start
from sentorder.web.components import component
from sentorder.web.engine import CUSTOM, Engine
from sentorder.web.json_routes import Body, as_http_errors, check_keys
from sentorder.web.services import Services


def build(services: Services) -> None:
    component("models", ["requests", "models/charts", "models/versions", "models/page"])


def routes(services: Services) -> APIRouter:
    """A request can name a version, never a path. Each change answers with the new state."""
    router, engine = APIRouter(prefix="/api/models"), services.engine

    @router.get("")
    def state() -> dict[str, Any]:
        with as_http_errors():
            return versions.summary() | {"in_use": engine.version, "note": _note(engine), "run": job.status()}

    @router.get("/corrections")
    def corrections() -> dict[str, Any]:
        with as_http_errors():
            return lessons.count(start.lessons_in(services.store))

    @router.post("/retrain", status_code=202)
    def retrain(body: Body) -> dict[str, Any]:
        with as_http_errors():
            check_keys(body, ["budget"])
            start.retrain_in_background(services.store, body.get("budget", 1), engine.device, on_exit=engine.start)
        return state()

    @router.post("/cancel")
    def cancel(_: Body) -> dict[str, Any]:
        with as_http_errors():
            job.cancel()
        return state()

    @router.post("/promote")
    def promote(body: Body) -> dict[str, Any]:
        with as_http_errors():
            check_keys(body, ["version", "force"])
            versions.promote(body.get("version", ""), force=body.get("force") is True)
        engine.start()
        return state()

    @router.post("/rollback")
    def rollback(_: Body) -> dict[str, Any]:
        with as_http_errors():
            versions.roll_back()
        engine.start()
        return state()

    @router.post("/delete")
    def delete(body: Body) -> dict[str, Any]:
        with as_http_errors():
            check_keys(body, ["version"])
            versions.delete(body.get("version", ""))
        return state()

    return router


def _note(engine: Engine) -> str | None:
    if engine.version == CUSTOM:
        return "This app was started with --models, so it keeps to that folder whichever version is active."
    if engine.failure and engine.is_ready:
        return f"The app still uses {engine.version}, since the active version did not load. {engine.failure}"
    return engine.failure
