"""The routes that start a run: on the examples, the store's corrections, an upload, or uploaded predictions."""

import filecmp
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from sentorder.errors import InputError
from sentorder.evaluation.examine import BEAM_SIZES
from sentorder.evaluation.predictions import scoring
from sentorder.evaluation.predictions.rows import read_rows
from sentorder.evaluation.runner import Runner
from sentorder.evaluation.runs import CORRECTIONS, SYSTEM_OPTIONS, Plan, RunFiles
from sentorder.evaluation.samples import sample_for
from sentorder.learning.retraining.dataset import learned_by
from sentorder.options import EFFORTS, MAX_BEAM_SIZE, Options
from sentorder.runtime.paths import ASSETS
from sentorder.runtime.validation import StrictModel
from sentorder.systems import methods, titles, verifier_titles
from sentorder.text.corpus import Entry, read_corpus
from sentorder.web.bodies import parsed_json
from sentorder.web.pages.evaluate import uploads
from sentorder.web.services import Services

EXAMPLES = ASSETS / "examples" / "corpus.txt"
MAX_DOCUMENTS = 20_000
MAX_SEED = 2**32 - 1
SKIP = "tick “Leave out missing and mismatched rows”"


class SampleSettings(StrictModel):
    limit: int = Field(MAX_DOCUMENTS, ge=1, le=MAX_DOCUMENTS)
    seed: int = Field(0, ge=0, le=MAX_SEED)
    where: list[str] = Field([], max_length=100)


class PredictionSettings(SampleSettings):
    skip_unusable: bool = False


class Settings(SampleSettings):
    beam_sweep: bool = False
    passed_on = SYSTEM_OPTIONS


class UploadSettings(Settings):
    ignore_predictions: bool = False


class RunBody(Settings):
    source: Literal["examples", "corrections"]


def add_routes(router: APIRouter, services: Services, runner: Runner, files: RunFiles) -> None:
    def start(name: str, documents: Iterable[Entry], settings: Settings, disputed: int = 0) -> dict[str, int]:
        options, beam_sizes = Options(**settings.others), list(BEAM_SIZES) if settings.beam_sweep else []
        learned = learned_by(services.active.folder())
        sample = sample_for(options, documents, name, settings.limit, settings.seed, learned, settings.where)
        orderer = services.active.orderer()  # a run keeps these weights, even if others are promoted meanwhile
        options = options.settled(orderer.models)
        plan = Plan.of(name, sample, settings.seed, options, beam_sizes, services.active.version)
        return {"number": runner.start(orderer, replace(plan, disputed=disputed), sample.puzzles)}

    @router.get("/choices")
    def choices() -> dict[str, Any]:
        return {
            "methods": titles(methods()),
            "verifiers": verifier_titles(),
            "efforts": list(EFFORTS),
            "beam_sizes": BEAM_SIZES,
            "examples": sum(1 for _ in read_corpus(EXAMPLES)),
            "corrections": len(services.store.corrections()),
            "limits": {
                "bytes": uploads.MAX_UPLOAD_BYTES,
                "limit": MAX_DOCUMENTS,
                "seed": MAX_SEED,
                "beam_size": MAX_BEAM_SIZE,
            },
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
    async def start_on_upload(request: Request, name: str = "", settings: str = "{}") -> dict[str, int]:
        """The body is the file itself. Only the sample is kept."""
        name, checked = name[-200:] or "The upload", UploadSettings.checked(_object(settings))
        Options(**checked.others)  # refuse before the upload
        async with uploads.received(request) as (corpus, _):
            documents = read_corpus(corpus, name)
            documents = documents if checked.ignore_predictions else scoring.refusing_predictions(documents, name)
            try:
                return await run_in_threadpool(start, name, documents, checked)
            except scoring.WhoseOrdersError as error:
                raise HTTPException(409, str(error)) from None

    @router.post("/predictions", status_code=201)
    async def score_upload(
        request: Request, name: str = "", predictions: str = "", corpus_bytes: int | None = None, settings: str = "{}"
    ) -> dict[str, Any]:
        """The body is the corpus and then the predictions. Without `corpus_bytes`, it is a corpus that holds both."""
        name, checked = name[-200:] or "The upload", PredictionSettings.checked(_object(settings))
        own_name = predictions[-200:] or (name if corpus_bytes is None else "Predictions")

        def score(corpus: Path, own: Path) -> dict[str, Any]:
            documents = list(islice(scoring.read_documents(corpus, name), MAX_DOCUMENTS + 1))
            if len(documents) > MAX_DOCUMENTS:
                raise InputError(f"{name} has more than {MAX_DOCUMENTS:,} documents. Use sentorder evaluate --save.")
            if corpus_bytes is None or filecmp.cmp(corpus, own, shallow=False):
                scoring.check_has_predictions(documents, name)
                own = corpus
            rows = read_rows(own, own_name, is_bounded=True)
            run, problems = scoring.score(documents, rows, name, own_name, remedy=SKIP, **checked.model_dump())
            return {"number": files.save(run), "skipped": scoring.listed(problems)}

        async with uploads.received(request, corpus_bytes) as paths:
            return await run_in_threadpool(score, *paths)


def _object(settings: str) -> object:
    if not isinstance(given := parsed_json(settings), dict):
        raise InputError('settings must be a JSON object, such as {"limit": 100}.')
    return given
