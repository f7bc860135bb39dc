"""Word drafts: a moved sentence keeps all that belongs to it, and the rest of the file stays as it was."""

import io
import zipfile
from itertools import pairwise

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import BAKING, GARDEN

from sentorder import InputError, read_document

SEED, SPROUT, FLOWERS = GARDEN


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def saved(word):
    word.save(stream := io.BytesIO())
    return stream.getvalue()


def draft(*paragraphs, footnotes=None):
    word = docx.Document()
    if footnotes:
        notes = "".join(
            f'<w:footnote w:id="{n}"><w:p>{run(text)}</w:p></w:footnote>' for n, text in enumerate(footnotes)
        )
        content = f"<w:footnotes {nsdecls('w')}>{notes}</w:footnotes>".encode()
        part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, content)
        word.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    for content in paragraphs:
        word.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w', 'r')}>{content}</w:p>"))
    return read_document(saved(word), "a.docx")


def reopened(document):
    return docx.Document(io.BytesIO(document.to_bytes()))


def outline(document):
    """The first paragraph's text, with the name of each thing that is not text in its place."""
    names = ((element.tag.partition("}")[2], element) for element in reopened(document).paragraphs[0]._p.iter())
    return "".join(e.text if name == "t" else f"<{name}>" for name, e in names if name not in ("p", "r", "rPr"))


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_headings_lists_tables_and_other_parts_stay():
    word = docx.Document()
    word.add_heading("Beans. A diary.")
    word.add_paragraph(f"{FLOWERS} {SPROUT}").alignment = 1
    word.add_paragraph("")
    word.add_paragraph(SEED)
    for style in ("List Bullet", "List Number", "Quote", "Caption"):
        word.add_paragraph("Dig first. Then sow.", style)
    word.add_paragraph("• Typed by hand. Still a list.")
    word.add_table(1, 1).cell(0, 0).text = "It rained. We stayed in."
    word.add_paragraph(" ".join(BAKING))
    document = read_document(original := saved(word), "a.docx")
    assert [paragraph.items for paragraph in document.paragraphs] == [[FLOWERS, SPROUT], [SEED], BAKING]
    assert document.to_bytes() == original
    document.paragraphs[0].move(1, 0)
    document.sections[0].move(1, 0)
    before, after = ([child.xml for child in version.element.body] for version in (word, reopened(document)))
    assert (after[0], after[1], after[2], after[4:]) == (before[0], before[3], before[2], before[4:])
    moved = reopened(document).paragraphs[3]
    assert (moved.text, moved.alignment) == (f"{SPROUT} {FLOWERS}", 1)
    old, new = parts(original), parts(document.to_bytes())
    assert [name for name in old if old[name] != new[name]] == ["word/document.xml"]
    assert document.text.startswith(f"Beans. A diary.\n\n{SEED}\n\n{SPROUT} {FLOWERS}\n\n")


@settings(max_examples=20)
@given(st.lists(st.integers(1, 57), unique=True, max_size=8), st.permutations(range(3)))
def test_every_letter_keeps_its_formatting_however_the_runs_fall(cuts, order):
    text, edges = " ".join(GARDEN), [0, *sorted(cuts), None]
    pieces = [text[start:end] for start, end in pairwise(edges)]
    document = draft("".join(run(piece, f'<w:sz w:val="{20 + 2 * size}"/>') for size, piece in enumerate(pieces)))
    sizes = [10 + size for size, piece in enumerate(pieces) for _ in piece]
    document.paragraphs[0].arrange(order)
    (paragraph,) = reopened(document).paragraphs
    assert paragraph.text == " ".join(GARDEN[index] for index in order)
    places = [text.index(GARDEN[index]) + offset for index in order for offset in range(len(GARDEN[index]))]
    letters = [r.font.size.pt for r in paragraph.runs for letter in r.text if letter != " "]
    assert letters == [sizes[place] for place in places if text[place] != " "]


