"""sentorder train --corpus, on tiny models."""

import json
import re
from itertools import product

import pytest
from retraining_setup import activate_tiny_models
from texts import BAKING

from sentorder import InputError
from sentorder.cli import main
from sentorder.learning.corpus_split import split
from sentorder.learning.retraining import tuning
from sentorder.models import versions
from sentorder.text.corpus import Entry

WORDS = ["cake", "flour", "eggs", "oven", "batter", "shop", "seed"]
STORIES = [[f"{sentence} {a} {b}" for sentence in BAKING[:3]] for a, b in product(WORDS, repeat=2)]


def test_no_copy_or_near_copy_of_a_held_out_document_is_learned():
    copies = [[text.upper() for text in story[::-1]] for story in STORIES]
    near = [[story[0], f"{story[1]}!", "The end."] for story in STORIES]
    parts = split([Entry("", story) for story in STORIES + copies + near + [["Alone."]]], "a.txt")
    learned, held_out = (
        [re.search(r"\w+ \w+$", puzzle.truth[0].lower())[0] for puzzle in side]
        for side in (parts.learned, parts.held_out)
    )
    assert learned and held_out and not {*learned} & {*held_out}
    assert (len(learned) + len(held_out) + parts.repeats, parts.unorderable) == (3 * len(STORIES), 1)
    with pytest.raises(InputError, match="each side needs 5"):
        split([Entry("", STORIES[0])] * 100, "a.txt")


def test_one_command_tunes_joint_and_its_scores_can_be_had_again(tmp_path, monkeypatch, capsys, tiny_bases):
    def run(*arguments):
        with pytest.raises(SystemExit):
            main(list(map(str, arguments)))
        return capsys.readouterr()

    monkeypatch.setenv("SENTORDER_HOME", str(tmp_path))
    activate_tiny_models(tiny_bases)
    rates = {"learning_rate": 1e-2, "base_learning_rate": 3e-3, "batch_size": 200}  # it starts from nothing
    monkeypatch.setattr(tuning.ProposerTuning, "schedule", tuning.PROPOSER_SCHEDULE.model_copy(update=rates))
    (corpus := tmp_path / "stories.jsonl").write_text("\n".join(map(json.dumps, STORIES)))
    out, folder = run("train", "--corpus", corpus).out, tmp_path / "runs" / "tuned-1"
    before, after = (re.search(rf"{row} +(\d+) +(\S+)", out).groups() for row in ("Before", "After"))
    assert float(before[1]) < float(after[1]) and "clearly better" in out and str(folder) in out
    assert versions.active() == "v1"
    for file in (corpus, folder / "held-out.jsonl"):  # what it learned from is left out
        again = run("evaluate", file, "--models", folder).out
        assert again.startswith(f"Acc {after[1]}%") and again.endswith(f"({after[0]} documents)\n")
    assert "is not empty" in run("train", "--corpus", corpus, "--output", folder).err
    assert "Give either" in run("train").err
