"""Marking each answer against the nearest right order. Equal sentences may swap, and given ones earn nothing."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from sentorder.errors import InputError, check_choice, shown
from sentorder.exercises.answers import Script, by_exercise, checked_answers, has_order, read_scripts
from sentorder.exercises.codes import MISTYPED, CodeReader, plain
from sentorder.exercises.exercise import Exercise
from sentorder.exercises.heaps import garbled_code, take_codes
from sentorder.exercises.keys import read_key
from sentorder.exercises.labels import EMPTY, is_blank, read_order, version_number
from sentorder.exercises.marks import Grades, Mark, MissedJoin, Pupil, Score, total_of
from sentorder.exercises.worksheet import SCORINGS, Puzzle, Worksheet

Join = tuple[int, int]  # the places of two sentences
Versions = Mapping[int, Sequence[Puzzle]]


def grade(answers: str, key: Worksheet | str, scoring: str | None = None) -> Grades:
    """`answers` has a pupil a line, a table or hand-in codes. `key` is the worksheet, or a typed key such as "BDAC".

    `scoring` decides the percentages: "position", "neighbour" or "exact". By default it is the worksheet's.
    """
    if not isinstance(key, Worksheet | str):
        raise InputError(f"The key must be a worksheet, or a text such as BDAC, not {shown(key)}.")
    sheet = key if isinstance(key, Worksheet) else None
    scoring = (sheet.scoring if sheet else SCORINGS[0]) if scoring is None else scoring
    check_choice("scoring", scoring, SCORINGS)
    versions = dict(enumerate(key.puzzles, start=1)) if isinstance(key, Worksheet) else read_key(key)
    reader = CodeReader(sheet) if sheet else None
    first = next(iter(versions.values()))
    codes, rest = take_codes(
        checked_answers(answers), reader.length if reader else 0, partial(has_order, puzzles=first)
    )
    missed: Counter[tuple[int, Join]] = Counter()
    pupils = [_pupil(_decoded(*code, reader), versions, scoring, missed) for code in codes]
    notes, lines = [], rest.split("\n")
    for script in read_scripts(rest, first):
        pupil, line = _pupil(script, versions, scoring, missed), " ".join(lines[script.line - 1].split())
        has_dash = pupil.name and line.endswith(tuple("-–—")) and all(mark.blank for mark in pupil.marks)
        if _has_tried(pupil) or not (script.title or (codes and not has_dash)):
            pupils.append(pupil)
        elif garbled := reader and garbled_code(line):
            pupils.append(_unread(Script(script.line, garbled[0], "", [garbled[1]]), MISTYPED))
        else:
            why = "having neither a code nor an order" if codes else "as a heading"
            notes.append(f"Left out, {why}: line {script.line}, “{(script.title or line)[:60]}”.")
    if not pupils:
        raise InputError("There are no answers. Give a pupil a line, as in Ana: BDAC.")
    pupils.sort(key=lambda pupil: pupil.line)
    notes += _remarks(pupils)
    return Grades(pupils, total_of(one.total for one in pupils), _joins(missed, pupils, versions), notes, scoring)


def _decoded(line: int, name: str, typed: str, reader: CodeReader | None) -> Script:
    try:
        if not reader:
            raise InputError("A hand-in code cannot be graded by a typed key. Open its set.")
        version, answers = reader.read(plain(typed))
    except InputError as error:
        return Script(line, name, "", [typed], problem=str(error))
    return Script(line, name, str(version), answers)


def _pupil(script: Script, versions: Versions, scoring: str, missed: Counter[tuple[int, Join]]) -> Pupil:
    """Counts the joins that the pupil missed, with their exercise's number, in `missed`."""
    if script.problem:
        return _unread(script, script.problem)
    is_empty, puzzles = is_blank(" ".join(script.parts)), next(iter(versions.values()))
    try:
        version = None if is_empty and not script.version and len(versions) > 1 else _version(script.version, versions)
        puzzles = versions[version] if version else puzzles
        texts = [""] * len(puzzles) if is_empty else by_exercise(script.parts, puzzles)
    except InputError as error:
        return _unread(script, str(error))
    marks = []
    for number, (text, puzzle) in enumerate(zip(texts, puzzles, strict=True), start=1):
        if number in script.without_column:
            marks.append(Mark(number, "", problem="The table has no column for it. Add one, empty if need be."))
        elif is_blank(text, puzzle):
            full, _ = _nearest(puzzle.exercise, puzzle.exercise.orders[0], scoring)
            marks.append(Mark(number, text, replace(full, exact=0, right_positions=0, right_neighbours=0), blank=True))
        else:
            try:
                score, joins = _nearest(puzzle.exercise, read_order(text, puzzle, with_gaps=True), scoring)
            except InputError as error:
                marks.append(Mark(number, text, problem=str(error)))
            else:
                marks.append(Mark(number, text, score))
                missed.update((number, join) for join in joins)
    total = total_of(mark.score for mark in marks if mark.score)
    percent = total.percent(scoring) if total.answers == len(marks) else None
    return Pupil(script.line, script.name, version, marks, total, percent)


