"""Joint: one encoder pass over all the items, and small heads that say which goes where."""

import random
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from sentorder.models import lora
from sentorder.models.backbones import load_encoder
from sentorder.models.checkpoints import filled, read_model
from sentorder.models.encoder import PASS_TOKENS, EncoderModel
from sentorder.models.joint.modernbert import ModernBert, adapted_encoder, merged_encoder
from sentorder.models.joint.windows import covering_groups
from sentorder.models.tokens import Encoded, Tokenizer
from sentorder.runtime.batching import runs
from sentorder.runtime.devices import finite, pass_tokens
from sentorder.search import ChainScores


class JointLogits(NamedTuple):
    """What the heads say of the order of n items. Documents of one size may be stacked along leading axes."""

    precedes: Tensor  # (n, n), antisymmetric: i comes somewhere before j
    follows: Tensor  # (n, n): j comes directly after i
    first: Tensor  # (n,)
    last: Tensor  # (n,)

    def successors(self) -> Tensor:
        """(n, n) log-probabilities of what comes directly after i. The diagonal stands for "nothing: i is last"."""
        return self.follows.diagonal_scatter(self.last, dim1=-2, dim2=-1).log_softmax(-1)

    def log_probabilities(self) -> ChainScores:
        successors = self.successors()
        precedes = nn.functional.logsigmoid(self.precedes).fill_diagonal_(0)
        parts = (precedes, successors, self.first.log_softmax(-1), successors.diagonal())
        return ChainScores(*(part.cpu().double().numpy() for part in parts))


class JointReading(NamedTuple):
    logits: JointLogits
    states: Tensor  # (n, size), from which the heads made them


class Marks(NamedTuple):
    stray: Tensor  # (n,): this item does not belong
    opens: Tensor  # (n,): this item opens a paragraph
    as_written: Tensor  # (): nothing in this draft needs to move


class JointHeads(nn.Module):
    def __init__(self, item_size: int, size: int, has_marks: bool) -> None:
        super().__init__()

        def small(outputs: int) -> nn.Module:
            return nn.Sequential(nn.Linear(item_size, size), nn.GELU(), nn.Linear(size, outputs))

        self.norm = nn.LayerNorm(item_size)
        self.roles = nn.Linear(item_size, 4 * size)
        self.pair = nn.Sequential(nn.GELU(), nn.Linear(2 * size, size), nn.GELU(), nn.Linear(size, 2))
        self.single = small(3)
        self.has_marks = has_marks
        if has_marks:
            self.marks, self.whole = small(2), small(1)

    def forward(self, items: Tensor) -> JointLogits:
        items = self.norm(items)  # (…, n, item_size)
        left, right, query, key = self.roles(items).chunk(4, dim=-1)
        pairs = torch.cat([left.unsqueeze(-2) + right.unsqueeze(-3), query.unsqueeze(-2) * key.unsqueeze(-3)], dim=-1)
        precedes, follows = self.pair(pairs).float().unbind(-1)
        earliness, first, last = self.single(items).float().unbind(-1)
        precedes = precedes + earliness[..., None]
        return JointLogits(precedes - precedes.mT, follows, first, last)

    def mark(self, items: Tensor) -> Marks:
        items = self.norm(items)
        stray, opens = self.marks(items).float().unbind(-1)
        return Marks(stray, opens, self.whole(items.mean(-2)).float()[..., 0])


