"""What the routes for tasks and for corrections share: who is asking, what they answer, and the receipt."""

from fastapi import Request
from pydantic import Field

from sentorder.runtime.validation import StrictModel
from sentorder.store.annotations import Answer
from sentorder.store.checks import checked_name
from sentorder.store.tables import Annotation

MAX_SECONDS = 86_400


def visitor_name(request: Request, claimed: str) -> str:
    """Whoever signed in or owns the bearer token. Where there are no accounts, the name that they give."""
    return account.name if (account := request.state.account) else checked_name("annotator", claimed)


class AnnotatorBody(StrictModel):
    annotator: str = ""


class AnswerBody(AnnotatorBody):
    order: list[int] | None = None
    seconds: float | None = Field(None, ge=0, le=MAX_SECONDS)
    comment: str = ""

    def answer(self) -> Answer:
        return Answer(**self.model_dump(include=set(Answer.__dataclass_fields__)))


def receipt(annotation: Annotation) -> dict[str, int]:
    """It has no status, which in blind mode would give the suggestion away."""
    return {"id": annotation.id, "task_id": annotation.task_id, "revision": annotation.revision}
