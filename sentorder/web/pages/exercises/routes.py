"""/api/exercises: reading passages, chapters and sets, changing and exporting a set, advice on it, and grading answers.

A set has the shape of its file, which `exercises/sets.py` checks.
"""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Response
from pydantic import Field

from sentorder import exercises
from sentorder.exercises import FORMATS, Advice, Exercise, export_notes
from sentorder.exercises.chapter import MAX_PASSAGES, ranking
from sentorder.exercises.formats import ZIP, export_ending
from sentorder.exercises.heaps import take_codes
from sentorder.exercises.labels import read_order, tidy
from sentorder.exercises.languages import LANGUAGES, phrases
from sentorder.exercises.passages import MAX_FILE_BYTES
from sentorder.exercises.sets import exercise_from_json, exercise_json, from_json, is_set, to_json
from sentorder.exercises.worksheet import MAX_EXERCISES, SCORINGS, check_number
from sentorder.files import pdf
from sentorder.runtime.paths import ASSETS
from sentorder.runtime.validation import StrictModel
from sentorder.text.limits import checked_items
from sentorder.web.bodies import BYTES, file_label, json_router, upload
from sentorder.web.services import Services

File = Annotated[bytes, Depends(upload(MAX_FILE_BYTES))]
Json = Annotated[Any, Body()]


class EditBody(StrictModel):
    exercise: Any
    sentences: list[str]


class AcceptBody(StrictModel):
    set: Any
    exercise: int  # from 1
    order: str  # in the labels of the `version`
    version: int = 1


class Rated(StrictModel):
    sentences: list[str]
    difficulty: Literal["easy", "medium", "hard"] | None = None  # from its advice, as is the rival
    rival: list[int] | None = None


class RateBody(StrictModel):
    passages: list[Rated] = Field(max_length=MAX_PASSAGES)


class GradeBody(StrictModel):
    answers: str = ""
    key: Any = ""  # a set, or a typed key such as "BDAC"
    scoring: str | None = None


def routes(services: Services) -> APIRouter:
    router = json_router("/api/exercises")

    @router.get("/example")
    async def example() -> dict[str, str]:
        return {"text": (ASSETS / "examples" / "exercises.txt").read_text("utf-8")}

    @router.get("/choices")
    def choices() -> dict[str, Any]:
        standard = {code: {name: phrases(code)[name] for name in ("title", "instruction")} for code in LANGUAGES}
        return {"languages": {code: {"name": name} | standard[code] for code, name in LANGUAGES.items()}} | {
            "scorings": SCORINGS
        }

    @router.post("/passages")
    def passages(data: File, name: str = "The text") -> dict[str, Any]:
        found, notes = exercises.read_passages(data, file_label(name))
        return {"exercises": list(map(exercise_json, found)), "notes": notes}

    @router.post("/chapter")
    def chapter(data: File, name: str = "The file") -> dict[str, Any]:
        """`is_chapter` if the file could hardly be meant as a list of passages."""
        found, notes = exercises.open_chapter(data, file_label(name))
        parts = ("number", "place", "heading", "sentences", "reason")
        listed = [{part: getattr(one, part) for part in parts} for one in found]
        is_chapter = data.startswith(pdf.SIGNATURE) or len(found) > MAX_EXERCISES
        return {"passages": listed, "notes": notes, "is_chapter": is_chapter}

    @router.post("/rate")
    def rate(body: RateBody) -> dict[str, Any]:
        rated = [(checked_items(one.sentences), Advice(one.difficulty, one.rival)) for one in body.passages]
        return {"grades": [exercises.reading_grade(sentences) for sentences, _ in rated], "best": ranking(rated)}

    @router.post("/open")
    def open_set(data: File, name: str = "The file") -> dict[str, Any]:
        return {"set": to_json(exercises.open_set(data, file_label(name))) if is_set(data) else None}

    @router.post("/shuffle")
    def shuffle(body: Json) -> dict[str, Any]:
        sheet = from_json(body)
        versions = [
            [{"key": one.key, "answer": one.answer, "answers": one.answers} for one in v] for v in sheet.puzzles
        ]
        files = {name: {"ending": export_ending(sheet, name), "notes": export_notes(sheet, name)} for name in FORMATS}
        texts = list(map(sheet.note_texts, sheet.exercises))
        return {"set": to_json(sheet), "versions": versions, "notes": sheet.notes, "note_texts": texts, "files": files}

    @router.post("/edit")
    def edit(body: EditBody) -> dict[str, Any]:
        exercise, notes = exercises.edit(exercise_from_json(body.exercise), body.sentences)
        return {"exercise": exercise_json(exercise), "notes": notes}

    @router.post("/accept")
    def accept(body: AcceptBody) -> dict[str, Any]:
        sheet = from_json(body.set).kept()
        check_number("exercise", body.exercise, 1, len(sheet.exercises))
        check_number("version", body.version, 1, sheet.versions)
        puzzle = sheet.puzzles[body.version - 1][body.exercise - 1]
        return _answer(puzzle.exercise.accepting(read_order(tidy(body.order), puzzle)))

    @router.post("/export")
    def export_file(body: Json, format: str = "html") -> Response:
        content = exercises.export(sheet := from_json(body), format)
        headers = {"Content-Disposition": f'attachment; filename="exercise{(ending := export_ending(sheet, format))}"'}
        return Response(content, media_type=ZIP if ending == ".zip" else FORMATS[format].media_type, headers=headers)

    @router.post("/advice")
    def advice(body: Json) -> dict[str, Any]:
        return asdict(exercises.advise(exercise_from_json(body), services.active.orderer()))

    @router.post("/explain")
    def explain(body: Json) -> dict[str, Any]:
        return _answer(exercises.explain(exercise_from_json(body), services.active.orderer()))

    @router.post("/answers")
    def answers(data: File, name: str = "The file") -> dict[str, Any]:
        text = exercises.answers_in_file(data, file_label(name))
        return {"text": text, "has_codes": bool(take_codes(text, 0, lambda _: False)[0])}

    @router.post("/grade", response_model=None)
    def grade_class(body: GradeBody, format: str | None = None) -> dict[str, Any] | Response:
        key = from_json(body.key) if isinstance(body.key, dict) else body.key
        grades = exercises.grade(body.answers, key, body.scoring)
        return Response(grades.spreadsheet(format), media_type=BYTES) if format else grades.to_dict()

    return router


def _answer(exercise: Exercise) -> dict[str, Any]:
    return {"exercise": exercise_json(exercise)}
