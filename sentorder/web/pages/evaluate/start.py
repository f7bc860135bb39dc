"""The routes that start a run: on the examples, the store's corrections, or an upload."""

import json
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from sentorder.errors import InputError
from sentorder.evaluation.examine import BEAM_SIZES
from sentorder.evaluation.runner import Runner
from sentorder.evaluation.runs import SYSTEM_OPTIONS, Plan
from sentorder.evaluation.samples import sample_for
from sentorder.options import EFFORTS, MAX_BEAM_SIZE, METHODS, VERIFIERS, Options
from sentorder.runtime.paths import ASSETS
from sentorder.text.corpus import Document, read_corpus
from sentorder.web.json_routes import Body, as_http_errors, check_keys
from sentorder.web.services import Services

EXAMPLES = ASSETS / "examples" / "corpus.txt"
MAX_UPLOAD_BYTES = 500_000_000
MAX_DOCUMENTS = 20_000
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Settings:
    options: Options
    limit: int
    seed: int
    beam_sizes: list[int]

    @classmethod
    def parse(cls, fields: dict[str, Any]) -> "Settings":
        check_keys(fields, ["limit", "seed", "beam_sweep", *SYSTEM_OPTIONS])
        given = {key: value for key, value in fields.items() if value is not None}
        limit, seed, sweep = given.pop("limit", MAX_DOCUMENTS), given.pop("seed", 0), given.pop("beam_sweep", False)
        for name, value, low, high in (("limit", limit, 1, MAX_DOCUMENTS), ("seed", seed, 0, MAX_SEED)):
            if type(value) is not int or not low <= value <= high:
                raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {str(value)[:40]}.")
        if not isinstance(sweep, bool):
            raise InputError("beam_sweep must be true or false.")
        return cls(Options(**given), limit, seed, list(BEAM_SIZES) if sweep else [])


def add_routes(router: APIRouter, services: Services, runner: Runner) -> None:
    def start(name: str, documents: Iterable[Document], settings: Settings) -> dict[str, int]:
        sample = sample_for(settings.options, documents, name, settings.limit, settings.seed)
        orderer = services.active.orderer()  # a run keeps these weights, even if others are promoted meanwhile
        plan = Plan.of(name, sample, settings.seed, settings.options, settings.beam_sizes, services.active.version)
        return {"number": runner.start(orderer, plan, sample.puzzles)}

    @router.get("/choices")
    def choices() -> dict[str, Any]:
        return {
            "methods": list(METHODS),
            "verifiers": list(VERIFIERS),
            "efforts": list(EFFORTS),
            "beam_sizes": BEAM_SIZES,
            "examples": sum(1 for _ in read_corpus(EXAMPLES)),
            "corrections": len(services.store.corrections()),
            "limits": {"bytes": MAX_UPLOAD_BYTES, "limit": MAX_DOCUMENTS, "seed": MAX_SEED, "beam_size": MAX_BEAM_SIZE},
        }

    @router.post("/runs", status_code=201)
    def start_on_what_is_here(body: Body) -> dict[str, int]:
        with as_http_errors():
            source = body.pop("source", None)
            settings = Settings.parse(body)
            if source == "examples":
                return start("Examples", read_corpus(EXAMPLES), settings)
            if source != "corrections":
                raise InputError('source must be "examples" or "corrections". A file goes to /api/evaluate/uploads.')
            if not (corrections := services.store.corrections()):
                raise InputError("There are no corrections yet. Save one on the first page, or annotate some tasks.")
            return start("Corrections", (Document(f"task {c.task_id}", c.sentences) for c in corrections), settings)

    @router.post("/uploads", status_code=201)
    async def start_on_upload(request: Request, name: str = "The upload", settings: str = "{}") -> dict[str, int]:
        """The body is the file itself. Only the sample is kept."""
        name = name[-200:] or "The upload"
        with as_http_errors():
            checked = Settings.parse(_json_settings(settings))
            folder = Path(tempfile.mkdtemp(prefix="sentorder-"))
            try:
                await _receive(request, folder / "corpus")
                return await run_in_threadpool(start, name, read_corpus(folder / "corpus", name), checked)
            finally:
                shutil.rmtree(folder, ignore_errors=True)  # Windows cannot remove a file that a reader left open


def _json_settings(text: str) -> dict[str, Any]:
    try:
        if isinstance(fields := json.loads(text), dict):
            return fields
    except (ValueError, RecursionError):
        pass
    raise InputError('settings must be a JSON object, such as {"limit": 100}.')


async def _receive(request: Request, path: Path) -> None:
    # A page of another site cannot send this type without the browser asking us first.
    if request.headers.get("content-type") != "application/octet-stream":
        raise HTTPException(415, "Send the file as the body, with the header Content-Type: application/octet-stream.")
    too_large = HTTPException(413, f"The limit for an upload is {MAX_UPLOAD_BYTES // 10**6} MB. Gzip the file.")
    if int(request.headers.get("content-length", 0)) > MAX_UPLOAD_BYTES:
        raise too_large
    try:
        with path.open("wb") as file:
            async for chunk in request.stream():
                if file.tell() + len(chunk) > MAX_UPLOAD_BYTES:
                    raise too_large
                file.write(chunk)
    except ClientDisconnect:
        raise HTTPException(400, "The upload broke off. Send it again.") from None
