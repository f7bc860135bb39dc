"""Ordering exercises for a class: worksheets and quizzes, advice on them, and grading. Only `advise` needs a model.

>>> sheet = Worksheet([Exercise(["Mira planted a seed.", "It sprouted in May.", "By July it had flowers."])])
>>> document = export(sheet, "docx")
>>> grade(f"Ana: {sheet.puzzles[0][0].answer}", sheet).pupils[0].total.exact
1
"""

from sentorder.exercises.advice import Advice, advise
from sentorder.exercises.answers import answers_in_file
from sentorder.exercises.formats import FORMATS, export
from sentorder.exercises.grading import Grades, grade
from sentorder.exercises.passages import read_passages
from sentorder.exercises.worksheet import Exercise, Puzzle, Worksheet

__all__ = [
    "FORMATS",
    "Advice",
    "Exercise",
    "Grades",
    "Puzzle",
    "Worksheet",
    "advise",
    "answers_in_file",
    "export",
    "grade",
    "read_passages",
]
