"""The page's layout."""

from sentorder.web.browser_code import component
from sentorder.web.services import Services


def build(services: Services) -> None:
    component("order", "first-page")
