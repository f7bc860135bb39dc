"""What `Orderer.order` returns. Every index refers to the items as they were given."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from sentorder.options import Options
from sentorder.search import Trace
from sentorder.text.sentences import ends_sentence

RUNNERS_UP = 4


@dataclass(frozen=True)
class Alternative:
    order: list[int]
    sentences: list[str]
    score: float  # the search's total, on the same scale as the trace
    coherence: float | None


@dataclass(frozen=True)
class Result:
    items: list[str]
    trace: Trace = field(repr=False)
    confidence: float  # the probability that the whole order is the author's
    labels: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    options: Options = field(default_factory=Options)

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
    def coherence(self) -> float | None:
        """The CoVer score of this order, 0 to 1. None if it was not verified."""
        return self.trace.finalists[0].coherence

    @property
    def alternatives(self) -> list[Alternative]:
        return [
            Alternative(list(other.prefix), [self.items[i] for i in other.prefix], other.total, other.coherence)
            for other in self.trace.finalists[1 : 1 + RUNNERS_UP]
        ]

    def _repr_html_(self) -> str:
        from sentorder.inspection.notebook import result_html

        return result_html(self)

    def to_dict(self) -> dict[str, Any]:
        plain = ("order", "sentences", "text", "answer", "confidence", "coherence", "notes", "items", "labels")
        return {name: getattr(self, name) for name in plain} | {
            "alternatives": [asdict(alternative) for alternative in self.alternatives],
            "trace": self.trace.to_dict(),
        }


def separator(items: Sequence[str]) -> str:
    """Sentences make a paragraph. Items without full stops would run together, so they get a line each."""
    return " " if all(map(ends_sentence, items)) else "\n"
