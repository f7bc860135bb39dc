"""Answers as pupils write them, and their marks."""

import io
from contextlib import suppress

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from texts import BAKING

from sentorder import InputError
from sentorder.exercises import Exercise, Worksheet, answers_in_file, export, grade
from sentorder.exercises.keys import read_key
from sentorder.exercises.languages import LANGUAGES
from sentorder.exercises.marks import Score


def right_ones(answers, key="BDAC"):
    grades = grade(answers, key)
    assert grades.problems == []
    return [pupil.name for pupil in grades.pupils if pupil.total.exact == pupil.total.answers]


@pytest.mark.parametrize(
    "answer",
    [
        "BDAC",
        "Bdac",
        "b, d, a, c",
        "2-4-1-3",
        "2413",
        "B → D → A → C.",
        "(b) (d) (a) (c)",
        "b, d, a and c",
        "1. B 2. D 3. A 4. C",
        "ＢＤＡＣ",
    ],
)
@pytest.mark.parametrize("name", ["", "Ada", "Ana B", "José O'Dea", "李明", "Pupil 12", "17", "SAM", "Mark"])
def test_an_answer_in_any_spelling(name, answer):
    lines = [f"{name}{between}{answer}" for between in (": ", "\t", " - ", ";", "  ")]
    assert right_ones("\n".join(lines)) == [name] * len(lines)


@pytest.mark.parametrize(
    "table",
    [
        'Name,Answer\nAna Li,"b, d, a, c"\nBen,2413',
        "name,answer\nAna Li,b,d,a,c\nBen,2413.0",
        "Class 7B\n\nFirst name;Surname;Class;Answer\r\nAna;Li;7B;BDAC\r\n;;;\r\nBen;;7B;bdac",
        "Pupil\t1\t2\t3\t4\nAna Li\tB\tD\tA\tC\nBen\t2\t4\t1\t3",
        "Timestamp,Email,Your name,Put them in order\n1/2/2025 9:00,a@b,Ana Li,BDAC\n1/2/2025 9:01,c@d,Ben,BDAC",
        '```csv\nAna Li,"b, d, a, c"\nBen,BDAC,\n```',
    ],
)
def test_tables(table):
    grades = grade(table, "BDAC")
    assert [pupil.name for pupil in grades.pupils if pupil.total.exact] == ["Ana Li", "Ben"]
    assert grades.problems == []
    assert ["Class 7B" in note for note in grades.notes] == [True] * table.startswith("Class")


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("Ana: BDA", "Line 1, Ana, “BDA”: C is missing."),
        ("Ana BDAA", "Line 1, Ana, “BDAA”: A is repeated, and C is missing."),
        ("Ana C B D A C", "C is repeated."),
        ("Ana BDAE", "E is not among A to D."),
        ("Ana 0-3-1-2", "0 is not among 1 to 4."),
        ("Ana: BDAC or BDCA", "O and R are not among A to D."),
        ("Ana absent", "Line 1, Ana, “absent”: This is not among A to D."),
        ("Ana: 1. B 2. D 4. C", "A is missing."),
        ("Ana: BD?", "A and C are missing."),
        ("Ana: BB?C", "B is repeated"),
        ("Ana: 2003-02-01", "into a date"),
        ("Ana v2 BDAC", "no version 2"),
    ],
)
def test_a_malformed_answer_is_named_and_not_counted(line, problem):
    grades = grade(line, "BDAC")
    assert len(grades.problems) == 1 and problem in grades.problems[0]
    assert (grades.total, grades.missed_joins, grades.pupils[0].percent) == (Score(), [], None)


@pytest.mark.parametrize("line", ["Ana Li", "Ana Li:", "Ana Li: -", "Ana Li: ?", "Name,Answer\nAna Li,", "Ana Li: (A)"])
def test_a_blank_answer_is_a_zero(line):
    grades = grade(line, "(A)DBC")
    assert [(one.name, one.total, one.percent) for one in grades.pupils] == [("Ana Li", Score(0, 1, 0, 3, 0, 3), 0)]
    assert (grades.problems, grades.missed_joins) == ([], []) and "scores zero" in grades.notes[0]


@pytest.mark.parametrize(
    "answer", ["BD??", "b, d, _, _", "2 4 ___ ___", "1. B 2. D 3. ? 4._", "\n1. B\n2. D\n3. ?\n4. ?"]
)
def test_a_half_filled_answer_earns_its_half(answer):
    assert [(one.name, one.total) for one in grade(f"Ana: {answer}", "BDAC").pupils] == [
        ("Ana", Score(0, 1, 2, 4, 1, 3))
    ]


def test_an_empty_box_is_never_right():
    grades = grade("Ana: D?C; CAB?\nBen: AD?C; ??B\nCy: DBC?; ???", "(A)DBC; CAB")
    assert [pupil.total.right_positions for pupil in grades.pupils] == [5, 3, 3]


