"""Reading tasks from files as people save them."""

import csv
import gzip
import io
import json
import zipfile

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentorder import InputError
from sentorder.files import archives, opening
from sentorder.text.corpus import Choices, read_tasks

TEA = ["Zoë filled the kettle, then waited.", "She said, “It’s boiling.”", "The tea was ready; it was hot."]
BUS = ['"Run!" he shouted.', "Nobody moved, though.", "The bus left.", "They walked home."]
BOTH = [TEA, BUS]
WIDE = [["id", "sentence 1", "sentence 2", "sentence 3", "sentence 4"], ["a", *TEA], ["b", *BUS]]
TEXT = [["id", "text"], ["a", " ".join(TEA)], ["b", " ".join(BUS)]]
LONG = [["id", "sentence"], *(["a", text] for text in TEA), *(["b", text] for text in BUS)]
PLACED = [[*row, number] for number, row in enumerate(LONG)]


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return saved(book)


def read(content, name="a.csv", **choices):
    return read_tasks(content.encode() if isinstance(content, str) else content, name, Choices(**choices))


def passages(content, name="a.csv", **choices):
    found = read(content, name, **choices)
    assert found.problems == []
    return [entry.sentences for entry in found.entries]


def dressed(rows):
    """With a title, empty rows, an empty first column, the header in capitals and a footer."""
    header, *body = [["", *row] for row in rows]
    return [["Passages for the spring term"], [], [name.upper() for name in header], [], *body, [], ["End of list"]]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", "xlsx"])
@pytest.mark.parametrize("dress", [list, dressed])
@pytest.mark.parametrize("rows", [WIDE, TEXT, LONG], ids=["wide", "text", "long"])
def test_each_layout_of_a_table(rows, dress, separator):
    found = read(workbook(dress(rows)) if separator == "xlsx" else delimited(dress(rows), separator))
    assert [(entry.key, entry.sentences) for entry in found.entries] == [("a", TEA), ("b", BUS)]
    assert found.problems == []
    assert any("spring term" in note for note in found.notes) == (dress is dressed)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252", "mac_roman"])
def test_each_encoding(encoding):
    assert passages(delimited(WIDE, ";").encode(encoding)) == BOTH


@pytest.mark.parametrize(
    ("encoding", "items"),
    [
        ("cp1251", ["Мира посадила семечко весной в своём саду.", "Летом из него вырос высокий подсолнух."]),
        ("shift_jis", ["春に庭へ種をまきました。", "夏には大きなひまわりの花が咲きました。"]),
    ],
)
def test_a_guessed_encoding_is_named(encoding, items):
    found = read(delimited([["s1", "s2"], items]).encode(encoding))
    assert found.entries[0].sentences == items
    assert "not UTF-8" in found.notes[0]


def test_an_encoding_can_be_chosen():
    items = ["Łucja wstała.", "Poszła."]
    assert passages(delimited([["s1", "s2"], items]).encode("cp1250"), encoding="cp1250") == [items]


@pytest.mark.parametrize(
    "content",
    [
        delimited(BOTH),
        delimited(BOTH, ";"),
        "\n".join(map("\t".join, BOTH)),  # with no quoting
        "sep=;\r\n" + delimited(WIDE, ";"),
        delimited([[1, *TEA], [2, *BUS]]),
        delimited([["Name", "Opening", "Middle", "Late", "End"], ["Tea time", *TEA], ["The bus", *BUS]]),
        delimited([["", "sentences"], [0, repr(TEA)], [1, json.dumps(BUS)]]),  # from pandas
        delimited([["text", ""], [" ".join(TEA), ""], [" ".join(BUS), ""]]),
        delimited([["id", "sentences"], [1, " | ".join(TEA)], [2, " <eos> ".join(BUS)]]),
        "text\n" + "\n".join(map(" ".join, BOTH)),
        "sentence\n" + "\n\n".join(map("\n".join, BOTH)),
        delimited([[" ".join(TEA)], [" ".join(BUS)]]),
        delimited([["story", "step", "order"], ["a", TEA[2], 10], *PLACED[4:], ["a", TEA[0], 1], ["a", TEA[1], 2]]),
        delimited([["id", "sentence"], ["a", TEA[0]], ["", TEA[1]], ["", TEA[2]], *LONG[4:]]),  # merged cells
        delimited([["id", "text"], *LONG[1:]]),
        delimited([["s0", *WIDE[0]], *(["", *row] for row in WIDE[1:])]),  # an empty column
        delimited(WIDE).replace("The bus", "The\xa0 bus"),
        delimited([row[::-1] for row in [WIDE[0], [*WIDE[1], ""], WIDE[2]]]),
        delimited(WIDE[:2]) + delimited([WIDE[0], WIDE[2]]),  # two files joined
    ],
)
def test_other_tables(content):
    assert passages(content) == BOTH


