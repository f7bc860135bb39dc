"""Orderer: the one door that every front end uses."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sentorder.decoding import canonical_order, choose_beam, decode
from sentorder.errors import InputError
from sentorder.models.cover import CoverReading
from sentorder.models.model_set import ModelSet
from sentorder.options import Options
from sentorder.result import Result
from sentorder.search import Pins, Trace
from sentorder.text.language import language_notes
from sentorder.text.limits import checked_items
from sentorder.text.paste import Passage

OnProgress = Callable[[float, str], object]  # the share that is done, and what is going on

_READING_SHARE = 0.3


class Orderer:
    """Orders passages with the shipped models, or with those in the folder `models`. Threads may share it."""

    def __init__(self, models: str | Path | None = None, device: str | None = None) -> None:
        self._models = ModelSet(Path(models).expanduser() if models else None, device)
        self._lock = threading.Lock()
        self._latest: tuple[list[str], CoverReading] | None = None  # spares `score` a second reading

    def order(
        self,
        items: Sequence[str] | Passage,
        *,
        method: str = "joint",
        verify: bool = True,
        verifier: str = "lm",
        effort: str = "balanced",
        beam_size: int | None = None,
        first: int | None = None,
        last: int | None = None,
        on_progress: OnProgress | None = None,
    ) -> Result:
        """Find the best order. A `Passage` brings its labels, its notes and, unless overruled, its pins.

        >>> Orderer().order(["It sprouted in May.", "Mira planted a seed."]).text
        'Mira planted a seed. It sprouted in May.'
        """
        passage = items if isinstance(items, Passage) else Passage(checked_items(items))
        texts = checked_items(passage.items)
        first, last = passage.first if first is None else first, passage.last if last is None else last
        options = Options(method, verify, verifier, effort, beam_size, first, last)
        options.check_pins(texts)
        with self._lock:
            trace = self._search(texts, options, (lambda *_: None) if on_progress is None else on_progress)
            long_items = self._models.joint.long_items(texts)
        notes = [*passage.notes, *language_notes(texts), *(_shortened(passage, index) for index in long_items)]
        free_items = len({text for index, text in enumerate(texts) if index not in (first, last)})
        confidence = self._models.calibration.probability_right(trace, free_items)
        return Result(texts, trace, confidence, passage.labels, list(dict.fromkeys(notes)))

    def order_many(self, documents: Iterable[Sequence[str] | Passage], **options: Any) -> list[Result]:
        """`order` for each document. All are checked before any is ordered."""
        checked = Options(**options)
        documents = list(documents)
        for number, document in enumerate(documents, start=1):
            try:
                checked.check_pins(checked_items(document.items if isinstance(document, Passage) else document))
            except InputError as error:
                raise InputError(f"Document {number}: {error}") from None
        return [self.order(document, **asdict(checked)) for document in documents]

    def score(self, sentences: Sequence[str]) -> float:
        """The CoVer score of these sentences in this order, from 0 to 1."""
        sentences = checked_items(sentences)
        numbers = canonical_order(sentences)
        items = [sentences[number] for number in numbers]
        order = tuple(numbers.index(number) for number in range(len(items)))
        with self._lock:
            reading = self._latest[1] if self._latest and self._latest[0] == items else self._read(items)
            return self._models.calibration.verifier(reading, len(items))([order])[0].coherence

    def _search(self, texts: list[str], options: Options, report: OnProgress) -> Trace:
        numbers = canonical_order(texts, options.first, options.last)
        items = [texts[number] for number in numbers]
        ends = (None if pin is None else numbers.index(pin) for pin in (options.first, options.last))

        def report_step(placed: int) -> None:
            report(_READING_SHARE + (1 - _READING_SHARE) * placed / len(items), f"Placed {placed} of {len(items)}")

        report(0, "Reading the sentences")
        trace = decode(
            items,
            self._models.propose(items, lambda share: report(_READING_SHARE * share, "Reading the sentences")),
            self._read(items) if options.verify else None,
            self._models.calibration,
            choose_beam(items, options),
            Pins.ends(len(items), *ends),
            lambda step: report_step(len(step.kept[0].prefix)),
        )
        return trace.renumbered(numbers)

    def _read(self, items: list[str]) -> CoverReading:
        self._latest = None  # free the last passage's memory first
        self._latest = items, self._models.cover.read(items)
        return self._latest[1]


def _shortened(passage: Passage, index: int) -> str:
    name = passage.labels[index] if passage.labels else index + 1
    return (
        f"Item {name} is very long, so it was shortened for the models, which read its start and end. It is whole here."
    )
