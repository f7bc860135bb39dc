"""A set as a file, its shuffles through edits, its languages, and exports that come back as input."""

import io
import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from texts import BAKING, GARDEN, MARKUP

from sentorder import InputError
from sentorder.exercises import CueNote, Exercise, Worksheet, edit, export, open_set, read_passages
from sentorder.exercises.languages import LANGUAGES, phrases

NOTES = [CueNote("he", repeats=False), "He has shopped.", None, ""]
CAKE = Exercise(BAKING, "The cake", [0], [[0, 1, 2, 4, 3]], NOTES)
SHEET = Worksheet([CAKE, Exercise(MARKUP)], versions=2, seed=7, language="fr", scoring="exact")
KEPT = SHEET.kept().exercises[0]


def keys(sheet):
    return [["".join(puzzle.key) for puzzle in puzzles] for puzzles in sheet.puzzles]


def labelled(exercise):
    return [{line.label: line.text for line in one.shown} for (one,) in Worksheet([exercise], versions=2).puzzles]


def test_a_set_opens_as_it_was_saved():
    file = export(SHEET, "set")
    for data in (file, file.decode().replace("\n", "\r\n").encode("utf-16"), b"\xef\xbb\xbf" + file):
        assert open_set(data) == SHEET.kept()
    assert export(open_set(file), "set") == file and export(open_set(file), "html") == export(SHEET, "html")
    reworded = open_set(file.replace(b"Omar", b"OMAR"))
    assert keys(reworded) == keys(SHEET) != keys(reworded.reshuffled(7))
    assert keys(replace(open_set(file), versions=4)) == keys(replace(SHEET, versions=4))
    assert keys(replace(open_set(export(replace(reworded, versions=1), "set")), versions=2)) == keys(SHEET)


def test_the_keys_that_an_earlier_release_printed():
    for case in json.loads((Path(__file__).parent / "format_1" / "keys.json").read_text("utf-8")):
        exercises = [exercise.giving(*case["given"]) for exercise in read_passages(case["text"]).exercises]
        assert keys(Worksheet(exercises, versions=len(case["keys"]), seed=case["seed"])) == case["keys"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"sentorder_set": 1', '"sentorder_set": 2, "pictures": []', "a.json was written by a newer sentorder"),
        ('"sentorder_set": 1', '"sentorder_set": "1"', "format must be a whole number"),
        ('"seed": 7,', '"seed": 7', "damaged or cut off near line 7"),
        ('"seed"', '"sead"', "Unknown option 'sead'"),
        ('"It shows', '"Wait.", "It shows', "Exercise 2: notes must be empty"),
        ("[0,1,2,4,3]", "[0,1,2,4,4]", "Exercise 1: An accepted order must list each place"),
        ('"shown": [0,', '"shown": [', 'empty "shuffles"'),
    ],
)
def test_a_bad_set_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        open_set(export(SHEET, "set").replace(old.encode(), new.encode()), "a.json")


@settings(max_examples=25)
@given(st.permutations(range(5)), st.integers(0, 4))
def test_moved_and_reworded_sentences_keep_their_labels(order, place):
    reworded = [text + " Yes!" * (at == place) for at, text in enumerate(BAKING)]
    exercise = edit(KEPT, [reworded[at] for at in order]).exercise
    assert labelled(exercise) == [{k: reworded[BAKING.index(v)] for k, v in one.items()} for one in labelled(KEPT)]
    assert exercise.given == (order.index(0),)


def test_what_an_edit_keeps_and_what_it_names():
    exercise, notes = edit(KEPT, [BAKING[0], "Off he went.", *BAKING[2:]])
    assert (exercise.shuffles, exercise.accepted, notes) == (KEPT.shuffles, KEPT.accepted, [])
    assert exercise.notes == (None, "He has shopped.", None, "")
    exercise, notes = edit(KEPT, ["It was May.", *BAKING])
    assert (exercise.given, exercise.notes, exercise.shuffles, exercise.accepted) == ((1,), (None, *NOTES), (), ())
    assert "no longer fit" in notes[0] and "accepted orders" in notes[1]
    assert not edit(KEPT, [*BAKING[1:], "It was May."]).exercise.shuffles
    assert "“He has shopped.” is gone" in edit(KEPT, [*BAKING[:2], *BAKING[3:]]).notes[-1]


