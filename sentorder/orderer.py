"""Orderer: the one door that every front end uses."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from sentorder.decoding import cues, draft, homes
from sentorder.decoding.reading import OnProgress, Reading, read_ahead
from sentorder.errors import InputError, is_list, shown
from sentorder.models.model_set import ModelSet
from sentorder.models.versions import active_folder
from sentorder.options import Options, Places
from sentorder.result import Result
from sentorder.search import Step
from sentorder.systems.base import Passes
from sentorder.systems.plugins import Reader
from sentorder.text.limits import check_paragraphs, checked_items, checked_joins
from sentorder.text.paste import Passage


class Orderer:
    """Orders passages and checks drafts. Each model loads when it is first used. Threads may share it.

    Args:
        models: A folder of models, in place of the active ones. Files that it lacks come from the shipped set.
        device: "cpu", "cuda" or "mps". By default, the best that is present.
    """

    def __init__(self, models: str | Path | None = None, device: str | None = None) -> None:
        self.models = ModelSet(Path(models).expanduser() if models else active_folder(), device)
        self._latest: Passes | None = None  # kept, since the next question is often about the same passage
        self._in_use: WeakValueDictionary[tuple[str, ...], Passes] = WeakValueDictionary()

    def with_models(self, models: str | Path) -> "Orderer":
        """An Orderer for the folder `models`. It shares the language models that this one has loaded."""
        other = copy(self)
        other.models = ModelSet(Path(models).expanduser(), str(self.models.device), share=self.models)
        other._latest, other._in_use = None, WeakValueDictionary()
        return other

    def order(
        self,
        items: Sequence[str] | Passage,
        *,
        method: str = "joint",
        verify: bool = True,
        verifier: str | Reader = "auto",
        effort: str = "balanced",
        beam_size: int | None = None,
        first: int | None = None,
        last: int | None = None,
        prefix: Sequence[int] | None = None,
        weights: Mapping[str, float] | None = None,
        pins: Places | None = None,
        together: Sequence[Sequence[int]] | None = None,
        proposer: Reader | None = None,
        on_progress: OnProgress | None = None,
        on_step: Callable[[Step], object] | None = None,
    ) -> Result:
        """Find the best order, by a beam search in which CoVer (Jia et al. 2023) verifies a proposer's prefixes.

        Args:
            items: 2 to 50 strings, or a `Passage`, which brings its labels, its notes and, unless overruled, its pins.
                If it has an exam's options, the likeliest of those is the answer.
                Every index below refers to the items, and counts from 0.
            method: The proposer: "joint", or one of the papers', "btsort", "berson" and "slm".
            verify: Rescore with CoVer. Without it there is no CoVer score.
            verifier: CoVer's backbone: "joint", the states of Joint's own pass; "lm", a language model; or the
                paper's "encoder". "auto" is "joint" beside Joint and "lm" beside other proposers. Or your own: given
                the items, it returns a function from a list of prefixes to their scores.
            effort: "fast", "balanced" or "best": how often Joint reads the passage, and how wide the beam is.
            beam_size: A fixed width from 1 to 128, in place of the effort's.
            first: The item that must come first.
            last: The item that must come last.
            prefix: The items that must come first, in this order.
            weights: Multipliers from 0 to 100 for "proposer", "likelihood", "graph", "reread", or your "verifier".
            pins: Items that must stand in given places, as {item: position} or as such pairs.
            together: Groups of items that stay side by side, each in the order listed.
            proposer: Your own, in place of `method`. Given the items, it returns a function from a prefix to
                {next item: log-probability}.
            on_progress: Is called with the share that is done, and a description.
            on_step: Is called with each step of the trace, as soon as it is made.

        Raises:
            InputError: The items or an option are bad, or the pins contradict each other.
            ModelError: A model cannot be found or read.

        >>> Orderer().order(["It sprouted in May.", "Mira planted a seed."]).text
        'Mira planted a seed. It sprouted in May.'
        """
        system = {"method": method, "verify": verify, "verifier": verifier, "effort": effort, "beam_size": beam_size}
        places = {"first": first, "last": last, "prefix": prefix, "pins": pins, "together": together}
        options = Options.of(proposer, weights=weights, **system, **places)
        return self.read(items).solve(on_progress=on_progress, on_step=on_step, **vars(options))

    def order_many(
        self, documents: Iterable[Sequence[str] | Passage], *, proposer: Reader | None = None, **options: Any
    ) -> list[Result]:
        """A result for each document. All are checked before any is ordered, and short ones share Joint's passes.

        Args:
            documents: Each is what `order` takes as its items.
            proposer: As for `order`.
            **options: Those of `order`, from `method` to `together`. They apply to every document.
        """
        checked = Options.of(proposer, **options)
        documents = list(documents)
        for number, document in enumerate(documents, start=1):
            try:
                checked.check(checked_items(document.items if isinstance(document, Passage) else document))
            except InputError as error:
                raise InputError(f"Document {number}: {error}") from None
        return [reading.solve(**vars(checked)) for reading in self.read_many(documents, **vars(checked))]

    def score(self, sentences: Sequence[str], *, verifier: str | Reader = "auto") -> float:
        """The CoVer score of these sentences in this order, from 0 to 1.

        Args:
            sentences: 2 to 50 strings.
            verifier: As for `order`. With your own, the score is its own.
        """
        reading = self.read(sentences)
        return reading.score(range(len(reading.items)), verifier)

    def check(
        self,
        sentences: Sequence[str],
        *,
        pins: Places | None = None,
        together: Sequence[Sequence[int]] | None = None,
        are_paragraphs: bool = False,
    ) -> draft.DraftCheck:
        """Take this order as probably right, and name only strays, single moves and breaks that are likelier still.

        Args:
            sentences: 2 to 50 strings, in the order written.
            pins: Items that no move may displace, as {item: position} or as such pairs.
            together: Groups of neighbours that no move may part.
            are_paragraphs: Each string is a whole paragraph. These get only moves.
        """
        reading = self.read(sentences)
        constraints = Options(pins=pins, together=together).constraints(reading.items)
        if not constraints.allow_order(range(len(reading.items))):
            raise InputError("The draft's own order breaks pins or together. Use order() to rearrange it by them.")
        return reading.run(lambda: draft.check(reading, constraints, are_paragraphs=are_paragraphs))

    def place(self, sentences: Sequence[str], new: str) -> list[draft.Placement]:
        """Up to eight places for a new sentence, best first.

        Args:
            sentences: 1 to 49 strings, which keep their order.
            new: The sentence to place among them.
        """
        if not is_list(sentences):
            raise InputError(f"The sentences must be a list of strings, not {shown(sentences)}.")
        reading = self.read([*sentences, new])
        return reading.run(lambda: draft.place(reading))

    def find_home(self, sentence: str, paragraphs: Sequence[Sequence[str]]) -> homes.Home | None:
        """The place for a stray in another paragraph, or None if it seems to belong in none.

        Args:
            sentence: The stray.
            paragraphs: The document's other paragraphs, each a list of sentences.
        """
        check_paragraphs(sentence, paragraphs)
        return homes.find_home(self.read, sentence, paragraphs, self.models.drafts.homes)

    def explain(self, sentences: Sequence[str], joins: Sequence[int] | None = None) -> list[cues.Cue | None]:
        """For each join, the word that ties the later sentence to the earlier, or None if no word stands out.

        Args:
            sentences: 2 to 50 strings, in order.
            joins: Only these. Join k lies between sentences k and k + 1.
        """
        reading = self.read(sentences)
        find = partial(cues.find_cue, self.models, reading.items)
        return [reading.run(partial(find, join, join + 1)) for join in checked_joins(joins, len(reading.items))]

    def read(self, items: Sequence[str] | Passage) -> Reading:
        """One passage, to search in several ways or to look into. Each model reads it once.

        Args:
            items: As for `order`.
        """
        reading = Reading(self.models, items, self._in_use)
        self._latest = reading.passes
        return reading

    def read_many(self, documents: Iterable[Sequence[str] | Passage], **options: Any) -> Iterator[Reading]:
        """`read` for each document, as it is needed. Short documents share Joint's passes.

        Args:
            documents: Each is what `order` takes as its items.
            **options: Those of `order` for the searches that will follow.
        """
        return read_ahead(self.models, documents, Options.of(**options))
