"""Every form of corpus file, as its own tools and as spreadsheets write it."""

import csv
import gzip
import io
import json
import textwrap
import tracemalloc

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from texts import BAKING

from sentorder import InputError
from sentorder.text.corpus import Scan, read_corpus, read_entries

CAFE = ["Zoë ran to the café, late again.", '"Sorry," she said.', "It cost €5; nobody minded.", "Tea came.", "She sat."]
STORIES = [CAFE, BAKING]
HEADER = ["storyid", "storytitle", *(f"sentence{number}" for number in range(1, 6))]
ROC = ",".join(HEADER) + "\n"


def table(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def roc(stories, **dialect):
    return table([HEADER, *([f"s{number}", "A title", *story] for number, story in enumerate(stories))], **dialect)


def labelled(stories):
    return table([["", f"s{number}", *story, "train"] for number, story in enumerate(stories)], delimiter="\t")


def sind(stories, **layout):
    annotations = [
        [{"story_id": f"s{number}", "worker_arranged_photo_order": place, "text": text, "tier": "story-in-sequence"}]
        for number, story in enumerate(stories)
        for place, text in enumerate(story)
    ]
    annotations.sort(key=lambda entry: -entry[0]["worker_arranged_photo_order"])  # mixed up, and backwards
    return json.dumps({"images": [{"id": "1", "text": "A photo."}], "annotations": annotations}, **layout)


FORMS = {
    "jsonl": lambda stories: "\n".join(json.dumps({"sentences": story}) for story in stories),
    "json list": lambda stories: json.dumps([{"sentences": story} for story in stories], indent=1),
    "roc": roc,
    "roc with semicolons and a title": lambda stories: "Stories;;\n\n" + roc(stories, delimiter=";") + ";;;;;;\n",
    "roc with tabs, joined": lambda stories: "".join(roc([story], delimiter="\t") for story in stories),
    "eos": lambda stories: "".join(" <eos> ".join(story) + "\n" for story in stories),
    "eos as tsv": lambda stories: table([[" <eos> ".join(story) + " <eos>"] for story in stories], delimiter="\t"),
    "tsv": lambda stories: table(stories, delimiter="\t"),
    "tsv all quoted": lambda stories: table(stories, delimiter="\t", quoting=csv.QUOTE_ALL),
    "tsv unquoted": lambda stories: "".join("\t".join(story) + "\t\r\n" for story in stories),
    "tsv under titles": lambda stories: "Our stories\t\t\nSpring term\n\n" + table(stories, delimiter="\t"),
    "tsv with labels": labelled,
    "tsv, numbered": lambda stories: table([[f"{n}.", *story] for n, story in enumerate(stories)], delimiter="\t"),
    "eos with a title and labels": lambda stories: "Stories\n" + labelled([[" <eos> ".join(one)] for one in stories]),
    "sind": sind,
    "sind indented": lambda stories: sind(stories, indent=2, ensure_ascii=False),
    "a sentence a line": lambda stories: "\r\n \r\n\r\n".join("\r\n".join(story) for story in stories),
    "paragraphs": lambda stories: "\n\n".join("\t" + " ".join(story) for story in stories),
    "wrapped": lambda stories: "\n\n".join(textwrap.fill(" ".join(story), 50) for story in stories),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "corpus.dat"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_corpus(path))

    return read


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_told_by_its_content(read, form):
    text = FORMS[form](STORIES)
    for data in (text, text.encode("cp1252"), text.encode("utf-8-sig"), gzip.compress(text.encode("utf-16"))):
        assert [document.sentences for document in read(data)] == STORIES


@pytest.mark.parametrize(
    ("form", "ids"),
    [
        ("roc", ["s0", "s1"]),
        ("sind", ["s0", "s1"]),
        ("tsv", ["line 1", "line 2"]),
        ("tsv under titles", ["line 4", "line 5"]),
        ("tsv with labels", ["s0", "s1"]),
        ("paragraphs", ["line 1", "line 3"]),
    ],
)
def test_a_document_keeps_its_id_or_is_called_after_its_line(read, form, ids):
    assert [document.id for document in read(FORMS[form](STORIES))] == ids


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("[male] woke up .\nhe ate\nhe left . it rained .", ["[male] woke up .", "he ate", "he left . it rained ."]),
        ("\x1b[32mIt grew. It fell.\x1b[0m\x1a", ["It grew.", "It fell."]),
        ("boil water\nadd rice\nserve", ["boil water", "add rice", "serve"]),
        ("Tom woke.\nA very odd morning\nHe left.", ["Tom woke.", "A very odd morning", "He left."]),
        ('"""Run,"" I said."\t"He\nran."\tWe sat.', ['"Run," I said.', "He ran.", "We sat."]),
        ('"Run.\tRun fast."\tTom ran.', ['"Run.', 'Run fast."', "Tom ran."]),
        ('"Tom\nran."\tThen, he fell.', ["Tom ran.", "Then, he fell."]),
        ('"Run."\tTom ran, fast.', ['"Run."', "Tom ran, fast."]),
        ('Tom ran.\t"Then, he fell."', ["Tom ran.", "Then, he fell."]),
        ('Sentence 10,Sentence 2,Sentence 1\nC.,"B\nb.",A.', ["A.", "B b.", "C."]),
        ("First\tThen\nIt grew.\tIt fell.", ["It grew.", "It fell."]),
        ("1. It grew.\n2. It fell.", ["It grew.", "It fell."]),
        ("id,position,sentence\na,2.0,It fell.\na,1.0,It grew.", ["It grew.", "It fell."]),
        ('{"sentences": ["It fell.", "It grew."], "gold": "2 1"}', ["It grew.", "It fell."]),
        ('id,text\n1,"It grew. It fell." \n', ["It grew.", "It fell."]),
        ('Tom woke,\n"A ""big"" day."\nHe left.', ["Tom woke,", '"A ""big"" day."', "He left."]),
        ('{"line": 3, "s1": 0.5, "s2": 0.1, "text": "x", "sentences": ["a", "b"]}', ["a", "b"]),
        ('{"line": 3, "text": "It grew. It fell."}', ["It grew.", "It fell."]),
        ('{"item": "garden", "text": "It grew. It fell."}', ["It grew.", "It fell."]),
        ('{"id": 1, "index": 0, "sentences": ["a", "b"]}', ["a", "b"]),
        (ROC + "1,Short,A.,B.,,,", ["A.", "B."]),
    ],
)
def test_look_alikes(read, text, sentences):
    assert [document.sentences for document in read(text)] == [sentences]


