"""The routes behind the page."""

from dataclasses import asdict, fields
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response

from sentorder.errors import InputError
from sentorder.exercises import FORMATS, Exercise, Worksheet, advise, answers_in_file, export, grade, read_passages
from sentorder.exercises.passages import MAX_FILE_BYTES
from sentorder.runtime.paths import ASSETS
from sentorder.web.json_routes import Body, as_http_errors, check_keys
from sentorder.web.services import Services
from sentorder.web.threads import own_threads
from sentorder.web.uploads import BYTES, label, upload

File = Annotated[bytes, Depends(upload(MAX_FILE_BYTES))]


def routes(services: Services) -> APIRouter:
    router = APIRouter(prefix="/api/exercises")

    @router.get("/example")
    async def example() -> dict[str, str]:
        return {"text": (ASSETS / "examples" / "exercises.txt").read_text("utf-8")}

    @router.post("/passages")
    @own_threads
    def passages(data: File, name: str = "The text") -> dict[str, Any]:
        with as_http_errors():
            exercises, notes = read_passages(data, label(name))
        return {"exercises": list(map(asdict, exercises)), "notes": notes}

    @router.post("/shuffle")
    @own_threads
    def shuffle(body: Body) -> dict[str, Any]:
        with as_http_errors():
            sheet = _worksheet(body)
        versions = [[{"key": puzzle.key, "answer": puzzle.answer} for puzzle in puzzles] for puzzles in sheet.puzzles]
        return {"versions": versions, "notes": sheet.notes}

    @router.post("/export")
    @own_threads
    def export_file(body: Body, format: str = "html") -> Response:
        with as_http_errors():
            content = export(_worksheet(body), format)
        headers = {"Content-Disposition": f'attachment; filename="exercise{FORMATS[format].ending}"'}
        return Response(content, media_type=FORMATS[format].media_type, headers=headers)

    @router.post("/advice")
    def advice(body: Body) -> dict[str, Any]:
        with as_http_errors():
            return asdict(advise(_exercise(body), services.active.orderer()))

    @router.post("/answers")
    @own_threads
    def answers(data: File, name: str = "The file") -> dict[str, str]:
        with as_http_errors():
            return {"text": answers_in_file(data, label(name))}

    @router.post("/grade", response_model=None)
    @own_threads
    def grade_class(body: Body, format: str | None = None) -> dict[str, Any] | Response:
        with as_http_errors():
            check_keys(body, ("answers", "key"))
            key = body.get("key", "")
            grades = grade(body.get("answers", ""), _worksheet(key) if isinstance(key, dict) else key)
            return Response(grades.spreadsheet(format), media_type=BYTES) if format else grades.to_dict()

    return router


def _exercise(given: object) -> Exercise:
    if not isinstance(given, dict) or "sentences" not in given:
        raise InputError('An exercise is an object such as {"sentences": ["She sowed a seed.", "It grew."]}.')
    check_keys(given, [field.name for field in fields(Exercise)])
    return Exercise(**given)


def _worksheet(given: dict[str, Any]) -> Worksheet:
    check_keys(given, [field.name for field in fields(Worksheet)])
    if not isinstance(given.get("exercises"), list):
        raise InputError("A worksheet needs a list of exercises.")
    exercises = []
    for number, exercise in enumerate(given["exercises"], start=1):
        try:
            exercises.append(_exercise(exercise))
        except InputError as error:
            raise InputError(f"Exercise {number}: {error}") from None
    return Worksheet(exercises, **{name: value for name, value in given.items() if name != "exercises"})
