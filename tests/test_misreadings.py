"""Files that could be read wrongly without a word, through the way in of every command."""

import gzip
import io
import json
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from test_batch import Alphabetical
from test_corpus import FORMS, table
from test_documents_word import parts, run
from test_import_files import saved, workbook, zipped
from texts import BAKING, GARDEN

from sentorder import InputError, order_file, parse, read_document
from sentorder.decoding.reading import Reading
from sentorder.exercises import Exercise, read_passages
from sentorder.inspection import trace_file
from sentorder.learning.corpora import read_documents
from sentorder.text.corpus import read_corpus, read_passage, read_tasks
from sentorder.text.numbering import without_labels

SEED, SPROUT, FLOWERS = GARDEN
PROSE = " ".join(GARDEN)


@pytest.fixture
def true_passages(tmp_path):
    """What evaluate, train, import and exercise make of a file. They must agree."""

    def read(content):
        (path := tmp_path / "file").write_bytes(data := content.encode() if isinstance(content, str) else content)
        passages = [entry.sentences for entry in read_corpus(path)]
        assert [[text for one in document for text in one] for document in read_documents(tmp_path, "file")] == passages
        assert [entry.ordered for entry in read_tasks(data, "file").entries] == passages
        assert [list(exercise.sentences) for exercise in read_passages(data, "file").exercises] == passages
        return passages

    return read


def ordered_items(data):
    found = read_passage(io.BytesIO(data), "file")
    return parse(found).items if isinstance(found, str) else found


def word(*paragraphs):
    document = docx.Document()
    for content in paragraphs:
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    return saved(document)


def changed(data, part, change):
    """None removes the part."""
    found = parts(data)
    found[part] = change and change(found[part])
    return zipped({name: content for name, content in found.items() if content is not None})


DANGLING = b'<Relationship Id="rId99" Type="http://a/image" Target="NULL"/></Relationships>'
HEADING = '<w:pPr><w:pStyle w:val="Heading1"/>{}</w:pPr>'
WORD_FILES = {
    "a dangling link": lambda: changed(
        word(run(PROSE)), "word/_rels/document.xml.rels", lambda xml: xml.replace(b"</Relationships>", DANGLING)
    ),
    "no styles": lambda: changed(word(run(PROSE)), "word/styles.xml", None),
    "broken styles": lambda: changed(word(run(PROSE)), "word/styles.xml", lambda xml: xml[:900]),
    "broken properties": lambda: changed(word(run(PROSE)), "docProps/core.xml", lambda _: b"<"),
    "no links": lambda: changed(word(run(PROSE)), "word/_rels/document.xml.rels", None),
    "a drop cap": lambda: word('<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>' + run(PROSE[0]), run(PROSE[1:])),
    "a deleted mark": lambda: word('<w:pPr><w:rPr><w:del w:id="1"/></w:rPr></w:pPr>' + run(PROSE[:7]), run(PROSE[7:])),
    "a hidden mark": lambda: word("<w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>" + run(PROSE[:7]), run(PROSE[7:])),
    "hidden text": lambda: word(run("The key is B. ", "<w:vanish/>") + run(PROSE)),
}


@pytest.mark.parametrize("kind", WORD_FILES)
def test_every_command_sees_what_word_shows(kind, true_passages):
    data = WORD_FILES[kind]()
    assert true_passages(data) == [ordered_items(data)] == [GARDEN]
    document = read_document(data, "a.docx")
    document.paragraphs[0].move(0, 2)
    assert true_passages(copy := document.to_bytes()) == [[SPROUT, FLOWERS, SEED]]
    assert parts(copy) | {"word/document.xml": b""} == parts(data) | {"word/document.xml": b""}


@pytest.mark.parametrize("change", [None, lambda _: b"<"])
@pytest.mark.parametrize("part", ["xl/styles.xml", "docProps/core.xml", "xl/theme/theme1.xml"])
def test_a_workbook_needs_only_its_cells(part, change, true_passages):
    assert true_passages(changed(workbook([["text"], [PROSE]]), part, change)) == [GARDEN]


def test_a_missing_sheet_is_not_passed_over():
    with pytest.raises(InputError, match="damaged"):
        read_tasks(changed(workbook([[PROSE]], [[PROSE]]), "xl/worksheets/sheet2.xml", None), "a.xlsx")


@pytest.mark.parametrize("read", [read_tasks, read_document])
@pytest.mark.parametrize("make", [lambda: word(run(PROSE)), lambda: workbook([[PROSE]])])
def test_strict_open_xml_is_named(make, read):
    names = b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"
    with pytest.raises(InputError, match=r"Strict Open XML.*Word Document.*Excel Workbook"):
        read(changed(make(), "_rels/.rels", lambda xml: xml.replace(*names)), "file")


