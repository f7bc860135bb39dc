"""From the check of one passage to what is proposed for it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from sentorder.documents.passages import Paragraph
from sentorder.documents.proposals import Break, Decisions, Proposal, Shift, Stray
from sentorder.documents.prose import Sentence
from sentorder.documents.rearrangeable import Rearrangeable
from sentorder.errors import InputError

if TYPE_CHECKING:
    from sentorder.decoding.draft import Move
    from sentorder.orderer import Orderer

# Whether these kinds are looked for by default, on the page too. Three in four of their findings must be right.
PARAGRAPH_ORDER = False
MISSING_BREAKS = False


class _Answer(NamedTuple):
    home: Paragraph | None
    position: int
    probability: float
    read: list[str]  # the sentences of the home, or else of the whole document


class Homes:
    """Where strays belong. An answer stands until its paragraph changes; "nowhere", until there is a new sentence."""

    def __init__(self, orderer: "Orderer", paragraphs: Callable[[], list[Paragraph]]) -> None:
        self._orderer, self._paragraphs = orderer, paragraphs
        self._answers: dict[Sentence, _Answer] = {}

    def send(self, stray: Stray) -> None:
        paragraphs, answer = self._paragraphs(), self._answers.get(stray.subject)
        hosts = [paragraph for paragraph in paragraphs if stray.subject not in paragraph.members]
        texts = [sentence.text for paragraph in paragraphs for sentence in paragraph.members]
        if answer and answer.home:
            stands = answer.home in hosts and answer.home.items == answer.read
        else:
            stands = bool(answer and set(texts) <= set(answer.read))
        if not answer or not stands:
            answer = self._answers[stray.subject] = self._ask(stray.text, hosts) or _Answer(None, 0, 0, texts)
        if answer.home:
            stray.send(answer.home, answer.position, answer.probability)

    def _ask(self, sentence: str, hosts: Sequence[Paragraph]) -> _Answer | None:
        if not hosts or not (found := self._orderer.find_home(sentence, [host.items for host in hosts])):
            return None
        home = hosts[found.paragraph]
        position = min(max(found.position, int(home.keeps_first)), len(home.members) - home.keeps_last)
        return _Answer(home, position, found.probability, home.items)


class Finding:
    """What the `orderer` finds in a `passage`, which is a Paragraph or a Section."""

    def __init__(
        self, passage: Rearrangeable, orderer: "Orderer", decisions: Decisions, homes: Homes, missing_breaks: bool
    ) -> None:
        self.passage, self._homes = passage, homes
        kept: list[int] = []
        while True:  # strays hide all else, so those that the writer keeps are pinned
            self.check = check = passage.check(orderer, kept)
            strays = [Stray(decisions, passage, item, check.stray_probabilities[item]) for item in check.strays]
            if set(check.strays) <= set(kept) or any(stray.is_open for stray in strays):
                break
            kept += check.strays
        shifts = [Shift(decisions, passage, move.item, move.probability, move.to, move.cue) for move in check.moves]
        breaks = [Break(decisions, passage, item, check.break_probabilities[item]) for item in check.breaks]
        self._proposals = [one for one in (*strays, *shifts, *(breaks if missing_breaks else [])) if one.is_open]

    @cached_property
    def proposals(self) -> list[Proposal]:
        """Best first; moves are alternatives. The first use looks for the homes of any strays."""
        for proposal in self._proposals:
            if isinstance(proposal, Stray):
                self._homes.send(proposal)
        return self._proposals

    def accept(self, move: "Move | None" = None) -> None:
        """Make one of `check.moves`; by default the best, if there is any. They are alternatives, so only one."""
        if move := move or next(iter(self.check.moves), None):
            if self.passage.items != list(self.check.items):
                raise InputError(f"{self.passage.name} has changed since it was checked. Check it again.")
            self.passage.move(move.item, move.to)

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.passage.name, **self.check.to_dict(), "proposals": [p.to_dict() for p in self.proposals]}

    def __repr__(self) -> str:
        return f"<Finding for {self.passage.name}: {self._proposals}>"
