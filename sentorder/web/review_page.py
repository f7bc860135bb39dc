"""/review: collections, import and export, progress, and adjudication. A script that talks to the review routes."""

from sentorder.web.components import component
from sentorder.web.review_routes import routes
from sentorder.web.services import Services

__all__ = ["build", "routes"]

_SCRIPTS = ["pieces", "progress", "tasks", "adjudication", "import", "export", "settings", "page"]


def build(services: Services) -> None:
    component("review", ["requests", "sortable", *(f"review/{name}" for name in _SCRIPTS)])
