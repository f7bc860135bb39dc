"""The test page in Chromium, its codes, and heaps of them."""

import io
import random
import zipfile
from dataclasses import replace

import pytest
from browsing import PHONE
from playwright.sync_api import expect
from texts import BAKING, GARDEN

from sentorder.exercises import Exercise, Worksheet, answers_in_file, edit, export, grade
from sentorder.exercises.codes import DIGITS
from sentorder.exercises.formats import export_files

SHEET = Worksheet([Exercise(BAKING, "The cake", [0]), Exercise(GARDEN)], versions=2).kept()
ANA, BEN = "2NND-FJ5F", "1XE8-0B85"  # as the page writes them: all right in version 2, and only the cake in version 1


def marks(answers, key=SHEET):
    return [(pupil.name, pupil.percent) for pupil in grade(answers, key).pupils]


def solve(section, sentences):
    for text in reversed(sentences):
        section.locator("li", has_text=text).press("Home")


def test_a_test_on_a_phone_offline_with_a_reload(open_page, tmp_path):
    (file := tmp_path / "test.html").write_bytes(export_files(SHEET, "test")["version-2.html"])
    page = open_page(file.as_uri(), offline=True, **PHONE)
    cake, garden = page.locator("section").all()
    solve(cake, BAKING[1:])
    page.get_by_role("button", name="Finish").tap()
    expect(page.get_by_label("Your name")).to_be_focused()
    page.get_by_label("Your name").fill("Zoë <b>")
    page.reload()
    expect(cake.locator(".text")).to_have_text(BAKING)
    other_tab = page.context.new_page()
    other_tab.goto(file.as_uri())
    expect(other_tab.get_by_label("Your name")).to_have_value("Zoë <b>")
    page.get_by_role("button", name="Finish").tap()
    expect(page.get_by_text("Not answered: Exercise 2")).to_be_visible()
    assert grade(page.locator("textarea").input_value(), SHEET).pupils[0].percent == 57.1

    page.get_by_role("button", name="Change my answers").tap()
    solve(garden, GARDEN)
    page.get_by_label("Your name").fill("Ana")
    page.keyboard.press("Enter")
    page.reload()
    expect(page.locator("textarea")).to_have_value(f"Ana: {ANA}")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth && !localStorage.length")
    with page.expect_download() as started:
        page.get_by_role("button", name="Save the file").tap()
    assert marks(answers_in_file(started.value.path().read_bytes())) == [("Ana", 100)]


def test_the_page_and_the_grader_agree_on_long_exercises(open_page, tmp_path):
    sheet = Worksheet([Exercise([f"Step {n}." for n in range(size)]) for size in (50, 2, 27, 9)])
    (file := tmp_path / "test.html").write_bytes(export(sheet, "test"))
    page = open_page(file.as_uri())
    orders = [random.Random(1).sample(range(len(one.key)), len(one.key)) for one in sheet.puzzles[0]]
    page.get_by_label("Your name").fill("Ana")
    page.evaluate(
        "o => history.replaceState({[localStorage.key(0)]: {name: 'A', orders: o, isFinished: 1}}, '')", orders
    )
    page.reload()
    (pupil,) = grade(page.locator("textarea").input_value(), sheet).pupils
    written = [
        " ".join(one.shown[at].label for at in order) for one, order in zip(sheet.puzzles[0], orders, strict=True)
    ]
    assert [mark.written for mark in pupil.marks] == written


@pytest.mark.parametrize(
    "heap",
    [
        "Ana Li: {a}\r\nBen: {b}\r\n",
        "{a} Ana Li\n{b} - Ben",
        "Ana Li {a}, Ben {b}",
        "{a} Ana Li {b} Ben",
        "1. Ana Li\t{a}\n2. Ben\t{b}",
        "Ana Li\n{a}\n\nBen\n\n{b}",
        "{a}\nAna Li\n\n{b}\nBen",
        "[10:32, 02/03/2026] Mum Li: Ana Li: {a}\n[10:33] Ben: Hi Miss\n3/2/26, 10:35 - Ben: here is my code: {b}",
        "From: ana@example.org\nHello Miss,\n> Ana Li: {a}.\nSent from my phone\n\nBen, my code is {b}",
        'Time,Email,First name,Surname,Class,Code\n3/2/26 9:00:01,a@b.org,Ana,Li,7B,"{a}"\n3/2/26 9:05,,Ben,,7B,{b}',
        'Name,Code,Comment\nAna Li,{a},"It was\nhard"\nBen,{b},',
        "Ana Li: {a}\nBen v1: {key}; -",
    ],
)
@pytest.mark.parametrize("dash", ["-", " ", "", " – "])
def test_a_heap_as_people_paste_it(heap, dash):
    a, b = ANA.replace("-", dash), BEN.replace("-", dash).lower().replace("0", "o")
    assert marks(heap.format(a=a, b=b, key=SHEET.puzzles[0][0].answer)) == [("Ana Li", 100), ("Ben", 57.1)]


def test_no_typing_error_passes():
    typos = {
        ANA[:at] + typed + ANA[at + 1 :] for at in range(len(ANA)) for typed in [*DIGITS, "U", ""] if ANA[at] != "-"
    }
    typos |= {
        ANA[:at] + ANA[at + 1] + ANA[at] + ANA[at + 2 :] for at in range(len(ANA) - 1) if "-" not in ANA[at : at + 2]
    }
    for typo in typos - {ANA}:
        grades = grade(f"Ana: {typo}\nBen: {BEN}", SHEET)
        assert [(pupil.name, pupil.percent) for pupil in grades.pupils] == [("Ana", None), ("Ben", 57.1)], typo
        assert "typing error" in grades.problems[0], typo


def test_a_code_knows_its_set_through_edits():
    cake, garden = SHEET.exercises
    later = edit(cake, [text.upper() for text in BAKING]).exercise.giving(2)
    assert marks(f"Anna {ANA} Anna", replace(SHEET, exercises=[later, garden], language="de")) == [("Anna", 100)]
    for other in (SHEET.reshuffled(2), replace(SHEET, exercises=[garden, cake]), replace(SHEET, exercises=[cake])):
        assert "from another set" in grade(f"Ana: {ANA}", other).problems[0]
    assert "version 2" in grade(ANA, replace(SHEET, versions=1)).problems[0]
    assert "Open its set" in grade(ANA, "BDAC").problems[0]


def test_a_pupils_number_or_a_paper_answer_is_no_part_of_a_code():
    assert marks("ID,Name,Answer\n1S234567,Ana,BDAC\n1S234568,Ben,", "BDAC") == [("Ana", 100), ("Ben", 0)]
    assert marks(f"Ben v1 {SHEET.puzzles[0][0].answer}; -\n{ANA}") == [("Ben", 57.1), ("", 100)]


def test_a_zip_of_hand_in_files():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("a/Zoë.txt", f"Zoë: {ANA}\n".encode("utf-16"))
        archive.writestr("b/Ben.txt", f"Ben: {BEN}")
    assert marks(answers_in_file(stream.getvalue())) == [("Zoë", 100), ("Ben", 57.1)]
