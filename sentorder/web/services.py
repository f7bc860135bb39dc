"""What every page and route may use."""

from dataclasses import dataclass

from sentorder.store import Store
from sentorder.web.engine import Engine


@dataclass(frozen=True)
class Services:
    engine: Engine
    store: Store
