"""/exercises in Chromium, from a chapter to a marked class. The model's two routes are answered by the tests."""

import json
import zipfile

from playwright.sync_api import expect
from printing import PICTURE, pdf, typeset
from test_chapter import ADRIFT, LOOSE, TIED
from test_exercises_page import download, press
from texts import BAKING, GARDEN, MARKUP

from sentorder.exercises import CueNote, Exercise, Worksheet, export, open_chapter, open_set

QUESTIONS = "Why is it wet? Where does it go? Who drinks it?"


def level(text):
    return open_chapter(text).passages[0].grade


def choose(page, button, *files):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files([{"name": name, "mimeType": "", "buffer": data} for name, data in files])


def advise(page, answer):
    page.route("**/advice", lambda route: route.fulfill(json=answer(route.request.post_data_json)))


def test_a_chapters_passages_are_chosen_and_arranged(serve, open_page, tmp_path):
    page = open_page(serve(tmp_path / "test.db").url + "exercises")
    advise(page, lambda asked: {"difficulty": "hard" if asked["sentences"][0] in TIED else "easy"})
    box, cards = page.get_by_label("Your passages"), page.locator(".exercise")

    def shows(*texts):
        expect(cards).to_have_count(len(texts))
        expect(cards).to_contain_text([text[:14] for text in texts])

    box.fill(mine := " ".join(GARDEN))
    shows(mine)
    choose(page, "Open a chapter", ("scan.pdf", pdf([PICTURE])))
    expect(page.get_by_role("alert")).to_contain_text("as a scan does")
    sheet = open_page("about:blank")
    sheet.set_content(export(Worksheet([Exercise(BAKING)] * 2, versions=3), "html").decode())
    choose(page, "Open a chapter", ("sheet.pdf", sheet.pdf()))
    expect(page.get_by_role("alert")).to_contain_text("sheet.pdf is a finished worksheet")

    choose(page, "Open a file", ("water.pdf", pdf(typeset([ADRIFT, QUESTIONS, LOOSE, TIED]))))
    shows(TIED, LOOSE, ADRIFT)
    press(page, "Undo")
    expect(box).to_have_value(mine)
    press(page, "Redo")
    press(page, "Put the clearest first")
    shows(LOOSE, ADRIFT, TIED)
    page.get_by_label("Sort the exercises").select_option("text")
    shows(ADRIFT, LOOSE, TIED)
    page.get_by_text("Set aside (1)").click()
    expect(page.locator(".aside li")).to_contain_text("Half or more of it is questions.")
    press(page, "Use it")
    shows(ADRIFT, LOOSE, TIED, QUESTIONS)
    box.fill(f"{mine}\n\n{' '.join(BAKING)}")
    shows(ADRIFT, LOOSE, TIED, QUESTIONS, mine, BAKING[0])
    press(cards.last, "Remove")
    cards.nth(1).get_by_role("checkbox").uncheck()
    expect(page.get_by_text("4 exercises ticked, of 5")).to_be_visible()
    press(page, "Reorder")
    page.get_by_role("region", name="Reorder").locator("li").last.press("Home")
    box.fill(box.input_value().replace("Mira", "Nora").replace("Omar", "Ivan"))
    page.reload()
    shows("Nora planted a seed", ADRIFT, LOOSE, TIED, QUESTIONS)
    saved = open_set(download(page, "Save the set", tmp_path / "set.json").read_bytes())
    assert [one.sentences[0].split()[0] for one in saved.exercises] == ["Nora", "These", "Rain", "Why"]
    expect(page.locator(".limits")).to_contain_text("without 1 unticked one")
    page.get_by_label("Sort the exercises").select_option("level")
    expect(page.locator("#undo")).to_contain_text("no longer fit")
    shows(*sorted([mine.replace("Mira", "Nora"), ADRIFT, LOOSE, TIED, QUESTIONS], key=level))


