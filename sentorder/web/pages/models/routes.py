"""/api/models: the versions and their state, retraining, promoting, rolling back and deleting."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field

from sentorder.learning.retraining import job, start
from sentorder.models import versions
from sentorder.runtime.validation import StrictModel
from sentorder.web.active_orderer import ActiveOrderer
from sentorder.web.bodies import json_router
from sentorder.web.services import Services


class RetrainBody(StrictModel):
    budget: float = 1
    collections: list[str] = Field(default=[])  # by name; if none, all


class VersionBody(StrictModel):
    version: str


class PromoteBody(VersionBody):
    force: bool = False


def routes(services: Services) -> APIRouter:
    """A request can name a version, never a path. Each change answers with the new state."""
    router, active = json_router("/api/models"), services.active

    @router.get("")
    def state() -> dict[str, Any]:
        return versions.summary() | {"in_use": active.version, "note": _note(active), "run": job.status()}

    @router.get("/corrections")
    def corrections(collection: Annotated[list[str] | None, Query()] = None) -> dict[str, Any]:
        return start.supply_in(services.store, collection or ())

    @router.post("/retrain", status_code=202)
    def retrain(body: RetrainBody) -> dict[str, Any]:
        start.retrain_in_background(services.store, body.budget, active.device, active.start, body.collections)
        return state()

    @router.post("/cancel")
    def cancel(_: StrictModel) -> dict[str, Any]:
        job.cancel()
        return state()

    @router.post("/promote")
    def promote(body: PromoteBody) -> dict[str, Any]:
        versions.promote(body.version, force=body.force)
        active.start()
        return state()

    @router.post("/rollback")
    def rollback(_: StrictModel) -> dict[str, Any]:
        versions.roll_back()
        active.start()
        return state()

    @router.post("/delete")
    def delete(body: VersionBody) -> dict[str, Any]:
        versions.delete(body.version)
        return state()

    return router


def _note(active: ActiveOrderer) -> str | None:
    if active.version == versions.CUSTOM:
        return "This app was started with --models, so it keeps to that folder whichever version is active."
    if active.failure and active.is_ready:
        return f"The app still uses {active.version}, since the active version did not load. {active.failure}"
    return active.failure
