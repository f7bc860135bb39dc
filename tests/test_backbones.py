import shutil

import pytest
import torch
from mock_hub import WEIGHTS, serving

from sentorder import ModelError
from sentorder.models import backbones
from sentorder.models.checkpoints import read_tensors
from sentorder.runtime import downloads
from sentorder.runtime.paths import SHIPPED_MODELS

NAME = "maker/encoder"


@pytest.fixture
def hub(tiny_bases, tmp_path, monkeypatch):
    with serving(tiny_bases["encoder"], tmp_path / "home", monkeypatch) as hub:
        yield hub


@pytest.mark.parametrize("name", [WEIGHTS, "config.json", "tokenizer.json"])
def test_a_damaged_file_in_the_cache_is_fetched_again(hub, name):
    blob = (downloads.locate(NAME) / name).resolve()
    blob.write_bytes(bytes(len(hub.files[name])))
    hub.requests.clear()
    backbones.load_encoder(NAME)
    assert (hub.fetched(), blob.read_bytes()) == ([name], hub.files[name])


def test_a_damaged_model_in_a_users_folder_is_named_and_left_alone(tiny_bases, tmp_path):
    folder = shutil.copytree(tiny_bases["encoder"], tmp_path / "encoder")
    (folder / WEIGHTS).write_text("cut off")
    with pytest.raises(ModelError, match=r"encoder cannot be loaded.*fresh copy"):
        backbones.load_encoder(str(folder))
    assert (folder / WEIGHTS).read_text() == "cut off"


@pytest.mark.parametrize(
    ("fail", "message"),
    [
        (lambda: bytearray(2**60), "not enough memory"),
        (lambda: torch.empty(2**58), "not enough memory"),
        (lambda: ValueError("Unknown architecture"), r"cannot be loaded \(Unknown architecture\)\.$"),
    ],
)
def test_other_failures_fetch_nothing(hub, monkeypatch, fail, message):
    def safe_open(*_, **__):
        raise fail()

    downloads.locate(NAME)
    hub.requests.clear()
    monkeypatch.setattr(backbones, "safe_open", safe_open)
    with pytest.raises(ModelError, match=message):
        backbones.read_weights(NAME, "", [])
    assert hub.fetched() == []


def test_every_shipped_models_base_is_fetched_at_one_commit(hub):
    settings = [read_tensors(path)[1]["settings"] for path in SHIPPED_MODELS.glob("*.safetensors")]
    for base in {own.get("base") for own in settings} - {None}:
        hub.requests.clear()
        assert downloads.locate(base).name == downloads.REVISIONS[base]
        assert all(downloads.REVISIONS[base] in path for _, path, _ in hub.requests)
