"""Ordering one document in every way that the analyses need. All the searches share one reading of it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from sentorder.evaluation.records import Record
from sentorder.evaluation.samples import Puzzle
from sentorder.inspection.verdict import diagnose
from sentorder.options import Options
from sentorder.result import Result

if TYPE_CHECKING:
    from sentorder.orderer import Orderer

BEAM_SIZES = (1, 2, 4, 8, 16)


def missing_judge(orderer: "Orderer", options: Options) -> str | None:
    """A caveat on figures that come without the judge that these options want."""
    if options.wants_judge:
        name, obstacle = "the judge, the large model", orderer.judge_obstacle()
    else:
        name, obstacle = "the small judge", orderer.small_judge_obstacle() if options.wants_small_judge else None
    return obstacle and f"These figures are without {name}. {obstacle}"


def examine(
    orderer: "Orderer",
    puzzle: Puzzle,
    options: Options,
    beam_sizes: Sequence[int] = (),
    on_progress: Callable[..., object] | None = None,
) -> Record:
    """The record's `order` is what `orderer.order` gives. `on_progress` may raise to stop the work."""
    reading = orderer.read(puzzle.shuffled)

    def search(**changes: Any) -> Result:
        time.sleep(0.001)  # locks are not fair: without this, a thread that waits for the models might wait for good
        return reading.order(**asdict(options) | changes, on_progress=on_progress)

    result = search()
    record = Record.of(puzzle, result.order, confidence=result.confidence)
    return replace(
        record,
        unverified=search(verify=False).order if options.verify else None,
        preferences=reading.preferences(options.method).astype(float).round(6).tolist(),
        verdict=diagnose(reading, result, record.truth).kind,
        beams={str(size): search(beam_size=size).order for size in beam_sizes},
        unverified_beams={
            str(size): search(beam_size=size, verify=False).order for size in beam_sizes if options.verify
        },
    )
