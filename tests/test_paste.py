import json
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentorder import InputError, parse
from sentorder.text.language import NOT_ENGLISH

CASES = [json.loads(line) for line in (Path(__file__).parent / "paste_cases.jsonl").read_text("utf-8").splitlines()]
OTHER_LANGUAGES = ("chinese", "french", "german", "indonesian", "korean", "russian", "spanish", "turkish")
SEED, SPROUT, FLOWERS = GARDEN = ["Mira planted a seed.", "It sprouted in May.", "By July it had flowers."]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    passage = parse(case["text"])
    assert passage.items == case["items"]
    assert (passage.labels, passage.first, passage.last) == (case.get("labels"), case.get("first"), case.get("last"))
    assert bool(passage.doubts) == case.get("doubtful", False)
    if "choices" in case:
        assert {choice.label: choice.order for choice in passage.choices} == case["choices"]


@pytest.mark.parametrize("between", ["\n", "\r\n\r\n", " "])
@pytest.mark.parametrize(
    "form", ["{}. ", "{}) ", "({}) ", "[{}] ", "{}: ", "{}.\t", "{} - ", "({})", "**{}.** ", "{}."]
)
@pytest.mark.parametrize("labels", ["1 2 3", "A B C", "a b c", "P Q R", "i ii iii", "I II III", "C A B", "S1 S2 S3"])
def test_labels_in_every_form(labels, form, between):
    passage = parse(between.join(form.format(label) + item for label, item in zip(labels.split(), GARDEN, strict=True)))
    assert (passage.items, passage.labels, passage.first, passage.last) == (GARDEN, labels.split(), None, None)


@pytest.mark.parametrize(
    "form", ["____ {}. {}", "{}. ____ {}", "{}. {} ____", "Step {}: {}", "{}\t{}", "{}.\n{}", "- {}) {}", "  {}.  {}"]
)
def test_labels_among_other_marks(form):
    passage = parse("\n".join(form.format(number, item) for number, item in enumerate(GARDEN, start=1)))
    assert (passage.items, passage.labels) == (GARDEN, ["1", "2", "3"])


@pytest.mark.parametrize(
    "bullet", ["- ", "* ", "– ", "•", "\uf0b7\t", "o\t", "☐ ", "[ ] ", "- [ ] ", "( ) ", "___", "-", "1. ", "> "]
)
def test_bullets(bullet):
    passage = parse("\n".join(bullet + item for item in GARDEN))
    assert (passage.items, passage.labels) == (GARDEN, None)


@pytest.mark.parametrize(
    "answers",
    [
        "(a) PQR (b) QRP (c) RPQ (d) QPR",
        "A. PQR\nB. QRP\nC. RPQ\nD. None of these",
        "1) P-Q-R   2) Q-R-P",
        "(a) P, Q, R\n(b) Q, R, P",
        "Options:\na) PQR\nb) QRP",
        "The proper sequence should be:\n(1) PQR\n(2) QRP",
        "Which of the following is the correct order?\n(a) PQR (b) QRP\nAnswer: (b)",
        "Answer: QRP",
        "Ans. (b)",
    ],
)
@pytest.mark.parametrize("heading", ["Q3. Rearrange the parts.", "1. Put these sentences in order.", "My garden"])
def test_an_exams_other_lines_are_left_out_and_named(heading, answers):
    passage = parse(f"{heading}\nP. {SEED}\nQ. {SPROUT}\nR. {FLOWERS}\n{answers}")
    assert (passage.items, passage.labels, passage.first) == (GARDEN, ["P", "Q", "R"], None)
    assert passage.notes == [f"Left out: {line}" for line in [heading, *answers.splitlines()]]


def test_options_may_reuse_the_items_labels_and_share_their_line():
    passage = parse(f"Arrange the sentences. A. {SEED} B. {SPROUT} C. {FLOWERS} A. BAC B. CAB")
    assert (passage.items, passage.labels) == (GARDEN, ["A", "B", "C"])


@pytest.mark.parametrize(
    ("labels", "first", "last"),
    [("S1 P Q S4", 0, 3), ("S1 S4 P Q", 0, 1), ("1 P Q 4", 0, 3), ("S1 A B C", 0, None), ("P Q R S4", None, 3)],
)
@pytest.mark.parametrize("between", ["\n", " "])
def test_fixed_ends(labels, first, last, between):
    items = [*GARDEN, "Then the frost came."]
    passage = parse(between.join(f"{label}: {item}" for label, item in zip(labels.split(), items, strict=True)))
    assert (passage.items, passage.labels, passage.first, passage.last) == (items, labels.split(), first, last)