def test_columns_can_be_chosen():
    content = delimited([["id", "text", "rewrite"], ["a", " ".join(TEA), " ".join(BUS)]])
    assert read(content).notes == ["Kept as metadata: rewrite."]
    assert passages(content, columns=("Rewrite",)) == [BUS]
    with pytest.raises(InputError, match="Choose from: id, text, rewrite"):
        read(content, columns=("body",))


@pytest.mark.parametrize(
    "content",
    [
        "\n\n".join(map("\n".join, BOTH)),
        "\r\n".join(map(" ".join, BOTH)),
        "Story, part one\n\n" + "\n\n".join(map(" ".join, BOTH)),
        "Tea time\n" + "\n".join(TEA) + "\n---\n# The bus\n" + "\n".join(BUS),
        "\n\n\n".join(map("\n\n".join, BOTH)),
        "\n\n".join("\n".join(f"{n}.\t{text}" for n, text in enumerate(items, 1)) for items in BOTH),
        " ".join(TEA).replace("then ", "then\n").replace("was ready", "was\nready") + "\n\n" + " ".join(BUS),
        delimited(WIDE, "\t").encode("utf-16"),  # Excel's "Unicode Text"
    ],
)
def test_text(content):
    assert passages(content, "a.txt") == BOTH


def test_text_can_be_cut_as_chosen():
    assert passages("\n".join(map(" ".join, BOTH)), "a.txt", passages="blocks") == [TEA + BUS]


@pytest.mark.parametrize(
    "content",
    [
        "\r\n\r\n".join(json.dumps({"id": number, "sentences": items}) for number, items in enumerate(BOTH)),
        "\n".join(json.dumps({"Text": " ".join(items)}, indent=2) for items in BOTH),
        json.dumps({"data": [{"items": items} for items in BOTH]}),
        json.dumps(BOTH),
        json.dumps([{"id": number, "data": {"text": " ".join(items)}} for number, items in enumerate(BOTH)]),
        gzip.compress("\n".join(map(json.dumps, BOTH)).encode()),
    ],
)
def test_json(content):
    assert passages(content, "no ending") == BOTH


def test_word_paragraphs_lists_and_tracked_changes():
    document = docx.Document()
    document.add_heading("What happened next? A worksheet.")
    paragraph = document.add_paragraph(" ".join(TEA[:2]))
    for tag, text in (("ins", TEA[2]), ("del", "This was struck out.")):
        change = docx.oxml.OxmlElement(f"w:{tag}")
        change.append(paragraph.add_run(f" {text}")._r)
        paragraph._p.append(change)
    document.add_heading("Second", level=2)
    for text in BUS:
        document.add_paragraph(text, style="List Number")
    document.add_paragraph(" ".join(TEA))
    assert passages(saved(document), "a.docx") == [TEA, BUS, TEA]


def test_a_table_in_word():
    document = docx.Document()
    document.add_paragraph("Please order these. Take your time.")
    table = document.add_table(3, 2)
    for row, texts in zip(table.rows, TEXT, strict=True):
        row.cells[0].text, row.cells[1].text = texts
    assert passages(saved(document), "a.docx") == BOTH