@pytest.mark.parametrize(
    "rows",
    [
        [["the", "cat", "sat"], ["we", "ran", "home"], ["it", "was", "late"]],
        [["Stop!", "Tom ran."], ["Help.", "Ann came."], ["Look!", "It fell."]],
        [["boil the water", "serve"], ["add rice", "stir it well"], ["chop", "fry the onion"]],
        [["we went to the lake", "it was cold"], ["Tom ran.", "He fell."], ["Ann sat.", "She read."]],
        [["Only one."], ["Tom ran.", "He fell."], ["Ann sat.", "She read."]],
    ],
)
def test_short_items_are_not_taken_for_labels(read, rows):
    assert [document.sentences for document in read(table(rows, delimiter="\t"))] == rows


def test_a_later_row_without_the_labels_loses_no_sentence(read):
    assert read(labelled(STORIES * 100) + "\t".join(BAKING))[-1].sentences == BAKING


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROC + "1,T,a,b,c,d,e\n2,T,a,b", "line 3: this row has 4 cells and the header 7"),
        (ROC + "\n1,T,a,b,c, oh,d,e", "line 3: this row has 8 cells"),
        (ROC + '1,T,"a,b,c,d,e\n2,T,a,b,c,d,e', "line 2: a quoted cell"),
        (ROC + "1,T,a,,c,d,e", "line 2: sentence 2 is empty"),
        ("7\tThe tree\tIt grew.\tIt fell.\n" * 3, "line 1: each row seems to have a title"),
        ("It grew.\tIt fell.\tchecked twice\n" * 3, "line 1: each row seems to have a title or a note"),
        ("a <eos> b\nc <eos> <eos> d", "line 2: sentence 2 is empty"),
        ("a\tb\r\n\r\nc\t\td\r\n", "line 3: sentence 2 is empty"),
        ('{"sentences": ["a", "b"\n{"sentences": ["a", "b"]}', "line 1: not JSON"),
        ('oops\n{"sentences": ["a", "b"]}', "line 1: not JSON"),
        ("// exported\n" + sind([["a", "b"]]), "line 1: not JSON"),
        ('{"title": "It grew."}', 'line 1: It has no "sentences"'),
        ('[\n{"sentences": ["a"]},\n{"sentences": 7}\n]', "line 3, entry 2: the sentences must be"),
        ('{"annotations": [\n[{"story_id": 1, "text": "a"}]]}', "line 2, entry 1: an annotation needs"),
        (sind([["a", "b"]]).replace('order": 1', 'order": 0'), "line 1, entry 2: this is a second sentence 0"),
        ('{\n"annotations": [\n[{"story_id": ', "line 3: the JSON is broken or cut off"),
        ('{\n"stories": []\n}', 'no "sentences"'),
        ("id,position,sentence\na,1,It grew.\na,,It fell.", "line 3: this sentence has no number as its position"),
        ("<!DOCTYPE html>\n<p>It grew.</p>", "HTML"),
        (b"\x01\x02\x03 words", "binary"),
        (gzip.compress(b"a\tb" * 1_000_000), "line 1: over 2,000,000 characters"),
        (gzip.compress(b"It grew and it grew.\n" * 110_000), "line 1: .* blank line between"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_named_with_its_line_and_cause(read, text, cause):
    with pytest.raises(InputError, match=rf"corpus\.dat.*{cause}"):
        read(text)


def test_an_empty_file_has_no_documents(read):
    assert read("") == read(" \r\n\n") == []


@pytest.mark.parametrize("form", ["jsonl", "roc", "eos", "tsv", "paragraphs"])
def test_documents_come_before_the_file_has_been_read(tmp_path, form):
    (tmp_path / "corpus").write_bytes(FORMS[form](STORIES * 2000).encode())
    with (tmp_path / "corpus").open("rb") as file:
        entries = read_entries(file, "corpus", Scan())
        assert next(entries).sentences == CAFE
        assert file.tell() < (tmp_path / "corpus").stat().st_size / 4


def test_sinds_one_long_line_is_never_held_whole(tmp_path, read):
    read(sind(STORIES))  # loads the libraries
    start, end = sind(STORIES).split("[", 1)
    with (tmp_path / "sind.json").open("w") as file:
        file.writelines([start, "[", *[json.dumps({"url": "x" * 10_000}) + ","] * 4000, end])
    tracemalloc.start()
    try:
        assert [document.sentences for document in read_corpus(tmp_path / "sind.json")] == STORIES
        assert tracemalloc.get_traced_memory()[1] < 20_000_000  # half of the file
    finally:
        tracemalloc.stop()


SENTENCE = st.text("ab ,;'\"é<>{}[]", max_size=12).map(lambda middle: " ".join(f"A{middle}.".split()))


@settings(max_examples=40)
@given(st.lists(st.lists(SENTENCE, min_size=5, max_size=5), min_size=1, max_size=3))
def test_any_sentences_survive_the_delimited_forms(read, stories):
    for form in ("jsonl", "roc", "eos", "tsv", "sind"):
        assert [document.sentences for document in read(FORMS[form](stories))] == stories


@given(st.sampled_from(list(FORMS)), st.integers(0, 900), st.integers(0, 40), st.text('{}[]",\t\n\\ a1', max_size=4))
@example("sind", 1, 0, "[" * 5000)
def test_a_damaged_file_is_read_or_refused_by_name(read, form, start, length, junk):
    text = FORMS[form](STORIES)
    try:
        documents = read(text[:start] + junk + text[start + length :])
    except InputError as error:
        assert "corpus.dat" in str(error)
    else:
        assert all(sentence.strip() for document in documents for sentence in document.sentences)
