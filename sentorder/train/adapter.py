"""The adapter's objective: the author's order should be likelier than Joint's near misses.

It has no next-token loss, which made the choice among orders worse on `valid`.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from sentorder.models.adapter import Adapter
from sentorder.models.attention import MASKED
from sentorder.models.backbones import load_language_model
from sentorder.models.checkpoints import digest
from sentorder.models.devices import precision
from sentorder.models.language_model import CONTEXT_TOKENS, encode
from sentorder.models.model_set import ModelSet
from sentorder.models.packing import pack_linear_layers
from sentorder.reading import Reading
from sentorder.search import Prefix
from sentorder.train.objective import Objective, Run
from sentorder.train.order_tree import OrderTree
from sentorder.train.sampling import opening, shuffled

MAX_ITEMS = 8
LIKELIHOOD_WEIGHT = 0.3  # about what calibration gives the term

Example = tuple[list[str], list[Prefix]]  # a document, and orders of it, the author's first


class NearMisses(NamedTuple):
    """The author's order of a document, and then the wrong ones that Joint likes best."""

    orders: list[Prefix]
    scores: list[float]  # Joint's

    def within(self, margin: float) -> "NearMisses":
        """Without the wrong orders that trail the best order by more than this."""
        kept = 1 + sum(score >= max(self.scores) - margin for score in self.scores[1:])
        return NearMisses(self.orders[:kept], self.scores[:kept])


class AdapterObjective(Objective):
    def __init__(self, run: Run) -> None:
        language_model, self._tokenizer, adapter = adapted_model(run, Adapter)
        self._encode = partial(encode, self._tokenizer)
        drawn = shuffled(run.documents(self._encode, MAX_ITEMS), run.rng)
        documents = [d[:size] for d in drawn if (size := len(opening(self._encode(d), CONTEXT_TOKENS))) > 1]
        orders = [misses.orders for misses in near_misses(run, documents)]
        super().__init__(adapter, run.batches(list(zip(documents, orders, strict=True))))
        self._read = lambda tree: tree.log_likelihoods(language_model)  # not a submodule, so no process copies it

    def forward(self, batch: Sequence[Example]) -> Tensor:
        return torch.stack([self._loss(*example) for example in batch]).mean()

    def _loss(self, document: list[str], orders: list[Prefix]) -> Tensor:
        tree = OrderTree.of(self._tokenizer.bos_token_id, self._encode(document, ""), self._encode(document), orders)
        return -(LIKELIHOOD_WEIGHT * self._read(tree)).log_softmax(dim=0)[0]


def adapted_model(run: Run, kind: type[Adapter], large: bool = False) -> tuple[Any, Any, Adapter]:
    """The recipe's frozen language model, its tokenizer, and an adapter that is attached to it."""
    dtype = torch.bfloat16 if precision(run.device) == "bf16" else torch.float32
    model, tokenizer = load_language_model(run.recipe.settings["base"], dtype, attention=MASKED)
    model.to(run.device).eval().requires_grad_(False)
    adapter = kind.for_model(model, **run.recipe.settings)
    run.warm_start(adapter)
    adapter.attach_to(model)
    pack_linear_layers(model.base_model.layers[: adapter.layer], run.device, large=large)  # no gradient reaches these
    return model, tokenizer, adapter


def near_misses(run: Run, documents: Sequence[list[str]]) -> list[NearMisses]:
    joint = run.weight_file("joint")
    models = ModelSet(joint.parent, str(run.device))

    def favourites(document: list[str]) -> list[Tensor]:
        reading = Reading(models, document)  # it reads the items in hash order
        found = (finalist.prefix for finalist in reading.order(verify=False).trace.finalists)
        orders = [tuple(range(len(document))), *(one for one in found if [document[i] for i in one] != document)]
        return [torch.tensor(orders), torch.tensor(reading.joint_scores(orders))]

    kept = slice(1 + run.recipe.near_misses)
    return [
        NearMisses([*map(tuple, orders[kept].long().tolist())], scores[kept].tolist())
        for orders, scores in run.cached(["scored favourites", digest(joint)], documents, favourites)
    ]
