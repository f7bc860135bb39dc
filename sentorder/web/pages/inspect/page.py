"""The page's layout."""

from sentorder.inspection.report import VIEW_SCRIPTS
from sentorder.web.components import component
from sentorder.web.services import Services


def build(services: Services) -> None:
    component("inspector", ["requests", *VIEW_SCRIPTS, "inspect/forms", "inspect/page"])
