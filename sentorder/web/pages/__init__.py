"""The pages, a folder each, and who may open them.

A folder's `page.build(services)` lays the page out. Its `routes.routes(services)` gives the JSON routes behind it,
which need the same role as the page. Its `static/` has its styles and its modules, which start from `page.js`.
"""

from importlib import import_module
from types import ModuleType
from typing import Literal, NamedTuple


class Page(NamedTuple):
    title: str
    path: str
    role: Literal["annotator", "admin"]
    folder: str

    def module(self, name: str) -> ModuleType:
        return import_module(f"{__name__}.{self.folder}.{name}")


PAGES = [
    Page("Order", "/", "annotator", "order"),
    Page("Draft", "/draft", "annotator", "draft"),
    Page("Exercises", "/exercises", "annotator", "exercises"),
    Page("Inspect", "/inspect", "annotator", "inspect"),
    Page("Evaluate", "/evaluate", "admin", "evaluate"),
    Page("Annotate", "/annotate", "annotator", "annotate"),
    Page("Review", "/review", "admin", "review"),
    Page("Models", "/models", "admin", "models"),
]
