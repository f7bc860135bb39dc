"""The page's layout."""

from sentorder.web.components import component
from sentorder.web.services import Services

_SCRIPTS = ("shared", "start_form", "run_list", "scores", "charts", "failures", "evaluator")


def build(services: Services) -> None:
    component("evaluate", ["requests", *(f"evaluate/{name}" for name in _SCRIPTS)])
