"""Many passages. A toy orderer sorts items by their text; tests/test_cli.py has the shipped models."""

import csv
import gzip
import io
import json
import sys
import tracemalloc
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_corpus import FORMS, ROC, STORIES, sind

import sentorder
from sentorder import InputError, order_file
from sentorder.cli import main
from sentorder.options import Options
from sentorder.result import Result
from sentorder.search import Candidate, Step, Trace


class Alphabetical:
    def read_many(self, passages, **_):
        return (SimpleNamespace(solve=partial(self.order, passage)) for passage in passages)

    def order(self, passage, **options):
        order = tuple(sorted(range(len(passage.items)), key=passage.items.__getitem__))
        trace = Trace([Step([Candidate(order, {"proposer": 0.0}, kept=True)])])
        return replace(Result(passage.items, trace, 0.5, passage.labels, passage.notes), options=Options(**options))


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    path = tmp_path_factory.mktemp("batch") / "passages"

    def outcomes(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(order_file(path, Alphabetical(), **options))

    return outcomes


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.setitem(vars(sentorder), "Orderer", lambda *_: Alphabetical())  # setattr would import torch
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("Zoë ran.\n=1+1 is two.\n\nAlone.\n\nP. She sat.\nQ. He came.\n", "utf-8")

    def run(arguments):
        with pytest.raises(SystemExit) as ended:
            main(["batch", *arguments.split()])
        return ended.value.code or 0, *capsys.readouterr()

    return run


@pytest.mark.parametrize("form", FORMS)
def test_every_corpus_form(outcomes, form):
    assert [found.result.items for found in outcomes(gzip.compress(FORMS[form](STORIES).encode()))] == STORIES


def test_pastes_keep_their_labels_even_with_a_word_processors_tabs(outcomes):
    text = "[ ] Stir\n[ ] Boil\n\n\nArrange the sentences.\nA.\tShe sat.\nB.\tHe came.\n\n(i)\tZed.\n(ii)\tAbe.\n"
    found = [(one.id, one.result.sentences, one.result.answer) for one in outcomes(text)]
    assert found == [
        ("line 1", ["Boil", "Stir"], None),
        ("line 5", ["He came.", "She sat."], "B A"),
        ("line 9", ["Abe.", "Zed."], "ii i"),
    ]


def test_two_blank_lines_part_passages_of_paragraphs(outcomes):
    found = outcomes("Tom ran.\nHe fell.\n\nAnn sat.\n\n\nIt rained.\n\nDay came.", split="paragraphs")
    assert [one.result.text for one in found] == ["Ann sat.\n\nTom ran. He fell.", "Day came.\n\nIt rained."]


ROW = b'{"sentences": ["b", "a"]}\n'
TEXT = b"Tom ran. Ann sat.\n\n"


@pytest.mark.parametrize(
    ("head", "good", "bad", "cause"),
    [
        (b"", ROW, b"{oops\n", "not JSON"),
        (b"", ROW, b'{"sentences": ["a", 7]}\n', "list of strings"),
        (b"", ROW, b'{"sentences": ["a"]}\n', "only one sentence"),
        (b"", ROW, b"x" * 4_100_000 + b"\n", "over 2,000,000"),
        (ROC.encode(), b'1,T,a,"b, c",c,d,e\n', b'2,T,"a,b,c,d,e\n', "quoted cell"),
        (ROC.encode(), b"1,T,a,b,c,d,e\n", b'2,T,"a,b,c,d,e\n', "quoted cell"),
        (ROC.encode(), b"1,T,a,b,c,d,e\n", b"2,T,a\n", "3 cells"),
        (b"", b"a\tb\n", b"a\t\tb\n", "sentence 2 is empty"),
        (b"", TEXT, b"A line.\n" * 51 + b"\n", "limit is 50"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_passage_costs_no_other(outcomes, head, good, bad, cause):
    found = outcomes(head + good * 2 + bad + good * 2)
    assert [bool(one.result) for one in found] == [True, True, False, True, True]
    assert cause in found[2].error
    assert found[2].id == f"line {(head + good * 2).count(10) + 1}"


def test_a_stray_byte_costs_no_other_passage(outcomes):
    found = outcomes(ROW.replace(b"b", "é".encode() * 20_000) * 4 + ROW.replace(b"b", b"\x81") + ROW)
    assert [bool(one.result) for one in found] == [True] * 4 + [False, True]
    assert "broken character" in found[4].error


def test_a_story_with_a_bad_annotation_is_not_ordered_in_part(outcomes):
    bad, good = outcomes(sind([["a", "", "c"], ["e", "d"]]))
    assert ("sentence 2 is empty" in bad.error, good.id, good.result.sentences) == (True, "s1", ["d", "e"])


def test_a_cut_off_file_keeps_what_came_before(outcomes):
    first, rest = outcomes('[\n{"sentences": ["b", "a"]},\n{"sentences": ["c')
    assert (first.result.sentences, rest.id, "cut off" in rest.error) == (["a", "b"], "the rest", True)


@settings(max_examples=40)
@given(st.sampled_from(["jsonl", "roc", "eos", "paragraphs"]), st.text('{}[]",\t\\ a1.', max_size=12))
def test_any_line_of_junk_leaves_the_passages_around_it(outcomes, form, junk):
    text = FORMS[form](STORIES * 2)
    found = [one.result.items for one in outcomes(f"{text}\n\n{junk}\n\n{text}") if one.result]
    assert found[:4] == found[-4:] == STORIES * 2


def test_a_title_is_named_and_not_ordered(outcomes):
    (found,) = outcomes("The race\nTom ran home.\nAnn sat down.")
    assert (found.result.items, found.result.notes) == (["Tom ran home.", "Ann sat down."], ["Left out: The race"])


def test_memory_stays_flat(tmp_path, outcomes):
    outcomes(ROW)  # loads the libraries
    (tmp_path / "big").write_text((json.dumps({"sentences": ["b" * 9000, "a" * 9000]}) + "\n") * 300)
    tracemalloc.start()
    try:
        assert sum(bool(one.result) for one in order_file(tmp_path / "big", Alphabetical())) == 300
        assert tracemalloc.get_traced_memory()[1] < 1_000_000  # a fifth of the file
    finally:
        tracemalloc.stop()


def test_bad_options_and_empty_files_raise(outcomes):
    for text, options, cause in (
        (TEXT, {"effort": "x"}, "effort"),
        (TEXT, {"split": "x"}, "split"),
        ("\n", {}, "no p"),
    ):
        with pytest.raises(InputError, match=cause):
            outcomes(text, **options)


def test_the_command_reports_a_failure_and_keeps_its_place(run):
    status, out, err = run("in.txt")
    first, failed, last = out.split("\n\n")
    assert (status, first, last) == (2, "=1+1 is two.\nZoë ran.", "He came.\nShe sat.\n")
    assert failed.startswith("[Not ordered, line 4: There is only one sentence")
    assert err.startswith("line 4: Not ordered") and err.endswith("Ordered 2 passages; 1 could not be ordered.\n")


def test_the_outputs_name_chooses_its_form(run):
    printed = [json.loads(line) for line in run("in.txt --json")[1].splitlines()]
    assert [row.get("order") for row in printed] == [[1, 0], None, [1, 0]]
    for name in ("out.jsonl", "out.json", "out.csv"):
        assert run(f"in.txt --output {name}")[1] == ""
    assert list(map(json.loads, Path("out.jsonl").read_bytes().splitlines())) == printed
    assert json.loads(Path("out.json").read_bytes()) == printed
    rows = list(csv.DictReader(io.StringIO(Path("out.csv").read_text("utf-8-sig"))))
    assert [row["answer"] for row in rows] == ["2 1", "", "Q P"]
    assert rows[0]["text"] == "'=1+1 is two. Zoë ran."


def test_each_passage_is_on_disk_before_the_next_is_ordered(run, monkeypatch):
    seen, order = [], Alphabetical.order
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(ROW * 3))))
    Path("out.txt").touch()
    monkeypatch.setattr(Alphabetical, "order", lambda *a, **k: seen.append(Path("out.txt").read_text()) or order(*a))
    assert run("- --output out.txt")[0] == 0
    assert seen == ["", "a\nb\n", "a\nb\n\na\nb\n"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("in.txt --output ./in.txt", "never overwritten"),
        ("in.txt --output link.txt", "never overwritten"),
        ("gone.txt --output in.txt", "gone.txt"),
        ("in.txt --output no/out.txt", "Cannot write"),
        ("in.txt --output out.docx", ".csv"),
        ("in.txt --pin 3", "ITEM=PLACE"),
    ],
)
def test_a_refusal_is_one_line_and_touches_no_file(run, arguments, cause):
    Path("link.txt").hardlink_to("in.txt")
    before = Path("in.txt").read_bytes()
    status, out, err = run(arguments)
    assert (status, out, len(err.splitlines()), Path("in.txt").read_bytes()) == (2, "", 1, before)
    assert cause in err
