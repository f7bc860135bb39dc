"""The small judge's objective: with Joint's score, its term should put the author's order above Joint's near misses."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from sentorder.models.adapter import JudgeAdapter
from sentorder.models.judge import ENDING_WEIGHT, OPENING_WEIGHT, length_factor
from sentorder.models.language_model import encode, line_break
from sentorder.search import Prefix
from sentorder.train.adapter import NearMisses, adapted_model, near_misses
from sentorder.train.objective import Objective, Run
from sentorder.train.order_tree import OrderTree
from sentorder.train.sampling import opening, shuffled

MAX_ITEMS, MAX_TOKENS = 6, 150  # a longer document teaches less for its cost
JOINT_WEIGHT, JUDGE_WEIGHT = 0.3, 0.2  # about what calibration gives them
DECIDED = 3.0  # an order that Joint puts this far behind its favourite teaches little

Example = tuple[list[str], NearMisses]


def judge_scores(model: Any, tokenizer: Any, items: Sequence[str], orders: Sequence[Prefix]) -> Tensor:
    """As `JudgeReading` scores these orders, give or take a constant, but with gradients."""
    first, later = encode(tokenizer, items, ""), [*encode(tokenizer, items), [line_break(tokenizer)]]
    tree = OrderTree.of(tokenizer.bos_token_id, first, later, [(*order, len(items)) for order in orders])
    weights = tree.paths.float()
    for own, order in zip(weights, orders, strict=True):
        places = own.nonzero().flatten()
        own[places[: len(first[order[0]])]], own[places[-1]] = OPENING_WEIGHT, ENDING_WEIGHT
    return length_factor(items) * (weights.to(model.device) * tree.log_probabilities(model)).sum(dim=1)


class JudgeObjective(Objective):
    def __init__(self, run: Run) -> None:
        language_model, tokenizer, adapter = adapted_model(run, JudgeAdapter, large=True)
        drawn = [
            document[: len(opening(encode(tokenizer, document), MAX_TOKENS))]
            for document in shuffled(run.documents(partial(encode, tokenizer), MAX_ITEMS), run.rng)
        ]
        documents = [document for document in drawn if len(document) > 1]
        contests = [misses.within(DECIDED) for misses in near_misses(run, documents)]
        examples = [(d, misses) for d, misses in zip(documents, contests, strict=True) if len(misses.orders) > 1]
        super().__init__(adapter, run.batches(examples))
        self._scores = partial(judge_scores, language_model, tokenizer)  # not a submodule, so no process copies it

    def forward(self, batch: Sequence[Example]) -> Tensor:
        return torch.stack([self._loss(*example) for example in batch]).mean()

    def _loss(self, document: list[str], misses: NearMisses) -> Tensor:
        scores = self._scores(document, misses.orders)
        return -(JUDGE_WEIGHT * scores + JOINT_WEIGHT * scores.new_tensor(misses.scores)).log_softmax(dim=0)[0]
