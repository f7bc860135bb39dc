"""A folder of models. Each loads when it is first used."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import torch

from sentorder.calibration import Calibration
from sentorder.errors import InputError
from sentorder.models.checkpoints import load_model
from sentorder.models.cover import Cover
from sentorder.models.devices import choose_device, has_bf16
from sentorder.models.graph import CoherenceGraph
from sentorder.models.joint import Joint
from sentorder.models.packing import pack_linear_layers
from sentorder.paths import SHIPPED_MODELS
from sentorder.search import ChainScores

FILES = JOINT, COVER, CALIBRATION = "joint.safetensors", "cover-lm.safetensors", "calibration.json"


class ModelSet:
    """Files that `folder` lacks come from the shipped set, so one retrained model can be tried by itself."""

    def __init__(self, folder: Path | None = None, device: str | None = None) -> None:
        if folder and not any((folder / name).is_file() for name in FILES):
            raise InputError(f"{folder} is not a folder of models. It should hold one of: {', '.join(FILES)}.")
        self._paths = {
            name: folder / name if folder and (folder / name).is_file() else SHIPPED_MODELS / name for name in FILES
        }
        self.device = choose_device(device)

    @cached_property
    def joint(self) -> Joint:
        joint = load_model(Joint, self._paths[JOINT]).to(self.device)
        pack_linear_layers(joint.encoder, self.device)
        return joint

    @cached_property
    def cover(self) -> Cover:
        return Cover(load_model(CoherenceGraph, self._paths[COVER]), self.device)

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration.load(self._paths[CALIBRATION])

    def propose(self, items: Sequence[str], on_progress: Callable[[float], object] | None = None) -> ChainScores:
        joint = self.joint
        with torch.autocast(self.device.type, torch.bfloat16, enabled=has_bf16(self.device)):
            return joint.read(items, on_progress)
