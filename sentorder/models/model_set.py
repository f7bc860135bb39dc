"""A folder of models. Each loads when it is first used."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from sentorder.calibration import Calibration, PaperSystems
from sentorder.errors import InputError, ModelError
from sentorder.models.checkpoints import Model, load_model, read_tensors
from sentorder.models.cover.encoder import EncoderCover
from sentorder.models.cover.evidence import Cover
from sentorder.models.cover.graph import CoherenceGraph
from sentorder.models.joint.network import Joint
from sentorder.models.language_model.prefix_tree import LanguageModel
from sentorder.models.papers.berson import Berson
from sentorder.models.papers.pairwise import Pairwise
from sentorder.models.papers.slm import Slm
from sentorder.models.passes import Passes
from sentorder.models.tokens import Tokenizer
from sentorder.options import PAIRWISE_METHODS
from sentorder.runtime.devices import choose_device, precision
from sentorder.runtime.model_thread import on_model_thread
from sentorder.runtime.packing import pack_linear_layers
from sentorder.runtime.paths import SHIPPED_MODELS, digest

FILES = JOINT, COVER, CALIBRATION = "joint.safetensors", "cover-lm.safetensors", "calibration.json"  # the default's
PAPER_SYSTEMS = "paper-systems.json"
ALL_FILES = (*FILES, *(f"{model.kind}.safetensors" for model in (Pairwise, Berson, Slm, EncoderCover)), PAPER_SYSTEMS)
ADAPTER = "adapter.safetensors"

T = TypeVar("T")


class ModelSet:
    """Files that `folder` lacks come from the shipped set, so one retrained model can be tried by itself.

    A version that was stored with an adapter for the language model keeps it.
    With `share`, the frozen language models and their passes over the latest passage are those of that other set.
    """

    def __init__(self, folder: Path | None = None, device: str | None = None, share: "ModelSet | None" = None) -> None:
        if folder and not any((folder / name).is_file() for name in (*ALL_FILES, ADAPTER)):
            raise InputError(f"{folder} is not a folder of models. It should hold one of: {', '.join(ALL_FILES)}.")
        self.paths = {
            name: folder / name if folder and (folder / name).is_file() else SHIPPED_MODELS / name for name in ALL_FILES
        }
        self.adapter_path = folder / ADAPTER if folder and (folder / ADAPTER).is_file() else None
        self.device = choose_device(device)
        self.precision = precision(self.device)
        self.lock: threading.RLock = share.lock if share else threading.RLock()  # held while a model runs
        self._language_models: dict[tuple[object, ...], LanguageModel] = share._language_models if share else {}
        self._latest: Passes | None = None

    def run(self, work: Callable[[], T]) -> T:
        """Do work that uses the models, while no other does."""

        def locked() -> T:
            with self.lock:
                return work()

        return on_model_thread(locked)

    def passes(self, items: Sequence[str]) -> Passes:
        """Asked for the same items twice in a row, it remembers what the models have read."""
        if self._latest is None or self._latest.items != list(items):
            self._latest = Passes(self, list(items))
        return self._latest

    def tokenizer(self, method: str) -> Tokenizer:
        if method in PAIRWISE_METHODS:
            return self.pair_encoder(method).tokenizer
        return (self.slm if method == "slm" else self.joint).tokenizer

    def pair_encoder(self, method: str) -> Pairwise:
        return (self.berson.pairwise if method == "berson" else None) or self.pairwise

    @cached_property
    def joint(self) -> Joint:
        return Joint.for_inference(self.paths[JOINT], self.device)

    @cached_property
    def cover(self) -> Cover:
        graph = self._load(CoherenceGraph)
        if self.adapter_path and read_tensors(self.adapter_path)[1].get("settings", {}).get("layer", 0) < graph.layer:
            raise ModelError(f"{self.adapter_path} changes layers that the graph reads. Restore it, or delete it.")
        key = graph.base, graph.layer, self.adapter_path and digest(self.adapter_path)
        if key not in self._language_models:
            self._language_models[key] = LanguageModel(graph.base, graph.layer, self.device, adapter=self.adapter_path)
        return Cover(graph, self._language_models[key])

    @cached_property
    def pairwise(self) -> Pairwise:
        return self._load(Pairwise)

    @cached_property
    def berson(self) -> Berson:
        berson, encoder = self._load(Berson), self.paths[f"{Pairwise.kind}.safetensors"]
        if berson.pairwise is None and berson.settings["encoder"] != digest(encoder):
            raise ModelError(f"BERSON was trained on another pair classifier than {encoder}. Train it again on this.")
        return berson

    @cached_property
    def slm(self) -> Slm:
        return self._load(Slm)

    @cached_property
    def encoder_cover(self) -> EncoderCover:
        return self._load(EncoderCover)

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration.load(self.paths[CALIBRATION])

    @cached_property
    def paper_systems(self) -> PaperSystems:
        return PaperSystems.load(self.paths[PAPER_SYSTEMS])

    def _load(self, model_class: type[Model]) -> Model:
        model = load_model(model_class, self.paths[f"{model_class.kind}.safetensors"]).to(self.device)
        if hasattr(model, "encoder"):
            pack_linear_layers(model.get_submodule("encoder"), self.device, coarse=model_class is EncoderCover)
        return model
