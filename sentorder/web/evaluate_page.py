"""/evaluate"""

from sentorder.web.services import Services


def build(services: Services) -> None:
    """Not built yet."""