def _unread(script: Script, problem: str) -> Pupil:
    return Pupil(script.line, script.name, None, [Mark(None, " ".join(script.parts).strip(), problem=problem)], Score())


def _has_tried(pupil: Pupil) -> bool:
    return any(mark.score and not mark.blank for mark in pupil.marks)


def _version(written: str, versions: Versions) -> int:
    if not written and len(versions) > 1:
        raise InputError("The version is missing. Add it to the line, as in v2.")
    number = version_number(written) if written else next(iter(versions))
    if number is None or number not in versions:
        raise InputError(f"The answer key has no version {number or written[:20]}.")
    return number


def _nearest(exercise: Exercise, order: Sequence[int], scoring: str) -> tuple[Score, list[Join]]:
    """Against the right order that earns most by this scoring."""
    scored = (_score(exercise, order, right) for right in exercise.orders)
    return max(scored, key=lambda one: (one[0].points(scoring), one[0].right_positions + one[0].right_neighbours))


def _score(exercise: Exercise, order: Sequence[int], right: Sequence[int]) -> tuple[Score, list[Join]]:
    """Also the joins that were missed."""
    truth, free = exercise.reading(right), set(exercise.free)
    read = tuple(None if place == EMPTY else exercise.wordings[place] for place in order)
    joins = [place for place in range(len(truth) - 1) if place in free or place + 1 in free]
    made, missed = Counter(read[place : place + 2] for place in joins), []
    for place in joins:
        made[pair := truth[place : place + 2]] -= 1
        if made[pair] < 0:
            missed.append((right[place], right[place + 1]))
    placed = sum(read[place] == truth[place] for place in free)
    return Score(int(read == truth), 1, placed, len(free), len(joins) - len(missed), len(joins)), missed


def _joins(missed: Counter[tuple[int, Join]], pupils: list[Pupil], versions: Versions) -> list[MissedJoin]:
    """Out of the pupils who tried the exercise."""
    tried = Counter(mark.exercise for pupil in pupils for mark in pupil.marks if mark.score and not mark.blank)
    joins = []
    for (number, join), count in sorted(missed.items()):
        puzzles = [version[number - 1] for version in versions.values()]
        sentences = tuple(puzzles[0].exercise.sentences[place] for place in join)
        labels = [" → ".join(puzzle.key[place] for place in join) for puzzle in puzzles]
        joins.append(MissedJoin(number, sentences, labels, count, tried[number]))
    return sorted(joins, key=lambda join: -join.missed / join.answers)


def _remarks(pupils: list[Pupil]) -> Iterator[str]:
    names = Counter(pupil.name for pupil in pupils if pupil.name)
    yield from (f"{name} is on {count} lines. Each was graded." for name, count in names.items() if count > 1)
    for pupil in pupils:
        if all(mark.blank for mark in pupil.marks):
            yield f"Line {pupil.line}, “{pupil.name[:60]}”, has no answer and scores zero. Remove it to leave it out."
