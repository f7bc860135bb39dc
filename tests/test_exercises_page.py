"""/exercises and the offline practice page in Chromium, and the page's routes."""

import json

import docx
from browsing import PHONE, centre
from playwright.sync_api import expect
from texts import BAKING, GARDEN, MARKUP

from sentorder.exercises import Exercise, Worksheet, export


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def download(page, name, path):
    with page.expect_download() as started:
        press(page, name)
    started.value.save_as(path)
    return path


def test_making_printing_and_grading_never_wait_for_the_model(serve, open_page, tmp_path):
    page = open_page(serve(tmp_path / "test.db", model_delay=600).url + "exercises")
    page.get_by_label("Your passages").fill(f"The cake\n{' '.join(BAKING)}\n\n" + "\n".join(MARKUP))
    cake, markup = (page.get_by_role("region", name=f"Exercise {number}") for number in (1, 2))
    expect(markup.locator("li [dir]")).to_have_text(MARKUP)
    press(cake, "Give sentence 1 of exercise 1")
    expect(cake).to_contain_text("Answer: (A)")
    expect(cake.get_by_role("button", pressed=True)).to_be_focused()

    press(markup, "Edit")
    markup.get_by_label("Its sentences").fill("Alone.")
    press(markup, "Save")
    expect(markup.get_by_role("alert")).to_contain_text("only one sentence")
    markup.get_by_label("Its sentences").fill("\n".join(GARDEN))
    press(markup, "Save")
    expect(markup.locator("li [dir]")).to_have_text(GARDEN)
    page.get_by_label("Versions", exact=True).fill("2")
    page.reload()
    sheet = Worksheet([Exercise(BAKING, "The cake", [0]), Exercise(GARDEN)], versions=2)
    expect(cake).to_contain_text(f"Version 2: {sheet.puzzles[1][0].answer}")
    expect(cake).to_contain_text("Looking for a second good order")

    for name, format in {"Web page": "html", "Practice page": "practice", "Moodle": "moodle", "QTI 2.1": "qti"}.items():
        assert download(page, name, tmp_path / "file").read_bytes() == export(sheet, format)
    assert len(docx.Document(download(page, "Word", tmp_path / "sheet.docx")).tables) == 4
    press(page, "Preview")
    expect(page.frame_locator(".paper").get_by_text("Answer key")).to_be_visible()
    page.add_init_script("window.print = () => (top.printed = document.body.textContent)")
    press(page, "Print")
    assert BAKING[2] in page.wait_for_function("window.printed").json_value()

    page.get_by_role("link", name="Grade a class").click()
    first, second = ("".join(puzzle.key) for puzzle in sheet.puzzles[1])
    answers = f"Name;Version;Q1;Q2\n<b>Zoë</b>;2;{first};{second[::-1]}\nBen;1;ABCDD;".encode("cp1252")
    with page.expect_file_chooser() as chooser:
        press(page, "Open files")
    chooser.value.set_files({"name": "class.csv", "mimeType": "text/csv", "buffer": answers})
    marks = ["<b>Zoë</b>", "71.4%", "1 of 2", "5 of 7", "4 of 6"]
    expect(page.get_by_role("row").nth(1).locator("> *")).to_have_text(marks)
    expect(page.locator(".unread li").first).to_contain_text("Line 3, Ben, exercise 1, “ABCDD”: D is repeated")
    expect(page.locator(".joins li").first).to_contain_text(f"{GARDEN[0]} → {GARDEN[1]}")
    assert "Zoë" in download(page, "CSV", tmp_path / "marks.csv").read_text("utf-8")