def test_skipping_an_exercise_never_beats_trying_it():
    lines = [
        "Ana: BDAC; CBA",
        "Ben: BDAC;",
        "Cy: BDAC; -",
        "Di: 1) BDAC",
        "Ed: ; CAB",
        "Pupil 2: BDAC; CAB",
        "Fay: BDAC; CAA",
    ]
    percents = {"position": [71.4, 57.1, 42.9], "neighbour": [60, 60, 40], "exact": [50, 50, 50]}
    for scoring, (tried, first, second) in percents.items():
        grades = grade("\n".join(lines), "BDAC; CAB", scoring)
        assert [pupil.percent for pupil in grades.pupils] == [tried, first, first, first, second, 100, None]
    assert grade("Ana:", "BDAC\nCADB").pupils[0].percent == 0
    with pytest.raises(InputError, match="position, neighbour, exact"):
        grade("BDAC", "BDAC", "best")


def test_an_answer_counts_against_the_nearest_accepted_order():
    answers = "BAEDC\nBADEC\nABDEC\nCBADE"
    sheet = Worksheet([Exercise(BAKING).accepting([0, 1, 3, 2, 4])], scoring="neighbour")
    as_printed = answers.translate(str.maketrans("BAEDC", "".join(sheet.puzzles[0][0].key)))
    assert [pupil.percent for pupil in grade(answers, "BAEDC|BADEC").pupils] == [100, 100, 60, 20]
    for grades in (grade(as_printed, sheet), grade(answers, "baedc or badec", "neighbour")):
        assert [pupil.percent for pupil in grades.pupils] == [100, 100, 50, 75]
    assert [(join.labels, join.missed) for join in grades.missed_joins] == [
        (["B → A"], 1),
        (["A → D"], 1),
        (["E → C"], 1),
    ]
    for key, message in (("BDAC|CAB", "same labels"), ("(A)BCD|BACD", "moves a given"), ("BDAC|", "each letter")):
        with pytest.raises(InputError, match=message):
            grade("BDAC", key)


@pytest.mark.parametrize(
    "answers",
    [
        "Ana: 1. B 2. D 3. A 4. C; 1. C 2. A 3. B; 1. B 2. A",
        "Ana 1B 2D 3A 4C 1C 2A 3B 1B 2A",
        "Ana: 2) d, 1) b, 4) c, 3) a / 1-c 2-a 3-b / BA",
        "Ana: 1. 2 2. 4 3. 1 4. 3; 1. 3 2. 1 3. 2; 2 1",
        "Ana: 1. BDAC 2. CAB 3. BA",
        "Ana: 2. 4. 1. 3.; 3. 1. 2.; 2. 1.",
        "Ana\n1. B\n2. D\n3. A\n4. C\n1. C\n2. A\n3. B\n1. B\n2. A",
        "Name,Q1,Q2,Q3\nAna,1. B 2. D 3. A 4. C,1. C 2. A 3. B,BA",
    ],
)
@pytest.mark.parametrize(
    "key",
    [
        "1. B 2. D 3. A 4. C; CAB; BA",
        "1. BDAC\n2. CAB; 3. BA",
        "1. BDAC 2. CAB 3. BA",
        "Exercise 1: B D A C  Exercise 2: C A B or C B A  Exercise 3: B A",
        "Answer: BDAC; Exercise 3: BA; Exercise 2: CAB",
        "Exercise 1: BDAC\nExercise 2: The cab\ncab\nQ3 BA",
    ],
)
def test_numbered_places_and_exercises(answers, key):
    assert right_ones(answers, key) == ["Ana"]
    assert right_ones("Ana 7B 1. B 2. D 3. A 4. C", "1. B\n2. D\n3. A\n4. C") == ["Ana 7B"]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("count", "versions", "labels"), [(1, 1, "letters"), (3, 1, "numbers"), (3, 2, "letters")])
def test_the_key_is_read_as_it_is_printed(language, count, versions, labels):
    exercises = [
        Exercise(BAKING, "Cab", [0], [[0, 1, 3, 2, 4]], ["A", "", "BAC", "Version 2: late"]),
        Exercise(["Knock.", "Wait.", "Knock.", "Go."], "NASA"),
        Exercise(["Version 3 came out.", "2. Weltkrieg.", "Q1 was bad."], "1984"),
    ]
    sheet = Worksheet(exercises[:count], versions=versions, labels=labels, language=language)
    page = html.fromstring(export(sheet, "html")).find_class("key")[0].text_content()
    word = "\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(export(sheet, "docx"))).paragraphs)
    for printed in (page, word[word.index(page.strip().splitlines()[0]) :]):
        read = [[(one.answers, one.twins) for one in puzzles] for puzzles in read_key(printed).values()]
        assert read == [[(one.answers, one.twins) for one in puzzles] for puzzles in sheet.puzzles]


