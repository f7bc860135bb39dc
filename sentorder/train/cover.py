"""The CoVer graph's objective, on the frozen language model's cached states."""

import random
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from sentorder.models.checkpoints import read_tensors, write_tensors
from sentorder.models.graph import CoherenceGraph
from sentorder.models.language_model import LanguageModel, PrefixTree
from sentorder.search import Prefix
from sentorder.train.loop import Objective, OnProgress
from sentorder.train.permutations import gradual_permutation
from sentorder.train.recipe import Recipe, fingerprint
from sentorder.train.sampling import draw, shuffled

MARGIN = 0.1
MAX_ITEMS = 8  # the cost of a document's stages grows with the square of its length
SHARD_DOCUMENTS = 100


class Example(NamedTuple):
    stages: list[Prefix]  # from the true order to the least coherent
    states: Tensor  # (stages, items, 2, size)


def margin_loss(better: Tensor, worse: Tensor) -> Tensor:
    """The paper's ranking loss, from the logits of more and of less coherent texts."""
    return (MARGIN - better.sigmoid() + worse.sigmoid()).relu().mean()


class CoverObjective(Objective):
    """Ranks each stage of a gradual permutation above the later ones: whole, and cut off after a random item."""

    def __init__(self, recipe: Recipe, device: torch.device, folder: Path, on_progress: OnProgress) -> None:
        examples = _examples(recipe, device, folder, on_progress)
        model = CoherenceGraph(node_size=examples[0].states.shape[-1], **recipe.settings)
        model.standardise_on(torch.cat([example.states[0] for example in examples]).float())
        rng = random.Random(recipe.seed)
        stream = [example for _ in range(recipe.epochs) for example in shuffled(examples, rng)]
        super().__init__(model, [stream[i : i + recipe.batch_size] for i in range(0, len(stream), recipe.batch_size)])

    def forward(self, batch: Sequence[Example]) -> Tensor:
        prefixes: list[Tensor] = []
        pairs = []
        for stages, states in batch:
            size = len(stages[0])
            for length in {size, int(torch.randint(1, size, ()))}:
                pairs += [
                    (len(prefixes) + earlier, len(prefixes) + later)
                    for earlier, later in combinations(range(len(stages)), 2)
                    if stages[earlier][:length] != stages[later][:length]
                ]
                prefixes += states[:, :length].to(self.model.centre)
        logits = self.model(prefixes)
        better, worse = torch.tensor(pairs).T
        return margin_loss(logits[better], logits[worse])


def _examples(recipe: Recipe, device: torch.device, folder: Path, on_progress: OnProgress) -> list[Example]:
    """Read each stage of each document once. The states are kept in `folder` for a later or resumed run."""
    base, layer = recipe.settings["base"], recipe.settings["layer"]
    language_model = LanguageModel(base, layer, device, states_only=True)
    rng = random.Random(recipe.seed)
    documents = [
        document
        for corpus, tokens in recipe.token_budgets()
        for document in draw([d[:MAX_ITEMS] for d in corpus], language_model.encode, tokens, rng)
    ]
    rng.shuffle(documents)
    stages = [gradual_permutation(len(document), rng) for document in documents]
    examples: list[Example] = []
    for start in range(0, len(documents), SHARD_DOCUMENTS):
        shard = range(start, min(start + SHARD_DOCUMENTS, len(documents)))
        path = (
            folder / "states" / f"{fingerprint([base, layer, [(documents[i], stages[i]) for i in shard]])}.safetensors"
        )
        if not path.exists():
            states = {}
            for i in shard:
                readings = PrefixTree(language_model, documents[i]).read(stages[i])
                states[str(i - start)] = torch.stack(
                    [torch.stack([r.states for r in order]) for order in readings]
                ).half()
                on_progress("Reading the documents", i + 1, len(documents))
            write_tensors(path, states, {})
        states, _ = read_tensors(path)
        examples += [Example(stages[i], states[str(i - start)]) for i in shard]
    return examples
