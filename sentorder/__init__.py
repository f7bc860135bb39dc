"""Put shuffled sentences back in order."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from sentorder.errors import InputError, ModelError
from sentorder.text.paste import Passage, parse

if TYPE_CHECKING:
    from sentorder.batch import order_file
    from sentorder.documents import open_document, read_document
    from sentorder.orderer import Orderer
    from sentorder.result import Result

__all__ = [
    "InputError",
    "ModelError",
    "Orderer",
    "Passage",
    "Result",
    "open_document",
    "order_file",
    "parse",
    "read_document",
]

_LAZY = {
    "Orderer": "sentorder.orderer",
    "Result": "sentorder.result",
    "order_file": "sentorder.batch",
    "open_document": "sentorder.documents",
    "read_document": "sentorder.documents",
}

# PyTorch reads this as it loads. By default its threads spin for so long that one busy core slows a search tenfold.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
# NumPy's threads would spin too after each product, on the cores that the models need next. 4 is the least.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")


def __getattr__(name: str) -> Any:
    """Import the heavy names on first use, so that `import sentorder` stays fast."""
    if name not in _LAZY:
        raise AttributeError(f"module 'sentorder' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
