import json

import pytest

from sentorder import ModelError
from sentorder.calibration import Calibration, DraftCalibration, PaperSystems
from sentorder.runtime.paths import SHIPPED_MODELS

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