def test_edits_outlast_changes_in_the_box_another_editor_a_file_and_a_dead_server(serve, open_page, tmp_path):
    app = serve(tmp_path / "test.db")
    page = open_page(app.url + "exercises")
    box, text = page.get_by_label("Your passages"), "Ann woke up, and she ate. Tom ran home. The sun set.\n\n"
    box.fill(text + " ".join(GARDEN))
    day, garden = (page.get_by_role("region", name=f"Exercise {number}") for number in (1, 2))
    press(day, "Give sentence 3 of exercise 1")
    expect(day.get_by_role("button", pressed=True)).to_be_visible()
    press(garden, "Edit")
    garden.get_by_label("Its title").fill("Half typed")
    press(day, "Edit")
    day.get_by_label("Its sentences").fill("Ann woke up,\nand she ate.\nTom walked home.\nThe sun set.")
    press(day, "Save")

    def is_edited(first):
        expect(day.locator("li [dir]")).to_have_text([first, "and she ate.", "Tom walked home.", "The sun set."])
        expect(day.locator("li").last).to_contain_text("Given")
        expect(garden.get_by_label("Its title")).to_have_value("Half typed")

    is_edited("Ann woke up,")
    box.fill(text := box.input_value().replace("woke", "got"))
    is_edited("Ann got up,")
    box.fill(text.replace("Tom ran", "Tom flew"))  # the same word was changed in the card
    expect(day).to_contain_text("Tom flew")
    press(page, "Undo")
    is_edited("Ann got up,")
    file = {"name": "cake.txt", "mimeType": "", "buffer": " ".join(BAKING).encode()}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(day.locator("li [dir]")).to_have_text(BAKING)
    press(page, "Undo")
    expect(box).to_have_value(text)

    app.kill()
    box.fill(text.replace("got", "sat"))
    expect(page.get_by_role("alert").first).to_contain_text("does not answer")
    app.start()
    page.reload()
    is_edited("Ann sat up,")


def test_the_models_warning_offers_a_sentence_to_give(server, open_page):
    page = open_page(server.url + "exercises", **PHONE)
    press(page, "Try an example")
    picnic = page.get_by_role("region", name="Exercise 2")
    expect(picnic).to_contain_text("Estimated difficulty")
    expect(picnic).to_contain_text("Reading level: grade")
    expect(picnic).to_contain_text("A second order may be right too")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    picnic.locator(".rival").get_by_role("button", name="Give sentence").click()
    expect(picnic.get_by_role("button", pressed=True)).to_have_text("✓ Given")


def test_solving_the_offline_file(open_page, tmp_path):
    twins = [MARKUP[0], "Wait </script> here.", MARKUP[0], "Zoë leaves."]
    file = tmp_path / "practice.html"
    exercises = [
        Exercise(BAKING, "", [0, 2], [[0, 1, 2, 4, 3]]),
        Exercise(twins),
        Exercise(GARDEN).noting(0, MARKUP[0]),
    ]
    file.write_bytes(export(Worksheet(exercises), "practice"))
    page = open_page(file.as_uri(), offline=True, viewport={"width": 900, "height": 1400})
    baking, knocking, garden = page.locator("section").all()

    press(baking, "Check")
    expect(baking.get_by_role("status")).to_contain_text("of 3 in the right place")
    expect(baking.get_by_role("img", name="In the wrong place").first).to_be_visible()
    for key in ("End", "ArrowUp", "ArrowUp", "ArrowUp"):  # over one given sentence, and up to the other
        baking.locator("li", has_text=BAKING[1]).press(key)
    for _ in range(2):
        press(baking.locator("li", has_text=BAKING[4]), "Move down")
    expect(baking.locator(".text")).to_have_text(BAKING)
    press(baking, "Check")
    expect(baking.get_by_role("status")).to_contain_text("Well done")
    press(baking.locator("li", has_text=BAKING[4]), "Move up")
    press(baking, "Check")
    expect(baking.get_by_role("status")).to_contain_text("Well done")

    for place in (2, 1, 0, 3):  # the equal sentences change places
        start, last = centre(knocking.locator(f"[data-place='{place}']")), centre(knocking.locator("li").last)
        page.mouse.move(**start)
        page.mouse.down()
        page.mouse.move(last["x"], last["y"] + 20, steps=4)
        page.mouse.up()
    expect(knocking.locator(".text")).to_have_text(twins)
    press(knocking, "Check")
    expect(page.get_by_text("Solved: 2 of 3")).to_be_visible()

    shuffled = garden.locator(".text").all_text_contents()
    press(garden, "Check")
    press(garden, "Show the answer")
    expect(garden.locator(".text")).to_contain_text(GARDEN)
    press(garden, "Check")
    expect(garden.get_by_role("status")).to_contain_text("you have seen the answer")
    expect(garden.locator("li").nth(1).locator(".note")).to_have_text(MARKUP[0])
    expect(page.get_by_text("Solved: 2 of 3")).to_be_visible()
    press(garden, "Start again")
    expect(garden.locator(".text")).to_have_text(shuffled)


