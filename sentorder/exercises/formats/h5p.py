"""H5P's "Sort the Paragraphs". The host supplies that content type, and we the content.

It holds one exercise, and a host drops it from a container, such as Column, that does not list it. So each is a file.
"""

import json
from collections.abc import Iterator
from html import escape
from typing import Any

from sentorder.errors import InputError
from sentorder.exercises.exercise import Exercise
from sentorder.exercises.formats.quizzes import exercises_named
from sentorder.exercises.formats.rendering import zipped
from sentorder.exercises.worksheet import Worksheet

LIBRARY = {"machineName": "H5P.SortParagraphs", "majorVersion": 0, "minorVersion": 11}
MIN_PARAGRAPHS = 3

_BUTTONS = {"checkAnswer": "check", "tryAgain": "again", "showSolution": "reveal", "up": "up", "down": "down"}


def fitting(sheet: Worksheet) -> dict[int, Exercise]:
    return {number: one for number, one in enumerate(sheet.exercises, 1) if len(one.sentences) >= MIN_PARAGRAPHS}


def packages(sheet: Worksheet) -> dict[str, bytes]:
    if not (exercises := fitting(sheet)):
        raise InputError(
            f"H5P needs at least {MIN_PARAGRAPHS} sentences in an exercise. Add one, or use Moodle or QTI."
        )
    return {f"exercise-{number}": _package(sheet, number, exercise) for number, exercise in exercises.items()}


def notes(sheet: Worksheet) -> Iterator[str]:
    exercises = fitting(sheet)
    if len(exercises) > 1:
        yield "An H5P file holds one exercise. Upload the .h5p files one by one."
    if short := [number for number in range(1, len(sheet.exercises) + 1) if number not in exercises]:
        yield f"Left out, since H5P needs at least {MIN_PARAGRAPHS} sentences: {exercises_named(short)}."
    if several := [number for number, exercise in exercises.items() if len(exercise.orders) > 1]:
        yield f"H5P knows one right order, so it marks your other accepted ones wrong in {exercises_named(several)}."
    if any(any(exercise.notes) for exercise in exercises.values()):
        yield "H5P does not show your notes."
    if sheet.scoring == "exact":
        yield "H5P cannot score only whole orders, so it scores by position."


def _package(sheet: Worksheet, number: int, exercise: Exercise) -> bytes:
    about = {
        "title": sheet.heading(number) or sheet.title,
        "language": sheet.language,
        "defaultLanguage": sheet.language,
        "mainLibrary": LIBRARY["machineName"],
        "embedTypes": ["iframe"],
        "license": "U",
        "authorComments": "Made with sentorder",
        "preloadedDependencies": [LIBRARY],
    }
    files = {"h5p.json": about, "content/content.json": _content(sheet, exercise)}
    return zipped({name: json.dumps(content).encode() for name, content in files.items()})


def _content(sheet: Worksheet, exercise: Exercise) -> dict[str, Any]:
    """Nothing can be held in place, so the task names the given sentences. They are sorted too, if it takes them."""
    phrases, count = sheet.phrases, len(exercise.sentences)
    task = [f"<strong>{escape(exercise.title)}</strong>"] * bool(exercise.title) + [escape(sheet.instruction)]
    for place in exercise.given:
        told = phrases["is_given"].format(number=place + 1, count=count)
        task.append(f"{told} <em>{escape(exercise.sentences[place])}</em>")
    places = exercise.free if len(exercise.free) >= MIN_PARAGRAPHS else range(count)
    return {
        "taskDescription": "".join(f"<div>{line}</div>" for line in task),
        "paragraphs": [f"<div>{escape(exercise.wordings[place])}</div>" for place in places],
        "overallFeedback": [
            {"from": 0, "to": 99},
            {"from": 100, "to": 100, "feedback": phrases["screen"]["well_done"]},
        ],
        "behaviour": {
            "scoringMode": "transitions" if sheet.scoring == "neighbour" else "positions",
            "applyPenalties": False,
            "duplicatesInterchangeable": True,
            "addButtonsForMovement": True,
            "enableRetry": True,
            "enableSolutionsButton": sheet.answer_key,
        },
        "l10n": {name: phrases["screen"][ours] for name, ours in _BUTTONS.items()} | phrases["h5p"]["l10n"],
        "a11y": phrases["h5p"]["a11y"],
    }
