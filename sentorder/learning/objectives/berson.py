"""BERSON's objective: point at each next item of the true order."""

import shutil
from collections.abc import Sequence

import torch
from torch import Tensor

from sentorder.learning.objectives.base import Objective, Setup
from sentorder.learning.objectives.pairwise import pair_loss
from sentorder.learning.sampling import Jumble, jumbles
from sentorder.models.checkpoints import load_model
from sentorder.models.papers.berson import Berson
from sentorder.models.papers.pairwise import PairReadings, Pairwise
from sentorder.runtime.packing import pack_linear_layers
from sentorder.runtime.paths import digest


class BersonObjective(Objective):
    """On the cached outputs of the pair classifier or, if the settings name a `base`, end to end."""

    def __init__(self, setup: Setup) -> None:
        settings = setup.recipe.settings
        readings: Sequence[Sequence[Tensor] | None]
        if "base" in settings:
            model = Berson(**settings)
            assert model.pairwise
            documents = jumbles(setup.documents(model.pairwise.encode), setup.rng)
            readings = [None] * len(documents)
        else:
            path = setup.weight_file(Pairwise.kind)
            if path.parent != setup.folder:  # the folder must outlive a release that ships another classifier
                shutil.copyfile(path, setup.folder / path.name)
            pairwise = load_model(Pairwise, path).to(setup.device)
            pack_linear_layers(pairwise.encoder, setup.device)
            model = Berson(pairwise.state_size, digest(path), **settings)
            documents = jumbles(setup.documents(pairwise.encode), setup.rng)
            readings = setup.cached(digest(path), documents, lambda jumble: pairwise(pairwise.encode(jumble.items)))
        setup.warm_start(model.pairwise if model.pairwise and setup.recipe.start_from != model.kind else model)
        batches = setup.batches(list(zip(documents, readings, strict=True)))
        super().__init__(model, batches, base=model.pairwise.encoder if model.pairwise else None)
        self._pair_loss_weight, self._device = setup.recipe.pair_loss_weight, setup.device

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
