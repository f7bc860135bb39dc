"""A question that says that one of its items does not belong: which it is, and the passage without it."""

from dataclasses import replace
from typing import NamedTuple

from sentorder.calibration import softmax
from sentorder.errors import InputError
from sentorder.options import Options
from sentorder.result import Result, Stray
from sentorder.systems.base import Passes
from sentorder.systems.joint import shuffled
from sentorder.systems.marks import Marked
from sentorder.text.passage import Passage


class Parted(NamedTuple):
    stray: Stray
    rest: Passage
    options: Options  # for the rest


def stray_marks(passes: Passes) -> list[float]:
    """Joint's logit for each item, in canonical order. It reads them both ways."""
    backwards = Marked.read(passes.models, passes.items[::-1], is_draft=False).stray[::-1]
    return [(one + other) / 2 for one, other in zip(shuffled(passes).stray, backwards, strict=True)]


def parted(passage: Passage, options: Options, marks: list[float], weight: float) -> Parted:
    """An item that is pinned, or tied to another, belongs."""
    pins, size = options.constraints(passage.items), len(passage.items)
    held = {*pins.item_at.values(), *(item for run in pins.runs for item in run)}
    if not (free := [item for item in range(size) if item not in held]):
        raise InputError("Every item is pinned or tied, so none can be the odd one out. Release one.")
    probability, odd = max(zip(softmax([weight], [[marks[item]] for item in free]), free, strict=True))
    kept = {item: item - (item > odd) for item in range(size) if item != odd}
    labels = passage.labels and [passage.labels[item] for item in kept]
    rest = Passage([passage.items[item] for item in kept], labels, notes=passage.notes, doubts=passage.doubts)
    places = [(kept[item], min(position, size - 2)) for position, item in pins.item_at.items()]
    together = [[kept[item] for item in run] for run in pins.runs]
    own = replace(options, first=None, last=None, prefix=None, pins=places or None, together=together or None)
    return Parted(Stray(odd, probability), rest, own)


def with_stray(result: Result, stray: Stray, passage: Passage, options: Options) -> Result:
    """The result for the rest, with indices into the whole passage."""
    return replace(
        result,
        items=passage.items,
        labels=passage.labels,
        trace=result.trace.renumbered([item for item in range(len(passage.items)) if item != stray.item]),
        probability=result.probability * stray.probability,
        notes=[*result.notes, f"The odd one out: {passage.items[stray.item]}"],
        options=options,
        stray=stray,
    )