def test_the_three_scores_and_the_joins_missed_most():
    grades = grade("BDAC\nDACB\nBDCA\nCADB", "BDAC")
    scores = [(p.total.exact, p.total.right_positions, p.total.right_neighbours) for p in grades.pupils]
    assert scores == [(1, 4, 3), (0, 0, 2), (0, 2, 1), (0, 0, 0)]
    assert grades.total == Score(1, 4, 6, 16, 6, 12)
    grades = grade("BDAC\nBDCA\nACBD\nBDCA", "BDAC")
    assert [(join.labels, join.missed, join.answers) for join in grades.missed_joins] == [
        (["D → A"], 3, 4),
        (["A → C"], 2, 4),
    ]


def test_what_was_given_earns_nothing_and_may_be_left_out():
    assert [pupil.total for pupil in grade("ADBC\ndbc\n4-2-3", "(A) D B C").pupils] == [Score(1, 1, 3, 3, 3, 3)] * 3
    assert grade("ABCD", "(A)DBC").total == Score(0, 1, 0, 3, 1, 3)


def test_equal_sentences_may_swap():
    sheet = Worksheet([Exercise(["Knock.", "Wait.", "Knock.", "Leave."])])
    first, second, third, fourth = sheet.puzzles[0][0].key
    assert grade(third + second + first + fourth, sheet).total == Score(1, 1, 4, 4, 3, 3)
    assert sheet.puzzles[0][0].twins == [" and ".join(sorted([first, third]))]


def test_several_exercises_and_versions():
    key = "Version 1: BDAC; CAB\nVersion 2: CADB; BCA"
    lines = "Ana v1 BDAC CAB\nBen (version 2): 1) c a d b 2) b c a\nVersion 2\nCy,c,a,d,b,b,c,a\nDi\t3142\t231"
    assert right_ones(lines, key) == ["Ana", "Ben", "Cy", "Di"]
    grades = grade("Name,Version,Q1,Q2\nAna,2,,BCA\nBen,,BDAC,CAB\nAna,1,BDAC,CAB", key)
    assert [pupil.total.exact for pupil in grades.pupils] == [1, 0, 2]
    assert [pupil.percent for pupil in grades.pupils] == [42.9, None, 100]
    assert "version is missing" in grades.problems[0] and grades.notes == ["Ana is on 2 lines. Each was graded."]
    assert "2 answers" in grade("Ana v1: BDAC", key).problems[0]
    with pytest.raises(InputError, match="one version on one line"):
        grade("BDAC", "BDAC\nCAB")


@pytest.mark.parametrize(
    "table",
    [
        "Timestamp,Email Address,Score,What is your name?,Section,Type the letters in order\n"
        "2026-03-02 09:00:00,a@example.org,0,Ana Silva,7B,BDAC\n2026-03-02 09:01:00,b@example.org,0,Ben Cole,7B,ACBD",
        "Marca temporal;¿Cómo te llamas?;Escribe el orden\n2/3/2026;Ana Silva;b, d, a, c\n2/3/2026;Ben Cole;a, c, b, d",
        "Id\tStart time\tEmail\tName\tTotal points\tSort them\tPoints - Sort them\tWas it hard?\n"
        "1\t9:00\ta@b\tAna Silva\t0\t2413\t0\tno\n2\t9:01\tc@d\tBen Cole\t0\t1324\t0\tyes",
        "Name,Correct answer,Answer,Question 9\nAna Silva,BDAC,BDAC,fun\nBen Cole,BDAC,ACBD,dull",
        "Who are you?,Your turn\nAna Silva,BDAC\nBen Cole,ACBD",
        "Type the order,What is your name?\nBDAC,Ana Silva\nACBD,Ben Cole",
        "Name,4,3,2,1\nAna Silva,C,A,D,B\nBen Cole,D,B,C,A",
    ],
)
def test_a_forms_column_of_orders_is_found_by_its_content(table):
    grades = grade(table, "BDAC")
    assert [(pupil.name, pupil.total.exact) for pupil in grades.pupils] == [("Ana Silva", 1), ("Ben Cole", 0)]
    assert grades.problems == []


def test_a_first_row_that_may_be_a_pupils_is_named():
    assert grade("Anna,absent\nBen,BDAC", "BDAC").notes == ["Left out, as a heading: line 1, “Anna absent”."]


@pytest.mark.parametrize(
    "answers",
    [
        "Name,Q2,Q1\nAna,CADB,BDAC",
        "Name,Put the 4 lines in order (exercise 2),Put the 4 lines in order (exercise 1)\nAna,CADB,BDAC",
        "1. Your name,4. Second story,3. First story\nAna,CADB,BDAC",
        "Ana: 2) CADB 1) BDAC",
        "Ana Q2: CADB; Q1: BDAC",
    ],
)
def test_an_exercise_is_known_by_its_label(answers):
    assert right_ones(answers, "BDAC; CADB") == ["Ana"]