@pytest.mark.parametrize(
    "items",
    [
        ["A. Lincoln met B. Franklin in a dream.", "He woke up."],
        ["J. Moreno rang.", "T. Adeyemi answered."],
        ["There are two reasons: (1) it is cheap, and (2) it is fast.", "We bought it."],
        ["A dog barked.", "I woke up.", "A cat ran."],
        ["It sprouted in May.", "Mira waved to me.", "Tom was ill.", "Ada said no.", "So did I.", "Ben likes art."],
        ["It was Leeds vs. York at St. Anne's.", "Mr. Obi came at 5 p.m. sharp."],
        ["3 boys came.", "4 girls left."],
        ["1990 was dry.", "1991 was wet."],
        ["2.5 litres went in.", "3.5 litres came out."],
        ["Put the books in order.", "Dust the shelf."],
        ["Order the parts today.", "Fit them on Friday."],
        ["Answer the door.", "Let the guests in."],
        ["“Run!” shouted Ada.", "“Why?” Mr. Obi asked quietly.", "“Stop!”", "She said nothing."],
        ['The 5" nail bent.', "It was old.", 'We used a 6" one.'],
        ["See Fig. 2 and www.example.org/A.Page for more.", "It is free."],
        ["It grew.[1]", "It fell.[2][3]", "It was cut up."],
        ["He shouted “No.”", "We left."],
        ["the cat sat down.", "the dog ran off."],
        ["-5 degrees is cold.", "-20 is worse."],
        ["__init__ runs first.", "__del__ runs last."],
    ],
)
@pytest.mark.parametrize("between", [" ", "\n"])
def test_prose_that_resembles_something_else(items, between):
    passage = parse(between.join(items))
    assert (passage.items, passage.labels) == (items, None)


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("We left.It rained!Nobody minded.", ["We left.", "It rained!", "Nobody minded."]),
        ("boil the water\nadd the pasta\nserve.", ["boil the water", "add the pasta", "serve."]),
        ("Boil the water.\nAdd the pasta\nServe it hot.", ["Boil the water.", "Add the pasta", "Serve it hot."]),
        ("She dug. She sowed.\nIt grew.\nIt fell.", ["She dug. She sowed.", "It grew.", "It fell."]),
        ("She dug. She sowed.\n\nIt grew. It fell.", ["She dug.", "She sowed.", "It grew.", "It fell."]),
        ("She is a well-\nknown poet. She is twenty-\nfive.", ["She is a well-known poet.", "She is twenty-five."]),
        ("It took long-\ner than we ex\u00ad\npected. We left.", ["It took longer than we expected.", "We left."]),
        ("It rained. So we drove on to\nParis in May.", ["It rained.", "So we drove on to Paris in May."]),
        ("• She dug a\nhole.\n• She sowed. She slept.", ["She dug a hole.", "She sowed. She slept."]),
        ("• She dug • She sowed • She slept", ["She dug", "She sowed", "She slept"]),
        ("(A) the boy (B) went (C) home", ["the boy", "went", "home"]),
        ("1. Set the dial to 3. Wait.\n2. Open it.", ["Set the dial to 3. Wait.", "Open it."]),
        ("1. Call\nJ. Moreno.\n2. Wait.\n4. Leave.", ["Call J. Moreno.", "Wait.", "Leave."]),
        ("1. Only this.", ["1. Only this."]),
        ("It shut in 1990.Then it fell.", ["It shut in 1990.", "Then it fell."]),
        (
            "1. She had no\nanswer. She lost the\nkey\n2. She left.",
            ["She had no answer. She lost the key", "She left."],
        ),
        ("Put these in order:\nShe dug.\nIt grew.", ["She dug.", "It grew."]),
        ("Cut and paste.\nA. She dug.\nB. It grew.\nWrite your answer in the box.", ["She dug.", "It grew."]),
        ("1. Mix it.\n2. Pour it.\nPlace it in the oven.", ["Mix it.", "Pour it. Place it in the oven."]),
        ("• She dug.\n• It grew.\nWhich comes first in the order?", ["She dug.", "It grew."]),
        ("Tom woke up late\nhe missed the bus.\nHe ran.", ["Tom woke up late", "he missed the bus.", "He ran."]),
        (
            "Two aims: (1) order sentences; (2) rank them. We do.",
            ["Two aims: (1) order sentences; (2) rank them.", "We do."],
        ),
        ("A. USA\nB. UK\nC. NZ", ["USA", "UK", "NZ"]),
        ("A: Hello.\nB: Hi.\nA: Bye.", ["A: Hello.", "B: Hi.", "A: Bye."]),
        ("Name: ______\nPut the events in order:\nShe dug.\nIt grew.", ["She dug.", "It grew."]),
    ],
)
def test_items(text, items):
    assert parse(text).items == items


