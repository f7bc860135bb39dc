"""The page's layout."""

from sentorder.web.components import component
from sentorder.web.services import Services

_SCRIPTS = ["draft", "checker", "start", "proposals", "new_sentence", "sheet", "page"]


def build(services: Services) -> None:
    component("draft", ["requests", *(f"draft/{name}" for name in _SCRIPTS)])
