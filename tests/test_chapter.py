"""A chapter: reading its Markdown, proposing its passages, and choosing one on the first page."""

import io
from dataclasses import replace

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from printing import PICTURE, pdf, typeset
from texts import EXAM, GARDEN

from sentorder import InputError
from sentorder.exercises import Advice
from sentorder.exercises.chapter import best_first, read_chapter
from sentorder.exercises.readability import reading_grade, syllables
from sentorder.text.corpus import read_tasks
from sentorder.web.pages.order.opening import open_file

TIED = "Rain falls on the hills. It soaks into the soil. This water feeds a spring. Then a stream begins."
LOOSE = "Oaks grow slowly. Willows like wet ground. Pines keep their needles. Birches have white bark."
ADRIFT = "These lakes are deep, as Figure 3 shows. Trout live there. Boats are rare. Ice forms in May."
MARKDOWN = """---
title: Water
---
# The *water* cycle {#cycle}

<div markdown="1">
**Rain**{: .term} falls on the [hills](a.html).[^1] It soaks into
the `soil`. This ~~old~~ water feeds a <b>spring</b>. ![A spring. It is cold.](a.png) Then a stream begins.
</div>

```python
print("It rains. It pours.")
```

| River | Remark |
|---|---|
| Nile | It is long. It floods. |

$$ a = b. c = d. $$

Trees
-----
> Oaks grow slowly. Willows like wet ground. Pines keep their needles. Birches have white bark.

1. Salt &amp; sand sink.

2. Wood floats.

[^1]: Not always. See the notes.
"""


def passages(text, name="a.md"):
    return [" ".join(entry.sentences) for entry in read_tasks(text.encode(), name).entries]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_markdown_gives_only_its_prose(newline):
    text = MARKDOWN.replace("\n", newline)
    assert passages(text) == [TIED, LOOSE, "Salt & sand sink. Wood floats."]
    first, second, _ = read_chapter(text, "a.md").passages
    assert (first.heading, first.place, second.heading) == ("The water cycle", "line 7", "Trees")


@pytest.mark.parametrize("form", ["| id | text |\n|---|---|\n| 1 | {} |", "```csv\nid,text\n1,{}\n```", "```\n{}\n```"])
def test_markdown_that_is_only_data_is_read_as_such(form):
    assert passages(form.format(TIED)) == [TIED]


@given(st.lists(st.sampled_from([*"\n\n#*_`>|[]$ ", "- ", "1. ", "```", "<div>", "[^1]:", "It rains. ", "---"])))
def test_any_markdown_gives_passages_or_a_message(parts):
    try:
        found = read_chapter("".join(parts), "a.md").passages
    except InputError as error:
        assert "a.md" in str(error)
    else:
        assert all(one.sentences and (one.reason or len(one.sentences) > 2) for one in found)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Figure 2.1 A spring. It is cold. It never dries.", "caption"),
        ("By the end of this section, you will be able to:\n• Name rivers.\n• Draw a map.", "objectives"),
        ("Ames, J. (2001). Rivers. Leeds: Dale Press.", "references"),
        ("Delta: land at a mouth.\nSpring: a source.\nBank: a side.", "glossary"),
        ("Rain falls. It soaks into the ____ there. A stream begins.", "blanks"),
        ("Why does it rain? Where does it go? Think hard.", "questions"),
        ("Work in pairs. Draw a river. Label its parts.", "instructions"),
        ("Rain is wet. Watch this video on it. It is short.", "link"),
        ("Rain falls. It soaks in.", "two sentences"),
        ("Rain falls. It soaks in. There are three ways:", "leads into"),
        ("and so it falls. It soaks in. A stream begins.", "middle of a sentence"),
        ("• Oaks grow slowly.\n• Pines are green.\n• Elms are rare.", "bullets"),
        (" ".join(f"On day {day} it rained." for day in range(13)), "13 sentences"),
        (f"# Review Questions\n\nOne word.\n\n{TIED}", "under “Review Questions”"),
        (f"Glossary\n\n{TIED}", "under “Glossary”"),
    ],
)
def test_what_is_set_aside_has_its_reason(text, reason):
    assert reason in read_chapter(text).passages[-1].reason


