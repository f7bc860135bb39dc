"""The routes that start a run: on the examples, the store's corrections, or an upload."""

import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from sentorder.errors import InputError
from sentorder.evaluation.examine import BEAM_SIZES
from sentorder.evaluation.runner import Runner
from sentorder.evaluation.runs import CORRECTIONS, SYSTEM_OPTIONS, Plan
from sentorder.evaluation.samples import sample_for
from sentorder.learning.retraining.dataset import learned_by
from sentorder.options import EFFORTS, MAX_BEAM_SIZE, Options
from sentorder.runtime.paths import ASSETS
from sentorder.runtime.validation import StrictModel
from sentorder.systems import METHODS, VERIFIERS, titles
from sentorder.text.corpus import Entry, read_corpus
from sentorder.web.bodies import BodyReader, parsed_json
from sentorder.web.services import Services

EXAMPLES = ASSETS / "examples" / "corpus.txt"
MAX_UPLOAD_BYTES = 500_000_000
MAX_DOCUMENTS = 20_000
MAX_SEED = 2**32 - 1


class Settings(StrictModel):
    limit: int = Field(MAX_DOCUMENTS, ge=1, le=MAX_DOCUMENTS)
    seed: int = Field(0, ge=0, le=MAX_SEED)
    beam_sweep: bool = False
    passed_on = SYSTEM_OPTIONS


class RunBody(Settings):
    source: Literal["examples", "corrections"]


def add_routes(router: APIRouter, services: Services, runner: Runner) -> None:
    def start(name: str, documents: Iterable[Entry], settings: Settings, disputed: int = 0) -> dict[str, int]:
        options, beam_sizes = Options(**settings.others), list(BEAM_SIZES) if settings.beam_sweep else []
        sample = sample_for(
            options, documents, name, settings.limit, settings.seed, learned_by(services.active.folder())
        )
        orderer = services.active.orderer()  # a run keeps these weights, even if others are promoted meanwhile
        plan = Plan.of(name, sample, settings.seed, options, beam_sizes, services.active.version)
        return {"number": runner.start(orderer, replace(plan, disputed=disputed), sample.puzzles)}

    @router.get("/choices")
    def choices() -> dict[str, Any]:
        return {
            "methods": titles(METHODS),
            "verifiers": titles(VERIFIERS),
            "efforts": list(EFFORTS),
            "beam_sizes": BEAM_SIZES,
            "examples": sum(1 for _ in read_corpus(EXAMPLES)),
            "corrections": len(services.store.corrections()),
            "limits": {"bytes": MAX_UPLOAD_BYTES, "limit": MAX_DOCUMENTS, "seed": MAX_SEED, "beam_size": MAX_BEAM_SIZE},
        }

    @router.post("/runs", status_code=201)
    def start_on_what_is_here(settings: RunBody) -> dict[str, int]:
        if settings.source == "examples":
            return start("Examples", read_corpus(EXAMPLES), settings)
        services.active.orderer()  # first, or what is deleted during that wait would get into the run
        if not (settled := services.store.settled()).corrections:
            raise InputError(
                f"There are no corrections yet, and {settled.disputed:,} disputed passages. "
                "Save one on the first page, or annotate or adjudicate some tasks."
            )
        documents = (each.entry for each in settled.corrections)
        return start(CORRECTIONS, documents, settings, settled.disputed)

    @router.post("/uploads", status_code=201)
    async def start_on_upload(request: Request, name: str = "The upload", settings: str = "{}") -> dict[str, int]:
        """The body is the file itself. Only the sample is kept."""
        name = name[-200:] or "The upload"
        if not isinstance(given := parsed_json(settings), dict):
            raise InputError('settings must be a JSON object, such as {"limit": 100}.')
        checked = Settings.checked(given)
        Options(**checked.others)  # refuse before the upload
        folder = Path(tempfile.mkdtemp(prefix="sentorder-"))
        try:
            await _receive(request, folder / "corpus")
            return await run_in_threadpool(start, name, read_corpus(folder / "corpus", name), checked)
        finally:
            shutil.rmtree(folder, ignore_errors=True)  # Windows cannot remove a file that a reader left open


async def _receive(request: Request, path: Path) -> None:
    reader = BodyReader(MAX_UPLOAD_BYTES, f"The limit for an upload is {MAX_UPLOAD_BYTES // 10**6} MB. Gzip the file.")
    with path.open("wb") as file:
        async for chunk in reader.chunks(request):
            file.write(chunk)
