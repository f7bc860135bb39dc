"""Answering an exam question from the options that it offers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from sentorder.result import Result
from sentorder.search import Candidate, Step, Trace
from sentorder.text.naming import item_names
from sentorder.text.passage import Choice

TOTAL_WEIGHT = 0.5  # of a total in the log-odds between orders: about what the fits of the terms find
NONE_FITS = "None of the options fits the pins."

Path = Sequence[Candidate]  # an order's prefixes, as the search scores them


def among(choices: Sequence[Choice], free: Result, follow: Callable[[list[int]], Path]) -> Result:
    """The likeliest choice, with the others as its runners-up. `free` is the search's own result."""
    pins = free.options.constraints(free.items)
    paths = {tuple(choice.order): follow(choice.order) for choice in choices if pins.allow_order(choice.order)}
    ranked = sorted((path for path in paths.values() if math.isfinite(path[-1].total)), key=lambda p: -p[-1].total)
    if not ranked:
        return replace(free, notes=[*free.notes, NONE_FITS])
    finalists, best = [path[-1] for path in ranked], free.trace.finalists[0]
    chances = list(zip(finalists, _probabilities(finalists, free), strict=True))
    joins = [sum(p for one, p in chances if join in pairwise(one.prefix)) for join in pairwise(finalists[0].prefix)]
    notes = free.notes
    if best.total > finalists[0].total and not any(_is_answer(one, free) for one in finalists):
        names = item_names(len(free.items), free.labels)
        own = " ".join(names[item] for item in best.prefix)
        notes = [*notes, f"The best order that was found, {own}, is not among the options."]
    choice = next(choice for choice in choices if tuple(choice.order) == finalists[0].prefix)
    joins = [min(1.0, join) for join in joins]
    return replace(free, trace=_trace(ranked), probability=chances[0][1], joins=joins, notes=notes, choice=choice)


def _probabilities(offered: Sequence[Candidate], free: Result) -> list[float]:
    """Given that one of these is right. The free answer has its confidence, and other orders share the rest."""
    others = {one.prefix: one.total for one in (*free.trace.finalists, *offered) if not _is_answer(one, free)}
    scale = np.logaddexp.reduce(TOTAL_WEIGHT * np.array([*others.values()]), initial=-np.inf)
    sure = min(max(free.probability, 1e-9), 1 - 1e-9)
    logs = [
        math.log(sure) if _is_answer(one, free) else math.log1p(-sure) + TOTAL_WEIGHT * one.total - scale
        for one in offered
    ]
    return np.exp(logs - np.logaddexp.reduce(logs)).tolist()


def _is_answer(candidate: Candidate, result: Result) -> bool:
    return [result.items[item] for item in candidate.prefix] == result.sentences


def _trace(ranked: Sequence[Path]) -> Trace:
    steps = ({one.prefix: replace(one, kept=True) for one in step} for step in zip(*ranked, strict=True))
    return Trace([Step(sorted(step.values(), key=lambda one: -one.total)) for step in steps])
