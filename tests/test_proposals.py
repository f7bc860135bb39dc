"""The four kinds of finding, from Python and in `sentorder score`, with a stand-in for the models."""

import json
from itertools import permutations
from pathlib import Path

import pytest
from fake_checks import ALL_KINDS, MENDED, PLANTED, FakeOrderer

import sentorder
from sentorder import InputError, open_document, read_document
from sentorder.cli import main

WITHOUT_STRAY = MENDED.replace(" Octopuses bathe.", "")


def proposals_of(document, orderer):
    return [proposal for finding in list(document.check(orderer, **ALL_KINDS)) for proposal in finding.proposals]


def test_proposals_can_be_accepted_in_any_order_and_undone():
    document = read_document(PLANTED)
    proposals = proposals_of(document, FakeOrderer())
    kinds = [(proposal.kind, round(proposal.probability, 2)) for proposal in proposals]
    assert kinds == [("elsewhere", 0.81), ("sentence", 0.7), ("stray", 0.9), ("break", 0.8), ("paragraph", 0.7)]
    for order in permutations(proposals):
        for proposal in order:
            proposal.accept()
        assert document.text == WITHOUT_STRAY
        with pytest.raises(InputError, match="decided"):
            order[0].accept()
        assert all(document.undo() for _ in order) and document.text == PLANTED


def test_only_what_has_changed_is_read_again_and_a_refusal_lasts():
    document, orderer = read_document(PLANTED), FakeOrderer()
    elsewhere, sentence, stray, *_ = proposals_of(document, orderer)
    assert [len(asked) for asked in orderer.asked[:7]] == [4, 2, 3, 3, 3, 2, 6]
    assert orderer.asked[7:] == [("Owls bathe.", 5), ("Octopuses bathe.", 5)]
    orderer.asked.clear()
    elsewhere.reject()
    sentence.accept()
    assert [proposal.kind for proposal in proposals_of(document, orderer)] == ["stray", "break", "paragraph"]
    assert [asked[0][:4] for asked in orderer.asked] == ["Bees", "Pigs", "Bees"]  # pinned; mended; their section
    stray.reject()
    assert document.undo() and stray.is_open


def test_a_stray_that_is_kept_no_longer_hides_a_move():
    document, orderer = read_document("Pigs bathe. Pigs arrive. Octopuses chat."), FakeOrderer()
    proposals_of(document, orderer)[0].reject()
    assert [proposal.kind for proposal in proposals_of(document, orderer)] == ["sentence"]


@pytest.fixture
def score(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(sentorder, "Orderer", lambda *_: FakeOrderer(), raising=False)
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(PLANTED)

    def run(*arguments):
        with pytest.raises(SystemExit) as exit_info:
            main(["score", "a.txt", "--paragraph-order", "--missing-breaks", *arguments])
        assert not exit_info.value.code
        return capsys.readouterr()

    return run


def test_score_lists_each_kind_and_deletes_nothing_unasked(score):
    out, err = score("--output", "b.txt")
    assert [line for line in out.splitlines() if "Weak join" not in line] == [
        "Paragraph 1",
        "  Move sentence 3 to paragraph 2, after sentence 1 (81%): “Owls bathe.”",
        "Paragraph 3",
        "  Move sentence 1 after sentence 3 (70%): “Pigs chat.”",
        "    “Pigs” in sentence 1 seems to point back to sentence 3.",
        "Paragraph 4",
        "  Remove sentence 2, which seems to belong nowhere (90%): “Octopuses bathe.”",
        "Paragraph 5",
        "  Start a new paragraph at sentence 2 (80%): “Yaks bathe anew.”",
        "Paragraphs 1 to 6",
        "  Move paragraph 6 before paragraph 1 (70%): “Ants arrive. Ants bathe.”",
        "5 places to look at.",
    ]
    assert err == "Saved b.txt, with 4 changes.\nLeft in: 1 stray sentence. Add --remove-strays to delete strays.\n"
    assert Path("b.txt").read_text() == MENDED
    score("--output", "c.txt", "--remove-strays")
    assert Path("c.txt").read_text() == WITHOUT_STRAY
    assert "with a comment: 1 stray" in score("--output", "d.docx", "--track-changes").err
    assert [p.text for p in open_document("d.docx").paragraphs] == MENDED.split("\n\n")


def test_the_json_has_the_proposals_and_the_options_leave_kinds_out(score):
    report = json.loads(score("--json", "--no-paragraph-order", "--no-missing-breaks").out)
    elsewhere, sentence, stray = (one for paragraph in report["paragraphs"] for one in paragraph["proposals"])
    assert (elsewhere["home"], elsewhere["position"], sentence["cue"]["referent"]) == ("Paragraph 2", 1, 2)
    assert stray == {"kind": "stray", "item": 1, "text": "Octopuses bathe.", "probability": 0.9}
    assert (report["coherence"], report["sections"], report["paragraphs"][3]["strays"]) == (0.5, [], [1])