@pytest.mark.parametrize("width", range(28, 90, 3))
def test_wrapping_changes_nothing(width):
    items = [
        "In the spring of that year the council asked Dr. Amara Nwosu to survey the old harbour wall.",
        "She found cracks.",
        "Her report, which reached London in June, urged that work begin at once.",
        "Nothing was done until the storm of November 1953 tore the wall open.",
    ]
    assert parse(textwrap.fill(" ".join(items), width)).items == items


def test_a_long_text_is_cut_like_a_short_one():
    items = [f"Im {number}. Jahr zog Jörg z. B. nach Köln." for number in range(1, 900)]
    assert parse(" ".join(items)).items == items


def test_the_split_can_be_forced():
    text = "She dug. She sowed.\nIt grew.\nIt fell."
    assert parse(text, split="sentences").items == ["She dug.", "She sowed.", "It grew.", "It fell."]
    assert parse("She dug. She sowed.\nand it grew. It fell.", split="lines").items[0] == "She dug. She sowed."


@pytest.mark.parametrize(
    "text", ["Il pleut depuis ce matin. Nous restons à la maison.", "他来了。她走了。", "Он ушёл. Да."]
)
def test_other_languages_get_a_warning(text):
    passage = parse(text)
    assert (len(passage.items), passage.notes) == (2, [NOT_ENGLISH])


@pytest.mark.parametrize(
    "line", ["Step {}.", "Item {}", "Chapter {}: an end.", "Row, row, row your boat {}.", "Add {} g flour."]
)
def test_repeated_english_words_get_no_warning(line):
    assert parse("\n".join(line.format(number) for number in range(30))).notes == []


@pytest.mark.parametrize(
    "text",
    [
        "José met Françoise. They went to São Paulo.",
        "Łukasz flew to Kraków. He saw the castle.",
        "We met at a café. Her fiancé was naïve.",
        "Add jalapeño. Sauté it.",
    ],
)
def test_accented_names_and_loanwords_get_no_warning(text):
    assert parse(text).notes == []


def test_english_gets_none():
    warned = {case["name"] for case in CASES if NOT_ENGLISH in parse(case["text"]).notes}
    assert warned <= {case["name"] for case in CASES if case["name"].startswith(OTHER_LANGUAGES)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n\ufeff", "empty"),
        ("a" * 50_001, "50,000"),
        ("a\0b", "binary"),
        ("a\ud800", "broken"),
        (3, "string, not 3"),
    ],
    ids=["empty", "blank", "long", "nul", "surrogate", "number"],
)
def test_bad_text(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


PIECES = [
    "A. ",
    "B. ",
    "(c) ",
    "1) ",
    "2) ",
    "S1: ",
    "• ",
    "\n",
    "\n\n",
    " ",
    "\xa0",
    ". ",
    "?",
    "“",
    "”",
    '"',
    "-\n",
    "é😀",
]


@given(st.lists(st.sampled_from([*PIECES, "zz", "Zz ", "Answer: ", "(a) AB ", "Arrange the sentences"]), max_size=25))
def test_no_word_is_lost(pieces):
    text = "".join(pieces) + " zz"
    passage = parse(text)
    assert "".join(passage.items + passage.notes).replace(NOT_ENGLISH, "").lower().count("z") == text.lower().count("z")
    assert all(item == item.strip() != "" for item in passage.items)
    assert passage.labels is None or len(passage.labels) == len(passage.items)


@given(st.text())
def test_any_text_parses_or_is_refused(text):
    try:
        passage = parse(text)
    except InputError:
        return
    assert set("".join(passage.items)) <= {*text, " "}


@pytest.mark.parametrize("misprint", ["5.", "S", "5)", "ll.", "A."])
def test_a_misprinted_last_label_is_doubted_without_options_to_show_it(misprint):
    assert parse(f"P. {SEED}\nQ. {SPROUT}\nR. {FLOWERS}\n{misprint} Bees came.").doubts


@pytest.mark.parametrize("form", ["{}. {}", "({}) {}"])
@pytest.mark.parametrize("labels", ["ABB", "AAC", "A8C", "l23"])
def test_labels_that_make_no_list_are_doubted(labels, form):
    assert parse("\n".join(map(form.format, labels, GARDEN))).doubts
