"""What `Orderer.order` returns. Every index refers to the items as they were given."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from sentorder.options import Options
from sentorder.search import Trace
from sentorder.search.notebook import trace_html
from sentorder.text.naming import item_names
from sentorder.text.paragraphs import are_paragraphs
from sentorder.text.passage import Choice
from sentorder.text.sentences import ends_sentence

RUNNERS_UP = 4
RIVAL_MARGIN = 1.5  # a runner-up whose total is this close to the winner's is nearly as good


@dataclass(frozen=True)
class Alternative:
    order: list[int]
    sentences: list[str]
    score: float  # the search's total, on the same scale as the trace
    coherence: float | None


@dataclass(frozen=True)
class Rival:
    """An order that is nearly as good as the answer. Only the positions `start:end` differ."""

    order: list[int]
    start: int
    end: int
    pin: tuple[int, int]  # an (item, position) of the answer that rules this order out


@dataclass(frozen=True)
class Stray:
    """The answer to an odd-one-out question."""

    item: int
    probability: float


@dataclass(frozen=True)
class Result:
    items: list[str]
    trace: Trace = field(repr=False)
    probability: float  # that the whole order is the author's, if the items were read rightly
    labels: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    options: Options = field(default_factory=Options)
    joins: list[float] = field(default_factory=list)  # the probability that each two neighbours are the author's
    choice: Choice | None = None  # the exam's option that this order is
    doubts: list[str] = field(default_factory=list)  # why the paste may have been misread; among the notes too
    stray: Stray | None = None  # `order` leaves it out

    @property
    def confidence(self) -> float | None:
        """The probability that the whole order is the author's. None if the paste may have been misread."""
        return None if self.doubts else self.probability

    @property
    def order(self) -> list[int]:
        return list(self.trace.finalists[0].prefix)

    @property
    def sentences(self) -> list[str]:
        return [self.items[index] for index in self.order]

    @property
    def text(self) -> str:
        return separator(self.items).join(self.sentences)

    @property
    def answer(self) -> str | None:
        """The labels in order, such as "Q R P"."""
        return " ".join(self.labels[index] for index in self.order) if self.labels else None

    @property
    def written_answer(self) -> str | None:
        """As an exam wants it: its option, such as "(b) Q R P", or else the labels."""
        if self.stray:
            names = item_names(len(self.items), self.labels)
            return f"{names[self.stray.item]} is the odd one out. The rest: {' '.join(names[i] for i in self.order)}"
        if not self.choice:
            return self.answer
        names = re.findall(r"\w+", self.choice.text)
        return " ".join([self.choice.label, *(names if len(names) > 1 else self.choice.text)]).strip()

    @property
    def coherence(self) -> float | None:
        """The CoVer score of this order, 0 to 1. None if it was not verified."""
        return self.trace.finalists[0].coherence

    @property
    def alternatives(self) -> list[Alternative]:
        return [
            Alternative(list(other.prefix), [self.items[i] for i in other.prefix], other.total, other.coherence)
            for other in self.trace.finalists[1 : 1 + RUNNERS_UP]
        ]

    @property
    def doubtful_joins(self) -> list[int]:
        """Each k whose join, between the positions k and k + 1, is likelier wrong than right."""
        return [k for k, probability in enumerate(self.joins) if probability < 0.5]

    @property
    def rival(self) -> Rival | None:
        best, *others = self.trace.finalists
        for other in others:
            differing = [k for k, text in enumerate(self.sentences) if self.items[other.prefix[k]] != text]
            if differing and other.total >= best.total - RIVAL_MARGIN:
                start = differing[0]
                return Rival(list(other.prefix), start, differing[-1] + 1, (best.prefix[start], start))
        return None

    def _repr_html_(self) -> str:
        names = item_names(len(self.items), self.labels)
        return trace_html(self.trace, self.items, names, self.confidence, self.notes, self.options.system)

    def to_dict(self) -> dict[str, Any]:
        plain = ("order", "sentences", "text", "answer", "confidence", "coherence", "notes", "items", "labels")
        return {name: getattr(self, name) for name in plain} | {
            "alternatives": [asdict(alternative) for alternative in self.alternatives],
            "choice": asdict(self.choice) if self.choice else None,
            "written_answer": self.written_answer,
            "doubts": self.doubts,
            "stray": asdict(self.stray) if self.stray else None,
            "joins": self.joins,
            "doubtful_joins": self.doubtful_joins,
            "rival": asdict(rival) | {"pin": list(rival.pin)} if (rival := self.rival) else None,
            "trace": self.trace.to_dict(),
        }


def separator(items: Sequence[str]) -> str:
    """Sentences make a paragraph. Items without full stops would run together, so they get a line each."""
    if are_paragraphs(items):
        return "\n\n"
    return " " if all(map(ends_sentence, items)) else "\n"