@pytest.mark.parametrize(
    "text",
    [
        f"Why do rivers flow? {TIED}",
        f"Figure 2 shows a hill. {TIED}",
        f"# Questions\n\nWhy? How?\n\n# Open questions about rain\n\n{TIED}",
        "“Where is it?” asked Mia. “Is it here?” Tom shook his head.",
        "Work in the mines was hard. Use of lamps was rare. Many men fell ill.",
    ],
)
def test_prose_that_resembles_it_is_proposed(text):
    assert not read_chapter(text).passages[0].reason


@pytest.mark.parametrize("header", [("Tense", "Use"), ("Word", "Sentence"), ("Title", "Text")])
def test_a_word_files_tables_are_set_aside_only_beside_good_prose(header):
    def found(prose):
        document, file = docx.Document(), io.BytesIO()
        document.add_heading("The garden")
        for row, texts in zip(document.add_table(3, 2).rows, [header, ("Past", LOOSE), ("Now", TIED)], strict=True):
            row.cells[0].text, row.cells[1].text = texts
        document.add_paragraph(prose)
        document.save(file)
        return read_chapter(file.getvalue()).passages

    first, *others = found(" ".join(GARDEN))
    assert (first.sentences, first.heading, first.reason) == (GARDEN, "The garden", "")
    assert {(one.heading, one.reason) for one in others} == {("", "It stands in a table.")}
    if header[1] != "Sentence":  # which makes its rows one passage
        assert [one.text for one in found("Put these in order.") if not one.reason] == [TIED, LOOSE]


def test_the_wording_ranks_first_and_then_the_models_advice():
    found = read_chapter("\n\n".join(["Why? How? When?", ADRIFT, LOOSE, TIED])).passages
    assert [one.number for one in found] == [4, 3, 2, 1]
    advice = [Advice("easy", rival=[1, 0, 2, 3]), None, Advice("medium"), Advice("easy")]
    advised = [replace(one, advice=own) for one, own in zip(found, advice, strict=True)]
    assert [one.number for one in best_first(advised)] == [2, 3, 4, 1]


def test_the_reading_grade():
    assert reading_grade(["The little river carried yellow sand into a quiet valley."]) == 8.4  # 17 syllables
    assert reading_grade(["The cat sat.", "It was fat."]) == 0
    assert reading_grade(["Der Fluss entspringt in den Bergen.", "Dann fließt er langsam durch die Ebene."]) is None
    assert reading_grade(["1.", "2."]) is None
    counts = {1: "make baked years tongue it's", 2: "table boxes wanted lately going", 3: "radio area happier"}
    assert {word: count for count, words in counts.items() for word in words.split() if syllables(word) != count} == {}


def test_a_file_that_is_one_paste_opens_whole():
    both = f"{LOOSE}\n\n{TIED}"
    for text, unit in ((TIED, "auto"), (EXAM.replace("\n", "\n\n"), "auto"), (both, "paragraphs"), ("Hi.", "auto")):
        assert open_file(text.encode(), "a.txt", unit) == {"text": text, "passages": [], "notes": []}
    assert open_file(f"**{TIED}**".encode(), "a.md", "auto")["text"] == TIED
    assert open_file(both.encode(), "a.txt", "auto")["text"] == both
    long = open_file(f"{both}\n\n".encode() * 400, "a.txt", "auto")
    assert (long["text"], len(long["passages"])) == (None, 800)


def test_a_passage_is_chosen_on_the_first_page(tmp_path, serve, open_page):
    page = open_page(serve(tmp_path / "a.db").url)
    box, rows = page.get_by_label("Sentences to order"), page.get_by_role("dialog").locator("li button")

    def open_(data):
        page.locator("input[type=file]").set_input_files({"name": "a.pdf", "mimeType": "", "buffer": data})

    box.fill(mine := " ".join(GARDEN))
    open_(pdf([PICTURE]))
    expect(page.get_by_role("alert")).to_contain_text("as a scan does")
    open_(pdf(typeset(["Why is it wet? Where does it go?", f"{LOOSE} <b>Elms</b> cost ${{6*7}}.", TIED])))
    expect(rows).to_contain_text([TIED, "Half or more of it is questions.", "<b>Elms</b> cost ${6*7}."])
    expect(rows.first).to_be_focused()
    page.keyboard.press("Escape")
    expect(box).to_have_value(mine)
    page.reload()
    page.get_by_role("button", name="Choose a passage of a.pdf").dblclick()
    expect(box).to_have_value(mine)
    rows.first.click()
    expect(box).to_have_value(TIED)
    page.locator("#undo").get_by_role("button", name="Undo").click()
    expect(box).to_have_value(mine)
