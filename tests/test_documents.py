"""Text and Markdown drafts: what is a paragraph, and what a move does to the file."""

from collections import Counter
from random import Random

import lxml.html
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from texts import BAKING, GARDEN

from sentorder import InputError, open_document, read_document
from sentorder.documents.limits import MAX_WORDS

SEED, SPROUT, FLOWERS = GARDEN
REPORT = f"""---
title: Beans. And peas.
---

# Beans. A diary.

{SPROUT} {SEED} {FLOWERS}

- Dig first. Then sow.
- Water them. Wait.

| Day | Note |
|---|---|
| 1 | It rained. We stayed in. |

```
Print this. Then stop.

Run it. Check it.
```

> She said so. We agreed.

{BAKING[1]} {BAKING[0]}

[^1]: A note. It has two sentences.
"""


def sentences(text, name="draft.txt"):
    return [paragraph.items for paragraph in read_document(text, name).paragraphs]


def after_move(text, item, to, name="draft.md"):
    document = read_document(text, name)
    document.paragraphs[0].move(item, to)
    return document.text


def changed_at_random(document, rng, steps):
    """Returns the sentences that it removed."""
    removed = []
    for step in range(steps):
        paragraph, other = rng.sample(document.paragraphs, 2)
        size, kind = len(paragraph.items), rng.choice(["move", "leave", "leave", "remove", "split", "add", "section"])
        item = rng.randrange(size)
        if kind == "section" or size == 1:
            section = rng.choice(document.sections)
            section.move(*rng.sample(range(len(section.items)), 2))
        elif kind == "move":
            paragraph.move(*rng.sample(range(size), 2))
        elif kind == "leave":
            paragraph.move_to(item, other, rng.randint(0, len(other.items)))
        elif kind == "remove":
            removed.append(paragraph.items[item])
            paragraph.remove(item)
        elif kind == "split":
            paragraph.split(item or 1)
        else:
            paragraph.insert(item, f"New day {step} came.")
    return removed


def test_only_paragraphs_of_markdown_are_read_and_changed():
    assert sentences(REPORT, "report.md") == [[SPROUT, SEED, FLOWERS], [BAKING[1], BAKING[0]]]
    assert after_move(REPORT, 1, 0) == REPORT.replace(f"{SPROUT} {SEED}", f"{SEED} {SPROUT}")
    assert sentences(REPORT, "Pasted text") == sentences(REPORT, "report.md")


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("It grew. **Mira** sowed [it](http://a.b/c. 'A. B').", "**Mira** sowed [it](http://a.b/c. 'A. B'). It grew."),
        ("It grew.[^a] Mira sowed it.[^b]", "Mira sowed it.[^b] It grew.[^a]"),
        ("It grew.^[Fast. Very.] Mira sowed it.", "Mira sowed it. It grew.^[Fast. Very.]"),
        ("It grew.<sup>1</sup> Mira sowed it.", "Mira sowed it. It grew.<sup>1</sup>"),
        ("*It grew. It bloomed.* Mira sowed it.", "*It bloomed.* Mira sowed it. *It grew.*"),
        ("*It grew. It bloomed. It died.*", "*It bloomed. It died. It grew.*"),
        ("It **grew. _It bloomed._ It** died.", "**_It bloomed._ It** died. It **grew.**"),
        ("Type `a. B` now. `ls` lists them.", "`ls` lists them. Type `a. B` now."),
        ("[It grew. It bloomed.][x] Mira sowed it.\n\n[x]: /y", "Mira sowed it. [It grew. It bloomed.][x]\n\n[x]: /y"),
        ("<b>It grew so well. It bloomed.</b> She sowed.", "She sowed. <b>It grew so well. It bloomed.</b>"),
        ("It grew &amp; bloomed.\nMira sowed it.\nWe saw.", "Mira sowed it.\nWe saw.\nIt grew &amp; bloomed."),
        ("It grew.  \nMira sowed it.", "Mira sowed it.  \nIt grew."),
        ("Note a* here. See *b there.", r"See \*b there. Note a\* here."),
        ("It grew. # Marks a heading.", r"\# Marks a heading. It grew."),
    ],
)
def test_a_moved_sentence_keeps_its_markdown(before, expected):
    assert after_move(before, 0, len(sentences(before, "a.md")[0]) - 1) == expected


