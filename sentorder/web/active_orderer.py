"""The app's one Orderer. It loads in the background, so that the page can show at once, and follows promotions."""

import sys
import threading
from contextlib import suppress
from contextvars import Context
from pathlib import Path
from typing import TYPE_CHECKING

import sentorder
from sentorder.errors import InputError, ModelError
from sentorder.models import versions
from sentorder.runtime.heap import without_gaps
from sentorder.runtime.model_queue import QUEUE
from sentorder.runtime.paths import SHIPPED_MODELS

if TYPE_CHECKING:
    from sentorder.orderer import Orderer


class ActiveOrderer:
    def __init__(self, models: Path | None = None, device: str | None = None) -> None:
        self._models, self.device = models, device
        self._lock = threading.Lock()
        self._orderer: Orderer | None = None
        self._tried: str | None = None
        self.version = versions.CUSTOM if models else versions.SHIPPED  # of the orderer that `orderer` last returned
        self.failure: str | None = None
        with suppress(ModelError):  # `orderer` reports it
            self.version = self._wanted()
            if not models and (note := versions.upgrade_note()):
                print(f"{note} See the Models page.", file=sys.stderr, flush=True)

    @property
    def is_ready(self) -> bool:
        return self._orderer is not None

    def start(self) -> None:
        """Load the active version now, so that no visitor waits for it."""

        def load() -> None:
            with suppress(ModelError):  # kept in `failure`
                self.orderer()

        threading.Thread(target=load, daemon=True).start()

    def orderer(self) -> "Orderer":
        """Waits for the active version, whichever process promoted it. If that cannot load, the one before stays.

        While there is none at all it tries again each time, since the network may be back.
        """
        QUEUE.admit()
        with self._lock:
            try:
                if (wanted := self._wanted()) != self._tried or self._orderer is None:
                    self._tried, self.failure = wanted, None
                    self._orderer, self.version = Context().run(self._load, wanted), wanted  # for no one client
            except (ModelError, InputError) as error:
                if self.failure != str(error):
                    print(f"sentorder: {error}", file=sys.stderr, flush=True)
                self.failure = str(error)
                if self._orderer is None:
                    raise ModelError(self.failure) from error
            return self._orderer

    def folder(self) -> Path:
        """Of the models that `orderer` will give. It does not wait for them."""
        return self._folder(self.version if self.failure else self._wanted())

    def _folder(self, version: str) -> Path:
        return self._models or versions.folder(version) or SHIPPED_MODELS

    def _wanted(self) -> str:
        return versions.CUSTOM if self._models else versions.active()

    def _load(self, version: str) -> "Orderer":
        folder = self._folder(version)
        with without_gaps():
            orderer = self._orderer.with_models(folder) if self._orderer else sentorder.Orderer(folder, self.device)
            orderer.order(["This warms the models up.", "Then they are ready."])
        return orderer