NOTE = '<w:r><w:footnoteReference w:id="2"/></w:r>'
START = '<w:commentRangeStart w:id="1"/>'
END = '<w:commentRangeEnd w:id="1"/><w:r><w:commentReference w:id="1"/></w:r>'
OPENS, CLOSES = "<commentRangeStart>", "<commentRangeEnd><commentReference>"
BEGIN, FINISH = (f'<w:r><w:fldChar w:fldCharType="{sign}"/></w:r>' for sign in ("begin", "end"))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (run(SPROUT) + NOTE + run(f" {SEED}"), f"{SEED} {SPROUT}<footnoteReference>"),
        (
            run(SPROUT) + run("12", '<w:vertAlign w:val="superscript"/>') + run(f" {SEED}"),
            f"{SEED} {SPROUT}<vertAlign>12",
        ),
        (
            f'<w:hyperlink w:anchor="x">{run(f"{SPROUT} Mira")}</w:hyperlink>{run(" sowed.")}',
            f"<hyperlink>Mira sowed. <hyperlink>{SPROUT}",
        ),
        (START + run(f"{SPROUT} {FLOWERS}") + END + run(f" {SEED}"), f"{SEED} {OPENS}{SPROUT} {FLOWERS}{CLOSES}"),
        (START + run(f"{SPROUT} {SEED}") + END, f"{OPENS}{SEED} {SPROUT}{CLOSES}"),
        (
            BEGIN + run(f"{SPROUT} {FLOWERS}") + FINISH + run(f" {SEED}"),
            f"{SEED} <fldChar>{SPROUT} {FLOWERS}<fldChar>",
        ),
        (
            f'{run("It ")}<w:del w:id="4"><w:r><w:delText>died. It </w:delText></w:r></w:del>{run(f"grew. {SEED}")}',
            f"{SEED} It <del><delText>grew.",
        ),
        (f"<w:r><w:tab/><w:t>{SPROUT} {SEED}</w:t></w:r>", f"<tab>{SEED} {SPROUT}"),
        (
            f"<w:r><w:t>{SPROUT} {SEED}</w:t><w:br/><w:t>{FLOWERS}</w:t></w:r>",
            f"{SEED} {SPROUT}<br>{FLOWERS}",
        ),
    ],
    ids=["footnote", "raised", "link", "comment", "whole comment", "field", "deletion", "indent", "line break"],
)
def test_a_sentence_takes_its_marks_along(content, expected):
    document = draft(content)
    document.paragraphs[0].arrange([1, 0])
    assert outline(document) == expected


def test_footnotes_are_stored_in_the_order_of_their_marks():
    content = run(SPROUT) + NOTE.replace('"2"', '"1"') + run(f" {SEED}") + NOTE
    document = draft(content, footnotes=["Separator", "On May", "On the seed"])
    document.paragraphs[0].move(1, 0)
    assert reopened(document).element.xpath("//w:footnoteReference/@w:id") == ["1", "2"]
    notes = parse_xml(parts(document.to_bytes())["word/footnotes.xml"])
    stored = [(*note.attrib.values(), note[0].text) for note in notes]
    assert stored == [("0", "Separator"), ("1", "On the seed"), ("2", "On May")]


def test_a_sentence_takes_its_footnote_and_comment_to_another_paragraph_and_a_removed_one_leaves_no_note():
    first = run(SEED) + NOTE.replace('"2"', '"1"') + run(" ") + START + run(SPROUT, "<w:b/>") + END + NOTE
    document = draft(run(FLOWERS), first + run(f" {BAKING[0]}"), footnotes=["Separator", "On the seed", "On May"])
    target, source = document.paragraphs
    source.move_to(1, target, 0)
    source.remove(0)
    assert outline(document) == f"{OPENS}<b>{SPROUT}{CLOSES}<footnoteReference> {FLOWERS}"
    assert reopened(document).element.xpath("//w:footnoteReference/@w:id") == ["1"]
    notes = parse_xml(parts(document.to_bytes())["word/footnotes.xml"])
    assert [(*note.attrib.values(), note[0].text) for note in notes] == [("0", "Separator"), ("1", "On May")]


