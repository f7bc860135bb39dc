"""The page's layout."""

from sentorder.web.components import component
from sentorder.web.services import Services

_SCRIPTS = ["client", "drafts", "task_card", "sidebar", "desk", "page"]


def build(services: Services) -> None:
    component("annotate", ["requests", "sortable", *(f"annotate/{name}" for name in _SCRIPTS)])
