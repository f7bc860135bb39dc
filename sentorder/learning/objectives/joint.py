"""Joint's training objective."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional as F

from sentorder.learning.corpora import Paragraphs
from sentorder.learning.objectives.base import Objective, Setup
from sentorder.learning.objectives.examples import STRAY, UNKNOWN, Cut, Example, shown, shuffled_cuts
from sentorder.learning.sampling import draw, shuffled
from sentorder.models.joint.network import Joint, JointLogits, Marks
from sentorder.models.tokens import MAX_ITEM_TOKENS, Encoded, token_count
from sentorder.runtime.batching import runs

NEVER = -1e4
OPENS_WEIGHT = 0.2
LOWER_CASE_SHARE = 0.03
LEAD_TOKENS = 2  # [CLS], and a draft's [MASK]
MEASURED_DOCUMENTS = 200


def joint_loss(logits: JointLogits, places: Tensor) -> Tensor:
    """Cross-entropy of "precedes", "follows or is last" and "first", summed over the items. A stray takes no part.

    `places` is (…, n): each item's place in the author's order. An item's n - 1 pairs together weigh
    twice as much as its successor, so that long documents do not drown the other two losses.
    """
    belongs = places != STRAY
    last = places.amax(-1)[..., None, None]
    own, other, both = places.unsqueeze(-1), places.unsqueeze(-2), belongs.unsqueeze(-1) & belongs.unsqueeze(-2)
    precedes = F.logsigmoid(logits.precedes) * (both & (own < other)) * 4 / last
    successors = logits._replace(follows=logits.follows.masked_fill(~both, NEVER)).successors()
    follows = successors * (both & (other == torch.minimum(own + 1, last)))
    first = logits.first.masked_fill(~belongs, NEVER).log_softmax(-1) * (places == 0)
    return -(precedes.sum() + follows.sum() + first.sum())


def marks_loss(marks: Marks, places: Tensor, opens: Tensor, are_drafts: Tensor) -> Tensor:
    def binary(logits: Tensor, truth: Tensor, weights: Tensor | None = None) -> Tensor:
        return F.binary_cross_entropy_with_logits(logits, truth.float(), weights, reduction="sum")

    as_written = (places == torch.arange(places.shape[-1], device=places.device)).all(-1)
    return (
        binary(marks.stray, places == STRAY)
        + binary(marks.opens, opens == 1, OPENS_WEIGHT * (opens != UNKNOWN))
        + binary(marks.as_written, as_written, are_drafts.float())
    )


class JointObjective(Objective):
    def __init__(self, setup: Setup) -> None:
        model, recipe, rng = Joint(**setup.recipe.settings), setup.recipe, setup.rng
        setup.warm_start(model)
        self._window = min(model.window, recipe.batch_size)
        epochs: list[list[tuple[Example, float]]] = [[] for _ in range(recipe.epochs)]
        for name, documents, tokens in recipe.token_budgets():
            size = self._token_estimator(model, rng.sample(documents, min(len(documents), MEASURED_DOCUMENTS)))
            cuts = list(draw(partial(shuffled_cuts, documents, rng), size, tokens))
            show = partial(shown, lower_case=recipe.lower_case.get(name, LOWER_CASE_SHARE), rng=rng)
            for epoch in epochs:
                epoch += [(example := show(cut, rng.choice(cuts)), size(example)) for cut in cuts]
        stream = [sized for epoch in epochs for sized in shuffled(epoch, rng)]
        batches = [[example for example, _ in batch] for batch in runs(stream, lambda one: one[1], recipe.batch_size)]
        super().__init__(model, batches, base=model.encoder)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        examples, documents = zip(*map(self._fitted, batch), strict=True)
        by_size = defaultdict(list)  # those of one size go through the heads together
        for example, states in zip(
            examples, self.model.item_states(documents, [e.is_draft for e in examples]), strict=True
        ):
            by_size[len(states)].append((states, example.places, example.opens, example.is_draft))
        losses = []
        for group in by_size.values():
            states, *labels = zip(*group, strict=True)
            items = torch.stack(states)
            places, opens, are_drafts = (torch.tensor(own, device=items.device) for own in labels)
            losses.append(joint_loss(self.model.heads(items), places))
            losses.append(marks_loss(self.model.heads.mark(items), places, opens, are_drafts))
        return torch.stack(losses).sum() / sum(map(len, documents))

    def _token_estimator(self, model: Joint, sample: Sequence[Paragraphs]) -> Callable[[Cut | Example], float]:
        """Counts tokens by the corpus's characters for each. Tokenising all of it first would take minutes."""
        sentences = [sentence for paragraphs in sample for sentence in paragraphs[len(paragraphs) // 2]]
        rate = token_count(model.tokenizer(sentences)) / max(1, sum(map(len, sentences)))
        return lambda text: min(self._window, sum(1 + min(rate * len(item), MAX_ITEM_TOKENS) for item in text.items))

    def _fitted(self, example: Example) -> tuple[Example, Encoded]:
        """Cut off where the window ends, and encoded."""
        encoded = dict(zip(example.items, self.model.encode(example.items), strict=True))
        while (
            LEAD_TOKENS + sum(len(encoded[item]) for item in example.items) > self._window and max(example.places) > 1
        ):
            example = example.opening(max(example.places))
        return example, [encoded[item] for item in example.items]
