"""Another system's orders, several right orders, metadata, and exports for a paper. Nothing here has a model."""

import gzip
import json
import os
import subprocess
import sys
from itertools import combinations
from pathlib import Path
from shutil import copyfile
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sentorder.cli import main
from sentorder.evaluation import analysis, report
from sentorder.evaluation.predictions.matching import Document, match
from sentorder.evaluation.predictions.rows import Row
from sentorder.evaluation.records import Record
from sentorder.evaluation.runs import RunFiles
from sentorder.evaluation.samples import CorpusPuzzle, sample_for
from sentorder.options import Options
from sentorder.search.orders import kendall_tau
from sentorder.text.corpus import Entry

TESTS = Path(__file__).parent
A = ["Zoë woke up.", "She didn't eat.", "She left, late."]
B = ["It rained.", "No!", "It rained.", "We ran."]
CORPUS = [{"id": 7, "sentences": A, "genre": "home"}, {"id": "b", "sentences": B, "genre": ["news", "sky"]}]
BARE = [{"sentences": A}, {"sentences": B}]
# Every form below swaps the first two of A, and has B right: 5 of 7 in place.
SCORE = "Acc 71.4%  τ 0.667  PMR 50.0%  (2 documents)\n"
SWAPPED = [A[1], A[0], A[2]]
ORDERS = [{"id": "7", "order": [1, 0, 2]}, {"id": "b", "order": [2, 1, 0, 3]}]


def write(name, rows):
    text = rows if isinstance(rows, str) else "\n".join(map(json.dumps, rows))
    Path(name).write_bytes((gzip.compress if name.endswith(".gz") else bytes)(text.encode()))
    return name


@pytest.fixture
def evaluate(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SENTORDER_HOME", str(tmp_path))

    def run(*flags, corpus=CORPUS, rows=ORDERS, name="mine.jsonl"):
        files = [write("corpus.jsonl", corpus)] if corpus else []
        with pytest.raises(SystemExit):
            main(["evaluate", *files, *(["--predictions", write(name, rows)] if rows else []), *flags])
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("corpus", "rows"),
    [
        (CORPUS, ORDERS[::-1]),
        (CORPUS, json.dumps([{"id": 7.0, "order": ["2", "1", "3"]}, {"id": "b", "sentences": B}], indent=1)),
        (
            CORPUS,
            [{"sentences": B}, {"id": 7, "sentences": ["she did n't eat .", "zoe woke up", "she  left , late ."]}],
        ),
        (CORPUS, "Run 4\n\nDoc ID;Order\n7;2 1 3\nb;[0, 1, 2, 3]\n"),
        (CORPUS, "id,sentence1,sentence2,sentence3,sentence4\nb," + ",".join(B) + '\n7,"' + '","'.join(SWAPPED) + '",'),
        (CORPUS, " <eos> ".join(SWAPPED).lower() + "\n" + " <eos> ".join(B).lower()),
        (CORPUS, [row | order for row, order in zip(CORPUS, ORDERS, strict=True)]),
        (CORPUS, [{"id": 7, "items": A[::-1], "order": [1, 2, 0], "sentences": SWAPPED}, CORPUS[1] | ORDERS[1]]),
        (CORPUS, [CORPUS[0] | {"prediction": SWAPPED}, CORPUS[1] | {"predicted_order": "1 2 3 4"}]),
        (BARE, "1 0 2\n0 1 2 3\n"),
        (BARE, [{"id": 2, "order": [0, 1, 2, 3]}, {"id": 1, "order": [1, 0, 2]}]),
        (BARE, [{"id": "line 2", "order": [0, 1, 2, 3]}, {"id": "x", "sentences": SWAPPED}]),
        ([{"id": 7, "sentences": A[::-1], "gold": [2, 1, 0]}, CORPUS[1]], [{"id": 7, "order": [1, 2, 0]}, ORDERS[1]]),
        (
            [{"id": 7, "sentences": [f"({label}) {text}" for label, text in zip("abc", A, strict=True)]}, CORPUS[1]],
            [{"id": 7, "sentences": [f"(b) {A[1]}", f"(a) {A[0]}", f"(c) {A[2]}"]}, {"id": "b", "sentences": B}],
        ),
    ],
)
def test_every_form_of_predictions_scores_the_same(evaluate, corpus, rows):
    assert evaluate(corpus=corpus, rows=rows, name="mine.gz") == (SCORE, "")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "Id '7': it has no prediction."),
        ([ORDERS[0], ORDERS[0]], "Line 3, id '7': it repeats the document of line 2."),
        ([{"id": 8, "order": [1, 0, 2]}], "Line 2, id '8': the corpus has no document with this id."),
        ([{"id": 7, "order": [1, 1, 2]}], "[1, 1, 2] is not an order of its 3 sentences"),
        ([{"id": 7, "order": [0.5, 1, 2]}], "must list whole numbers"),
        ([{"id": 7, "sentences": A[:2]}], "it has 2 sentences, and the document has 3"),
        ([{"id": 7, "sentences": [*A[:2], "She ran."]}], "the document has no sentence 'She ran.'"),
        ([{"id": 7, "sentences": [*A[:2], A[0]]}], "it repeats a sentence"),
        ([{"id": 7, "sentences": A[::-1], "order": [1, 2, 0]}], '"order" and its "sentences" differ'),
        ([{"order": [1, 0, 2]}], "Line 2: it has no id."),
        (["oops"], "Line 2: not a JSON object"),
    ],
)
def test_a_row_that_does_not_fit_is_named_and_never_scored(evaluate, rows, cause):
    refused = evaluate(rows=[ORDERS[1], *rows])
    assert (refused.out, cause in refused.err) == ("", True), refused.err
    partial = evaluate("--skip-unusable", "--json", rows=[ORDERS[1], *rows])
    assert json.loads(partial.out).items() >= {"pmr": 1, "documents": 1, "unusable": 1}.items()
    assert cause.lower() in partial.err.lower() and "1 document without a usable prediction" in partial.err


