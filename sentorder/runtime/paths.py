"""Where shipped files and users' data live, and how files are told apart."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

_PACKAGE = Path(__file__).parents[1]

# A wheel carries the assets inside the package; a checkout keeps them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
SHIPPED_MODELS = ASSETS / "models"


def home() -> Path:
    return Path(os.environ.get("SENTORDER_HOME") or user_data_path("sentorder", appauthor=False)).expanduser()


def make_private() -> None:
    """Closes what holds users' text to other users of the machine. The home itself may be a folder that is shared."""
    for pattern in ("sentorder.db*", "backups", "backups/*", "evaluations", "evaluations/*"):
        for path in home().glob(pattern):
            with suppress(OSError):  # it has gone, or is not ours
                path.chmod(path.stat().st_mode & 0o700)


def cache_folder() -> Path:
    """For prepared weights, which can be made again. A file's name starts with the digest of the weights in it."""
    root = os.environ.get("SENTORDER_CACHE") or user_cache_path("sentorder", appauthor=False)
    return Path(root).expanduser() / "prepared"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def fingerprint(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]