def test_giving_or_accepting_afterwards_changes_no_label():
    assert labelled(KEPT.giving(3)) == labelled(replace(KEPT, given=[])) == labelled(KEPT)
    ((puzzle,),) = Worksheet([KEPT.giving(3)]).puzzles
    assert (
        [line.place for line in puzzle.start if line.given] == [puzzle.start[0].place, puzzle.start[3].place] == [0, 3]
    )
    assert len(puzzle.answers) == 1 and KEPT.giving(3).accepted == KEPT.accepted
    sheet = Worksheet([KEPT.accepting(KEPT.shuffles[0].shown)], seed=7)
    assert "shown in a right order" in sheet.notes[0] and sheet.reshuffled(7).notes == []


def unpacked(data):
    if not data.startswith(b"PK"):
        return data
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist() if name != "docProps/core.xml"}  # it has the time


@pytest.mark.parametrize("format", ["html", "docx", "test"])
def test_a_file_for_pupils_is_the_same_whatever_the_answer(format):
    one = Worksheet([CAKE], versions=2, answer_key=False).kept()
    other = edit(one.exercises[0], [BAKING[place] for place in (0, 3, 1, 4, 2)]).exercise
    other = replace(one, exercises=[replace(other, accepted=[], notes=[])], seed=5)
    assert keys(one) != keys(other) and unpacked(export(one, format)) == unpacked(export(other, format))


def test_a_stamp_tells_only_what_is_shown():
    stamps = {}
    for seed in range(20):
        for sentences in (GARDEN, GARDEN[::-1]):
            ((shuffle,),) = Worksheet([Exercise(sentences)], seed=seed).shuffles
            assert stamps.setdefault(tuple(sentences[at] for at in shuffle.shown), shuffle.stamp) == shuffle.stamp
    assert len(set(stamps.values())) == len(stamps) > 1


@pytest.mark.parametrize("format", ["html", "docx", "practice", "test", "moodle", "qti", "h5p", "copied", "set"])
def test_an_export_is_not_taken_for_passages(format):
    sheet = Worksheet([CAKE], language="de")
    data = html.fromstring(export(sheet, "html")).body.text_content() if format == "copied" else export(sheet, format)
    with pytest.raises(
        InputError, match="a is a saved set" if format == "set" else "a is a finished worksheet or quiz"
    ):
        read_passages(data, "a")


def blanks(table):
    return {k: blanks(v) if isinstance(v, dict) else sorted(re.findall(r"{\w+}|@\w+", v)) for k, v in table.items()}


@pytest.mark.parametrize("language", list(LANGUAGES)[1:])
def test_pupils_read_no_english_in_another_language(language):
    assert blanks(phrases(language)) == blanks(phrases("en"))
    sheet = replace(Worksheet([CAKE, Exercise(["Toc.", "Tic.", "Toc."])], language="es"), language=language)
    english = r"right|[Gg]iven|Exercise|Sentence|Answer key|Shuffle|\bor\b|may swap|points back|Check|Move|Finish"
    for format in ("html", "docx", "practice", "test", "moodle", "qti"):
        parts = unpacked(export(sheet, format))
        if isinstance(parts, dict):
            parts = b"".join(part for name, part in parts.items() if name.startswith(("word/doc", "sentorder-")))
        text = re.sub(r"(?s)<style.*</style>|<script.*</script>|<[^>]*>", " ", parts.decode())
        assert phrases(language)["instruction"] in text and not re.findall(english, text), format
        assert (phrases(language)["cue"].format(word="he") in text) == (format in ("html", "docx", "moodle"))
    assert replace(sheet, instruction="Put them in order.", language="de").instruction == "Put them in order."


def test_a_cue_outlives_a_correction_but_not_its_word():
    cue, first = CueNote("also", repeats=False), "It has a beach."
    town = Exercise([first, "It also has an old castle on a hill."], notes=[cue])
    kept = {
        "It also has an old Castle on a hill.": cue,
        "It also has an old tower on a hill.": cue,
        "It has an old castle on a hill.": None,
        "Cats also sleep.": None,
    }
    assert {text: edit(town, [first, text]).exercise.notes[0] for text in kept} == kept
