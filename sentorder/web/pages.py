"""The pages, and who may open each.

A page's module has `build(services)`, which lays it out. It may have `routes(services)`, which returns
the JSON routes behind it. Those need the same role as the page.
"""

from types import ModuleType
from typing import Literal, NamedTuple

from sentorder.web import (
    annotate_page,
    draft_page,
    evaluate_page,
    exercises_page,
    inspect_page,
    models_page,
    order_page,
    review_page,
)


class Page(NamedTuple):
    title: str
    path: str
    role: Literal["annotator", "admin"]
    module: ModuleType


PAGES = [
    Page("Order", "/", "annotator", order_page),
    Page("Draft", "/draft", "annotator", draft_page),
    Page("Exercises", "/exercises", "annotator", exercises_page),
    Page("Inspect", "/inspect", "annotator", inspect_page),
    Page("Evaluate", "/evaluate", "admin", evaluate_page),
    Page("Annotate", "/annotate", "annotator", annotate_page),
    Page("Review", "/review", "admin", review_page),
    Page("Models", "/models", "admin", models_page),
]
