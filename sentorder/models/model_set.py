"""A folder of models. Each loads when it is first used."""

import sys
import threading
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import torch

from sentorder.calibration import Calibration, DraftCalibration, PaperSystems, System
from sentorder.errors import InputError, ModelError
from sentorder.models.checkpoints import Model, read_model, read_tensors
from sentorder.models.cover.graph import CoherenceGraph
from sentorder.models.cover.joint import JointGraph
from sentorder.models.joint.network import Joint
from sentorder.models.language_model.prefix_tree import LanguageModel
from sentorder.models.versions import CALIBRATION, JOINT, JOINT_COVER, LM_COVER
from sentorder.runtime.devices import choose_device, is_out_of_memory, precision
from sentorder.runtime.model_queue import QUEUE, Job
from sentorder.runtime.paths import SHIPPED_MODELS, digest

PAPER_SYSTEMS = "paper-systems.json"
DRAFTS = "drafts.json"
ADAPTER = "adapter.safetensors"
OUT_OF_MEMORY = "The GPU ran out of memory, so the models now run on the CPU."

T = TypeVar("T")


class ModelSet:
    """Files that `folder` lacks come from the shipped set, so one retrained model can be tried by itself.

    A version that was stored with an adapter for the language model keeps it.
    With `share`, the frozen language models are those of that other set.
    """

    def __init__(self, folder: Path | None = None, device: str | None = None, share: "ModelSet | None" = None) -> None:
        shipped = {path.name: path for path in sorted(SHIPPED_MODELS.iterdir()) if path.suffix != ".md"}
        own = {name: folder / name for name in (*shipped, ADAPTER) if folder and (folder / name).is_file()}
        if folder and not own:
            raise InputError(f"{folder} is not a folder of models. It should hold one of: {', '.join(shipped)}.")
        self._paths, self.adapter_path = shipped | own, own.get(ADAPTER)
        self._brings_lm_cover = LM_COVER in own and JOINT_COVER not in own
        self.device, self.device_note = choose_device(device)
        self.precision = precision(self.device)
        self._lock: threading.RLock = share._lock if share else threading.RLock()  # held while a model runs
        self._language_models: dict[tuple[object, ...], LanguageModel] = share._language_models if share else {}
        self._loaded: dict[type, Any] = {}

    def run(self, work: Callable[[], T], **facts: Any) -> T:
        """Do work that uses the models, while no other does. `facts` are those of a `Job` in the server's queue."""

        def locked() -> T:
            with self._lock, torch.autocast(self.device.type, enabled=False):  # it may have cut in on other work
                try:
                    return work()
                except RuntimeError as error:
                    if not is_out_of_memory(error, self.device):
                        raise
                self._move_to_cpu()
                return work()

        return QUEUE.run(Job(locked, **facts))

    def path(self, kind: str) -> Path:
        return self._file(f"{kind}.safetensors")

    def get(self, model_class: type[Model]) -> Model:
        if model_class not in self._loaded:
            self._loaded[model_class] = model_class.for_inference(self.path(model_class.kind), self.device)
        return self._loaded[model_class]

    def fitted(self, system: str) -> System | None:
        """What was fitted for a system such as "btsort+encoder", if anything."""
        return self.calibration.systems.get(system) or self.paper_systems.systems.get(system)

    @property
    def verifier(self) -> str:
        """The backbone of the CoVer that was made for this set's Joint."""
        return "joint" if self.calibration.on_joint and self.graph_fits_joint and not self._brings_lm_cover else "lm"

    @cached_property
    def graph_fits_joint(self) -> bool:
        return read_model(JointGraph, self.path(JointGraph.kind))[1]["joint"] == digest(self.path(Joint.kind))

    @cached_property
    def marking_joint(self) -> Joint:
        """This set's Joint, or the shipped one if that has no heads for drafts."""
        joint = self.get(Joint)
        return joint if joint.heads.has_marks else Joint.for_inference(SHIPPED_MODELS / JOINT, self.device)

    @cached_property
    def language_model(self) -> LanguageModel:
        graph = self.get(CoherenceGraph)
        if self.adapter_path and read_tensors(self.adapter_path)[1].get("settings", {}).get("layer", 0) < graph.layer:
            raise ModelError(f"{self.adapter_path} changes layers that the graph reads. Restore it, or delete it.")
        key = graph.base, graph.layer, self.device, self.adapter_path and digest(self.adapter_path)
        if key not in self._language_models:
            self._language_models[key] = LanguageModel(graph.base, graph.layer, self.device, adapter=self.adapter_path)
        return self._language_models[key]

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration.load(self._file(CALIBRATION))

    @cached_property
    def drafts(self) -> DraftCalibration:
        return DraftCalibration.load(self._file(DRAFTS))

    @cached_property
    def paper_systems(self) -> PaperSystems:
        return PaperSystems.load(self._file(PAPER_SYSTEMS))

    def _move_to_cpu(self) -> None:
        print(OUT_OF_MEMORY, file=sys.stderr, flush=True)
        self.device, self.device_note = torch.device("cpu"), OUT_OF_MEMORY
        self.precision, self._loaded = precision(self.device), {}
        self._language_models.clear()
        for name in ("language_model", "marking_joint"):
            vars(self).pop(name, None)

    def _file(self, name: str) -> Path:
        return self._paths.get(name, SHIPPED_MODELS / name)
