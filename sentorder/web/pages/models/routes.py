"""The routes behind the page."""

from typing import Any

from fastapi import APIRouter

from sentorder.learning.retraining import dataset, job, start
from sentorder.models import versions
from sentorder.web.active_orderer import ActiveOrderer
from sentorder.web.json_routes import Body, as_http_errors, check_keys
from sentorder.web.services import Services


def routes(services: Services) -> APIRouter:
    """A request can name a version, never a path. Each change answers with the new state."""
    router, active = APIRouter(prefix="/api/models"), services.active

    @router.get("")
    def state() -> dict[str, Any]:
        with as_http_errors():
            return versions.summary() | {"in_use": active.version, "note": _note(active), "run": job.status()}

    @router.get("/corrections")
    def corrections() -> dict[str, Any]:
        with as_http_errors():
            return dataset.count(start.labelled_in(services.store))

    @router.post("/retrain", status_code=202)
    def retrain(body: Body) -> dict[str, Any]:
        with as_http_errors():
            check_keys(body, ["budget"])
            start.retrain_in_background(services.store, body.get("budget", 1), active.device, on_exit=active.start)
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
        active.start()
        return state()

    @router.post("/rollback")
    def rollback(_: Body) -> dict[str, Any]:
        with as_http_errors():
            versions.roll_back()
        active.start()
        return state()

    @router.post("/delete")
    def delete(body: Body) -> dict[str, Any]:
        with as_http_errors():
            check_keys(body, ["version"])
            versions.delete(body.get("version", ""))
        return state()

    return router


def _note(active: ActiveOrderer) -> str | None:
    if active.version == versions.CUSTOM:
        return "This app was started with --models, so it keeps to that folder whichever version is active."
    if active.failure and active.is_ready:
        return f"The app still uses {active.version}, since the active version did not load. {active.failure}"
    return active.failure
