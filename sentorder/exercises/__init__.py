"""Ordering exercises for a class: sets, their worksheets and quizzes, and grading. `advise` and `explain` need a model.

>>> sheet = Worksheet([Exercise(["Mira planted a seed.", "It sprouted in May.", "By July it had flowers."])])
>>> document = export(sheet, "docx")
>>> grade(f"Ana: {sheet.puzzles[0][0].answer}", sheet).pupils[0].total.exact
1
"""

from sentorder.exercises.advice import Advice, advise, explain
from sentorder.exercises.answers import answers_in_file
from sentorder.exercises.chapter import Chapter, Proposal, best_first, open_chapter
from sentorder.exercises.editing import edit
from sentorder.exercises.exercise import CueNote, Exercise
from sentorder.exercises.formats import FORMATS, export, export_notes
from sentorder.exercises.grading import grade
from sentorder.exercises.marks import Grades
from sentorder.exercises.passages import read_passages
from sentorder.exercises.readability import reading_grade
from sentorder.exercises.sets import open_set
from sentorder.exercises.worksheet import Puzzle, Worksheet

__all__ = [
    "FORMATS",
    "Advice",
    "Chapter",
    "CueNote",
    "Exercise",
    "Grades",
    "Proposal",
    "Puzzle",
    "Worksheet",
    "advise",
    "answers_in_file",
    "best_first",
    "edit",
    "explain",
    "export",
    "export_notes",
    "grade",
    "open_chapter",
    "open_set",
    "read_passages",
    "reading_grade",
]
