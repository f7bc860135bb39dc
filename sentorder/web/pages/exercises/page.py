"""The page's layout."""

from sentorder.web.components import component
from sentorder.web.services import Services

_SCRIPTS = ("shared", "advice", "cards", "making", "grading", "page")


def build(services: Services) -> None:
    component("exercises", ["requests", "review/pieces", *(f"exercises/{name}" for name in _SCRIPTS)])
