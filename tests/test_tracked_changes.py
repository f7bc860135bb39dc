"""Tracked changes, as pandoc reads them: rejecting all gives the original, and accepting all the mended draft."""

import io
import shutil
import subprocess
from collections import Counter
from random import Random

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fake_checks import ALL_KINDS, MENDED, PLANTED, FakeOrderer
from test_documents import changed_at_random
from test_documents_word import BEGIN, FINISH, cap, draft, ending, parts, run, saved
from texts import BAKING, GARDEN

from sentorder import read_document
from sentorder.files.word import W

SEED, SPROUT, FLOWERS = GARDEN
EARLIER = (
    f'<w:ins w:id="1" w:author="A">{run("waded")}</w:ins>'
    '<w:del w:id="2" w:author="A"><w:r><w:delText>dug</w:delText></w:r></w:del>'
)
SUPER = '<w:vertAlign w:val="superscript"/>'
needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")


def as_pandoc_reads(data, decision):
    command = ["pandoc", "-f", "docx", "-t", "markdown", "--wrap=none", f"--track-changes={decision}"]
    text = subprocess.run(command, input=data, capture_output=True, check=True).stdout.decode()
    return text.replace("\\\n", " ")  # pandoc drops a line break that stands beside a tracked paragraph mark


def check_markup(data):
    """The rules that Word holds a file to, and pandoc does not."""
    body = docx.Document(io.BytesIO(data)).element
    tags = ["ins", "del", "moveFrom", "moveTo", "moveFromRangeStart", "moveToRangeStart", "rPrChange"]
    ids = [change.get(f"{W}id") for change in body.iter(*(W + tag for tag in tags))]
    assert len(ids) == len(set(ids))
    once = ["footnoteReference", "commentReference", "commentRangeStart", "commentRangeEnd", "bookmarkStart"]
    assert all(count == 1 for tag in once for count in Counter(body.xpath(f"//w:{tag}/@w:id")).values())
    names = [sorted(body.xpath(f"//w:move{side}RangeStart/@w:name")) for side in ("From", "To")]
    assert names[0] == names[1] == sorted(set(names[0]))
    inside = None
    for part in body.iter(
        *(f"{W}move{side}{end}" for side in ("From", "To") for end in ("", "RangeStart", "RangeEnd"))
    ):
        if part.tag.endswith("Start"):
            assert inside is None
            inside = part
        elif part.tag.endswith("End"):
            assert inside.get(f"{W}id") == part.get(f"{W}id")
            inside = None
        elif part.getparent().tag != f"{W}rPr":
            assert inside.tag.startswith(part.tag)
    assert not body.xpath("//w:del//w:t | //w:moveFrom//w:delText | //w:moveTo//w:hyperlink | //w:ins//w:hyperlink")
    assert not body.xpath("//w:p/w:pPr[preceding-sibling::*] | //w:r/w:r | //w:p/w:t")
    return body


def note(number):
    return f'<w:r><w:footnoteReference w:id="{number}"/></w:r>'


def rich_draft():
    return draft(
        run(SEED, "<w:b/>") + note(1) + run(f" {SPROUT}") + note(2) + run(" It grew tall"),
        run(f"{BAKING[0]} ")
        + f'<w:hyperlink w:anchor="x">{run("The shop")}</w:hyperlink>'
        + run(" was shut. He left."),
        run(FLOWERS, "<w:i/>") + note(3),
        '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' + run("More"),
        run("Ants hid. Bees flew.") + "<w:r><w:br/></w:r>" + run("Cats ran. Dogs sat."),
        cap("E"),
        run("els swam. Frogs sang."),
        ending('<w:del w:id="7" w:author="A"/>') + run("Goats "),
        run("ate. Hens slept."),
        run("Ibises ") + EARLIER + run(". Jays called. ") + BEGIN + run("Kites") + FINISH + run(" rose."),
        footnotes=["Separator", "On the seed", "On May", "On July"],
    )


# Not every seed will do: where a tracked paragraph mark goes, pandoc puts the text before it into the next
# paragraph's first footnote.
@needs_pandoc
@pytest.mark.parametrize("seed", range(0, 12, 2))
def test_any_changes_can_be_rejected_and_accepted(seed):
    document = rich_draft()
    original = document.to_bytes()
    changed_at_random(document, Random(seed), 1 + seed)
    check_markup(tracked := document.to_tracked_bytes())
    assert as_pandoc_reads(tracked, "reject") == as_pandoc_reads(original, "reject")
    assert as_pandoc_reads(tracked, "accept") == as_pandoc_reads(document.to_bytes(), "accept")


