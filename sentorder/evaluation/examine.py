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
    from sentorder.decoding.reading import Reading

BEAM_SIZES = (1, 2, 4, 8, 16)


def examine(
    reading: "Reading",
    puzzle: Puzzle,
    options: Options,
    beam_sizes: Sequence[int] = (),
    on_progress: Callable[..., object] | None = None,
) -> Record:
    """`reading` is of the shuffled sentences. `on_progress` may raise to stop the work."""

    def search(**changes: Any) -> Result:
        time.sleep(0.001)  # locks are not fair: without this, a thread that waits for the models might wait for good
        return reading.order(**asdict(options) | changes, on_progress=on_progress)

    result = search()
    record = Record.of(puzzle, result.order, confidence=result.confidence)
    return replace(
        record,
        unverified=search(verify=False).order if options.verify else None,
        preferences=reading.preferences(options.method, options.effort).astype(float).round(6).tolist(),
        verdict=diagnose(reading, result, record.truth).kind,
        beams={str(size): search(beam_size=size).order for size in beam_sizes},
        unverified_beams={
            str(size): search(beam_size=size, verify=False).order for size in beam_sizes if options.verify
        },
    )