def test_routes_name_bad_input(serve, tmp_path):
    sheet = {"exercises": [{"sentences": GARDEN}]}
    with serve(tmp_path / "test.db").client() as client:
        for route, body, message in [
            ("shuffle", {}, 'Give "exercises"'),
            ("shuffle", {"exercises": [{"sentences": GARDEN, "given": [0, 1]}]}, "Exercise 1: Pupils need"),
            ("shuffle", sheet | {"versions": None}, "number of versions"),
            ("shuffle", sheet | {"colour": 1}, "Unknown option"),
            ("export?format=gift", sheet, "Unknown format"),
            ("shuffle", sheet | {"sentorder_set": 2}, "newer sentorder"),
            ("accept", {"set": sheet, "exercise": 2, "order": "ABC"}, "from 1 to 1"),
            ("edit", {"exercise": {"sentences": GARDEN}, "sentences": ["Alone."]}, "only one sentence"),
            ("advice", {"sentences": 3}, "sentences must be a list"),
            ("grade", {"answers": "BAC"}, "key is empty"),
            ("grade", {"answers": ["BAC"], "key": "BAC"}, "answers must be text"),
            ("grade?format=pdf", {"answers": "BAC", "key": sheet}, "csv or xlsx"),
        ]:
            response = client.post(f"api/exercises/{route}", json=body)
            assert (response.status_code, message in response.json()["detail"]) == (422, True), response.text
        assert client.post("api/exercises/advice", json={"sentences": GARDEN}).status_code == 503
        kept = client.post("api/exercises/shuffle", json=sheet).json()
        edited = client.post("api/exercises/edit", json={"exercise": kept["set"]["exercises"][0], "sentences": MARKUP})
        changed = kept["set"] | {"exercises": [edited.json()["exercise"]]}
        other = client.post("api/exercises/accept", json={"set": changed, "exercise": 1, "order": "a, c, b"}).json()
        changed["exercises"] = [other["exercise"]]
        file = client.post("api/exercises/export?format=set", json=changed).content
        opened = client.post("api/exercises/open", content=file, headers={"Content-Type": "application/octet-stream"})
        ((puzzle,),) = client.post("api/exercises/shuffle", json=opened.json()["set"]).json()["versions"]
        assert opened.json()["set"] == changed == json.loads(file)
        assert puzzle["answers"] == [kept["versions"][0][0]["answer"], "A C B"]
        as_file = {"content": b"%PDF-1.7", "headers": {"Content-Type": "application/octet-stream"}}
        assert "a.pdf is a PDF" in client.post("api/exercises/passages?name=a.pdf", **as_file).json()["detail"]


def test_the_setting_takes_back_only_the_first_sentences_that_it_gave(serve, open_page, tmp_path):
    page = open_page(serve(tmp_path / "test.db", model_delay=600).url + "exercises")
    page.get_by_label("Your passages").fill(f"{' '.join(BAKING)}\n\n{' '.join(GARDEN)}")
    given = page.locator(".lines").get_by_role("button", pressed=True)
    press(page, "Give sentence 1 of exercise 2")
    expect(given).to_have_count(1)
    page.get_by_label("Give the first sentence").check()
    expect(given).to_have_count(2)
    page.reload()
    page.get_by_label("Give the first sentence").uncheck()
    expect(given).to_have_count(1)
    expect(given).to_have_accessible_name("Give sentence 1 of exercise 2")