def test_a_split_follows_the_authors_empty_lines_and_half_a_comment_stays_in_its_paragraph():
    document = draft(run(f"{SEED} {SPROUT} ") + START + run(FLOWERS), "", run(BAKING[0]) + END)
    rest = document.paragraphs[0].split(1)
    assert [paragraph.text for paragraph in reopened(document).paragraphs] == [SEED, "", rest.text, "", BAKING[0]]
    with pytest.raises(InputError, match="a comment or bookmark reaches beyond it"):
        rest.move_to(1, document.paragraphs[-1], 1)


def test_a_divided_tracked_change_stays_tracked_and_a_new_sentence_is_plain():
    tracked = f'<w:ins w:id="1" w:author="A">{run(f"{SEED} {SPROUT}", "<w:b/>")}</w:ins>'
    document = draft(tracked + run(f" {FLOWERS}", '<w:sz w:val="30"/>'))
    document.paragraphs[0].insert(1, "Rain & sun <came>.")
    paragraph = reopened(document).paragraphs[0]
    assert paragraph._p.xpath("w:ins//w:t/text()") == [SEED, SPROUT]
    assert len(set(paragraph._p.xpath("w:ins/@w:id"))) == 2
    added = paragraph.runs[0]
    assert (added.text, added.bold, added.font.size.pt) == (" Rain & sun <came>. ", None, 15)


def test_paragraphs_that_hold_the_layout_together_do_not_move():
    prose = run(f"{SEED} {SPROUT}")
    document = draft(START + prose, prose + END, f"<w:pPr><w:sectPr/></w:pPr>{prose}", BEGIN + prose, prose + FINISH)
    assert (len(document.paragraphs), document.sections) == (3, [])


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        (run("It grew"), "It grew."),
        (run("It grew") + NOTE, "It grew.<footnoteReference>"),
        (run("It grew") + BEGIN + run(" (Lee 1990)") + FINISH, "It grew<fldChar> (Lee 1990)<fldChar>."),
        (
            run("It grew") + BEGIN + run("3", '<w:vertAlign w:val="superscript"/>') + FINISH,
            "It grew.<fldChar><vertAlign>3<fldChar>",
        ),
    ],
    ids=["plain", "footnote", "citation", "raised citation"],
)
def test_a_moved_last_sentence_gets_its_full_stop(last, expected):
    document = draft(run(f"{SEED} ") + last)
    document.paragraphs[0].move(1, 0)
    assert outline(document) == f"{expected} {SEED}"
    assert document.text.endswith(f" {SEED}") and "." in document.text.removesuffix(SEED)


def cap(letters, frame='w:dropCap="drop"'):
    return f"<w:pPr><w:framePr {frame}/></w:pPr>" + run(letters, '<w:sz w:val="120"/>')


def ending(mark, style="Normal"):
    return f'<w:pPr><w:pStyle w:val="{style}"/><w:rPr>{mark}</w:rPr></w:pPr>'


def reread(document):
    return [paragraph.items for paragraph in read_document(document.to_bytes(), "a.docx").paragraphs]


@pytest.mark.parametrize("frame", ['w:dropCap="drop"', 'w:dropCap="margin"', 'w:wrap="around"'])
@pytest.mark.parametrize(
    ("order", "letters"), [([1, 2, 0], "M"), ([0, 2, 1], "B"), (["“Écoute,” he said.", 0, 1, 2], "“É")]
)
def test_a_drop_cap_takes_the_new_first_letter(frame, order, letters):
    document = draft(cap("B", frame), run(f"{FLOWERS[1:]} {SEED} {SPROUT}"), run(BAKING[0]))
    paragraph = document.paragraphs[0]
    assert (paragraph.items, document.sections) == ([FLOWERS, SEED, SPROUT], [])
    paragraph.arrange(order)
    framed, body, _ = reopened(document).paragraphs
    assert (framed.text, framed.text + body.text) == (letters, paragraph.text)
    assert framed._p.xpath("w:pPr/w:framePr") and {r.font.size.pt for r in framed.runs} == {60}
    assert {r.font.size for r in body.runs} == {None}
    assert reread(document) == [paragraph.items, [BAKING[0]]]
    assert document.text == f"{paragraph.text}\n\n{BAKING[0]}"


