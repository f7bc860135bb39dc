"""Would a wider beam have kept the true order?"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

from sentorder.inspection.truth import with_same_text
from sentorder.options import Options
from sentorder.search import Step

if TYPE_CHECKING:
    from sentorder.decoding.reading import Reading

OnTrying = Callable[[int], object]  # is told the beam's size, at each step


@dataclass(frozen=True)
class BeamTrial:
    beam_size: int
    keeps_truth: bool
    wins: bool | None = None  # if it is kept. Older traces do not say
    behind: float | None = None  # by how much another order then wins, even if this one is reread


class _Lost(Exception):
    """The true order has left the beam, so the rest of the search can be spared."""


def try_beams(
    reading: "Reading", options: Options, truth: Sequence[int], sizes: Iterable[int], on_trying: OnTrying | None = None
) -> Iterator[BeamTrial]:
    """A search with each size, smallest first, until one keeps `truth` to the end."""
    for size in sorted(sizes):

        def watch(step: Step, size: int = size) -> None:
            if on_trying:
                on_trying(size)
            if not with_same_text(step.kept, reading.items, truth[: len(step.kept[0].prefix)]):
                raise _Lost

        wider = asdict(replace(options, beam_size=size))
        try:
            best = reading.order(**wider, on_step=watch).trace.finalists[0]
        except _Lost:
            yield BeamTrial(size, keeps_truth=False)
        else:
            if with_same_text([best], reading.items, truth):
                yield BeamTrial(size, keeps_truth=True, wins=True)
            else:
                lead = best.total - reading.follow(truth, **wider)[-1].total
                yield BeamTrial(size, keeps_truth=True, wins=False, behind=None if lead < 0 else lead)
            return