@pytest.mark.parametrize(
    ("name", "last", "expected"),
    [
        ("a.txt", "It baked for an hour", "It baked for an hour."),
        ("a.txt", "We needed:", "We needed."),
        ("a.txt", "Il fallait :", "Il fallait."),
        ("a.txt", "It rained,", "It rained."),
        ("a.txt", "She called it “magic”", "She called it “magic”."),
        ("a.txt", "It grew (a little)", "It grew (a little)."),
        ("a.txt", "It grew [2]", "It grew [2]."),
        ("a.txt", "It grew¹²", "It grew.¹²"),
        ("a.txt", "It covered 2 km²", "It covered 2 km²."),
        ("a.txt", "It fell to 10⁻³", "It fell to 10⁻³."),
        ("a.md", "Ask Acme<sup>TM</sup>", "Ask Acme<sup>TM</sup>."),
        ("a.md", "It grew[^a] [^b]", "It grew.[^a] [^b]"),
        ("a.md", "We needed:[^a]", "We needed.[^a]"),
        ("a.md", "It grew<sup>1</sup>", "It grew.<sup>1</sup>"),
        ("a.md", "**It grew**", "**It grew.**"),
        ("a.md", "It <b>grew</b>", "It <b>grew</b>."),
        ("a.md", "See [this](/x)", "See [this](/x)."),
        ("a.md", "Type `cd ..`", "Type `cd ..`."),
        *[("a.md", last, last) for last in ("She said “Go!”", "It grew…", "It grew.[^a]", "It grew.[2]", "Yes! 😊")],
    ],
)
def test_a_last_sentence_gets_its_full_stop_once_another_follows(name, last, expected):
    document = read_document(f"{SEED} {SPROUT} {last}", name)
    (paragraph,) = document.paragraphs
    paragraph.arrange([0, 2, 1])
    assert document.text == document.to_bytes().decode() == f"{SEED} {expected} {SPROUT}"
    assert paragraph.text == read_document(document.text, name).paragraphs[0].text
    paragraph.arrange([0, 1, 2, FLOWERS])
    assert document.text == f"{SEED} {SPROUT} {expected} {FLOWERS}"
    paragraph.arrange([1, 0, 2])
    assert document.text == f"{SPROUT} {SEED} {last}"


def test_steps_on_lines_of_their_own_need_no_full_stop():
    assert after_move("boil it\nwarm it\npour it", 2, 0, "a.txt") == "pour it\nboil it\nwarm it"


def test_a_sentence_that_goes_on_in_the_next_paragraph_stays():
    document = read_document(f"{SEED} It sprouted\n\nin May. {FLOWERS}")
    assert [(p.keeps_first, p.keeps_last) for p in document.paragraphs] == [(False, True), (True, False)]
    assert document.sections == []


def looks(markdown):
    """Each letter with the tags around it, once the file is rendered."""
    page = lxml.html.fromstring(f"<div>{MarkdownIt().enable('strikethrough').render(markdown)}</div>")
    return Counter(
        (letter, frozenset(parent.tag for parent in [holder, *holder.iterancestors()]))
        for text in page.xpath("//text()")
        for holder in [text.getparent().getparent() if text.is_tail else text.getparent()]
        for letter in "".join(text.split())
    )


@settings(max_examples=100, phases=[Phase.generate])
@given(st.data())
def test_any_order_of_any_emphasis_looks_the_same(data):
    words = " ".join([*GARDEN, "“Look!” said Omar.", "See `x` or [this](/y)."]).split()
    for delimiter in data.draw(st.lists(st.sampled_from(["*", "**", "_", "~~"]), unique=True, max_size=3)):
        first, last = sorted(data.draw(st.tuples(*[st.integers(0, len(words) - 1)] * 2)))
        words[first] = delimiter + words[first]
        words[last] += delimiter
    source = "".join(word + data.draw(st.sampled_from("    \n")) for word in words)
    document = read_document(source, "a.md")
    (paragraph,) = document.paragraphs
    paragraph.arrange(data.draw(st.permutations(paragraph.order)))
    assert looks(document.text) == looks(source)


