"""The routes that order and score a passage."""

from dataclasses import fields
from typing import Any

from fastapi import APIRouter, HTTPException

from sentorder.errors import InputError
from sentorder.options import Options
from sentorder.text.limits import checked_items
from sentorder.text.paste import Passage, as_split, check_split, parse
from sentorder.web.active_orderer import ActiveOrderer
from sentorder.web.json_routes import Body, as_http_errors, check_keys


def routes(active: ActiveOrderer) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/health")
    async def health() -> dict[str, str]:
        if not active.is_ready:
            raise HTTPException(503, active.failure or "The models are loading.")
        return {"status": "ok"}

    @router.post("/order")
    def order(body: Body) -> dict[str, Any]:
        with as_http_errors():
            check_keys(body, ["text", "items", "split", *(option.name for option in fields(Options))])
            given = {key: value for key, value in body.items() if value is not None}
            if ("text" in given) == ("items" in given):
                raise InputError('Give either "text", to be split, or "items", a list of strings.')
            check_split(split := given.pop("split", "auto"))
            if "text" in given:
                passage = parse(given.pop("text"), split=split)
            else:
                passage = Passage(as_split(checked_items(given.pop("items")), split))
            Options(**given).check(checked_items(passage.items))  # refuse without waiting for the models
            return active.orderer().order(passage, **given).to_dict()

    @router.post("/score")
    def score(body: Body) -> dict[str, float]:
        with as_http_errors():
            check_keys(body, ["items", "verifier"])
            items = checked_items(body.get("items", []))
            verifier = Options(verifier=body.get("verifier") or Options.verifier).verifier
            return {"coherence": active.orderer().score(items, verifier=verifier)}

    return router