def test_a_set_keeps_its_letters_orders_and_notes_and_grades_the_codes(serve, open_page, tmp_path):
    url = serve(tmp_path / "test.db").url + "exercises"
    page, waiting, rival = open_page(url), [], [0, 2, 1, 3, 4]
    advise(page, lambda asked: {"difficulty": "easy", "rival": None if asked["accepted"] else rival, "pin": None})
    page.route("**/explain", lambda route: waiting.append(route))
    box, cake = page.get_by_label("Your passages"), page.get_by_role("region", name="Exercise 1")
    box.fill(" ".join(BAKING))
    key = Worksheet([Exercise(BAKING)]).puzzles[0][0].key
    press(cake, "Accept this order too")
    expect(cake.locator(".accepted strong")).to_have_text([" ".join(key[place] for place in rival)])
    press(cake, "Add an order")
    for order, message in (("A A", "A is repeated"), ("AB?DE", "C is missing"), ("".join(key), "right already")):
        cake.get_by_label("Another right order").fill(order)
        page.keyboard.press("Enter")
        expect(cake.get_by_role("alert")).to_contain_text(message)
    cake.get_by_label("Another right order").fill(",".join([*key[:3], key[4], key[3]]).lower())
    press(cake, "Accept")
    expect(cake.locator(".accepted")).to_have_count(2)
    cake.get_by_role("button", name="Take back").first.click()
    expect(cake.locator(".accepted")).to_have_count(1)

    assert not waiting
    with page.expect_request("**/explain"):
        press(cake, "Notes")
    notes = cake.locator(".join textarea")
    notes.first.fill(MARKUP[0])
    cues = [{"word": word, "repeats": False} for word in ("First", "home", "later", "end")]
    waiting[0].fulfill(json={"exercise": {"notes": cues}})
    expect(cake.get_by_text("model's cue", exact=True).locator("visible=true")).to_have_count(3)
    expect(notes.first).to_be_focused()
    notes.nth(1).fill("He went out.")
    press(cake, "Remove the note after sentence 3")
    page.get_by_label("The pupils' language").select_option("es")
    expect(page.get_by_text("model-written")).to_be_visible()
    page.get_by_text("More options").click()
    page.get_by_label("Instruction").fill("Ordena.")

    assert "h5p.json" in zipfile.ZipFile(download(page, "H5P", tmp_path / "a.h5p")).namelist()
    expect(page.locator(".limits")).to_contain_text("H5P knows one right order")
    test = download(page, "Test page", tmp_path / "test.html")
    box.fill(box.input_value().replace("Omar", "OMAR"))
    expect(cake).to_contain_text("OMAR")
    box.fill(box.input_value() + " It rained.")
    expect(page.locator("#undo")).to_contain_text("sheets printed before no longer fit")
    press(page, "Undo")
    box.fill(f"{box.input_value()}\n\n{LOOSE}")
    expect(page.locator("#undo")).to_contain_text("An exercise was added")
    press(page, "Undo")
    press(page, "Shuffle again")
    expect(cake.locator(".name")).not_to_have_text(key)
    press(page, "Undo")
    expect(cake.locator(".name")).to_have_text(key)
    page.reload()
    file = download(page, "Save the set", tmp_path / "set.json").read_bytes()
    sheet = open_set(file)
    (saved,) = sheet.exercises
    assert (sheet.puzzles[0][0].key, sheet.language, sheet.instruction, sheet.seed) == (key, "es", "Ordena.", 1)
    assert (saved.sentences[0][:4], saved.accepted) == ("OMAR", ((0, 1, 2, 4, 3),))
    assert saved.notes == (MARKUP[0], "He went out.", "", CueNote("end", False))

    pupil = open_page(test.as_uri())
    pupil.get_by_role("textbox").first.fill("Ana")
    for place in (0, 1, 2, 4, 3):
        pupil.locator("li", has_text=BAKING[place]).press("End")
    press(pupil, sheet.phrases["screen"]["finish"])
    code = pupil.locator("#hand-in textarea").input_value()

    page = open_page(url + "#tab=grade")
    choose(page, "Open files", ("set.json", file), ("ana.txt", code.encode()), ("x.rtf", b"{\\rtf1}"))
    expect(page.get_by_role("alert")).to_contain_text("x.rtf is an RTF file")
    choose(page, "Open files", ("ana.txt", code.encode()), ("bo.txt", code.replace("Ana", "Bo").encode()))
    answers, percents = page.get_by_label("The class's answers"), page.locator("tbody td:first-of-type")
    expect(percents).to_have_text(["100%", "100%"])
    expect(page.locator(".printed-key li")).to_have_text([" or ".join(sheet.puzzles[0][0].answers)])
    answers.fill(f"{answers.input_value()}\nCy: {''.join([*key[1:], key[0]])}\nDi: -")
    expect(percents).to_have_text(["100%", "100%", "20%", "0%"])
    page.get_by_label("Percentages by").select_option("neighbour")
    expect(percents).to_have_text(["100%", "100%", "75%", "0%"])
    assert "Cy,75.0,neighbour" in download(page, "CSV", tmp_path / "marks.csv").read_text("utf-8")
    page.get_by_role("link", name="Make an exercise").click()
    again = download(page, "Save the set", tmp_path / "again.json").read_bytes()
    assert json.loads(again) == json.loads(file) | {"scoring": "neighbour"}