def test_a_missing_column_shifts_no_other():
    (pupil,) = grade("Name,Q3,Q1\nAna,DCBA,BDAC", "BDAC; CADB; DCBA").pupils
    assert [mark.score and mark.score.exact for mark in pupil.marks] == [1, None, 1]


@pytest.mark.parametrize(
    "key", ["Version 2: CADB\nVersion 1: BDAC", "v2 - CADB\nv1 - BDAC", "Version B (back row)\nCADB\n\nVersion A\nBDAC"]
)
@pytest.mark.parametrize(
    "answers",
    [
        "Ana v1 BDAC\nBen v2 CADB",
        "Version 1\nAna BDAC\nVersion 2 (back row)\nBen CADB",
        "Front row, version 1:\nAna: BDAC\n\nClass 7B – Version B\nBen: c a d b",
        "Name,Answer\nVersion 1,\nAna,BDAC\nVersion 2 - by the window,\nBen,CADB",
        "Name,Which version did you get?,Answer\nAna,Version 1,BDAC\nBen,B,CADB",
    ],
)
def test_a_version_is_known_by_its_label(key, answers):
    assert right_ones(answers, key) == ["Ana", "Ben"]


def test_a_key_needs_each_version_once_and_may_lack_some():
    assert right_ones("Ana v3 CADB\nBen CADB", "Version 3: CADB") == ["Ana", "Ben"]
    assert "no version 1" in grade("Ana v1 CADB", "Version 3: CADB").problems[0]
    with pytest.raises(InputError, match="two lines for version 1"):
        grade("BDAC", "v1: BDAC\nv1: CADB")


def test_a_version_may_be_a_word_heading_or_a_sheets_name():
    document, workbook = docx.Document(), openpyxl.Workbook()
    for version, name, answer in ((2, "Ben", "CADB"), (1, "Ana", "BDAC")):
        document.add_heading(f"Version {version}")
        document.add_paragraph(f"{name}: {answer}")
        workbook.create_sheet(f"Version {version}").append([name, answer])
    for file in (document, workbook):
        file.save(stream := io.BytesIO())
        assert right_ones(answers_in_file(stream.getvalue()), "BDAC\nCADB") == ["Ben", "Ana"]


def test_an_exams_own_letters():
    assert right_ones("Ana,Q,P,S,R\nBen 2143", "QPSR") == ["Ana", "Ben"]


@given(st.integers(2, 30).flatmap(lambda size: st.permutations(range(size))), st.sampled_from([" ", ", ", "-"]))
def test_any_order_is_read_as_written(order, between):
    sheet = Worksheet([Exercise([f"Step {number}." for number in range(len(order))])])
    written = between.join(sheet.puzzles[0][0].key[place] for place in order)
    (pupil,) = grade(f"Olivia {written.lower()}", sheet).pupils
    assert (pupil.name, pupil.total.right_positions) == ("Olivia", sum(a == b for a, b in enumerate(order)))


@given(
    st.lists(
        st.sampled_from(
            [*'ABCbd12 ,;:\t\n"()é²', "Name", "Answer", "v2", "Ana", "1. ", "|", "Exercise 2", "1K7M-", "Answer key:"]
        )
    ).map("".join)
)
def test_no_text_breaks_it_and_each_answer_has_a_score_or_a_problem(text):
    for answers, key in ((text, "BAC"), (text, "BAC; (A)CB"), ("BAC", text)):
        with suppress(InputError):
            assert all(bool(mark.score) != bool(mark.problem) for p in grade(answers, key).pupils for mark in p.marks)


def test_from_a_workbook_to_a_workbook():
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    for row in (["Name", "Answer"], ["Zoë", 2413], ["+Ben", "BDA"]):
        workbook.active.append(row)
    workbook.save(stream)
    grades = grade(answers_in_file(stream.getvalue()), "BDAC")
    marks = openpyxl.load_workbook(io.BytesIO(grades.spreadsheet("xlsx")))
    assert list(marks["Pupils"].values)[1] == ("Zoë", 100, "position", 1, 1, 1, 4, 4, 3, 3, 0, None)
    assert list(marks["Answers"].values)[2] == ("+Ben", 3, 1, 1, "BDA", *[None] * 7, "C is missing.")
    assert grades.spreadsheet("csv").decode("utf-8-sig").splitlines()[::2] == [
        "Name,Percent,Scored by,Version,Wholly right,Exercises,In the right place,Sentences,"
        "With the right neighbour,Joins,Left blank,Could not be read",
        '\'+Ben,,position,1,,,,,,,0,"Line 3, +Ben, “BDA”: C is missing."',
    ]
