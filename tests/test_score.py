"""Checking a document with the shipped models, from Python and with `sentorder score`."""

import io
import json
import re
import sys
from pathlib import Path

import pytest
from texts import BAKING, GARDEN

import sentorder
from sentorder.cli import main

MISPLACED = " ".join([BAKING[4], *BAKING[:4]])
DRAFT = f"# Two tales\n\n{' '.join(GARDEN)}\n\n{MISPLACED}\n"
MENDED = DRAFT.replace(MISPLACED, " ".join(BAKING))


@pytest.fixture
def score(orderer, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(sentorder, "Orderer", lambda *_: orderer, raising=False)
    monkeypatch.chdir(tmp_path)
    Path("tales.md").write_text(DRAFT)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as exit_info:
            main(["score", *arguments])
        return exit_info.value.code or 0, *capsys.readouterr()

    return run


def test_a_finding_is_accepted_once_and_a_new_sentence_finds_its_place(orderer):
    document = sentorder.read_document(DRAFT)
    good, doubtful = document.check(orderer, paragraph_order=False)
    good.accept()
    doubtful.accept(doubtful.check.moves[0])
    assert document.text == MENDED
    with pytest.raises(sentorder.InputError, match="Paragraph 2 has changed"):
        doubtful.accept()
    (gappy,) = sentorder.read_document(" ".join(BAKING[:2] + BAKING[3:])).paragraphs
    gappy.insert(gappy.place(orderer, BAKING[2])[0].position, BAKING[2])
    assert gappy.items == BAKING


def test_score_reports_and_writes_the_mended_copy(score):
    status, out, err = score("tales.md", "--no-paragraph-order", "--output", "mended.md")
    assert (status, err) == (0, "Saved mended.md, with 1 change.\n")
    assert "  Weak join between sentences 1 and 2\n" in out
    assert re.search(r"  Move sentence 1 after sentence 5 \(\d\d%\): “In the end, his sister", out)
    assert (Path("tales.md").read_text(), Path("mended.md").read_text()) == (DRAFT, MENDED)


def test_score_reads_an_item_a_line_and_prints_json(score):
    report = json.loads(score("--json", stdin="\n".join(GARDEN))[1])
    (paragraph,) = report["paragraphs"]
    assert (paragraph["items"], paragraph["weak_joins"], paragraph["moves"]) == (GARDEN, [], [])
    assert report["coherence"] == pytest.approx(paragraph["coherence"])


def test_score_can_mend_the_order_of_paragraphs(score):
    paragraphs = [" ".join(BAKING[:2]), " ".join(BAKING[2:4]), BAKING[4]]
    _, out, _ = score("--paragraph-order", "--output", "a.txt", stdin="\n\n".join(paragraphs[2:] + paragraphs[:2]))
    assert "Move paragraph 1 after paragraph 3" in out
    assert Path("a.txt").read_text() == "\n\n".join(paragraphs)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tales.md", "--output", "tales.md"], "is the original"),
        (["none.md"], "Cannot read"),
        (["tales.md", "--track-changes"], "needs --output"),
        (["tales.md", "--track-changes", "--output", "a.md"], "with .docx"),
        ([], "is empty"),
    ],
)
def test_bad_input_is_refused_before_the_models_load(score, monkeypatch, arguments, message):
    monkeypatch.setattr(sentorder, "Orderer", None)
    status, out, err = score(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
