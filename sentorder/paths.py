"""Where shipped files and users' data live."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parent

# A wheel carries the assets inside the package; a checkout keeps them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
SHIPPED_MODELS = ASSETS / "models"


def home() -> Path:
    return Path(os.environ.get("SENTORDER_HOME") or user_data_path("sentorder", appauthor=False)).expanduser()
