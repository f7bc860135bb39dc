"""BERSON's objective: point at each next item of the true order."""

import shutil
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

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
        batches = setup.batches_of_one_size(zip(documents, readings, strict=True))
        super().__init__(model, batches, base=model.pairwise.encoder if model.pairwise else None)
        self._pair_loss_weight, self._device = setup.recipe.pair_loss_weight, setup.device

    def forward(self, batch: Sequence[tuple[Jumble, Sequence[Tensor] | None]]) -> Tensor:
        orders, pairwise = torch.tensor([jumble.order for jumble, _ in batch]), self.model.pairwise
        if pairwise:
            pairs = pairwise.read([pairwise.encode(jumble.items) for jumble, _ in batch])
        else:
            pairs = self._stacked([cached for _, cached in batch if cached])
        pointers = orders.to(self._device)
        loss = -self.model(self.model.read(pairs), pointers[:, :-1]).gather(-1, pointers[..., None]).mean()
        if not pairwise:
            return loss
        positions = orders.argsort()
        distances = positions[:, None] - positions[..., None]
        return loss + self._pair_loss_weight * pair_loss(pairs.logits[distances != 0], distances[distances != 0])

    def _stacked(self, cached: Sequence[Sequence[Tensor]]) -> PairReadings:
        logits, summaries, tokens = zip(*([part.float() for part in own] for own in cached), strict=True)
        padded = pad_sequence([own.movedim(2, 0) for own in tokens], batch_first=True).movedim(1, 3)
        return PairReadings(*(part.to(self._device) for part in (torch.stack(logits), torch.stack(summaries), padded)))
