"""BERSON's objective: point at each next item of the true order."""

import shutil
from collections.abc import Sequence

import torch
from torch import Tensor

from sentorder.models.berson import Berson
from sentorder.models.checkpoints import load_model
from sentorder.models.packing import pack_linear_layers
from sentorder.models.pairwise import PairReadings, Pairwise
from sentorder.paths import digest
from sentorder.train.objective import Objective, Run
from sentorder.train.pairwise import pair_loss
from sentorder.train.sampling import Jumble, jumbles

MAX_ITEMS = 8  # the cost of a document's pairs grows with the square of its length


class BersonObjective(Objective):
    """On the cached outputs of the pair classifier or, if the settings name a `base`, end to end."""

    def __init__(self, run: Run) -> None:
        settings = run.recipe.settings
        readings: Sequence[Sequence[Tensor] | None]
        if "base" in settings:
            model = Berson(**settings)
            assert model.pairwise
            documents = jumbles(run.documents(model.pairwise.encode, MAX_ITEMS), run.rng)
            readings = [None] * len(documents)
        else:
            path = run.weight_file(Pairwise.kind)
            if path.parent != run.folder:  # the folder must outlive a release that ships another classifier
                shutil.copyfile(path, run.folder / path.name)
            pairwise = load_model(Pairwise, path).to(run.device)
            pack_linear_layers(pairwise.encoder, run.device)
            model = Berson(pairwise.state_size, digest(path), **settings)
            documents = jumbles(run.documents(pairwise.encode, MAX_ITEMS), run.rng)
            readings = run.cached(digest(path), documents, lambda jumble: pairwise(pairwise.encode(jumble.items)))
        run.warm_start(model)
        batches = run.batches(list(zip(documents, readings, strict=True)))
        super().__init__(model, batches, base=model.pairwise.encoder if model.pairwise else None)
        self._pair_loss_weight, self._device = run.recipe.pair_loss_weight, run.device

    def forward(self, batch: Sequence[tuple[Jumble, Sequence[Tensor] | None]]) -> Tensor:
        losses = [self._loss(jumble, cached) for jumble, cached in batch]
        return torch.stack(losses).mean()

    def _loss(self, jumble: Jumble, cached: Sequence[Tensor] | None) -> Tensor:
        order = torch.tensor(jumble.order, device=self._device)
        if cached:
            pairs = PairReadings(*(tensor.to(self._device, torch.float32) for tensor in cached))
        else:
            pairs = self.model.pairwise(self.model.pairwise.encode(jumble.items))
        loss = -self.model(self.model.read(pairs), order[:-1]).gather(1, order[:, None]).mean()
        if cached:
            return loss
        distances = order.argsort()[None] - order.argsort()[:, None]
        return loss + self._pair_loss_weight * pair_loss(pairs.logits[distances != 0], distances[distances != 0])
