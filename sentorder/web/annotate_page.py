"""/annotate: one task after another. The page is a script that talks to the task routes."""

from sentorder.web.components import component
from sentorder.web.services import Services
from sentorder.web.task_routes import routes

__all__ = ["build", "routes"]

_SCRIPTS = ["client", "drafts", "task_card", "sidebar", "desk", "page"]


def build(services: Services) -> None:
    component("annotate", ["requests", "sortable", *(f"annotate/{name}" for name in _SCRIPTS)])
