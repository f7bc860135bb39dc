"""Joint as a proposer: its scores of pairs, joins and ends, summed along a chain."""

from collections.abc import Sequence

import numpy as np
import torch

from sentorder.models.joint.network import Joint, JointLogits, JointReading
from sentorder.models.tokens import Tokenizer
from sentorder.runtime.devices import fast_inference
from sentorder.search import Beam, ChainProposer, ChainScores, Pins, Prefix, Search
from sentorder.search.chain import MAX_EXACT_ITEMS, Scores
from sentorder.systems.base import Passes, Proposal, ProposerModel
from sentorder.systems.marks import Marked, written

# Where the exact order is out of reach, the likeliest one strings good joins into runs and puts those anywhere.
# Joint's view of the overall order then leads.
OUT_OF_REACH = 0.001  # Joint's probability for its favourite order
FEWEST_OUT_OF_REACH = 10  # items
LEADING_PRECEDES = 1.0  # the weight of that term

_EXACT = "Joint’s log-probability of the prefix"
_LOSS = "what the prefix loses in Joint’s score, against the best choice for each pair and join"


class JointProposer(ProposerModel):
    @property
    def tokenizer(self) -> Tokenizer:
        return self.passes.models.get(Joint).tokenizer

    def propose(self, pins: Pins, is_verified: bool) -> Proposal:
        size, scores, weights = len(self.passes.items), self.scores(), self.passes.models.calibration.joint
        fitted, meaning = ChainProposer(scores.weighted(*weights), pins), _EXACT if size <= MAX_EXACT_ITEMS else _LOSS
        if size <= MAX_EXACT_ITEMS:
            favourite = Search(range(size), fitted, Beam(1), pins=pins)
            if size < FEWEST_OUT_OF_REACH or favourite.run().finalists[0].total >= np.log(OUT_OF_REACH):
                has_marks = self.passes.models.get(Joint).heads.has_marks
                return Proposal(fitted, meaning=meaning, reread=self.reread if has_marks else None)
        leading = ChainProposer(scores.weighted(LEADING_PRECEDES, *weights[1:]), pins)
        return Proposal(leading, is_in_reach=False, meaning=meaning, fitted=fitted)

    def scores(self) -> ChainScores:
        """From the mean of its logits over the readings."""
        self.read_with([])
        logits = [readings_of(self.passes)[number].logits for number in range(self.readings)]
        return JointLogits(*(torch.stack(own).mean(0) for own in zip(*logits, strict=True))).log_probabilities()

    def states(self) -> torch.Tensor:
        """The items' in the first reading, so that they are the same at every effort."""
        self.read_with([])
        return readings_of(self.passes)[0].states

    def reread(self, order: Prefix) -> float:
        """Joint's logit that nothing needs to move, when it reads this order as a draft."""
        return written(self.passes, [self.passes.items[item] for item in order]).as_written

    def follows(self) -> Scores:
        return self.scores().follows

    def preferences(self) -> Scores:
        return np.exp(self.scores().precedes)

    def read_with(self, others: Sequence[Passes]) -> None:
        if self.readings - 1 in readings_of(self.passes):
            return
        passages, models = dict.fromkeys([self.passes, *others]), self.passes.models
        wanted = [(one, n) for one in passages for n in range(self.readings) if n not in readings_of(one)]
        joint = models.get(Joint)
        with fast_inference(models.device):
            found = joint.read([(one.items, number) for one, number in wanted], self.passes.on_progress)
        for (one, number), reading in zip(wanted, found, strict=True):
            readings_of(one)[number] = reading


def shuffled(passes: Passes) -> Marked:
    """Of the items in canonical order. A Joint that has marks makes them of the reading that the search uses."""
    models = passes.models
    if models.marking_joint is models.get(Joint):
        return passes.once(Marked, lambda: Marked.of(models, JointProposer(passes).states()))
    return passes.once(Marked, lambda: Marked.read(models, passes.items, is_draft=False))


def readings_of(passes: Passes) -> dict[int, JointReading]:
    """Those so far, by the number of their shuffle."""
    return passes.once(Joint, dict)