def lines(*records):
    return "\n".join(map(json.dumps, records))


ITEMS = [{"id": "x", "title": "", "body": FLOWERS}, {"id": "y", "body": SEED}, {"id": "z", "body": SPROUT}]
RANKED = {"ranker": {"rank": ["y", "z", "x"]}}
GUESSED = [{"result": [{"value": {"ranker": {"rank": ["x", "y", "z"]}}}]}]
TOOLS = {
    "Label Studio": json.dumps([{"id": 7, "annotations": [{"result": []}], "data": {"text": PROSE}}]),
    "Label Studio, one task": json.dumps({"id": 7, "annotations": [{"result": []}], "data": {"text": PROSE}}),
    "Label Studio, ranked": json.dumps(
        [{"id": 7, "annotations": [{"result": [{"value": RANKED}]}], "predictions": GUESSED, "data": {"items": ITEMS}}]
    ),
    "JSON-MIN": json.dumps([{"items": ITEMS, "id": 7, "rank": [RANKED], "annotator": 1, "annotation_id": 3}]),
    "Label Studio, CSV": table(
        [["annotation_id", "id", "items", "rank"], [3, 7, json.dumps(ITEMS), json.dumps(RANKED)]]
    ),
    "Label Studio, titles": lines({"id": 7, "items": [{"id": text[:4], "title": text} for text in GARDEN]}),
    "doccano": lines({"id": 7, "text": PROSE, "label": [[0, 4, "PER"]], "Comments": []}),
    "doccano, older": lines({"id": 7, "data": PROSE, "label": ["story"]}),
    "Prodigy": lines({"id": 7, "tokens": [{"text": "Mira", "id": 0}], "text": PROSE, "_task_hash": 1, "meta": {}}),
    "Argilla": json.dumps([{"id": "7", "fields": {"text": PROSE}, "metadata": {}, "responses": {}}]),
    "Argilla, older": lines({"text": None, "inputs": {"text": PROSE}, "external_id": 7}),
    "Hugging Face": json.dumps(
        {"features": [{"name": "sentences"}], "rows": [{"row_idx": 7, "row": {"sentences": GARDEN}}]}
    ),
    "Hugging Face, CSV": table([["id", "sentences"], [7, f"[{SEED!r} {SPROUT!r}\n {FLOWERS!r}]"]]),
}


@pytest.mark.parametrize("tool", TOOLS)
def test_the_files_of_annotation_tools(tool, true_passages):
    assert true_passages(TOOLS[tool]) == [GARDEN]
    assert read_tasks(TOOLS[tool].encode(), "file").entries[0].key == "7"


def as_json(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


SHAPES = {
    "csv": table,
    "xlsx": workbook,
    "json": lambda rows: json.dumps(as_json(rows)),
    "jsonl": lambda rows: lines(*as_json(rows)),
}


def placed(header, places):
    return [header, *(["a", place, text] for place, text in zip(places, [SPROUT, SEED, FLOWERS], strict=True))]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("header", "places"),
    [
        ("id position sentence", [2.0, 1.0, 3.0]),
        ("id sentence_index text", [1, 0, 2]),
        ("story_id step text", [2, 1, 10]),
        ("story No. sentence", ["2.", "1.", "3."]),
        ("doc_id seq sentence", ["2,0", "1,0", "3,0"]),
        ("id correct_order sentence", ["2nd", "1st", "3rd"]),
        ("id gold_order sentence", [2, 1, 3]),
        ("id sent_id sentence", ["s2", "s1", "s3"]),
    ],
)
def test_positions_count_and_not_the_files_order(shape, header, places, true_passages):
    assert true_passages(SHAPES[shape](placed(header.split(), places))) == [GARDEN]


def test_positions_without_a_header_or_inside_a_record(true_passages):
    rows = placed(["id", "position", "text"], [2, 1, 3])
    assert true_passages(table(rows[1:], delimiter="\t")) == [GARDEN]
    assert true_passages(lines({"sentences": as_json(rows)})) == [GARDEN]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("places", [[2, None, 3], [2, 2.0, 3], ["second", "first", "third"]])
def test_a_bad_position_is_named(shape, places, true_passages):
    with pytest.raises(InputError, match=r"(line|row) \d.*(no number as its position|a second sentence 2)"):
        true_passages(SHAPES[shape](placed(["id", "position", "sentence"], places)))


STYLES = ["{n}. ", "({a}) ", "S{n}: ", "{A}) ", "{A}. ", "Step {n}: ", "[{n}] ", "{n} ", "• ", "- ", "• {n}) "]


