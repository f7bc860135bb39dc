"""The app's one Orderer, loaded in the background so that the page can show at once."""

import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import sentorder
from sentorder.errors import InputError, ModelError

if TYPE_CHECKING:
    from sentorder.orderer import Orderer


class Engine:
    def __init__(self, models: Path | None = None, device: str | None = None) -> None:
        self._models, self._device = models, device
        self._lock = threading.Lock()
        self._orderer: Orderer | None = None
        self.failure: str | None = None

    @property
    def is_ready(self) -> bool:
        return self._orderer is not None

    def start(self) -> None:
        def load() -> None:
            with suppress(ModelError):  # kept in `failure`
                self.orderer()

        threading.Thread(target=load, daemon=True).start()

    def orderer(self) -> "Orderer":
        """Waits for the models. After a failure it tries again, since the network may be back."""
        with self._lock:
            if self._orderer is None:
                self.failure = None
                try:
                    orderer = sentorder.Orderer(self._models, self._device)
                    orderer.order(["This warms the models up.", "Then they are ready."])
                except (ModelError, InputError) as error:
                    self.failure = str(error)
                    print(f"sentorder: {error}", file=sys.stderr, flush=True)
                    raise ModelError(self.failure) from error
                self._orderer = orderer
            return self._orderer
