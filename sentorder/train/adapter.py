"""The adapter's objective: the author's order should be likelier than Joint's near misses.

It has no next-token loss, which made the choice among orders worse on `valid`.
"""

from collections.abc import Sequence
from functools import partial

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


class AdapterObjective(Objective):
    def __init__(self, run: Run) -> None:
        dtype = torch.bfloat16 if precision(run.device) == "bf16" else torch.float32
        language_model, self._tokenizer = load_language_model(run.recipe.settings["base"], dtype, attention=MASKED)
        self._encode = partial(encode, self._tokenizer)
        language_model.to(run.device).eval().requires_grad_(False)
        adapter = Adapter.for_model(language_model, **run.recipe.settings)
        run.warm_start(adapter)
        adapter.attach_to(language_model)
        pack_linear_layers(language_model.base_model.layers[: adapter.layer], run.device)  # no gradient reaches these
        drawn = shuffled(run.documents(self._encode, MAX_ITEMS), run.rng)
        documents = [d[:size] for d in drawn if (size := len(opening(self._encode(d), CONTEXT_TOKENS))) > 1]
        super().__init__(adapter, run.batches(list(zip(documents, _orders(run, documents), strict=True))))
        self._read = lambda tree: tree.log_likelihoods(language_model)  # not a submodule, so no process copies it

    def forward(self, batch: Sequence[Example]) -> Tensor:
        return torch.stack([self._loss(*example) for example in batch]).mean()

    def _loss(self, document: list[str], orders: list[Prefix]) -> Tensor:
        tree = OrderTree.of(self._tokenizer.bos_token_id, self._encode(document, ""), self._encode(document), orders)
        return -(LIKELIHOOD_WEIGHT * self._read(tree)).log_softmax(dim=0)[0]


def _orders(run: Run, documents: Sequence[list[str]]) -> list[list[Prefix]]:
    """For each document, the author's order and then the wrong ones that Joint likes best."""
    joint = run.weight_file("joint")
    models = ModelSet(joint.parent, str(run.device))

    def favourites(document: list[str]) -> list[Tensor]:
        finalists = Reading(models, document).order(verify=False).trace.finalists  # it reads them in hash order
        wrong = [one.prefix for one in finalists if [document[item] for item in one.prefix] != document]
        return [torch.tensor([tuple(range(len(document))), *wrong])]

    return [
        [tuple(order) for order in orders[: 1 + run.recipe.near_misses].long().tolist()]
        for (orders,) in run.cached(["favourites", digest(joint)], documents, favourites)
    ]
