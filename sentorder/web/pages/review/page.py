"""The page's layout."""

from sentorder.web.components import component
from sentorder.web.services import Services

_SCRIPTS = ["pieces", "progress", "tasks", "adjudication", "import", "export", "settings", "page"]


def build(services: Services) -> None:
    component("review", ["requests", "sortable", *(f"review/{name}" for name in _SCRIPTS)])