@needs_pandoc
def test_open_proposals_and_accepted_ones_are_tracked_and_a_stray_gets_a_comment(tmp_path):
    document = read_document(f"## Notes & <b>more</b>\n\n{PLANTED}".replace("Owls bathe", "[Owls](/o) *bathe*"), "a.md")
    found = {p.kind: p for finding in document.check(FakeOrderer(), **ALL_KINDS) for p in finding.proposals}
    found["sentence"].accept()
    found["break"].reject()
    before = document.text
    document.save_tracked(tmp_path / "a.docx", found.values())
    assert (document.text, found["elsewhere"].is_open) == (before, True)
    body = check_markup(tracked := (tmp_path / "a.docx").read_bytes())
    for decision, text in [("reject", PLANTED), ("accept", MENDED.replace("Yaks arrive.\n\n", "Yaks arrive. "))]:
        expected = f"## Notes & more\n\n{text}\n".replace("Owls bathe", "[Owls](/o) *bathe*")
        assert as_pandoc_reads(tracked, decision).replace("[](/o)", "") == expected
    assert (len(body.xpath("//w:moveToRangeStart")), body.xpath("//w:ins | //w:del")) == (3, [])
    (comment,) = docx.Document(io.BytesIO(tracked)).comments
    assert comment.text.startswith("“Octopuses bathe.” does not seem to belong") and "90%" in comment.text
    assert body.xpath("//w:commentRangeStart/following-sibling::w:r[1]//w:t/text()") == ["Octopuses bathe."]


def test_a_comment_and_a_footnote_stand_on_both_sides_of_a_move_and_a_bookmark_on_one():
    word = docx.Document(io.BytesIO(draft(run(f"{SEED} "), run(BAKING[0]), footnotes=["-", "On May"]).to_bytes()))
    word.add_comment(word.paragraphs[0].add_run(SPROUT), "Really?", "Editor")
    bookmark = '<w:bookmarkStart w:id="9" w:name="x"/><w:bookmarkEnd w:id="9"/>'
    field = f'<w:fldSimple w:instr="REF x"><w:sdt><w:sdtContent>{run("1", SUPER)}</w:sdtContent></w:sdt></w:fldSimple>'
    word.paragraphs[0]._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{note(1)}{bookmark}{field}</w:p>"))
    document = read_document(saved(word), "a.docx")
    document.paragraphs[0].move_to(1, document.paragraphs[1], 1)
    body = check_markup(tracked := document.to_tracked_bytes())
    comments = {str(one.comment_id): (one.author, one.text) for one in docx.Document(io.BytesIO(tracked)).comments}
    notes = {
        note.get(f"{W}id"): next(note.iter(f"{W}t", f"{W}delText")).text
        for note in parse_xml(parts(tracked)["word/footnotes.xml"])
    }
    for side in ("moveFrom", "moveTo"):
        assert [comments[n] for n in body.xpath(f"//w:{side}//w:commentReference/@w:id")] == [("Editor", "Really?")]
        assert [notes[n] for n in body.xpath(f"//w:{side}//w:footnoteReference/@w:id")] == ["On May"]
        assert body.xpath(f"//w:{side}//w:instrText/text()") == ["REF x"]
    assert len(body.xpath("//w:bookmarkStart")) == 1
    assert read_document(tracked, "b.docx").text == document.text


def test_a_break_is_one_inserted_mark_and_the_section_still_ends_once():
    document = draft(f"<w:pPr><w:jc w:val='center'/><w:sectPr/></w:pPr>{run(' '.join(GARDEN))}")
    document.paragraphs[0].split(1)
    first, second = check_markup(document.to_tracked_bytes()).xpath("//w:p")
    assert [e.tag.removeprefix(W) for e in first.pPr.iter()] == ["pPr", "jc", "rPr", "ins"]
    assert [e.tag.removeprefix(W) for e in second.pPr.iter()] == ["pPr", "jc", "sectPr"]
    assert (first.text, second.text) == (f"{SEED} ", f"{SPROUT} {FLOWERS}")
