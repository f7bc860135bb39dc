"""What a model's training must supply, and what it is given."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

import torch
from torch import Tensor, nn

from sentorder.errors import InputError
from sentorder.learning.objectives.examples import Cut, shuffled_cuts
from sentorder.learning.recipe import Recipe
from sentorder.learning.sampling import Jumble, draw, shuffled
from sentorder.models.checkpoints import assign, named_tensors, read_tensors, write_tensors
from sentorder.models.tokens import Encoded, token_count
from sentorder.runtime.devices import fast_inference
from sentorder.runtime.paths import SHIPPED_MODELS, fingerprint

SHARD_SIZE = 50
MAX_ITEMS = 8  # the cost of a passage's pairs, and of its stages, grows with the square of its length

T = TypeVar("T")


class OnProgress(Protocol):
    def __call__(self, stage: str, done: int, total: int, loss: float | None = None) -> None: ...


class Objective(nn.Module):
    """A model with the batches of a whole run. Subclasses define `forward(batch)`, which returns the loss."""

    def __init__(self, model: nn.Module, batches: Sequence[Any], base: nn.Module | None = None) -> None:
        super().__init__()
        self.model: Any = model
        self.batches = batches
        self.pretrained = set(base.parameters()) if base else set()


@dataclass(frozen=True)
class Setup:
    recipe: Recipe
    folder: Path
    device: torch.device
    on_progress: OnProgress

    @cached_property
    def rng(self) -> random.Random:
        return random.Random(self.recipe.seed)

    def weight_file(self, kind: str) -> Path:
        """The model of this kind in the run's folder, or else the shipped one."""
        own = self.folder / f"{kind}.safetensors"
        return own if own.is_file() else SHIPPED_MODELS / own.name

    def warm_start(self, model: nn.Module) -> None:
        """Take over the tensors that the recipe's `start_from` model has in common with this one."""
        if self.recipe.start_from:
            path = self.weight_file(self.recipe.start_from)
            shapes = {name: tensor.shape for name, tensor in named_tensors(model).items()}
            tensors = {name: tensor for name, tensor in read_tensors(path)[0].items() if name in shapes}
            if not tensors or any(tensor.shape != shapes[name] for name, tensor in tensors.items()):
                raise InputError(f"start_from names {path}, which does not fit this model. Use the same settings.")
            assign(model, tensors)

    def documents(self, encode: Callable[[Sequence[str]], Encoded]) -> list[list[str]]:
        """The recipe's draw of passages from the corpora, each cut to its first `MAX_ITEMS`."""
        drawn: list[Cut] = []
        for _, corpus, tokens in self.recipe.token_budgets():
            one_pass = partial(shuffled_cuts, corpus, self.rng)
            drawn += draw(one_pass, lambda cut: token_count(encode(cut.items[:MAX_ITEMS])), tokens)
        return [cut.items[:MAX_ITEMS] for cut in drawn]

    def epochs(self, things: Sequence[T]) -> list[T]:
        return [thing for _ in range(self.recipe.epochs) for thing in shuffled(things, self.rng)]

    def batches(self, examples: Sequence[T]) -> list[list[T]]:
        stream, size = self.epochs(examples), self.recipe.batch_size
        return [stream[start : start + size] for start in range(0, len(stream), size)]

    def batches_of_one_size(self, examples: Iterable[tuple[Jumble, T]]) -> list[list[tuple[Jumble, T]]]:
        """The documents of a batch have the same number of items, so that they can be stacked."""
        by_size, size = defaultdict(list), self.recipe.batch_size
        for example in examples:
            by_size[len(example[0].items)].append(example)
        return self.epochs([own[at : at + size] for own in by_size.values() for at in range(0, len(own), size)])

    def cached(self, reader: object, inputs: Sequence[T], read: Callable[[T], Sequence[Tensor]]) -> list[list[Tensor]]:
        """`read` of each input, in fp16. `reader` names the frozen model, so that later runs find the states."""
        found = []
        for start in range(0, len(inputs), SHARD_SIZE):
            shard = inputs[start : start + SHARD_SIZE]
            path = self.folder / "states" / f"{fingerprint([reader, shard])}.safetensors"
            if not path.exists():
                states: dict[str, Tensor] = {}
                for number, one in enumerate(shard):
                    with fast_inference(self.device):
                        states |= {f"{number}/{part}": tensor.half() for part, tensor in enumerate(read(one))}
                    self.on_progress("Reading the documents", start + number + 1, len(inputs))
                write_tensors(path, states, {})
            states, _ = read_tensors(path)
            parts = range(len(states) // len(shard))
            found += [[states[f"{number}/{part}"] for part in parts] for number in range(len(shard))]
        return found
