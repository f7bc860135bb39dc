"""Ordering one document in every way that the analyses need. All the searches share one reading of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from sentorder.evaluation.records import Record
from sentorder.evaluation.samples import CorpusPuzzle
from sentorder.inspection.verdict import diagnose
from sentorder.options import Options
from sentorder.result import Result

if TYPE_CHECKING:
    from sentorder.decoding.reading import Reading
    from sentorder.orderer import Orderer

BEAM_SIZES = (1, 2, 4, 8, 16)


def examine(orderer: "Orderer", puzzle: CorpusPuzzle, options: Options, beam_sizes: Sequence[int] = ()) -> Record:
    """Order `puzzle` with these `options`, without the verifier too, and at each of `beam_sizes`."""
    return next(examine_many(orderer, [puzzle], options, beam_sizes))


def examine_many(
    orderer: "Orderer",
    puzzles: Sequence[CorpusPuzzle],
    options: Options,
    beam_sizes: Sequence[int] = (),
    on_progress: Callable[..., object] | None = None,
) -> Iterator[Record]:
    """`on_progress` may raise to stop the work."""
    readings = orderer.read_many((puzzle.shuffled for puzzle in puzzles), **asdict(options))
    return (_record(next(readings), puzzle, options, beam_sizes, on_progress) for puzzle in puzzles)


def order_many(orderer: "Orderer", puzzles: Sequence[CorpusPuzzle], options: Options) -> Iterator[Record]:
    """Records that hold enough for the metrics, but not for the analyses."""
    readings = orderer.read_many((puzzle.shuffled for puzzle in puzzles), **asdict(options))
    return (Record.of(puzzle, next(readings).order(**asdict(options)).order) for puzzle in puzzles)


def _record(
    reading: "Reading",
    puzzle: CorpusPuzzle,
    options: Options,
    beam_sizes: Sequence[int],
    on_progress: Callable[..., object] | None,
) -> Record:
    def search(**changes: Any) -> Result:
        return reading.order(**asdict(options) | changes, on_progress=on_progress)

    result = search()
    record = Record.of(puzzle, result.order, confidence=result.probability)
    return replace(
        record,
        unverified=search(verify=False).order if options.verify else None,
        preferences=reading.preferences(options.method, options.effort).astype(float).round(6).tolist(),
        verdict=diagnose(reading, result, record.nearest()).kind,
        beams={str(size): search(beam_size=size).order for size in beam_sizes},
        unverified_beams={
            str(size): search(beam_size=size, verify=False).order for size in beam_sizes if options.verify
        },
    )
