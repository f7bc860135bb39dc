"""PDF files, as passages."""

import gzip
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from printing import PICTURE, pdf, shown, typeset
from texts import BAKING, GARDEN

from sentorder import InputError
from sentorder.exercises import answers_in_file
from sentorder.files import pdf as reader
from sentorder.text.corpus import Choices, Scan, read_entries

RIVER = (
    "The river first flows swiftly through the hills, where it cuts a fine and narrow valley of about 40 km². "
    "It then slows down on the low-lying plain, and drops the sand that it has carried for so long. "
    "Finally it fans out into a well-known delta, whose shifting channels baffle even the oldest pilots."
)
LOCKED = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"


def texts(data, scan=None):
    return [entry.text for entry in read_entries(data, "a.pdf", scan or Scan())]


def lines(*texts, top=100, size=10):
    return [(50, top + 12 * at, size, text) for at, text in enumerate(texts)]


@pytest.mark.parametrize("style", ["", "body { columns: 2; text-align: justify } p { margin: 0; text-indent: 2em }"])
def test_a_chapter_that_a_browser_printed(browser, style):
    page, paragraphs = browser.new_page(), [f"Case {number} is like this. {RIVER}" for number in range(36)]
    body = [f"<p>{text}</p>".replace("²", "<sup>2</sup>").replace("chann", "chan&shy;n") for text in paragraphs]
    body[0] = f"<h1>Rivers</h1>{body[0]}"
    body[5] += "<p style='font-size: 9pt'>Figure 1. A delta from above.</p>"
    body[9] += "<table cellpadding=7><tr><td>Nile<td>Africa<td>6650<tr><td>Rhine<td>Europe<td>1230</table>"
    body[12] += "<h2>Deltas</h2><pre>flow = 2 * w\nprint(flow)</pre>"
    drop_cap = "h1 + p::first-letter { float: left; font-size: 3em; line-height: 1 }"
    page.set_content(f"<!doctype html><title>Earth</title><style>{style} {drop_cap}</style>{''.join(body)}")
    data = page.pdf(format="A4", display_header_footer=True, margin={"top": "2cm", "bottom": "2cm"})
    page.close()
    entries = list(read_entries(data, "a.pdf", scan := Scan()))
    assert [entry.text for entry in entries] == [*paragraphs[:6], "Figure 1. A delta from above.", *paragraphs[6:]]
    assert [entry.title for entry in entries if entry.title] == ["# Rivers", "# Deltas"]
    assert len({entry.id for entry in entries}) == len(entries) and entries[-1].place.startswith("page ")
    assert scan.notes == ["Tables and code were left out."]


@settings(max_examples=10)
@given(st.integers(30, 40), st.integers(12, 30), st.integers(1, 2))
def test_indented_paragraphs_come_back_from_any_columns_and_pages(width, height, columns):
    paragraphs = [RIVER, " ".join(BAKING), " ".join(GARDEN)] * 2
    assert texts(pdf(typeset(paragraphs, width, height, columns, indent="   "))) == paragraphs


def test_a_paragraph_goes_on_past_a_footnote_a_caption_and_a_watermark():
    first = lines(
        "Bees gather nectar all summer. They turn it into honey by evapo-",
        "rating most of its water, and store it in the combs of their",
    )
    second = lines("Figure 2: A comb.") + lines("hive. In winter they live on it.", top=200)
    stamp = "BT /F 60 Tf 0.7 0.7 -0.7 0.7 100 300 Tm (DRAFT) Tj ET"
    drawn = "\n".join(shown(*line) for line in first + lines("Wasps do not.", top=700, size=8))
    assert texts(gzip.compress(pdf([f"{drawn}\n{stamp}", second]))) == [
        "Bees gather nectar all summer. They turn it into honey by evaporating most of its water, and store it in the "
        "combs of their hive. In winter they live on it.",
        "Wasps do not.",
        "Figure 2: A comb.",
    ]


@pytest.mark.parametrize("step", [12, 20])
@pytest.mark.parametrize("label", ["", "{}.", "Step {}:"])
def test_a_worksheet_keeps_its_items(label, step):
    page = []
    for top, story in ((100, BAKING), (100 + step * (len(BAKING) + 1), GARDEN)):
        for at, text in enumerate(story):
            page += [(50, top + step * at, 10, label.format(at + 1)), (120, top + step * at, 10, text)]
    assert [entry.sentences for entry in read_entries(pdf([page]), "a.pdf", Scan())] == [BAKING, GARDEN]


def test_a_sections_paragraphs_can_be_the_items():
    paragraphs = [RIVER, " ".join(BAKING), " ".join(GARDEN)]
    (entry,) = read_entries(pdf(typeset(paragraphs)), "a.pdf", Scan(Choices(split="paragraphs")))
    assert entry.sentences == paragraphs


def test_answers_to_grade_keep_their_lines():
    assert answers_in_file(pdf([lines("Ana: BAC", "Ben: CAB", "Cem: ABC")])).split("\n")[-3:] == [
        "Ana: BAC",
        "Ben: CAB",
        "Cem: ABC",
    ]


def test_a_scanned_page_among_others_is_named():
    assert texts(pdf([*typeset([RIVER]), PICTURE]), scan := Scan()) == [RIVER]
    assert scan.notes == ["Text in pictures and scans is not read. Pages that have little else: 2."]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf([PICTURE, PICTURE]), "only pictures, as a scan"),
        (pdf([PICTURE + "\n" + shown(50, 700, 9, "Scanned with a phone")]), "only pictures, as a scan"),
        (pdf([""]), "with no text"),
        (pdf(typeset([RIVER]), LOCKED), "with a password"),
        (pdf(typeset([RIVER]))[:150], "damaged or cut off"),
        (pdf([lines("\x03\x04\x05\x06 \x07\x08\x0e.")]), "which letters"),
        (pdf([""] * 501), "limit of 500 pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(data, cause):
    with pytest.raises(InputError, match=f"^a.pdf .*{cause}"):
        texts(data)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CHARACTERS", "MAX_SECONDS"])
def test_each_limit_holds(limit, monkeypatch):
    monkeypatch.setattr(reader, limit, 0)
    with pytest.raises(InputError, match="than the limit of"):
        texts(pdf(typeset([RIVER])))


def test_threads_read_at_once():
    stories = [f"This is copy {number}. {RIVER}" for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: texts(pdf(typeset([text]))), stories)) == [[text] for text in stories]
