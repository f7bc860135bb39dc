"""The pair classifier's objective."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from sentorder.learning.objectives.base import Objective, Setup
from sentorder.models.papers.pairwise import Pairwise
from sentorder.models.tokens import Encoded, like_length_batches, token_count


class ItemPair(NamedTuple):
    items: Encoded
    distance: int  # how many places the second item stands after the first; negative if before


def pair_loss(logits: Tensor, distances: Tensor) -> Tensor:
    """Of "somewhere before", which B-TSort sorts by, and of "directly before", which BERSON builds on."""
    truth = torch.stack([distances > 0, distances == 1], dim=-1).to(logits)
    return F.binary_cross_entropy_with_logits(logits, truth)


def sample_pairs(document: Encoded, rng: random.Random) -> list[ItemPair]:
    """Each item in one pair at most, since new sentences teach more than new pairs of old ones."""
    left = rng.sample(range(len(document)), len(document))
    pairs = []
    while len(left) > 1:
        i = left.pop()
        (j,) = rng.choices(left, [1 / abs(i - other) for other in left])  # near pairs are the hard ones
        left.remove(j)
        pairs.append(ItemPair([document[i], document[j]], j - i))
    return pairs


class PairwiseObjective(Objective):
    def __init__(self, setup: Setup) -> None:
        model = Pairwise(**setup.recipe.settings)
        setup.warm_start(model)
        documents = [model.encode(document) for document in setup.documents(model.encode)]
        batches = []
        for _ in range(setup.recipe.epochs):
            pairs = [pair for document in documents for pair in sample_pairs(document, setup.rng)]
            epoch = like_length_batches(pairs, lambda pair: token_count(pair.items), setup.recipe.batch_size)
            batches += setup.rng.sample(epoch, len(epoch))
        super().__init__(model, batches, base=model.encoder)

    def forward(self, batch: Sequence[ItemPair]) -> Tensor:
        logits = self.model.classify(self.model.rows([pair.items for pair in batch]))
        return pair_loss(logits, torch.tensor([pair.distance for pair in batch]))