def test_a_drop_cap_takes_a_word_for_a_word_and_never_part_of_a_field():
    document = draft(cap("By"), run(f"{FLOWERS[2:]} {SEED} ") + BEGIN + run("Lee") + FINISH + run(" agrees."))
    document.paragraphs[0].arrange([1, 0, 2])
    assert reopened(document).paragraphs[0].text == "Mira"
    document.paragraphs[0].arrange([2, 0, 1])
    assert [paragraph.text for paragraph in reopened(document).paragraphs] == [f"Lee agrees. {FLOWERS} {SEED}"]


@pytest.mark.parametrize("mark", ["<w:vanish/>", "<w:vanish/><w:specVanish/>", '<w:del w:id="7" w:author="A"/>'])
@settings(max_examples=15)
@given(st.lists(st.integers(1, 57), unique=True, min_size=1, max_size=3), st.permutations(range(3)))
def test_an_unseen_paragraph_mark_moves_with_its_sentence(mark, cuts, order):
    *pieces, last = (" ".join(GARDEN)[start:end] for start, end in pairwise([0, *sorted(cuts), None]))
    document = draft(*(ending(mark) + run(piece) for piece in pieces), ending("") + run(last), run(BAKING[0]))
    assert [paragraph.items for paragraph in document.paragraphs] == [GARDEN, [BAKING[0]]]
    document.paragraphs[0].arrange(order)
    assert reread(document) == [[GARDEN[index] for index in order], [BAKING[0]]]
    marks = [bool(paragraph._p.xpath("w:pPr/w:rPr/*")) for paragraph in reopened(document).paragraphs]
    assert marks == [True] * len(cuts) + [False, False]


def test_a_heading_before_a_style_separator_stays_first_and_keeps_its_style_to_itself():
    document = draft(ending("<w:vanish/><w:specVanish/>", "Heading2") + run("Mira"), run(f"{SEED[4:]} {SPROUT}"))
    (paragraph,) = document.paragraphs
    assert (paragraph.items, paragraph.keeps_first) == ([SEED, SPROUT], True)
    paragraph.insert(2, FLOWERS)
    assert [p.text for p in reopened(document).paragraphs] == ["Mira", f"{SEED[4:]} {SPROUT} {FLOWERS}"]
    paragraph.move(1, 0)
    styles = [(p.text.strip(), p.style.name) for p in reopened(document).paragraphs]
    assert styles == [(SPROUT, "Normal"), ("Mira", "Heading 2"), (f"{SEED[5:]} {FLOWERS}", "Normal")]
    assert reread(document) == [[SPROUT, SEED, FLOWERS]]


def test_the_normal_style_is_no_heading_whether_or_not_it_is_named():
    document = draft(ending("<w:vanish/>", "Normal") + run("Mira"), run(f"{SEED[4:]} {SPROUT}"))
    assert not document.paragraphs[0].keeps_first
    document.paragraphs[0].move(1, 0)
    assert [p.text for p in reopened(document).paragraphs] == [f"{SPROUT} Mira", SEED[4:]]


def test_hidden_text_is_kept_but_not_read():
    hidden = "<w:vanish/>"
    document = draft(ending(hidden) + run("A key.", hidden), run(SPROUT) + run("Or June.", hidden) + run(f" {SEED}"))
    document.paragraphs[0].move(1, 0)
    assert reread(document) == [[SEED, SPROUT]]
    assert [paragraph.text for paragraph in reopened(document).paragraphs] == ["A key.", f"{SEED} {SPROUT}Or June."]
