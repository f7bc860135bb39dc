"""The four kinds of change that a check proposes. Each names sentences, not positions, so it outlasts the others."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from sentorder.documents.history import History
from sentorder.documents.passages import Paragraph, Section
from sentorder.documents.prose import Sentence
from sentorder.documents.rearrangeable import Rearrangeable
from sentorder.errors import InputError

if TYPE_CHECKING:
    from sentorder.decoding.draft import Cue


class Decisions:
    """What a document's writer has refused, and is not asked again."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.refused: frozenset[Hashable] = frozenset()

    def refuse(self, key: Hashable) -> None:
        self.history.set(self, "refused", self.refused | {key})


class Proposal(ABC):
    """A change to the `item` of a `passage`, whose `text` it has. Positions are those at the time of the check."""

    kind: str
    cue: "Cue | None" = None

    def __init__(self, decisions: Decisions, passage: Rearrangeable, item: int, probability: float) -> None:
        self.passage, self.item, self.probability, self.text = passage, item, probability, passage.items[item]
        self.subject, self._decisions = passage.members[item], decisions

    @property
    def is_open(self) -> bool:
        """Whether it is undecided, and still fits the document."""
        return self._key not in self._decisions.refused and self._holder is not None and self._fits(self._holder)

    def accept(self) -> None:
        self._check_is_open()
        with self._decisions.history.step():
            self._make(self._holder)

    def reject(self) -> None:
        """Later checks do not propose it again."""
        self._check_is_open()
        self._decisions.refuse(self._key)

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "item": self.item, "text": self.text, "probability": self.probability}

    @property
    def _key(self) -> Hashable:
        return type(self), self.subject

    @property
    def _holder(self) -> Any:
        """The passage, or the part of it that has the subject since a split."""
        parts = self.passage.parts if isinstance(self.passage, Paragraph) else [self.passage]
        return next((part for part in parts if self.subject in part.members), None)

    @abstractmethod
    def _fits(self, holder: Any) -> bool: ...

    @abstractmethod
    def _make(self, holder: Any) -> None: ...

    def _check_is_open(self) -> None:
        if not self.is_open:
            raise InputError(f"That is decided, or {self.passage.name} has changed since. Check it again.")

    def __repr__(self) -> str:
        return f"<{self.kind} in {self.passage.name}, {self.probability:.0%}: {self.text[:40]!r}>"


class Shift(Proposal):
    """A sentence to another place in its paragraph, or a paragraph in its section. `to` is its position afterwards."""

    def __init__(
        self, decisions: Decisions, passage: Rearrangeable, item: int, probability: float, to: int, cue: "Cue | None"
    ) -> None:
        super().__init__(decisions, passage, item, probability)
        self.kind, self.to, self.cue = "paragraph" if isinstance(passage, Section) else "sentence", to, cue
        self._before, self._after = tuple(passage.members), passage.members.copy()
        self._after.insert(to, self._after.pop(item))

    @property
    def referent(self) -> int | None:
        """The item to which the `cue` points back: the one before the cue's own, after the move."""
        if self.cue is None:
            return None
        return self._before.index(self._after[self._after.index(self._before[self.cue.item]) - 1])

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"to": self.to, "cue": self.cue and asdict(self.cue) | {"referent": self.referent}}

    @property
    def _key(self) -> Hashable:
        return tuple(self._after)

    def _fits(self, holder: Any) -> bool:
        parts = holder.parts if isinstance(holder, Paragraph) else [holder]
        present = [member for part in parts for member in part.members if member in self._before]
        return (len(holder.members) > 1) and present == [member for member in self._before if member in present]

    def _make(self, holder: Any) -> None:
        self._decisions.refuse(self._before)  # or two close orders would be proposed in turn
        if isinstance(holder, Paragraph):
            _put(self.subject, holder, holder, self._after[: self.to])
            return
        others = [paragraph for paragraph in holder.members if paragraph is not self.subject]
        ahead = (place for place, paragraph in enumerate(others) if paragraph in self._after[self.to + 1 :])
        holder.move(holder.members.index(self.subject), next(ahead, len(others)))


class Stray(Proposal):
    """A sentence that does not belong in its paragraph. It goes after `position` sentences of its `home`, or away."""

    kind = "stray"
    home: Paragraph | None = None
    position = 0

    def send(self, home: Paragraph, position: int, probability: float) -> None:
        """`probability` is that of this home, for a sentence that is a stray."""
        self.kind, self.home, self.position, self._leading = "elsewhere", home, position, home.members[:position]
        self.probability *= probability

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | ({"home": self.home.name, "position": self.position} if self.home else {})

    def _fits(self, holder: Paragraph) -> bool:
        return len(holder.members) > 1 and not self.subject.is_held

    def _make(self, holder: Paragraph) -> None:
        self._decisions.refuse(self._key)  # or it might be sent back
        if self.home:
            _put(self.subject, holder, self.home, self._leading)
        else:
            holder.remove(holder.members.index(self.subject))


class Break(Proposal):
    """A new paragraph, which this sentence opens."""

    kind = "break"

    def _fits(self, holder: Paragraph) -> bool:
        return self.subject not in holder.members[: 1 + holder.keeps_first]

    def _make(self, holder: Paragraph) -> None:
        holder.split(holder.members.index(self.subject))


def accept_all(proposals: Iterable[Proposal]) -> list[Proposal]:
    """Accept each that is still open at its turn, and so only the first of alternatives. Returns those."""
    turns, accepted = ["paragraph", "elsewhere", "stray", "sentence", "break"], []
    for proposal in sorted(proposals, key=lambda proposal: turns.index(proposal.kind)):
        if proposal.is_open:
            proposal.accept()
            accepted.append(proposal)
    return accepted


def chance(probability: float) -> str:
    """A model is never certain."""
    return f"{min(probability, 0.99):.0%}"


def _put(sentence: Sentence, source: Paragraph, target: Paragraph, leading: Sequence[Sentence]) -> None:
    """After the last of the `leading` sentences that is still in a part of the `target`; or else at its start."""
    places = {
        member: (part, index + 1)
        for part in target.parts
        for index, member in enumerate(member for member in part.members if member is not sentence)
    }
    part, position = next((places[one] for one in reversed(leading) if one in places), (target.parts[0], 0))
    if part is source:
        source.move(source.members.index(sentence), position)
    else:
        source.move_to(source.members.index(sentence), part, position)
