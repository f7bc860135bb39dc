"""Orderer: the one door that every front end uses."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import Any

from sentorder.decoding import draft
from sentorder.decoding.plan import ProposerFor
from sentorder.decoding.reading import OnProgress, Reading, read_ahead
from sentorder.errors import InputError
from sentorder.models.model_set import ModelSet
from sentorder.models.versions import active_folder
from sentorder.options import Options, Places, is_list
from sentorder.result import Result
from sentorder.search import Step
from sentorder.text.limits import checked_items
from sentorder.text.paste import Passage


class Orderer:
    """Orders passages with the active models, or with those in the folder `models`. Threads may share it."""

    def __init__(self, models: str | Path | None = None, device: str | None = None) -> None:
        self._models = ModelSet(Path(models).expanduser() if models else active_folder(), device)

    def with_models(self, models: str | Path) -> "Orderer":
        """An Orderer for another folder. It shares this one's language models, so it is quick to load and small."""
        other = copy(self)
        other._models = ModelSet(Path(models).expanduser(), str(self._models.device), share=self._models)
        return other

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
        prefix: Sequence[int] | None = None,
        weights: Mapping[str, float] | None = None,
        pins: Places | None = None,
        together: Sequence[Sequence[int]] | None = None,
        proposer: ProposerFor | None = None,
        on_progress: OnProgress | None = None,
        on_step: Callable[[Step], object] | None = None,
    ) -> Result:
        """Find the best order. A `Passage` brings its labels, its notes and, unless overruled, its pins.

        >>> Orderer().order(["It sprouted in May.", "Mira planted a seed."]).text
        'Mira planted a seed. It sprouted in May.'
        """
        options = Options(method, verify, verifier, effort, beam_size, first, last, prefix, weights, pins, together)
        return self.read(items).order(proposer=proposer, on_progress=on_progress, on_step=on_step, **vars(options))

    def order_many(
        self, documents: Iterable[Sequence[str] | Passage], *, proposer: ProposerFor | None = None, **options: Any
    ) -> list[Result]:
        """`order` for each document. All are checked before any is ordered."""
        checked = Options(**options)
        documents = list(documents)
        for number, document in enumerate(documents, start=1):
            try:
                checked.check(checked_items(document.items if isinstance(document, Passage) else document))
            except InputError as error:
                raise InputError(f"Document {number}: {error}") from None
        readings = map(self.read, documents) if proposer else self.read_many(documents, **options)
        return [reading.order(proposer=proposer, **options) for reading in readings]

    def score(self, sentences: Sequence[str], *, verifier: str = "lm") -> float:
        """The CoVer score of these sentences in this order, from 0 to 1."""
        reading = self.read(sentences)
        return reading.score(range(len(reading.items)), verifier)

    def check(
        self, sentences: Sequence[str], *, pins: Places | None = None, together: Sequence[Sequence[int]] | None = None
    ) -> draft.DraftCheck:
        """Take this order as probably right, and propose only single moves that are likelier still."""
        reading = self.read(sentences)
        constraints = Options(pins=pins, together=together).constraints(reading.items)
        if not constraints.allow_order(range(len(reading.items))):
            raise InputError("The draft's own order breaks pins or together. Use order() to rearrange it by them.")
        return draft.check(reading, self._models.calibration.draft, constraints)

    def place(self, sentences: Sequence[str], new: str) -> list[draft.Placement]:
        """Where `new` fits among sentences that keep their order, best first."""
        if not is_list(sentences):
            raise InputError(f"The sentences must be a list of strings, not {type(sentences).__name__}.")
        return draft.place(self.read([*sentences, new]), self._models.calibration.draft)

    def read(self, items: Sequence[str] | Passage) -> Reading:
        """One passage, to search in several ways or to look into. Each model reads it once."""
        return Reading(self._models, items)

    def read_many(self, documents: Iterable[Sequence[str] | Passage], **options: Any) -> Iterator[Reading]:
        """`read` for each document, for a search with these options. Short documents share Joint's passes."""
        return read_ahead(self._models, documents, Options(**options))
