"""SLM's objective: each item's prediction should be nearest to its successor."""

from collections.abc import Sequence

import torch
from torch import Tensor

from sentorder.learning.objectives.base import Objective, Setup
from sentorder.learning.sampling import Jumble, jumbles
from sentorder.models.papers.slm import Slm

SCALING_DOCUMENTS = 100


def successor_loss(scores: Tensor, order: Tensor) -> Tensor:
    """Cross-entropy of each item's successor and of its predecessor, summed over the items.

    "None", for the two ends, has the fixed score 0. The best order under these probabilities
    is then the one with the highest sum of scores, which is what the paper's search finds.
    """
    scores = scores.take_along_dim(order.unsqueeze(-1), -2).take_along_dim(order.unsqueeze(-2), -1)
    scores = scores.diagonal_scatter(scores.new_zeros(order.shape), dim1=-2, dim2=-1)
    after, before = scores.log_softmax(-1), scores.log_softmax(-2)
    return -((after + before).diagonal(1, -2, -1).sum() + (after[..., -1, -1] + before[..., 0, 0]).sum()) / 2


class SlmObjective(Objective):
    """Unless the encoder is tuned, its embeddings are cached."""

    def __init__(self, setup: Setup) -> None:
        model = Slm(**setup.recipe.settings).to(setup.device).eval()
        documents = jumbles(setup.documents(model.encode), setup.rng)
        is_frozen = not model.settings["tune_encoder"]
        reader = [model.settings["base"], model.settings["pooling"]]
        read = documents if is_frozen else documents[:SCALING_DOCUMENTS]
        cached = [own for (own,) in setup.cached(reader, read, lambda d: [model.embed(model.encode(d.items))])]
        model.standardise_on(torch.cat(cached).float())
        setup.warm_start(model)
        known = cached if is_frozen else [None] * len(documents)
        super().__init__(model, setup.batches_of_one_size(zip(documents, known, strict=True)), base=model.encoder)

    def forward(self, batch: Sequence[tuple[Jumble, Tensor | None]]) -> Tensor:
        model = self.model
        orders = torch.tensor([jumble.order for jumble, _ in batch], device=model.centre.device)
        if cached := [own.to(model.centre) for _, own in batch if own is not None]:
            embeddings = torch.stack(cached)
        else:
            items = model.encode([item for jumble, _ in batch for item in jumble.items])
            embeddings = model.embed(items).unflatten(0, orders.shape)
        return successor_loss(model(embeddings), orders) / orders.numel()