def test_every_sheet_with_a_header_is_read():
    found = read(workbook([["Read this first. Then begin."]], WIDE[:2], [TEXT[0], [7.0, TEXT[2][1]]]))
    assert [(entry.key, entry.sentences) for entry in found.entries] == [("a", TEA), ("7", BUS)]
    assert found.notes == ["Left out, having no header: sheet “Sheet”."]


@pytest.mark.parametrize(
    ("value", "gold"),
    [("Yes", [0, 1, 2]), ("", None), ("no", None), ("3 1 2", [2, 0, 1]), ("[2, 0, 1]", [2, 0, 1]), ("CAB", [2, 0, 1])],
)
def test_a_gold_column(value, gold):
    assert read(delimited([["text", "Gold"], [" ".join(TEA), value]])).entries[0].gold == gold


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (delimited([*TEXT, ["c", "Only one."]]), "line 4: It has 1 sentence"),
        (delimited([*TEXT, ["c", "It rained. " * 51]]), "line 4: It has 51 sentences"),
        (delimited(TEXT) + "c,It rained, hard. It stopped.", "line 4: this row has 3 cells and the header 2"),
        (delimited([*WIDE, ["c", "Stir.", "#NAME?"]]), "line 4: A cell holds the spreadsheet error"),
        ('{"sentences": ["a", "b"], "gold": [1, 1]}', "line 1: The gold value"),
        ('["a", "b"]\n\n{"sentences": ["a", 1]}', "line 3: the sentences must be"),
        ('{"sentences": ["a", "\\ud800"]}', "line 1: The text holds a broken character"),
        ('id,text\na,"It rained. It stopped.\nb,It froze. We slid.', "line 2: a quoted cell"),
        ('{"sentences": ["a", "b"]}\n{"sentences": [', "line 2: not JSON"),
        ('{"id": 1}', 'line 1: It has no "sentences"'),
    ],
)
def test_an_unusable_passage_is_named(content, problem):
    (found,) = read(content).problems
    assert found.startswith(problem)


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no passages"),
        ("id,text\n", "no passages"),
        ("id,size\n1,2", "None of the columns id, size"),
        (b"%PDF-1.7", "a PDF"),
        (bytes(range(256)) * 4, "binary"),
        (b"\xd0\xcf\x11\xe0", "old Excel or Word"),
        (workbook(WIDE)[:-200], "damaged"),
        (workbook([WIDE[0], ["a", "=B9", "x", "y"]]), "B2 holds a formula"),
        (zipped({"mimetype": "a", "content.xml": "<a/>"}), "not .xlsx or .docx"),
        (zipped({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>', "b": ""}), "damaged"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("part", ["word/document.xml", "xl/workbook.xml", None])
def test_a_file_that_unpacks_too_far_is_refused(part, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1_000_000)
    monkeypatch.setattr(opening, "MAX_UNPACKED_TEXT_BYTES", 1_000_000)
    content = b" " * 1_000_001
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        read(zipped({part: content}) if part else gzip.compress(content))


_SENTENCES = st.text("ab é,;|\"'=", max_size=12).map(lambda text: " ".join(f"It {text}.".split()))


@given(st.lists(st.lists(_SENTENCES, min_size=2, max_size=4), min_size=1, max_size=3), st.sampled_from(",;\t|"))
def test_any_sentences_survive_a_table(tasks, separator):
    rows = [WIDE[0], *([number, *items] for number, items in enumerate(tasks))]
    assert passages(delimited(rows, separator)) == tasks


_SCRAPS = ["id", "text", "sentence", "s1", "s2", "gold", "It is.", "a b", "1", *',;\t"[]{}:#- \n\n\r']


@given(st.lists(st.sampled_from(_SCRAPS), max_size=25).map("".join), st.sampled_from(["a.csv", "a.txt"]))
def test_any_text_gives_tasks_or_a_reason(content, name):
    try:
        found = read(content, name)
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert found.problems or all(len(entry.sentences) > 1 for entry in found.entries)
