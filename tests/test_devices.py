"""A GPU that fails, and a model whose output is not a number. The GPUs here are pretended."""

import math

import pytest
import torch
from texts import BAKING, GARDEN

from sentorder import InputError, ModelError, Orderer
from sentorder.models.cover.graph import CoherenceGraph
from sentorder.models.cover.joint import JointGraph
from sentorder.models.joint.network import Joint
from sentorder.models.papers.berson import Berson
from sentorder.models.papers.pairwise import Pairwise
from sentorder.models.papers.slm import Slm
from sentorder.runtime import devices

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device\nCompile with…"


def pretend(monkeypatch, cuda, mps=False, error=None):
    def ones(*shape, device, real=torch.ones):
        if error and device.type != "cpu":
            raise RuntimeError(error)
        return real(shape)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr(torch, "ones", ones)


@pytest.mark.parametrize(("cuda", "mps", "best"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")])
def test_the_best_device_that_is_present(monkeypatch, cuda, mps, best):
    pretend(monkeypatch, cuda, mps)
    assert devices.choose_device() == (torch.device(best), None)
    with pytest.raises(InputError, match="'tpu' is not available"):
        devices.choose_device("tpu")


@pytest.mark.parametrize("name", [None, "cuda"])
def test_a_gpu_without_kernels_gives_way_to_the_cpu(name):
    with pytest.MonkeyPatch.context() as patch:
        pretend(patch, cuda=True, error=NO_KERNEL)
        orderer = Orderer(device=name)
    result = orderer.order(GARDEN[::-1])
    assert result.sentences == GARDEN
    assert ["no kernel image" in note and note.endswith("run on the CPU.") for note in result.notes] == [True]


def test_a_gpu_that_runs_out_of_memory_gives_way_to_the_cpu(monkeypatch):
    def load(path, device, real=Joint.for_inference):
        if device.type != "cpu":
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20.00 MiB.")
        return real(path, device)

    monkeypatch.setattr(Joint, "for_inference", load)
    orderer = Orderer(device="cpu")
    orderer.models.device = torch.device("cuda")
    result = orderer.order(GARDEN[::-1])
    assert (result.sentences, result.notes) == (
        GARDEN,
        ["The GPU ran out of memory, so the models now run on the CPU."],
    )


@pytest.mark.parametrize("value", [math.nan, math.inf])
@pytest.mark.parametrize(
    ("method", "model", "layer"),
    [
        ("joint", Joint, "heads.single"),
        ("joint", JointGraph, "output"),
        ("slm", CoherenceGraph, "output"),
        ("btsort", Pairwise, "classifier"),
        ("berson", Berson, "attention"),
        ("slm", Slm, "output"),
    ],
)
def test_an_output_that_is_not_a_number_is_an_error(orderer, method, model, layer, value):
    items = [f"{BAKING[0]} ({method}, {layer}, {value})", *BAKING[1:3]]  # so that no other test meets this reading
    spoiled = orderer.models.get(model).get_submodule(layer).register_forward_hook(lambda *call: call[-1] + value)
    with spoiled, pytest.raises(ModelError, match=r"not a number|no log-probability"):
        orderer.order(items, method=method)
