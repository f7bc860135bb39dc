"""Joint's training objective."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from sentorder.models.joint import Joint, JointLogits
from sentorder.models.tokens import Encoded, like_length_batches, token_count
from sentorder.train.objective import Objective, Run
from sentorder.train.sampling import opening


def joint_loss(logits: JointLogits, order: Tensor) -> Tensor:
    """Cross-entropy of "precedes", "follows or is last" and "first", summed over a document's items.

    `order` lists the items' indices in the author's order. An item's n - 1 pairs together weigh
    twice as much as its successor, so that long documents do not drown the other two losses.
    """
    n = len(order)
    earlier, later = torch.triu_indices(n, n, offset=1, device=order.device)
    precedes = -F.logsigmoid(logits.precedes[order[earlier], order[later]]).mean() * 2 * n
    follows = -logits.successors()[order, torch.cat([order[1:], order[-1:]])].sum()
    first = -logits.first.log_softmax(-1)[order[0]]
    return precedes + follows + first


class JointObjective(Objective):
    def __init__(self, run: Run) -> None:
        model = Joint(**run.recipe.settings)
        run.warm_start(model)
        documents = [opening(model.encode(document), model.window - 1) for document in run.documents(model.encode)]
        batches = like_length_batches([d for d in documents if len(d) > 1], token_count, run.recipe.batch_size)
        super().__init__(model, run.epochs(batches), base=model.encoder)

    def forward(self, batch: Sequence[Encoded]) -> Tensor:
        shuffles = [torch.randperm(len(document)) for document in batch]
        documents = [[document[i] for i in shuffle.tolist()] for document, shuffle in zip(batch, shuffles, strict=True)]
        losses = [
            joint_loss(logits, shuffle.argsort().to(logits.first.device))
            for logits, shuffle in zip(self.model(documents), shuffles, strict=True)
        ]
        return torch.stack(losses).sum() / sum(map(len, batch))
