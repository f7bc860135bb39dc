"""Exam questions, composed from parts."""

import random
import textwrap

import pytest

from sentorder import InputError, parse
from sentorder.text.passage import Choice, Piece

STORY = [
    "The ferry left the pier at dawn, with forty people and a goat on board.",
    "Fog soon hid the coast. Nobody could see the bow.",
    "Captain J. Moreno slowed the engines to 3 knots.",
    "Was that a bell ringing somewhere ahead of them?",
    "“It is only the harbour buoy,” said the mate.",
    "They docked an hour late, and the goat was first ashore.",
]
NUMBERS = ["", "", "1.", "5.", "17)", "Q3.", "Q.12", "Question 2:", "Câu 4:"]
INSTRUCTIONS = [
    "",
    "Arrange the sentences to form a paragraph.",
    "Directions: The parts below are mixed up. Find their proper sequence.",
    "다음 글의 순서로 가장 적절한 것을 고르시오.",
    "Bringe die Sätze in die richtige Reihenfolge.",
]
SERIES = ["A B C D", "P Q R S", "a b c d", "1 2 3 4", "I II III IV", "i ii iii iv"]
FORMS = ["{}.", "{})", "({})", "{}:", "[{}]"]
QUESTIONS = ["", "", "The proper sequence should be", "Which order is correct?", "Options:"]
OPTION_LABELS = ["(a) (b) (c)", "A. B. C.", "1) 2) 3)", "① ② ③", "(1) (2) (3)", "a. b. c."]
ANSWERS = ["Answer: {}", "Ans. {}", "Answer: {}\nExplanation:\nA. This opens it.\nB. This follows.", "정답 {}"]
EXAM = "7.\nArrange the sentences.\nS1: It rained.\nP: We dried off.\nQ: We ran home.\nS4: We slept.\n(a) PQ (b) Q-P"


@pytest.mark.parametrize("seeds", [range(start, start + 100) for start in range(0, 400, 100)])
def test_any_layout_gives_the_same_question(seeds):
    for seed in seeds:
        pick = (rng := random.Random(seed)).choice
        free, form = pick(SERIES).split(), pick(FORMS)
        has_ends = free[0] in "AP" and rng.random() < 0.5
        labels = [(end := pick(["S", ""])) + "1", *free, end + "6"] if has_ends else free
        items = rng.sample(STORY, len(labels))
        link = pick(["-", ", ", " – ", " "] + [""] * (len(free[1]) == 1))
        options = {label: rng.sample(free, 4) for label in pick([*OPTION_LABELS, ""]).split()}
        lines = [
            pick([" ", "\n"]).join([pick(NUMBERS), pick(INSTRUCTIONS)]).strip(),
            *(f"{form.format(label)} {item}" for label, item in zip(labels, items, strict=True)),
            pick(QUESTIONS) if options else "",
        ]
        between, width = pick(["\n", "\n\n", " "]), pick([50, 72, 999, 999])
        offered = pick([" ", "\n"]).join(f"{label} {link.join(order)}" for label, order in options.items())
        text = between.join(filter(None, [*(textwrap.fill(line, width) for line in lines), offered]))
        passage = parse(text)

        ends = (0, 5) if has_ends else (None, None)
        assert (passage.items, passage.labels, passage.first, passage.last) == (items, labels, *ends), text
        assert passage.doubts == [], text
        offered_orders = {choice.label: [labels[item] for item in choice.order] for choice in passage.choices}
        assert offered_orders == {
            label: [labels[0], *order, labels[-1]] if has_ends else order for label, order in options.items()
        }, text

        answered = parse(f"{text}\n{pick(ANSWERS).format(pick([*options, link.join(free)]))}")
        for name in ("items", "labels", "first", "last", "choices", "doubts"):
            assert getattr(answered, name) == getattr(passage, name), text

        for piece in passage.left_out:
            mended = parse(text, keep=[piece.text])
            assert piece.text in mended.items and len(set(mended.labels)) == len(mended.items)
            assert set(zip(labels, items, strict=True)) <= set(zip(mended.labels, mended.items, strict=True))
            assert not has_ends or (mended.items[mended.first], mended.items[mended.last]) == (items[0], items[-1])


def test_what_is_left_out_has_a_role():
    passage = parse(EXAM.replace("(a)", "Which is right?\n(a)") + "\nAnswer: (b)")
    assert passage.left_out == [
        Piece("7.", "number"),
        Piece("Arrange the sentences.", "instruction"),
        Piece("Which is right?", "question"),
        Piece("(a) PQ (b) Q-P", "options"),
        Piece("Answer: (b)", "answer"),
    ]
    assert passage.notes == [f"Left out: {piece.text}" for piece in passage.left_out]
    assert passage.choices == [Choice("(a)", "PQ", [0, 1, 2, 3]), Choice("(b)", "Q-P", [0, 2, 1, 3])]


@pytest.mark.parametrize(
    "options",
    ["(a) PQR (b) QRP ✓ (c) RPQ", "(a) PQR\n(b) QRP (Correct)\n(c) RPQ", "Answer: (b)\n(a) PQR(b) QRP(c) RPQ"],
)
def test_a_marked_option_is_one_among_the_others(options):
    choices = parse(f"P. It rained.\nQ. We ran.\nR. We slept.\n{options}").choices
    assert choices == [
        Choice("(a)", "PQR", [0, 1, 2]),
        Choice("(b)", "QRP", [1, 2, 0]),
        Choice("(c)", "RPQ", [2, 0, 1]),
    ]


def test_a_piece_is_put_back_where_it_stood():
    passage = parse(EXAM, keep=["Arrange the sentences.", "no such piece"])
    assert passage.items[:2] == ["Arrange the sentences.", "It rained."]
    assert (passage.labels, passage.first, passage.last) == (["X", "S1", "P", "Q", "S4"], 1, 4)
    assert (passage.notes, passage.choices, passage.doubts) == (["Left out: 7.", "Left out: (a) PQ (b) Q-P"], [], [])
    assert parse("Rain\nX) It fell.\nY) It stopped.", keep=["Rain"]).labels == ["Z", "X", "Y"]
    assert parse("Rain\n• It fell.\n• It stopped.", keep=["Rain"]).labels is None


@pytest.mark.parametrize("keep", ["7.", [7], None])
def test_bad_pieces_to_keep(keep):
    with pytest.raises(InputError, match="list of strings"):
        parse(EXAM, keep=keep)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("A. It rained.\nB. We ran. (B) We hid.\nC. We slept.", "another label"),
        ("1. Dig.\na) Find a spade.\nb) Use it.\n2. Sow.", "another label"),
        ("P. It rained.\nQ. We ran.\n(a) PQR (b) RQP\nR. We slept.", "among"),
        ("1. It rained.\n2. We ran.\n4. We slept.", "gap"),
        ("1. It rained.\n2. We ran.\n2. We hid.\n4. We slept.", "more than once"),
        ("1. Dig.\n2. Sow.\n3. Water.\n1. Pick.\n2. Eat.", "repeat"),
        (f"{EXAM}\nAnswer: (a)\n{EXAM}", "more than one question"),
        ("A. It rained.\nB. We ran.\nC. We slept.\n(a) PQR (b) RQP", "do not match"),
        ("It rained.\nWe ran.\nWe slept.\n(a) PQR (b) RQP", "do not match"),
        ("Put the sentences in order.\nIt rained.\nWe ran.", "may be an instruction"),
    ],
)
def test_each_doubt_is_told_once(text, doubt):
    [found] = parse(text).doubts
    assert doubt in found
