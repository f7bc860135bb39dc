"""The quality figures of the model card, for one corpus file.

    python training/figures.py CORPORA/roc/test.jsonl.gz --limit 500 --ablations
    python training/figures.py CORPORA/openstax/test.jsonl.gz --limit 10 --length 50

The row "Joint + CoVer" is what `sentorder evaluate` prints. The other rows share its model passes.
"""

import json
import math
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
import typer
from calibrate import SINGLE_TERM_WEIGHTS
from corpora import puzzles
from rich.progress import track

from sentorder.decoding import choose_beam, decode
from sentorder.evaluation.metrics import measure, true_positions
from sentorder.models.cover import CoverReading
from sentorder.models.model_set import ModelSet
from sentorder.options import Options

DEFAULT = "Joint + CoVer"


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """Expected calibration error over ten equal bins."""
    bins = np.minimum(np.multiply(confidences, 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(bins))


def graph_prefers_truth(reading: CoverReading, truth: tuple[int, ...], rng: random.Random) -> bool:
    shuffled = truth
    while shuffled == truth:
        shuffled = tuple(rng.sample(truth, len(truth)))
    of_truth, of_shuffled = reading([truth, shuffled])
    return of_truth.logit > of_shuffled.logit


def main(
    file: Path, limit: int | None = None, length: int | None = None, ablations: bool = False, models: Path | None = None
) -> None:
    model_set = ModelSet(models)
    calibration = model_set.calibration
    systems = {DEFAULT: (calibration, Options()), "Joint alone": (calibration, Options(verify=False))}
    if ablations:
        silent = replace(calibration, likelihood=0.0, graph=0.0)
        for term, weight in json.loads(SINGLE_TERM_WEIGHTS.read_bytes()).items():
            systems[f"Joint + the {term} alone"] = replace(silent, **{term: weight}), Options()
    orders = defaultdict(list)
    confidences, preferences = [], []
    rng = random.Random(0)
    for puzzle in track(puzzles(file, limit, length), "Ordering"):
        items = puzzle.shuffled
        scores, reading = model_set.propose(items), model_set.cover.read(items)
        for name, (weights, options) in systems.items():
            trace = decode(items, scores, reading if options.verify else None, weights, choose_beam(items, options))
            orders[name].append(([items[index] for index in trace.finalists[0].prefix], puzzle.truth))
            if name == DEFAULT:
                confidences.append(calibration.probability_right(trace, len(set(items))))
        if ablations:
            preferences.append(graph_prefers_truth(reading, tuple(true_positions(puzzle.truth, items)), rng))

    print("| System | Documents | Acc | τ | PMR |\n|---|---|---|---|---|")
    for name, pairs in orders.items():
        m = measure(pairs)
        interval = 1.96 * math.sqrt(m.pmr * (1 - m.pmr) / m.documents)
        print(
            f"| {name} | {m.documents} | {100 * m.acc:.1f} | {m.tau:.3f} | {100 * m.pmr:.1f} ± {100 * interval:.1f} |"
        )
    print(f"Calibration error: {calibration_error(confidences, [a == b for a, b in orders[DEFAULT]]):.3f}")
    if preferences:
        print(f"The graph's logit prefers the true order to a shuffle: {fmean(preferences):.1%}")


if __name__ == "__main__":
    typer.run(main)
