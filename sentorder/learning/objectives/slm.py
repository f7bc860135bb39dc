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
    scores = scores[order][:, order].diagonal_scatter(scores.new_zeros(len(order)))
    after, before = scores.log_softmax(1), scores.log_softmax(0)
    return -(after.diagonal(1).sum() + after[-1, -1] + before.diagonal(1).sum() + before[0, 0]) / 2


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
        examples = sorted(zip(documents, known, strict=True), key=lambda example: len(example[0].items))
        size = setup.recipe.batch_size
        batches = [examples[start : start + size] for start in range(0, len(examples), size)]  # with little padding
        super().__init__(model, setup.epochs(batches), base=model.encoder)

    def forward(self, batch: Sequence[tuple[Jumble, Tensor | None]]) -> Tensor:
        model = self.model
        embeddings = [own.to(model.centre) for _, own in batch if own is not None]
        if not embeddings:  # the encoder is tuned, and reads the whole batch in one pass
            items = model.encode([item for jumble, _ in batch for item in jumble.items])
            embeddings = model.embed(items).split([len(jumble.items) for jumble, _ in batch])
        losses = [
            successor_loss(scores, torch.tensor(jumble.order, device=scores.device))
            for scores, (jumble, _) in zip(model(embeddings), batch, strict=True)
        ]
        return torch.stack(losses).sum() / sum(map(len, embeddings))
