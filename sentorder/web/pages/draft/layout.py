"""How the page names a document's parts, and tells what it has made of them.

A passage's id is its place among the paragraphs, the runs of paragraphs, and then the parts split off since.
A paragraph's order lists the numbers of sentences, counted through the document, and new sentences. A run's lists ids.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from sentorder.documents import Document, Paragraph, Proposal, Section
from sentorder.documents.atoms import styled_runs, text_of
from sentorder.documents.findings import MISSING_BREAKS, PARAGRAPH_ORDER
from sentorder.documents.passages import typed
from sentorder.documents.proposals import Break, Shift, Stray
from sentorder.documents.prose import Sentence
from sentorder.errors import InputError
from sentorder.runtime.validation import StrictModel

Index = Annotated[int, Field(ge=0)]


class Proposed(StrictModel):
    kind: Literal["move", "stray", "break"]
    id: Index
    item: Index
    probability: Annotated[float, Field(ge=0, le=1)]
    to: Index = 0  # the position afterwards, also in a `home`
    home: Index | None = None


class Layout(StrictModel):
    orders: list[list[Index | str]]
    origins: list[Index | None]  # of each paragraph, the original one whose looks it has
    proposals: list[Proposed] = Field(default_factory=list)

    def apply(self, document: Document) -> list[Proposal]:
        """To a document that was just opened."""
        try:
            passages = self._arrange(document)
            return [_proposal(one, document, passages) for one in self.proposals]
        except (IndexError, TypeError, AttributeError):
            raise _foreign() from None

    def _arrange(self, document: Document) -> list[Any]:
        paragraphs, sentences = document.paragraphs, _sentences(document)
        passages: list[Any] = [*paragraphs, *document.runs]
        passages += [paragraphs[origin].part([]) for origin in self.origins[len(passages) :]]  # type: ignore[index]
        if len(passages) != len(self.orders) or not all(self.orders):
            raise _foreign()
        for passage, order in zip(passages, self.orders, strict=True):
            if isinstance(passage, Section):
                passage.hold([passages[entry] for entry in order])  # type: ignore[index]
            else:
                passage.hold([typed(entry) if isinstance(entry, str) else sentences[entry] for entry in order])
        shown = [paragraph for run in document.runs for paragraph in run.members if paragraph.section is run]
        members = [member for passage in passages for member in passage.members]
        if len(shown) + len(document.runs) != len(passages) or len(set(members)) != len(members):
            raise _foreign()
        return passages


def view(document: Document) -> dict[str, Any]:
    paragraphs, numbers = document.paragraphs, {one: number for number, one in enumerate(_sentences(document))}
    runs: dict[object, list[int]] = {paragraph.block: [] for paragraph in paragraphs}
    for id_, run in enumerate(document.runs, len(paragraphs)):
        runs[run.original[0].block].append(id_)
    orders = [[numbers[sentence] for sentence in paragraph.members] for paragraph in paragraphs]
    return {
        "format": document.format,
        "notes": document.notes,
        "options": {"paragraph_order": PARAGRAPH_ORDER, "missing_breaks": MISSING_BREAKS},
        "needs_paragraph_order": isinstance(document.passages()[0], Section),
        "blocks": [{"runs": runs[b]} if b in runs else {"kind": b.kind, "text": b.text} for b in document.blocks],
        "sentences": list(map(_sentence_view, numbers)),
        "one_a_line": [paragraph.is_one_a_line for paragraph in paragraphs],
        "sections": [id_ for id_, run in enumerate(document.runs, len(paragraphs)) if run in document.sections],
        "orders": orders + [[paragraph.number - 1 for paragraph in run.original] for run in document.runs],
        "origins": [*range(len(paragraphs)), *[None] * len(document.runs)],
    }


def _sentences(document: Document) -> list[Sentence]:
    return [sentence for paragraph in document.paragraphs for sentence in paragraph.members]


def _sentence_view(sentence: Sentence) -> dict[str, Any]:
    """With `followed` if it gains a full stop once another follows it."""
    facts = {"stays_first": sentence.stays_first, "stays_last": sentence.stays_last, "is_held": sentence.is_held}
    shown = {"text": sentence.text, "runs": styled_runs(sentence.atoms)} | {k: True for k in facts if facts[k]}
    if (followed := text_of(sentence.followed)) == sentence.text:
        return shown
    return shown | {"followed": {"text": followed, "runs": styled_runs(sentence.followed)}}


def _proposal(given: Proposed, document: Document, passages: Sequence[Any]) -> Proposal:
    common = (document.decisions, passages[given.id], given.item, given.probability)
    if given.kind == "move":
        return Shift(*common, given.to, None)
    if not all(isinstance(passages[id_], Paragraph) for id_ in (given.id, given.home) if id_ is not None):
        raise _foreign()
    if given.kind == "break":
        return Break(*common)
    stray = Stray(*common)
    if given.home is not None:
        stray.send(passages[given.home], given.to, 1)
    return stray


def _foreign() -> InputError:
    return InputError("These changes do not belong to this document. Open it again.")