def labelled(style, texts=BAKING):
    return [style.format(n=at + 1, a="abcde"[at], A="ABCDE"[at]) + text for at, text in enumerate(texts)]


@given(st.sampled_from(STYLES), st.permutations(range(5)))
def test_a_run_of_labels_comes_off_in_any_order(style, order):
    assert without_labels([labelled(style)[at] for at in order]) == [BAKING[at] for at in order]


@pytest.mark.parametrize(
    "items",
    [
        ["3. Oktober ist ein Feiertag.", "4. Oktober ist keiner."],
        ["1. Mai: Wir fahren los.", "2. Mai: Es regnet.", "3. Mai: Wir kommen an."],
        ["J. Smith came.", "K. Jones left.", "L. Brown stayed."],
        ["A. Lincoln spoke.", "B. Franklin wrote."],
        ["A: Hello.", "B: Hi.", "A: Bye."],
        ["1. Tom ran.", "He fell.", "He cried."],
        ["2 Americans won.", "3 Germans lost.", "4 Poles drew."],
        ["1.5 litres went in.", "2.5 litres came out."],
        ["-5 was the low.", "-3 was the high."],
    ],
)
def test_what_only_looks_like_labels_stays(items):
    assert without_labels(items) == items


@pytest.mark.parametrize("style", STYLES[:3] + STYLES[-3:-2])
@pytest.mark.parametrize("form", ["jsonl", "roc", "eos", "tsv", "sind", "a sentence a line"])
def test_labels_come_off_a_corpus(form, style, true_passages):
    assert true_passages(FORMS[form]([labelled(style)] * 2)) == [BAKING] * 2


def test_labels_in_paragraphs_and_in_a_gold_order(true_passages):
    assert true_passages(lines({"sentences": [labelled("{n}. ", GARDEN), labelled("{n}. ")]})) == [GARDEN + BAKING]
    assert true_passages(lines({"items": labelled("({a}) ", GARDEN)[::-1], "gold": "a b c"})) == [GARDEN]


def test_the_models_and_pupils_read_no_labels_and_users_get_their_own(tmp_path):
    reading = Reading(None, items := labelled("{n}. "))
    assert (reading.items, reading.passes.items) == (items, Reading(None, BAKING).passes.items)
    assert Exercise(items) == Exercise(BAKING)
    (path := tmp_path / "file").write_text(lines(items))
    assert next(order_file(path, Alphabetical())).result.items == ordered_items(path.read_bytes()) == items


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("line", "title", "text"),
    [
        ("1. The seed", "The seed", PROSE),
        ("1. The seed", "The seed", "\n".join(GARDEN)),
        ("Why do seeds grow?", "Why do seeds grow?", PROSE),
        ("2) Why do seeds grow?", "Why do seeds grow?", "\n".join(GARDEN)),
        ("Why do seeds grow?", "Why do seeds grow?", "\n".join(labelled("{n}. ", GARDEN))),
        ("## Seeds. A diary.", "Seeds. A diary.", PROSE),
    ],
)
def test_a_title_is_neither_a_sentence_nor_lost(line, title, text, gap, true_passages):
    assert read_passages(f"{line}{gap}{text}") == ([Exercise(GARDEN, title)], [])
    assert true_passages(f"{line}{gap}{text}\n\n" * 2) == [GARDEN] * 2
    assert parse(f"{line}{gap}{text}").items == GARDEN


def test_words_headings_are_titles():
    heading, run_in = HEADING.format(""), HEADING.format("<w:rPr><w:vanish/><w:specVanish/></w:rPr>")
    data = word(heading + run("It grew."), run(PROSE), run_in + run("The cake. "), run(" ".join(BAKING)))
    assert read_passages(data, "a.docx") == ([Exercise(GARDEN, "It grew."), Exercise(BAKING, "The cake.")], [])
    data = word(run("Why?"), run(PROSE), run("2. The cake"), run(" ".join(BAKING)))
    assert read_passages(data, "a.docx") == ([Exercise(GARDEN, "Why?"), Exercise(BAKING, "The cake")], [])
    passage = parse(read_passage(io.BytesIO(word(heading + run("The seed"), run(PROSE))), "a.docx"))
    assert (passage.items, passage.notes) == (GARDEN, ["Left out: # The seed"])


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
@pytest.mark.parametrize(
    "first", ["Would it ever grow?", "Tom labelled every box and arranged them by size.", "What a year it was!"]
)
def test_a_story_keeps_its_first_line(first, gap, true_passages):
    assert true_passages(text := gap.join([first, *GARDEN])) == [parse(text).items] == [[first, *GARDEN]]


