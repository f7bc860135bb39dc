"""/draft: Check my draft. The browser holds the document and its changes; the routes keep nothing."""

from sentorder.web.components import component
from sentorder.web.draft_routes import routes
from sentorder.web.services import Services

__all__ = ["build", "routes"]

_SCRIPTS = ["draft", "checker", "start", "proposals", "new_sentence", "sheet", "page"]


def build(services: Services) -> None:
    component("draft", ["requests", *(f"draft/{name}" for name in _SCRIPTS)])
