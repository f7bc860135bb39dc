"""Paragraphs as items."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from texts import ESSAY, GARDEN

from sentorder import parse
from sentorder.result import separator


def wrapped(text):
    return textwrap.fill(text, 72)


@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join(ESSAY),
        "\r\n \r\n\r\n".join(f"\t{paragraph}" for paragraph in ESSAY),
        "\n".join(ESSAY),
        f"{ESSAY[0]}\n\n{ESSAY[1]}\n{ESSAY[2]}",
        "\n\n".join(map(wrapped, ESSAY)),
        "\n".join(map(wrapped, ESSAY)),
        "\n\n".join(paragraph.replace(". ", ".\n") for paragraph in ESSAY),
        "\n---\n".join(ESSAY),
        "\n".join(f"• {paragraph}" for paragraph in ESSAY),
        "Put the paragraphs in the right order:\n\n" + "\n\n".join(ESSAY),
    ],
    ids=["blank", "windows", "word", "mixed", "email", "pdf", "a sentence a line", "rules", "bullets", "instruction"],
)
def test_paragraphs_as_people_paste_them(text):
    assert parse(text, split="paragraphs").items == ESSAY


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_labels_are_kept(gap):
    text = gap.join(["Arrange the paragraphs in order.", *map(wrapped, map("{}. {}".format, "ABC", ESSAY))])
    passage = parse(text, split="paragraphs")
    assert (passage.items, passage.labels, len(passage.notes)) == (ESSAY, list("ABC"), 1)


def test_a_list_inside_a_paragraph_stays_there():
    passage = parse("Tea is easy.\n\nDo this:\n1. Boil water.\n2. Pour it.\n\nThen drink.", split="paragraphs")
    assert passage.items == ["Tea is easy.", "Do this: 1. Boil water. 2. Pour it.", "Then drink."]


def test_the_text_keeps_paragraphs_apart():
    assert separator(ESSAY) == separator(parse("\n\n".join(GARDEN), split="paragraphs").items) == "\n\n"
    assert separator(parse("\n\n".join(GARDEN)).items) == separator([ESSAY[0], *GARDEN]) == " "


WORDS = st.lists(st.sampled_from(["Rain", "fell.", "the", "été", "“Go!”", "<b>", "3.5", "\n", "\n\n"]), max_size=40)


@given(WORDS)
def test_no_word_is_lost_or_moved(words):
    text = " ".join(["Once", *words])
    assert " ".join(parse(text, split="paragraphs").items).split() == text.split()