def test_only_a_command_is_left_out_as_an_instruction():
    story = "Tom labelled every box. He arranged them in the right order."
    found = read_tasks(f"Put the sentences in order.\n\n{PROSE}\n\n{story}".encode(), "file")
    assert [" ".join(entry.sentences) for entry in found.entries] == [PROSE, story]
    assert found.left_out == ["Put the sentences in order."]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("number", ["{}. ", "{}) ", "({}) ", "Q{}. "])
def test_a_passage_loses_its_number(number, gap, true_passages):
    assert true_passages(number.format(1) + PROSE + gap + number.format(2) + " ".join(BAKING)) == [GARDEN, BAKING]
    assert parse(number.format(2) + PROSE).items == GARDEN


def test_a_short_passage_is_split_in_the_language_of_its_file(true_passages):
    long = ["Die Kinder gingen gestern zusammen in den Wald.", "Dort fanden sie viele schöne Pilze und Beeren."]
    short = ["Er kam am 3. Tag.", "Tom las."]
    text = f"{' '.join(long)}\n\n{' '.join(short)}"
    assert [paragraph.items for paragraph in read_document(text).paragraphs] == [long, short]
    for content in (
        text,
        table([["text"], *zip(text.split("\n\n"))]),
        lines(*({"text": t} for t in text.split("\n\n"))),
    ):
        assert true_passages(content) == [long, short]


def filled(data, part, mark, filler):
    return changed(data, part, lambda xml: xml.replace(mark, mark + filler, 1))


SHEET = "xl/worksheets/sheet1.xml", b"<sheetData>"
FILLER = {
    "paragraphs": lambda: filled(word(), "word/document.xml", b"<w:body>", b"<w:p/>" * 120_000),
    "runs": lambda: filled(word(), "word/document.xml", b"<w:body>", b"<w:p>" + b"<w:r/>" * 900_000 + b"</w:p>"),
    "an attribute": lambda: filled(word(), "word/document.xml", b"<w:body>", b'<w:p a="%s"/>' % (b"0" * 15_000_000)),
    "cells": lambda: filled(workbook([["a"]]), *SHEET, b"<row>%s</row>" % (b"<c/>" * 900_000)),
    "styles": lambda: filled(workbook([["a"]]), "xl/styles.xml", b"</fonts>", b"<xf/>" * 900_000),
    "a far cell": lambda: filled(workbook([]), *SHEET, b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    "empty lists": lambda: gzip.compress(b"[" + b"[]," * 900_000 + b"[]]"),
    "one long entry": lambda: gzip.compress(b'{"sentences": [' + b"[]," * 900_000 + b"[]]}"),
    "nesting": lambda: gzip.compress(b'{"sentences": ' + b"[" * 900_000),
    "blank lines": lambda: gzip.compress(b"\n" * 1_000_000) * 21,
    "empty rows": lambda: gzip.compress(b"id,text\n") + gzip.compress(b",,,\n" * 250_000) * 21,
    "titles": lambda: gzip.compress(b"a\n\n\n" * 11_000),
    "one line": lambda: gzip.compress(b"a" * 1_000_000) * 30,
    "one passage": lambda: gzip.compress(b"a\n" * 110_000),
    "parts": lambda: zipped(dict.fromkeys(map(str, range(10_001)), "")),
}


@pytest.mark.parametrize("kind", FILLER)
def test_a_small_file_of_filler_is_refused(kind, tmp_path):
    (path := tmp_path / "file").write_bytes(data := FILLER[kind]())
    with pytest.raises(InputError, match=r"limit|over 2,000,000"):
        list(read_corpus(path))
    with pytest.raises(InputError, match="limit"):
        read_tasks(data, "file")
    if zipfile.is_zipfile(path) and "word/document.xml" in parts(data):
        with pytest.raises(InputError, match="limit"):
            read_document(data, "a.docx")


def test_filler_in_a_trace_or_a_draft_is_refused():
    with pytest.raises(InputError, match="limit for a trace"):
        trace_file.loads(b'{"format": 2, "runs": [' + b"[]," * 200_000 + b"[]]}")
    for text in ("-\n" * 100_000, PROSE + "[*" * 100_000):
        with pytest.raises(InputError, match="limit"):
            read_document(text, "a.md")


def test_excels_million_empty_rows_cost_nothing(true_passages):
    assert true_passages(gzip.compress(f"id,text\na,{PROSE}\n".encode() + b",\r\n" * 1_048_574)) == [GARDEN]


def test_a_title_goes_though_the_last_stop_is_missing():
    assert parse(f"1. The seed\n{PROSE[:-1]}").items == [SEED, SPROUT, FLOWERS[:-1]]
