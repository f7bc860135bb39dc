"""Every form of file, through the way in of every command and page."""

import bz2
import gzip
import io
import json

import docx
import pytest
from printing import pdf, typeset
from test_batch import Alphabetical
from test_corpus import FORMS, STORIES, table
from test_import_files import saved, workbook, zipped

from sentorder import InputError, order_file, parse
from sentorder.exercises import read_passages
from sentorder.learning.corpora import read_documents
from sentorder.text.corpus import read_corpus, read_passage, read_tasks

PLAIN = ("a sentence a line", "paragraphs", "wrapped")


def word(stories):
    document = docx.Document()
    for story in stories:
        document.add_paragraph(" ".join(story))
    return saved(document)


def texts(stories):
    return [["id", "text"], *([number, " ".join(story)] for number, story in enumerate(stories))]


def a_sentence_a_row(stories):
    rows = [[f"s{number}", at, text] for number, story in enumerate(stories) for at, text in [*enumerate(story)][::-1]]
    return [["id", "position", "sentence"], *rows]


ALL_FORMS = FORMS | {
    "json texts": lambda stories: "\n".join(json.dumps({"text": " ".join(story)}) for story in stories),
    "json lists": lambda stories: "\n".join(map(json.dumps, stories)),
    "json paragraphs": lambda stories: "\n".join(json.dumps({"sentences": [one[:2], one[2:]]}) for one in stories),
    "json wrapped": lambda stories: json.dumps({"version": 1, "data": [{"items": story} for story in stories]}),
    "csv of texts": lambda stories: table(texts(stories)),
    "csv without a header": table,
    "csv of sentences": lambda stories: table(a_sentence_a_row(stories), delimiter=";"),
    "xlsx": lambda stories: workbook(texts(stories)),
    "xlsx of sentences": lambda stories: workbook(a_sentence_a_row(stories)),
    "docx": word,
    "pdf": lambda stories: pdf(typeset([" ".join(story) for story in stories])),
    "gzip": lambda stories: gzip.compress(FORMS["roc"](stories).encode()),
    "bz2": lambda stories: bz2.compress(FORMS["jsonl"](stories).encode()),
    "zip": lambda stories: zipped({"roc.csv": FORMS["roc"](stories), "__MACOSX/._roc.csv": "\0"}),
}


def content(form, stories):
    data = ALL_FORMS[form](stories)
    return data.encode() if isinstance(data, str) else data


@pytest.mark.parametrize("form", ALL_FORMS)
def test_several_passages(form, tmp_path):
    (path := tmp_path / "file").write_bytes(data := content(form, STORIES))
    assert [entry.sentences for entry in read_corpus(path)] == STORIES
    assert [sum(paragraphs, []) for paragraphs in read_documents(tmp_path, "file")] == STORIES  # noqa: RUF017
    assert [outcome.result.items for outcome in order_file(path, Alphabetical())] == STORIES
    assert [entry.sentences for entry in read_tasks(data, "file").entries] == STORIES
    assert [list(exercise.sentences) for exercise in read_passages(data, "file").exercises] == STORIES
    if form in PLAIN:
        assert read_passage(io.BytesIO(data), "file") == data.decode()
    else:
        with pytest.raises(InputError, match=r"file has 2 passages.*batch"):
            read_passage(io.BytesIO(data), "file")


@pytest.mark.parametrize("form", ALL_FORMS)
def test_one_passage(form):
    found = read_passage(io.BytesIO(content(form, STORIES[:1])), "file")
    assert (parse(found).items if isinstance(found, str) else found) == STORIES[0]


@pytest.mark.parametrize(
    "text",
    [
        "1\tTom ran. He fell.\n2\tAnn sat. She read.\n",
        "Put these in order.\nP\tTom ran.\nQ\tAnn sat.\n",
        "S1. Tom ran.\nS2. Ann sat.\nS3. It rained.\n(a) S1, S3, S2\n(b) S2, S1, S3",
        "[male] woke up , late .\nhe ate",
    ],
)
def test_a_list_stays_one_paste(text):
    assert read_passage(io.BytesIO(text.encode()), "file") == text


def test_training_gets_the_paragraphs(tmp_path):
    documents = [[story[:2], story[2:]] for story in STORIES]
    (tmp_path / "shard").write_bytes(bz2.compress("\n".join(map(json.dumps, documents)).encode()))
    assert read_documents(tmp_path, "shard") == documents