@given(st.text("Ab .!\n\r\t*_[]()`#>-|\\<1:\u00a0\u2028é", max_size=60), st.sampled_from(["a.txt", "a.md"]))
def test_no_text_loses_a_character(noise, name):
    source = f"{SEED} {noise} {SPROUT}"
    document = read_document(source, name)
    assert document.to_bytes() == source.encode()
    for passage in [*document.paragraphs, *document.sections]:
        passage.arrange(passage.order[::-1])
    before, after = (
        Counter(c for c in text if not c.isspace() and c not in "*_\\") for text in (source, document.text)
    )
    assert set(before - after) <= {":"} and set(after - before) <= {"."}  # a last sentence may get a full stop


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n".join(GARDEN), [GARDEN]),
        ("My bean\n" + "\n".join(GARDEN), [GARDEN]),
        (f"Two tales\n{' '.join(GARDEN)}\nThe cake\n{' '.join(BAKING)}", [GARDEN, BAKING]),
        (f"Beans\n=====\n{SEED} It\nsprouted in May. By July\nit had flowers.", [GARDEN]),
        (f"{SEED} {SPROUT}\n1. Dig a hole. Be quick.\n   It is easy. Go on.\n2. Sow. Wait.", [[SEED, SPROUT]]),
        (f"Day\tNote\nOne\tIt rained. We ran.\n\n    if ok:\n    x = 1\n\n{SEED} {SPROUT}", [[SEED, SPROUT]]),
        ("boil the water\nwarm the pot\npour the tea", [["boil the water", "warm the pot", "pour the tea"]]),
        (f"{SEED}¹ {SPROUT}\n\nReferences\n\nLee, A. (1990). Beans. Leeds.", [[f"{SEED}¹", SPROUT]]),
    ],
)
def test_plain_text_is_read_as_it_looks(text, expected):
    assert sentences(text) == expected


def test_a_wrapped_paragraph_keeps_its_margin_its_indent_and_its_spacing():
    before = "    It sprouted in May.  By July it\r\nhad flowers.  Mira planted a seed\r\nin April.\r\n"
    lines = after_move(before, 2, 0, "a.txt").split("\r\n")
    assert lines == ["    Mira planted a seed in April.  It", "sprouted in May.  By July it had", "flowers.", ""]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", "mac_roman"])
def test_the_copy_keeps_the_encoding(encoding):
    document = read_document("It was shut.\u00a0Zoë’s café was near.\r\n".encode(encoding), "a.txt")
    document.paragraphs[0].move(1, 0)
    assert document.to_bytes() == "Zoë’s café was near.\u00a0It was shut.\r\n".encode(encoding)
    document.paragraphs[0].insert(2, "Łukasz left")
    assert sentences(document.to_bytes()) == [["Zoë’s café was near.", "It was shut.", "Łukasz left."]]


def test_paragraphs_move_only_within_their_section():
    document = read_document(f"# A\n\n{SPROUT} {FLOWERS}\n\n\n{SEED}\n\n# B\n\n{BAKING[0]}\n", "a.md")
    (section,) = document.sections
    section.move(1, 0)
    document.paragraphs[0].move(0, 1)
    assert document.text == f"# A\n\n{SEED}\n\n\n{FLOWERS} {SPROUT}\n\n# B\n\n{BAKING[0]}\n"
    assert document.passages(paragraph_order=False) == [document.paragraphs[0]]
    assert document.passages(paragraph_order=True) == [document.paragraphs[0], section]
    single = read_document("\n\n".join(GARDEN))
    assert [passage.items for passage in single.passages()] == [GARDEN]


@pytest.mark.parametrize(
    ("name", "before", "expected"),
    [
        ("a.md", "*It grew. It fell.[^a]* We left\n\nIt rained.", "*It grew.*\n\nWe left\n\n*It fell.[^a]* It rained."),
        (
            "a.txt",
            "  It grew. It fell. We left.\r\n  It rained. So.",
            "  It grew.\r\n  We left.\r\n  It fell. It rained. So.",
        ),
        (
            "a.txt",
            "It grew up. It fell\ndown. We left it.\n\nIt rained.",
            "It grew up.\n\nWe left it.\n\nIt fell down. It rained.",
        ),
        (
            "a.md",
            "It grew. It fell. # Is a sign.\n\n# B\n\nIt rained.",
            "It grew.\n\n\\# Is a sign.\n\n# B\n\nIt fell. It rained.",
        ),
    ],
)
def test_a_sentence_leaves_its_paragraph_and_the_rest_is_split(name, before, expected):
    document = read_document(before, name)
    first, second = document.paragraphs
    first.move_to(1, second, 0)
    assert first.split(1).name == "Paragraph 1, part 2"
    assert document.text == expected