def test_documents_too_long_for_the_models_are_scored_after_the_models_sample(evaluate):
    long = [{"id": f"n{size}", "sentences": [f"Step {n} ran." for n in range(size)]} for size in (51, 1000, 1001)]
    rows = ORDERS + [row | {"sentences": row["sentences"][::-1]} for row in long]

    def scored(*flags, corpus=long + CORPUS):
        figures = json.loads(evaluate("--json", *flags, corpus=corpus, rows=rows).out)
        return figures["documents"], figures["too_long"], round(figures["tau"], 3)

    assert scored() == (4, 1, -0.167)
    assert scored("--limit", "2") == (2, 3, 0.667)
    assert scored("--limit", "1", "--skip-unusable", corpus=long) == (1, 1, -1)
    entries = [Entry(str(row["id"]), row["sentences"]) for row in long + CORPUS]
    theirs, ours = (sample_for(options, entries, "", None, 3).puzzles for options in (Options(), None))
    assert ours[:2] == theirs


@given(st.lists(st.integers(2, 12).flatmap(lambda size: st.permutations(range(size))), min_size=1, max_size=3))
def test_error_by_distance_counts_every_pair(orders):
    rates = analysis.error_by_distance([(order, sorted(order)) for order in orders])
    for bucket, rate in rates.items():
        low, _, high = bucket.replace("+", "–99").partition("–")
        pairs = (pair for order in orders for pair in combinations(order, 2))
        wrong = [a > b for a, b in pairs if int(low) <= abs(a - b) <= int(high or low)]
        assert (rate.count, rate.total) == (sum(wrong), len(wrong))
    assert sum(rate.total for rate in rates.values()) == sum(len(order) * (len(order) - 1) // 2 for order in orders)


def test_a_corpus_with_predictions_is_never_scored_by_the_models_or_by_its_own_sentences(evaluate):
    corpus = [CORPUS[0] | {"prediction": [1, 0, 2]}, CORPUS[1] | {"prediction": B}]
    own = ("--predictions", "corpus.jsonl")
    assert "line 1: it has a field 'prediction'" in evaluate(corpus=corpus, rows=None).err
    assert evaluate(*own, corpus=corpus, rows=None).out == SCORE
    assert """id 'b': it has no "prediction".""" in evaluate(*own, corpus=[corpus[0], CORPUS[1]], rows=None).err
    assert 'has no field "prediction"' in evaluate(*own, rows=None).err
    assert (
        "If 'output' is the output" in evaluate(rows=[row | {"output": row["sentences"][::-1]} for row in CORPUS]).err
    )
    assert "1 rows cannot be paired with 2" in evaluate(corpus=BARE, rows="1 0 2").err


@given(st.lists(st.sampled_from(["Yes.", "yes!", "No.", "…", "Go on."]), min_size=2, max_size=7), st.randoms())
def test_indices_and_sentences_give_the_same_order(listed, rng):
    gold, order = (rng.sample(range(len(listed)), len(listed)) for _ in "12")
    document, expected = Document(0, Entry("a", [listed[i] for i in gold]), listed, gold), [listed[i] for i in order]
    for row in (
        Row("", "a", order=order),
        Row("", "a", order=[index + 1 for index in order]),
        Row("", sentences=[f" {text.upper()}" for text in expected]),
    ):
        assert match([document], [row]).orders == {0: expected}


def test_predictions_import_no_torch(evaluate):
    evaluate("--save")
    command = [
        "evaluate",
        "corpus.jsonl",
        "--predictions",
        "mine.jsonl",
        "--baseline",
        "1",
        "--save",
        "--export",
        "out",
    ]
    code = (
        f"import sys, sentorder.cli as cli; cli.app({command}, standalone_mode=False); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, env=os.environ | {"PYTHONPATH": str(TESTS.parent)})


@given(st.lists(st.permutations(range(4)), min_size=1, max_size=3), st.permutations(range(4)), st.permutations("abcd"))
def test_an_order_is_scored_against_the_nearest_right_one(also, order, shuffled):
    record = Record.of(CorpusPuzzle(list("abcd"), shuffled, also=also), order)
    predicted, rights = [shuffled[i] for i in order], [["abcd"[i] for i in right] for right in [range(4), *also]]
    assert kendall_tau(*record.pair()) == max(kendall_tau(predicted, right) for right in rights)
    assert record.is_right() == (predicted in rights)


def test_a_pair_that_is_right_both_ways_is_no_error_of_the_proposer():
    preferences = [[0.5, 0.1, 0.9], [0.9, 0.5, 0.9], [0.1, 0.1, 0.5]]
    record = Record.of(CorpusPuzzle(A, A, also=[[1, 0, 2]]), [0, 1, 2], preferences=preferences)
    assert analysis.preference_error_by_distance([record]) == {"1": analysis.Rate(0, 1), "2": analysis.Rate(0, 1)}


def test_runs_are_paired_with_the_same_right_orders_on_both_sides(evaluate):
    evaluate("--save")
    corpus, right = [CORPUS[0] | {"also": [[1, 0, 2]]}, CORPUS[1]], [{"id": 7, "sentences": A}, ORDERS[1]]
    for rows in (ORDERS, right):
        out, err = evaluate("--json", "--baseline", "1", corpus=corpus, rows=rows)
        found = json.loads(out)
        assert (found["pmr"], found["several_right"], found["comparison"]["gain"]["pmr"]["value"]) == (1, 1, 0)
        assert "nearest right order: 1 of 2 documents had several" in err
    assert json.loads(evaluate("--json", "--baseline", "1", rows=right).out)["comparison"]["gain"]["pmr"]["better"] == 1


def test_metadata_filters_a_corpus_or_a_saved_run(evaluate):
    evaluate("--save")
    assert evaluate("--where", "genre=sky", rows=ORDERS[1:]).out.endswith("PMR 100.0%  (1 document)\n")
    assert evaluate("--where", "genre=sky", "--where", "genre = home").out == SCORE
    saved = evaluate("--run", "1", "--where", "genre=home", corpus=None, rows=None)
    assert saved == ("Acc 33.3%  τ 0.333  PMR 0.0%  (1 document)\n", "Only documents with genre=home.\n")
    assert "genre has 'home', 'news', 'sky'" in evaluate("--where", "genre=sea").err
    assert "Its fields are 'genre'" in evaluate("--where", "kind=sea").err
    documents = [Entry(str(n), A + B, metadata={"odd": n % 2 == 1, "n": float(n)}) for n in range(6)]
    everything, some = (sample_for(None, documents, "", None, 0, where=w) for w in ([], ["odd=true", "n=3", "n=4"]))
    assert some.puzzles == [puzzle for puzzle in everything.puzzles if puzzle.id == "3"]


def test_exports_keep_a_name_as_text_and_replace_nothing(evaluate):
    name = "[a]_b & 5% #1 $x$ {~^}"
    evaluate("--save")
    out = evaluate("--baseline", "1", "--table", "markdown", "--export", "paper", name=f"{name}.jsonl").out
    html = MarkdownIt().enable("table").render(out)
    cells = [[cell.text for cell in row] for row in ElementTree.fromstring(f"<p>{html}</p>").iter("tr")]
    assert cells[1] == [name, "2", "71.4 [33.3, 100.0]", "0.667 [0.333, 1.000]", "50.0 [9.5, 90.5]"]
    assert [row[0] for row in cells[2:]] == ["mine", "Difference", "Paired test, p"]
    latex = Path("paper/tables.tex").read_text("utf-8")
    assert r"{[}a]\_b \& 5\% \#1 \$x\$ \{\textasciitilde{}\textasciicircum{}\}" in latex and latex.isascii()
    assert name in [node.text for node in ElementTree.parse("paper/error_by_distance.svg").iter()]
    pdf = Path("paper/tau_by_length.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and pdf.count(b"/BaseFont") == pdf.count(b"/FontFile2") == 1
    assert "paper is not empty" in evaluate("--export", "paper").err


def test_a_run_of_format_1_opens_and_can_be_compared(evaluate):
    Path("evaluations").mkdir()
    copyfile(TESTS / "format_1" / "evaluation.jsonl", "evaluations/1.jsonl")
    old = RunFiles().load(1)
    assert report.report(old).items() >= {"system": "Joint + CoVer (lm)", "pmr": 0.5, "notes": []}.items()
    corpus = [{"id": record.id, "sentences": record.texts(record.truth)} for record in old.records]
    found = json.loads(evaluate("--json", "--baseline", "1", "--seed", "9", corpus=corpus, rows=corpus).out)
    assert (found["comparison"]["documents"], found["comparison"]["gain"]["pmr"]["value"]) == (2, 0.5)
    evaluate("--run", "1", "--export", "paper", corpus=None, rows=None)
    assert len(list(Path("paper").glob("*.pdf"))) == 6
