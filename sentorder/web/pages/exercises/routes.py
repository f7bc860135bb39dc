"""/api/exercises: reading passages, shuffling and exporting a worksheet, advice on it, and grading answers."""

from dataclasses import asdict, fields
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response

from sentorder.errors import InputError
from sentorder.exercises import FORMATS, Exercise, Worksheet, advise, answers_in_file, export, grade, read_passages
from sentorder.exercises.passages import MAX_FILE_BYTES
from sentorder.runtime.paths import ASSETS
from sentorder.runtime.validation import StrictModel
from sentorder.web.bodies import BYTES, file_label, json_router, upload
from sentorder.web.services import Services

File = Annotated[bytes, Depends(upload(MAX_FILE_BYTES))]


class ExerciseBody(StrictModel):
    sentences: list[str]
    passed_on = ("title", "given")

    def exercise(self) -> Exercise:
        return Exercise(self.sentences, **self.others)


class WorksheetBody(StrictModel):
    exercises: list[ExerciseBody]
    passed_on = tuple(field.name for field in fields(Worksheet) if field.name != "exercises")
    null_is_left_out = False  # the page sends it for a box that was emptied

    def worksheet(self) -> Worksheet:
        exercises = []
        for number, given in enumerate(self.exercises, start=1):
            try:
                exercises.append(given.exercise())
            except InputError as error:
                raise InputError(f"Exercise {number}: {error}") from None
        return Worksheet(exercises, **self.others)


class GradeBody(StrictModel):
    answers: str = ""
    key: Any = ""  # a worksheet, or a typed key such as "BDAC"


def routes(services: Services) -> APIRouter:
    router = json_router("/api/exercises")

    @router.get("/example")
    async def example() -> dict[str, str]:
        return {"text": (ASSETS / "examples" / "exercises.txt").read_text("utf-8")}

    @router.post("/passages")
    def passages(data: File, name: str = "The text") -> dict[str, Any]:
        exercises, notes = read_passages(data, file_label(name))
        return {"exercises": list(map(asdict, exercises)), "notes": notes}

    @router.post("/shuffle")
    def shuffle(body: WorksheetBody) -> dict[str, Any]:
        sheet = body.worksheet()
        versions = [[{"key": puzzle.key, "answer": puzzle.answer} for puzzle in puzzles] for puzzles in sheet.puzzles]
        return {"versions": versions, "notes": sheet.notes}

    @router.post("/export")
    def export_file(body: WorksheetBody, format: str = "html") -> Response:
        content = export(body.worksheet(), format)
        headers = {"Content-Disposition": f'attachment; filename="exercise{FORMATS[format].ending}"'}
        return Response(content, media_type=FORMATS[format].media_type, headers=headers)

    @router.post("/advice")
    def advice(body: ExerciseBody) -> dict[str, Any]:
        return asdict(advise(body.exercise(), services.active.orderer()))

    @router.post("/answers")
    def answers(data: File, name: str = "The file") -> dict[str, str]:
        return {"text": answers_in_file(data, file_label(name))}

    @router.post("/grade", response_model=None)
    def grade_class(body: GradeBody, format: str | None = None) -> dict[str, Any] | Response:
        key = WorksheetBody.checked(body.key).worksheet() if isinstance(body.key, dict) else body.key
        grades = grade(body.answers, key)
        return Response(grades.spreadsheet(format), media_type=BYTES) if format else grades.to_dict()

    return router