def test_a_sentence_can_cross_a_line_break_inside_a_paragraph():
    document = read_document(f"{SEED} {SPROUT}  \n{FLOWERS} {BAKING[0]}", "a.md")
    document.paragraphs[0].move_to(1, document.paragraphs[1], 0)
    assert document.to_bytes().decode() == f"{SEED}  \n{SPROUT} {FLOWERS} {BAKING[0]}"


@pytest.mark.parametrize("seed", range(30))
def test_any_sequence_of_changes_loses_nothing_and_can_be_undone(seed):
    original = f"{' '.join(GARDEN)}\n\n**{BAKING[0]}** {BAKING[1]}\n\n# More\n\n*{' '.join(BAKING[2:])}*\n"
    document = read_document(original, "a.md")
    removed = changed_at_random(document, Random(seed), 12)
    written = sentences(document.text, "a.md")
    assert written == [paragraph.items for run in document.runs for paragraph in run.paragraphs]
    assert sorted(s for part in [*written, removed] for s in part if "New day" not in s) == sorted(GARDEN + BAKING)
    assert [document.undo() for _ in range(13)] == [True] * 12 + [False]
    assert document.to_bytes() == original.encode()


def test_a_heading_in_the_line_and_a_lead_in_keep_their_ends():
    plain, framed = read_document(f"{SEED} {SPROUT}\n\n**Method.** {SEED} We needed:", "a.md").paragraphs
    assert (plain.keeps_first, plain.keeps_last, framed.keeps_first, framed.keeps_last) == (False, False, True, True)


def test_a_very_long_paragraph_is_checked_in_parts():
    days = [f"Day {number} was wet." for number in range(60)]
    document = read_document(" ".join(days))
    assert [len(paragraph.items) for paragraph in document.passages()] == [20, 20, 20]
    assert "60 sentences is checked in parts" in document.notes[0]
    document.paragraphs[1].move(0, 19)
    assert document.text == " ".join([*days[:20], *days[21:40], days[20], *days[40:]])


def test_the_original_is_never_overwritten(tmp_path):
    original, copy, link = tmp_path / "a.md", tmp_path / "b.md", tmp_path / "link.md"
    original.write_text(REPORT)
    link.hardlink_to(original)
    document = open_document(original)
    document.save(copy)
    assert copy.read_bytes() == original.read_bytes()
    document.paragraphs[0].move(1, 0)
    for path in (original, link):
        with pytest.raises(InputError, match="is the original"):
            document.save(path, overwrite=True)
    for path, message in [(copy, "exists already"), (tmp_path / "c.docx", "format"), (tmp_path / "no/c.md", "folder")]:
        with pytest.raises(InputError, match=message):
            document.save(path)
    document.save(copy, overwrite=True)
    assert (original.read_text(), open_document(copy).paragraphs[0].items) == (REPORT, GARDEN)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b" \n", "a.txt", "empty"),
        (b"%PDF-1.7", "a.pdf", "is a PDF"),
        (b"\xd0\xcf\x11\xe0", "a.doc", "old Excel or Word"),
        (b"PK\x03\x04 cut off", "a.docx", "damaged"),
        (b"<!DOCTYPE html><p>One. Two.</p>", "a.html", "neither"),
        (b"- One. Two.\n- Three.", "a.md", "no paragraph of two sentences"),
        pytest.param(b"word " * (MAX_WORDS + 1), "a.txt", "20,001 words, and the limit is 20,000", id="long"),
    ],
)
def test_what_cannot_be_checked_is_named(content, name, message):
    with pytest.raises(InputError, match=message):
        read_document(content, name).passages()


def test_a_bad_change_changes_nothing():
    (paragraph,) = read_document(" ".join(GARDEN)).paragraphs
    changes = [
        (paragraph.move, 3, 0),
        (paragraph.move, 0, -1),
        (paragraph.insert, 4, "It died."),
        (paragraph.insert, 0, " "),
        (paragraph.insert, 0, "A \x01."),
        (paragraph.split, 0),
        (paragraph.remove, 3),
        (paragraph.move_to, 0, paragraph, 1),
        (paragraph.move_to, 0, read_document(SEED).paragraphs[0], 0),
        (read_document(SEED).paragraphs[0].remove, 0),
        (paragraph.arrange, [0, 1]),
        (paragraph.arrange, [0, 1, 1, 2]),
        (paragraph.arrange, [0, 1, None]),
    ]
    for change, *arguments in changes:
        with pytest.raises(InputError):
            change(*arguments)
    assert paragraph.items == GARDEN
