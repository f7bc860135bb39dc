"""The page's layout."""

from sentorder.web.components import component
from sentorder.web.services import Services


def build(services: Services) -> None:
    component("models", ["requests", "models/charts", "models/versions", "models/page"])
