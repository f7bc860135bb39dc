"""A folder of models. Each loads when it is first used."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from sentorder.calibration import Calibration, JudgeCalibration, PaperSystems
from sentorder.errors import InputError, ModelError
from sentorder.model_thread import on_model_thread
from sentorder.models.adapter import Adapter, JudgeAdapter
from sentorder.models.berson import Berson
from sentorder.models.checkpoints import Model, digest, load_model
from sentorder.models.cover import Cover
from sentorder.models.devices import choose_device, precision
from sentorder.models.encoder_cover import EncoderCover
from sentorder.models.graph import CoherenceGraph
from sentorder.models.joint import Joint
from sentorder.models.judge import JudgeReading, fetch_judge
from sentorder.models.language_model import LanguageModel
from sentorder.models.packing import pack_linear_layers
from sentorder.models.pairwise import Pairwise
from sentorder.models.passes import Passes
from sentorder.models.slm import Slm
from sentorder.options import PAIRWISE_METHODS
from sentorder.paths import SHIPPED_MODELS

FILES = JOINT, COVER, CALIBRATION = "joint.safetensors", "cover-lm.safetensors", "calibration.json"  # the default's
ADAPTERS = ADAPTER, JUDGE_ADAPTER = "adapter.safetensors", "small-judge.safetensors"
JUDGE_FILE, SMALL_JUDGE_FILE, PAPER_SYSTEMS = "judge.json", "small-judge.json", "paper-systems.json"
PAPER_FILES = (*(f"{model.kind}.safetensors" for model in (Pairwise, Berson, Slm, EncoderCover)), PAPER_SYSTEMS)
ALL_FILES = (*FILES, SMALL_JUDGE_FILE, JUDGE_FILE, *PAPER_FILES)

T = TypeVar("T")


class ModelSet:
    """Files that `folder` lacks come from the shipped set, so one retrained model can be tried by itself.

    Adapters are optional. Each comes from `folder`, or from beside the file with which it was calibrated.
    With `share`, the frozen language models and their passes over the latest passage are those of that other set.
    """

    def __init__(self, folder: Path | None = None, device: str | None = None, share: "ModelSet | None" = None) -> None:
        if folder and not any((folder / name).is_file() for name in (*ALL_FILES, *ADAPTERS)):
            raise InputError(f"{folder} is not a folder of models. It should hold one of: {', '.join(ALL_FILES)}.")
        self.paths = {
            name: folder / name if folder and (folder / name).is_file() else SHIPPED_MODELS / name for name in ALL_FILES
        }
        self.adapter_path = _find(ADAPTER, folder, self.paths[COVER].parent)
        self.judge_adapter_path = _find(JUDGE_ADAPTER, folder, self.paths[SMALL_JUDGE_FILE].parent)
        self.device = choose_device(device)
        self.precision = precision(self.device)
        self.lock: threading.RLock = share.lock if share else threading.RLock()  # held while a model runs
        self._language_models: dict[tuple[object, ...], LanguageModel] = share._language_models if share else {}
        self._judged: dict[tuple[object, ...], JudgeReading] = share._judged if share else {}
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

    def judge_reading(self, judge: LanguageModel, items: list[str]) -> JudgeReading:
        verifier = self.cover.language_model
        if (key := (judge, verifier, *items)) not in self._judged:
            self._judged.clear()
            self._judged[key] = JudgeReading(judge, verifier, items)
        return self._judged[key]

    def tokenizer(self, method: str) -> Any:
        if method in PAIRWISE_METHODS:
            return self.pair_encoder(method).tokenizer
        return (self.slm if method == "slm" else self.joint).tokenizer

    def pair_encoder(self, method: str) -> Pairwise:
        return (self.berson.pairwise if method == "berson" else None) or self.pairwise

    @cached_property
    def joint(self) -> Joint:
        return self._load(Joint)

    @cached_property
    def cover(self) -> Cover:
        graph = self._load(CoherenceGraph)
        key = graph.base, graph.layer, self.adapter_path and digest(self.adapter_path)
        load = partial(LanguageModel, graph.base, graph.layer, self.device)
        return Cover(graph, self._shared(key, lambda: load(adapter=self._adapter(graph))))

    @cached_property
    def judge_obstacle(self) -> str | None:
        """Why there can be no judge. A failed download is not tried again for every passage."""
        return fetch_judge(self.judge_calibration.base)

    @cached_property
    def judge(self) -> LanguageModel:
        base = self.judge_calibration.base
        return self._shared((base,), partial(LanguageModel, base, 0, self.device, large=True))

    @cached_property
    def small_judge_obstacle(self) -> str | None:
        return fetch_judge(self.small_judge_calibration.base, large=False)

    @cached_property
    def small_judge(self) -> LanguageModel:
        base, path = self.small_judge_calibration.base, self.judge_adapter_path
        load = partial(LanguageModel, base, 0, self.device, large=True, coarse=True)
        return self._shared((base, path and digest(path)), lambda: load(adapter=_judge_adapter(base, path)))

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
    def judge_calibration(self) -> JudgeCalibration:
        return JudgeCalibration.load(self.paths[JUDGE_FILE])

    @cached_property
    def small_judge_calibration(self) -> JudgeCalibration:
        return JudgeCalibration.load(self.paths[SMALL_JUDGE_FILE])

    @cached_property
    def paper_systems(self) -> PaperSystems:
        return PaperSystems.load(self.paths[PAPER_SYSTEMS])

    def _shared(self, key: tuple[object, ...], load: Callable[[], LanguageModel]) -> LanguageModel:
        if key not in self._language_models:
            self._language_models[key] = load()
        return self._language_models[key]

    def _adapter(self, graph: CoherenceGraph) -> Adapter | None:
        if not self.adapter_path:
            return None
        adapter = load_model(Adapter, self.adapter_path)
        if adapter.base != graph.base or adapter.layer < graph.layer:
            raise ModelError(
                f"{self.adapter_path} does not fit the graph. Train it with base {graph.base} and layer {graph.layer}."
            )
        return adapter

    def _load(self, model_class: type[Model]) -> Model:
        model = load_model(model_class, self.paths[f"{model_class.kind}.safetensors"]).to(self.device)
        if hasattr(model, "encoder"):
            pack_linear_layers(model.get_submodule("encoder"), self.device, coarse=model_class in (Joint, EncoderCover))
        return model


def _find(name: str, *folders: Path | None) -> Path | None:
    return next((folder / name for folder in folders if folder and (folder / name).is_file()), None)


def _judge_adapter(base: str, path: Path | None) -> Adapter | None:
    if not path:
        return None
    if (adapter := load_model(JudgeAdapter, path)).base != base:
        raise ModelError(f"{path} was trained on {adapter.base}. Name that as the base in {SMALL_JUDGE_FILE}.")
    return adapter
