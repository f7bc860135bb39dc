"""The judges: larger language models, too slow for the search, that read a few complete orders."""

import os
from collections.abc import Sequence
from statistics import fmean

import psutil

from sentorder.errors import InputError, ModelError
from sentorder.models.backbones import locate
from sentorder.models.language_model import LanguageModel, PrefixTree
from sentorder.search import Prefix

JUDGE_VARIABLE = "SENTORDER_JUDGE"
MAX_TOKENS = 600  # of a passage. It bounds the time, and the memory for keys and values
SMALL_JUDGE_ITEMS, SMALL_JUDGE_TOKENS = 9, 150  # on longer passages the small judge gains nothing
ORDERS_AT_ONCE = 5
SMALLEST_MEMORY = 7.5e9  # what a computer with 8 GB reports
TOO_LONG = "It reads passages of up to about 450 words."

# Beside the other items' weight of 1. They were chosen on `valid`.
OPENING_WEIGHT = 0.8  # the model expects the start of a document, and most passages are from the middle of one
ENDING_WEIGHT = 3.0  # of the line break after the last item


def wanted_judges() -> str:
    wish = os.environ.get(JUDGE_VARIABLE, "").strip().lower() or "on"
    if wish not in ("on", "small", "off"):
        raise InputError(f"{JUDGE_VARIABLE} must be small, on or off, not {wish!r}.")
    return wish


def fetch_judge(base: str, large: bool = True) -> str | None:
    """Download it if need be. Returns why this computer cannot have it, or None."""
    if (wish := wanted_judges()) == "off" or (large and wish == "small"):
        return f"{JUDGE_VARIABLE} is {wish}."
    if large and psutil.virtual_memory().total < SMALLEST_MEMORY:
        return "It needs a computer with 8 GB of memory."
    try:
        locate(base)
    except ModelError as error:
        return f"{error} Then start sentorder again."
    return None


def length_factor(items: Sequence[str]) -> float:
    """Long items' likelihoods differ more between orders, rightly or wrongly, so they count for less."""
    return 100 / fmean(map(len, items))


class JudgeReading:
    """One passage. Only the likelihoods are remembered, since this model's keys and values are large."""

    def __init__(self, judge: LanguageModel, verifier: LanguageModel, items: Sequence[str]) -> None:
        self._judge, self._verifier, self._items = judge, verifier, items
        self._likelihoods: dict[Prefix, float] = {}

    def __call__(self, orders: Sequence[Prefix]) -> list[float]:
        """Each order's log-likelihood, less that of the items alone, which the verifier's model has read."""
        new = sorted({*orders} - self._likelihoods.keys())  # neighbours share prefixes
        tree = PrefixTree(self._judge, self._items, MAX_TOKENS)  # its likelihoods collapse without the first item
        for some in (new[start:][:ORDERS_AT_ONCE] for start in range(0, len(new), ORDERS_AT_ONCE)):
            for order, path, ending in zip(some, tree.read(some), tree.line_breaks(some), strict=True):
                opening, *others = (item.log_likelihood for item in path)
                self._likelihoods[order] = OPENING_WEIGHT * opening + sum(others) + ENDING_WEIGHT * ending
        singles = self._verifier.tree(self._items).read([(item,) for item in range(len(self._items))])
        alone = sum(item.log_likelihood for (item,) in singles)
        return [length_factor(self._items) * (self._likelihoods[order] - alone) for order in orders]
