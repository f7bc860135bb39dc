"""Tasks, annotations and accounts, in SQLite or PostgreSQL."""

from sentorder.store.corrections import Correction
from sentorder.store.store import Store
from sentorder.store.tasks import NewTask

__all__ = ["Correction", "NewTask", "Store"]
