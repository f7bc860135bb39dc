import shutil
from pathlib import Path

import pytest

from sentorder import ModelError
from sentorder.models import backbones
from sentorder.models.checkpoints import read_tensors
from sentorder.runtime import downloads
from sentorder.runtime.paths import SHIPPED_MODELS


@pytest.fixture
def hub(monkeypatch):
    """A stand-in for the hub, which counts the times that the network is asked."""

    class Hub:
        cached = remote = None
        requests = 0

        def __init__(self):
            self.revisions = set()

        def __call__(self, name, *, revision, local_files_only=False, **_):
            self.revisions.add(revision)
            self.requests += not local_files_only
            if folder := self.cached if local_files_only else self.remote:
                return folder
            raise FileNotFoundError(name)

    monkeypatch.delenv(downloads.FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr(downloads, "snapshot_download", Hub())
    return downloads.snapshot_download


def test_a_cached_model_needs_no_network(hub, tiny_bases):
    hub.cached = tiny_bases["encoder"]
    assert (downloads.locate("maker/encoder"), hub.requests) == (Path(hub.cached), 0)


def test_a_folder_of_base_models_needs_no_network(hub, tiny_bases, monkeypatch):
    monkeypatch.setenv(downloads.FOLDER_VARIABLE, str(Path(tiny_bases["lm"]).parent))
    assert (downloads.locate("maker/lm"), hub.requests) == (Path(tiny_bases["lm"]), 0)


def test_an_interrupted_download_is_finished(hub, tiny_bases, tmp_path):
    hub.cached = shutil.copytree(tiny_bases["lm"], tmp_path / "lm", ignore=shutil.ignore_patterns("*.safetensors"))
    hub.remote = tiny_bases["lm"]
    assert (downloads.locate("maker/lm"), hub.requests) == (Path(hub.remote), 1)


def test_with_neither_one_line_says_what_to_do(hub):
    with pytest.raises(ModelError, match=r"\A.*maker/lm.*Connect to the internet.*SENTORDER_BASE_MODELS.*\Z"):
        downloads.locate("maker/lm")


def test_a_damaged_model_is_named(tiny_bases, tmp_path):
    folder = shutil.copytree(tiny_bases["encoder"], tmp_path / "encoder")
    (folder / "model.safetensors").write_text("cut off")
    with pytest.raises(ModelError, match="cannot be read"):
        backbones.load_encoder(str(folder))


def test_every_shipped_models_base_is_fetched_at_one_commit(hub, tiny_bases):
    hub.remote = tiny_bases["lm"]
    bases = {read_tensors(path)[1]["settings"]["base"] for path in SHIPPED_MODELS.glob("*.safetensors")} - {None}
    for base in bases:
        downloads.locate(base)
    assert [len(revision or "") for revision in hub.revisions] == [40] * len(bases)
