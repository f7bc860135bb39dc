"""The gate: whether a retrained model is better than the one it came from, and how sure that is."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
import scipy

from sentorder.evaluation.uncertainty import differences, estimates
from sentorder.result import Result
from sentorder.search.orders import kendall_tau, true_positions

MAX_GENERAL_FALL = 0.05  # of τ. Chance alone moves so small a set by about half as much
SHIFT_SPREAD = 0.5  # the prior's standard deviation, in logits
SIGNIFICANCE = 0.05  # for the paired test, which the interval flatters when passages are few
ROUNDING = 1e-9

Comparison = dict[str, Any]  # "passages", and for "tau" and "pmr" an estimate of "before", "after" and "change"


class Attempt(NamedTuple):
    """How one model did on one passage."""

    positions: list[int]  # where each item of its order truly belongs
    confidence: float

    @classmethod
    def of(cls, result: Result, truth: Sequence[str], also: Sequence[Sequence[int]] = ()) -> "Attempt":
        """Against the nearest right order. `also` has the others, as indices into `truth`."""
        rights = [truth, *([truth[index] for index in order] for order in also)]
        nearest = max(rights, key=lambda right: kendall_tau(result.sentences, right))
        return cls(true_positions(result.sentences, nearest), result.probability)

    @property
    def exact(self) -> bool:
        return self.positions == sorted(self.positions)


class Trial(NamedTuple):
    """One passage, ordered by the active model and by the new one, with and without the verifier."""

    before: Attempt
    unverified_before: Attempt
    after: Attempt
    unverified_after: Attempt


def compare(pairs: Sequence[tuple[Attempt, Attempt]]) -> Comparison:
    """Of (before, after) on each passage. The change is paired, so its interval is narrower than the two suggest."""
    before, after = ([(one.positions, sorted(one.positions)) for one in side] for side in zip(*pairs, strict=True))
    parts: dict[str, Any] = {
        "before": estimates(before),
        "after": estimates(after),
        "change": differences(after, before),
    }
    measures = {name: {part: asdict(found[name]) for part, found in parts.items()} for name in ("tau", "pmr")}
    return {"passages": len(pairs), **measures}


def judge(held_out: Comparison, general: Comparison) -> tuple[bool, str]:
    """Whether the new model passes, and why."""
    gain, general_gain = held_out["tau"]["change"], general["tau"]["change"]["value"]
    if gain["value"] < ROUNDING:
        return False, "It orders the held-out corrections no better."
    if held_out["tau"]["after"]["low"] <= 0:
        return False, "It orders the held-out corrections no better than chance, so they may follow no pattern."
    if general_gain < -MAX_GENERAL_FALL:
        return False, f"It is worse on general text: τ fell by {-general_gain:.3f}, and {MAX_GENERAL_FALL} is allowed."
    if gain["p"] < SIGNIFICANCE:
        return True, "It orders the held-out corrections clearly better, and holds up on general text."
    return True, (
        "It orders the held-out corrections better, and holds up on general text. "
        "With so few passages, the gain could be chance."
    )


def confidence_shift(attempts: Sequence[Attempt]) -> float:
    """What to add to the confidence's logit so that it matches how often these were right. Few attempts add little."""
    logits = scipy.special.logit(np.clip([attempt.confidence for attempt in attempts], 1e-6, 1 - 1e-6))
    right = sum(attempt.exact for attempt in attempts)

    def cost(shift: float) -> float:
        return np.logaddexp(0, logits + shift).sum() - right * shift + (shift / SHIFT_SPREAD) ** 2 / 2

    return round(float(scipy.optimize.minimize_scalar(cost, bounds=(-4, 4)).x), 2)
