"""What the routes for tasks and for corrections share: who is asking, what they answer, and the receipt."""

from fastapi import HTTPException, Request
from pydantic import Field

from sentorder.runtime.validation import StrictModel
from sentorder.store import Store
from sentorder.store.annotations import Answer
from sentorder.store.checks import checked_name
from sentorder.store.people import usual_name
from sentorder.store.tables import Annotation

MAX_SECONDS = 86_400


def account_name(request: Request, claimed: str) -> str | None:
    """Of whoever signed in or owns the bearer token. A tab must not work on under the next person's session."""
    if not (account := request.state.account):
        return None
    is_script = request.headers.get("Authorization", "").lower().startswith("bearer ")
    if claimed and not is_script and checked_name("annotator", claimed) != account.name:
        remedy = f"Sign in as {claimed} in another tab, so that this one keeps its work."
        raise HTTPException(403, f"This tab is {claimed}’s, but {account.name} has signed in. {remedy}")
    return account.name


def visitor_name(store: Store, request: Request, claimed: str) -> str:
    return account_name(request, claimed) or usual_name(store, claimed)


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
