import json
import math
from pathlib import Path

import pytest

from sentorder import ModelError
from sentorder.calibration import Calibration, DraftCalibration, PaperSystems
from sentorder.decoding.confidence import confidence_features
from sentorder.runtime.paths import SHIPPED_MODELS
from sentorder.search import Candidate, Step, Trace

FILES = {
    "calibration.json": Calibration,
    "drafts.json": DraftCalibration,
    "paper-systems.json": PaperSystems,
}


@pytest.mark.parametrize("name", FILES)
def test_a_saved_file_is_the_loaded_one(tmp_path, name):
    loaded = FILES[name].load(SHIPPED_MODELS / name)
    loaded.save(tmp_path / name)
    assert FILES[name].load(tmp_path / name) == loaded


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("calibration.json", {"joint": [1, 1, 1]}),
        ("calibration.json", {"confidence": [1] * 6}),
        ("calibration.json", {"other_joins": []}),
        ("calibration.json", {"graph": float("nan")}),
        ("drafts.json", {"strays": {"weights": [1], "threshold": 0.5}}),
        ("paper-systems.json", {"encoder_coherence": [1, 1, 1, 1, float("inf")]}),
        ("paper-systems.json", {"systems": {"slm": {"weight": 1, "confidence": [1]}}}),
    ],
)
def test_a_badly_edited_file_is_refused(tmp_path, name, edit):
    (tmp_path / name).write_text(json.dumps(json.loads((SHIPPED_MODELS / name).read_bytes()) | edit))
    with pytest.raises(ModelError, match=f"{name} is not a sentorder calibration file"):
        FILES[name].load(tmp_path / name)


def test_a_confidence_of_five_weights_keeps_its_meaning():
    file = Path(__file__).parent / "format_1" / "models" / "v2" / "calibration.json"
    stored, loaded = json.loads(file.read_bytes()), Calibration.load(file)
    assert loaded.confidence == [*stored["confidence"], 0, 0]
    assert loaded.unverified_confidence == [*stored["unverified_confidence"], 0, 0]


def test_the_confidence_reads_the_searchs_odds_and_the_graph():
    """The proposer gives the winner 3 to 1, and the graph doubles that."""
    proposed = {(0, 1): math.log(0.75), (1, 0): math.log(0.25)}
    graph = {(0, 1): 1 + math.log(2), (1, 0): 1.0}
    first = [Candidate(order[:1], {"proposer": score}, kept=True) for order, score in proposed.items()]
    last = [Candidate(order, {"proposer": proposed[order], "graph": graph[order]}, kept=True) for order in proposed]
    features = confidence_features(Trace([Step(first), Step(last)]), {"a" * 50, "b" * 150})
    assert features == pytest.approx([1, math.log(6), math.log(0.75), math.log(2), 0, math.log(6), graph[0, 1] / 2])
