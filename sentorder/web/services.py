"""What every page and route may use."""

from dataclasses import dataclass

from sentorder.store import Store
from sentorder.web.active_orderer import ActiveOrderer


@dataclass(frozen=True)
class Services:
    active: ActiveOrderer
    store: Store
