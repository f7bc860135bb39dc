"""Other right orders, suggestions and metadata in a row."""

import json
import random

import pytest

from sentorder.errors import InputError
from sentorder.text.corpus import read_corpus, read_tasks

A, B, C = SENTENCES = ["Ann woke up.", "She made tea.", "She made toast."]
ROW = {"id": "a", "sentences": SENTENCES}
EXTRAS = {"also": [[0, 2, 1]], "suggestion": [2, 1, 0], "genre": "diary"}
FORMS = {
    "flat.jsonl": json.dumps(ROW | EXTRAS | {"empty": None}),
    "nested.json": json.dumps([ROW | {"also": [0, 2, 1], "suggestion": "CBA", "metadata": {"genre": "diary"}}]),
    "studio.json": json.dumps([{"id": "a", "data": {"sentences": SENTENCES} | EXTRAS}]),
    "wide.csv": f"id,s1,s2,s3,Also,Suggestion,genre\na,{A},{B},{C},1 3 2,3 2 1,diary\n",
    "exported.csv": f'id,text,also,suggestion,metadata.genre\na,{A} {B} {C},"[[0, 2, 1]]","[2, 1, 0]",diary\n',
    "long.csv": f"id,position,sentence,also,suggestion,genre\na,2,{B},,2,diary\na,1,{A},ACB,3,diary\na,3,{C},,1,\n",
    "long.jsonl": "\n".join(json.dumps({"id": "a", "sentence": sentence} | EXTRAS) for sentence in SENTENCES),
}


def read(**fields):
    return read_tasks(json.dumps(ROW | fields).encode(), "a.jsonl")


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_extras(name):
    found = read_tasks(FORMS[name].encode(), name)
    (entry,) = found.entries
    assert (entry.sentences, entry.also, entry.suggestion) == (SENTENCES, [[0, 2, 1]], [2, 1, 0])
    assert (entry.metadata, found.notes) == ({"genre": "diary"}, ["Kept as metadata: genre."])


@pytest.mark.parametrize(
    "also", ["1 3 2; 2 1 3", "ACB, BAC", "acb or bac", "[[0,2,1],[1,0,2]]", ["ACB", "BAC", "ABC", "ACB"], "132 213"]
)
def test_several_orders_as_people_write_them(also):
    assert read(also=also).entries[0].also == [[0, 2, 1], [1, 0, 2]]


@pytest.mark.parametrize("bad", [[[0, 1]], [[0, 1, 1]], [[0, 2, 1], [0, 1, 3]], [[]], 7, "1 2 4", {"a": 1}])
@pytest.mark.parametrize("field", ["also", "suggestion"])
def test_a_bad_order_is_named_by_its_line(tmp_path, field, bad):
    (path := tmp_path / "a.jsonl").write_text(f"{json.dumps(ROW)}\n{json.dumps(ROW | {field: bad})}\n")
    with pytest.raises(InputError, match=f"line 2: .*{field}.* all 3 sentences"):
        list(read_corpus(path))


def test_fields_that_only_look_special_are_kept():
    assert read(suggestion="OK").entries[0].metadata == {"suggestion": "OK"}
    assert read(suggestion="Make it shorter", year=1999).entries[0].metadata == {
        "suggestion": "Make it shorter",
        "year": 1999,
    }
    table = f"id,text,note,note,,order\na,{A} {B},x,y,z,4\nb,{A} {C},,,,5\n"
    first, second = read_tasks(table.encode(), "a.csv").entries
    assert first.metadata == {"note": "x", "note 4": "y", "column 5": "z", "order": "4"}
    assert second.metadata == {"order": "5"}
    rows = f"id,sentence,speaker\na,{A},Bo\na,{B},Cy\n"
    assert read_tasks(rows.encode(), "a.csv").entries[0].metadata == {"speaker": ["Bo", "Cy"]}


def test_orders_read_the_same_once_a_corpus_is_in_its_true_order(tmp_path):
    chance, sentences = random.Random(1), [f"It is day {day}." for day in range(6)]
    rows = [{name: chance.sample(range(6), 6) for name in ("gold", "also", "suggestion")} for _ in range(20)]
    (path := tmp_path / "a.jsonl").write_text("\n".join(json.dumps(row | {"sentences": sentences}) for row in rows))
    for row, entry in zip(rows, read_corpus(path), strict=True):
        for name, order in (("gold", range(6)), ("also", entry.also[0]), ("suggestion", entry.suggestion)):
            assert [entry.sentences[at] for at in order] == [sentences[at] for at in row[name]]