class Joint(EncoderModel):
    """With `rank`, the base is a frozen ModernBERT under an adapter. Without, it is any encoder, tuned whole."""

    kind = "joint"
    bears_7_bits = True

    def __init__(
        self,
        base: str,
        head_size: int = 256,
        rank: int | None = None,
        has_marks: bool = True,
        merged: tuple[ModernBert, Tokenizer] | None = None,
    ) -> None:
        super().__init__(*(merged or (adapted_encoder(base, rank) if rank else load_encoder(base))))
        self.settings = {"base": base, "head_size": head_size}  # a file's tensors tell the rest
        self.heads = JointHeads(self.state_size, head_size, has_marks)

    @classmethod
    def rebuilt(cls, settings: dict[str, Any], tensors: Mapping[str, Tensor]) -> Self:
        return cls(**settings, rank=lora.rank_of(tensors), has_marks="heads.marks.0.weight" in tensors)

    @classmethod
    def for_inference(cls, path: Path, device: torch.device) -> Self:
        tensors, settings = read_model(cls, path)
        if not lora.rank_of(tensors):
            return super().for_inference(path, device)
        heads = {name: tensor for name, tensor in tensors.items() if name.startswith("heads.")}
        merged = merged_encoder(settings["base"], tensors, path, device)
        return filled(cls.rebuilt(settings | {"merged": merged}, heads), heads, path).to(device)

    def token_states(self, rows: Sequence[list[int]], on_progress: Callable[[float], object] | None = None) -> Tensor:
        return self.encoder(rows) if isinstance(self.encoder, ModernBert) else super().token_states(rows, on_progress)

    def item_states(self, documents: Sequence[Encoded], are_drafts: Sequence[bool] | None = None) -> Sequence[Tensor]:
        """(n, size) for each document, which must fit the window. A draft's [MASK] says that its order is evidence."""
        special = self.tokenizer.special
        leads = [[special["cls"], *[special["mask"]] * is_draft] for is_draft in are_drafts or [False] * len(documents)]
        return self.rows(documents, leads=leads).means.split([len(items) for items in documents])

    @torch.inference_mode()
    def read(
        self, readings: Sequence[tuple[Sequence[str], int]], on_progress: Callable[[float], object] | None = None
    ) -> list[JointReading]:
        """Each reading is a passage and the number of a shuffle. Rows and columns are in the passage's own order.

        Short passages share a pass. One that is longer than the window takes several, which are averaged.
        """
        totals = [_Totals(len(items), self.state_size) for items, _ in readings]
        groups: list[tuple[_Totals, list[int], Encoded]] = []
        for total, (items, number) in zip(totals, readings, strict=True):
            shown, encoded = shuffle(len(items), number), self.encode(items)
            for group in covering_groups([len(encoded[item]) for item in shown], self.window - 1):
                groups.append((total, [shown[i] for i in group], [encoded[shown[i]] for i in group]))
        limit = pass_tokens(PASS_TOKENS, self.encoder.device)
        passes = list(runs(groups, lambda group: sum(map(len, group[2])), limit))
        for done, together in enumerate(passes, start=1):
            for (total, places, _), states in zip(together, self.item_states([g[2] for g in together]), strict=True):
                total.add(places, self.heads(states), states)
            if on_progress:
                on_progress(done / len(passes))
        return [total.mean() for total in totals]

    @torch.inference_mode()
    def read_in_order(self, items: Sequence[str], *, is_draft: bool) -> Tensor:
        """The items' states. Where they are longer than the window, each is the mean of several passes."""
        encoded = self.encode(items)
        sums, counts = torch.zeros(len(items), self.state_size), torch.zeros(len(items), 1)
        for group in covering_groups(list(map(len, encoded)), self.window - 2):
            sums[group] += self.item_states([[encoded[item] for item in group]], [is_draft])[0].cpu()
            counts[group] += 1
        return finite(sums / counts)


def shuffle(size: int, number: int) -> list[int]:
    """The order in which a reading shows the items. Each odd one reverses the one before, so that biases cancel."""
    shown = random.Random(number // 2).sample(range(size), size) if number > 1 else list(range(size))
    return shown[::-1] if number % 2 else shown


class _Totals:
    """The readings of a passage's groups of items, added up."""

    def __init__(self, size: int, state_size: int) -> None:
        self._pairs, self._singles = torch.zeros(2, size, size), torch.zeros(2, size)
        self._states, self._meetings = torch.zeros(size, state_size), torch.zeros(size, size)

    def add(self, items: list[int], logits: JointLogits, states: Tensor) -> None:
        at = torch.tensor(items)
        self._pairs[:, at[:, None], at] += torch.stack([logits.precedes, logits.follows]).cpu()
        self._singles[:, at] += torch.stack([logits.first, logits.last]).cpu()
        self._states[at] += states.cpu()
        self._meetings[at[:, None], at] += 1

    def mean(self) -> JointReading:
        counts = self._meetings.diagonal()
        logits = JointLogits(*finite(self._pairs / self._meetings), *finite(self._singles / counts))
        return JointReading(logits, self._states / counts[:, None])
