import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentorder import InputError, read_document
from sentorder.files.decoding import decoded
from sentorder.files.sheets import text_lines
from sentorder.text.corpus import read_corpus, read_passage, read_tasks
from sentorder.text.spelling import plain_spelling

SENTENCES = ["Zoë said “hello”.", "The café cost €5 – cheap."]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_passage_in_each_encoding(encoding):
    text = "\r\n".join(SENTENCES)
    assert read_passage(io.BytesIO(text.encode(encoding)), "a.txt") == text


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman"])
@pytest.mark.parametrize(
    "text", ["The naïve café opened. It closed.", "José Muñoz left. Ana stayed.", "Wait… it rained — hard. We ran."]
)
def test_every_page_decodes_alike(encoding, text):
    data = text.encode(encoding)
    assert read_passage(io.BytesIO(data), "a.txt") == read_document(data, "a.txt").text == text
    assert " ".join(read_tasks(data, "a.txt").entries[0].sentences) == text


@pytest.mark.parametrize(
    "start", ["", "OTTO", "ID3", "+AGE- ~{ab~}", "\x1e", "# coding: cp1251\n", '<meta charset="big5">']
)
@pytest.mark.parametrize("before", [0, 65_535, 131_070, 131_071, 131_072, 1_000_000])
def test_utf8_is_always_right_wherever_its_first_accent_stands(start, before):
    text = (start + " word" * 200_000)[: max(before, len(start))] + "’ and on"
    assert decoded(text.encode(), "a.txt").read() == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_late_accent_in_another_encoding(encoding):
    text = "A plain line.\r\n" * 20_000 + " ".join(SENTENCES)
    assert decoded(text.encode(encoding), "a.txt").read() == text


@given(st.text("a\r\n", max_size=12), st.integers(0, 12))
def test_lines_do_not_depend_on_where_a_block_ends(text, cut):
    assert list(text_lines([text[:cut], text[cut:]])) == list(text_lines([text]))


def test_terminal_codes_are_not_text():
    assert read_passage(io.BytesIO(b"\x1b[1;32mIt grew.\x1b[0m\r\n\x1a"), "a.txt") == "It grew.\r\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "binary"),
        (bytes(range(256)) * 4, "binary"),
        (bytes(range(256)) * 4000, "binary"),
        (b"\0" * 64, "binary"),
        (b"%PDF-1.7 Some text. More text.", "a PDF"),
        (b"PK\3\4", "damaged"),
        (b"{\\rtf1 Some text.}", "RTF"),
        (b"Words. " * 100_000, "50,000"),
    ],
    ids=["png", "bytes", "many bytes", "zeros", "pdf", "docx", "rtf", "long"],
)
def test_other_files_are_refused_by_name(data, cause):
    with pytest.raises(InputError, match=f"^a.txt .*{cause}"):
        read_passage(io.BytesIO(data), "a.txt")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_corpus_in_each_encoding(tmp_path, encoding, pack):
    row = json.dumps({"id": 7, "sentences": SENTENCES}, ensure_ascii=False)
    (tmp_path / "corpus").write_bytes(pack(f"{row}\r\n\r\n{row}".encode(encoding)))
    assert [(d.id, d.sentences) for d in read_corpus(tmp_path / "corpus")] == [("7", SENTENCES)] * 2


@pytest.mark.parametrize("row", ["{", "[1]", '{"title": "a"}', '{"sentences": ["a", 1]}', '{"sentences": ["\\ud800"]}'])
def test_a_bad_row_is_named_by_file_and_line(tmp_path, row):
    (tmp_path / "corpus.jsonl").write_text('{"sentences": ["a", "b"]}\n\n' + row)
    with pytest.raises(InputError, match=r"corpus\.jsonl, line 3: "):
        list(read_corpus(tmp_path / "corpus.jsonl"))


def test_a_stray_nul_does_not_cost_a_corpus(tmp_path):
    sentences = ["The \0rst ligature was lost on the way out of a PDF.", "The rest is sound."]
    (tmp_path / "corpus.jsonl").write_text(json.dumps({"sentences": sentences}))
    assert next(read_corpus(tmp_path / "corpus.jsonl")).sentences == sentences


def test_a_cut_off_corpus_is_refused(tmp_path):
    (tmp_path / "corpus.gz").write_bytes(gzip.compress(b'{"sentences": ["a", "b"]}\n' * 50)[:-12])
    with pytest.raises(InputError, match="cut-off"):
        list(read_corpus(tmp_path / "corpus.gz"))


def test_models_read_plain_spelling():
    assert (
        plain_spelling("we do n't use -lrb- much -rrb- data , or .5 of it .")
        == "We don't use (much) data, or .5 of it."
    )
    assert plain_spelling("boil the water") == "Boil the water."
