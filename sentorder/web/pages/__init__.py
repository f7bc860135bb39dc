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
    group: str = ""  # the menu that holds its link. Without one, the link is always in view

    def module(self, name: str) -> ModuleType:
        return import_module(f"{__name__}.{self.folder}.{name}")


PAGES = [
    Page("Order", "/", "annotator", "order"),
    Page("Draft", "/draft", "annotator", "draft"),
    Page("Exercises", "/exercises", "annotator", "exercises"),
    Page("Inspect", "/inspect", "annotator", "inspect", "Research"),
    Page("Evaluate", "/evaluate", "admin", "evaluate", "Research"),
    Page("Annotate", "/annotate", "annotator", "annotate", "Annotation"),
    Page("Review", "/review", "admin", "review", "Annotation"),
    Page("Models", "/models", "admin", "models", "Annotation"),
]
