"""Retrained models, a folder each, and which of them is active. Imports no torch.

A folder gets its name only once it is whole, and the choice of the active one is a file
that is replaced in one step. So a crash at any moment leaves the active model as it was.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from sentorder.errors import InputError, ModelError, shown
from sentorder.runtime.json_files import read_json, write_json
from sentorder.runtime.paths import cache_folder, digest, home

GENERATION = 2  # of the shipped Joint. Raising it makes that one active, in place of versions built on an earlier one
SHIPPED = "shipped"
CUSTOM = "custom"  # stands for a folder that was named with --models
RECORD = "version.json"
JOINT, CALIBRATION = "joint.safetensors", "calibration.json"
JOINT_COVER, LM_COVER = "cover-joint.safetensors", "cover-lm.safetensors"  # a version has one of them

_UPGRADE = (
    "This release brings a new model, which is now active in place of {0}. It has not learned from your corrections "
    "yet: retrain it on them, or roll back to {0}."
)
_STATE = "active.json"


def root() -> Path:
    return home() / "models"


def names() -> list[str]:
    """Newest first. The shipped models come last."""
    found = [path.name for path in root().glob("v*") if re.fullmatch(r"v[0-9]+", path.name)]
    return [*sorted(found, key=lambda name: -int(name[1:])), SHIPPED]


def active() -> str:
    return _state()["history"][-1]


def active_folder() -> Path | None:
    """None while the shipped models are active."""
    return folder(active())


def folder(name: str) -> Path | None:
    """The folder of a version that is whole and of a known format. None for the shipped models."""
    if name == SHIPPED:
        return None
    cover = LM_COVER if (root() / name / LM_COVER).is_file() else JOINT_COVER
    for file in (RECORD, JOINT, cover, CALIBRATION):
        if not (root() / name / file).is_file():
            raise ModelError(f"{root() / name / file} is missing. Restore it, or see `sentorder models --help`.")
    read_json(root() / name / RECORD)
    return root() / name


def record(name: str) -> dict[str, Any]:
    """How a version came about, and what the gate found. One that cannot be used has a "problem" instead."""
    try:
        return read_json(path / RECORD) if (path := folder(name)) else {}
    except ModelError as error:
        return {"problem": str(error)}


def generation(name: str) -> int:
    """Of the Joint that a version was built on."""
    return GENERATION if name == SHIPPED else record(name).get("generation", 1)


def upgrade_note() -> str | None:
    """Until someone retrains or chooses a version."""
    return _UPGRADE.format(former) if (former := _state().get("superseded")) else None


def summary() -> dict[str, Any]:
    """The active version, the one that `roll_back` would bring back, what an upgrade changed, and each one's record."""
    *earlier, current = _state()["history"]
    records = [{"name": name, "active": name == current, **record(name)} for name in names()]
    for own in records:
        if "problem" not in own and own["name"] != SHIPPED and own.get("generation", 1) < GENERATION:
            own["outdated"] = True
    return {
        "active": current,
        "previous": earlier[-1] if earlier else None,
        "upgrade": upgrade_note(),
        "versions": records,
    }


def add(staged: Path, facts: dict[str, Any]) -> str:
    """Make a finished folder, which lies under `root()`, the next version. It is not active yet."""
    created = datetime.now(UTC).isoformat(timespec="seconds")
    write_json(staged / RECORD, {"created": created, "generation": GENERATION, **facts})
    for path in staged.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    with _changing() as state:  # a name is never used twice, since annotations refer to it
        state["made"] = max([state["made"], *(int(name[1:]) for name in names()[:-1])]) + 1
        state.pop("superseded", None)
        return staged.rename(root() / f"v{state['made']}").name


def promote(name: str, *, force: bool = False, instead_of: str | None = None) -> bool:
    """Make a version active. With `instead_of`, do so only if that one still is. Returns whether it was done."""
    with _changing() as state:
        facts = record(_known(name))
        if "problem" in facts:
            raise InputError(facts["problem"])
        if not (force or facts.get("passed", True)):
            raise InputError(f"{name} did not pass the gate. {facts['reason']} To use it all the same, add --force.")
        if instead_of not in (None, state["history"][-1]):
            return False
        if name != state["history"][-1]:
            state["history"].append(name)
        state.pop("superseded", None)
        return True


def roll_back() -> str:
    """Undo the latest promotion. Returns the version that is now active."""
    with _changing() as state:
        if len(state["history"]) == 1:
            raise InputError("There is nothing to roll back: the shipped models are active, as they were at first.")
        state["history"].pop()
        state.pop("superseded", None)
        return state["history"][-1]


def delete(name: str) -> None:
    with _changing() as state:
        if _known(name) == SHIPPED:
            raise InputError("The shipped models cannot be deleted.")
        if name == state["history"][-1]:
            raise InputError(f"{name} is active, so it cannot be deleted. Roll back first.")
        kept = [other for other in state["history"] if other != name]
        state["history"] = [other for place, other in enumerate(kept) if not place or other != kept[place - 1]]
        if state.get("superseded") == name:
            del state["superseded"]
    with writing():
        discard(root() / name)


def discard(models: Path) -> None:
    """Delete a folder of models, if it is there, with what was prepared from its Joint."""
    with suppress(OSError):
        for copy in cache_folder().glob(f"{digest(models / JOINT)}-*"):
            copy.unlink()
    if models.exists():
        shutil.rmtree(models)


@contextmanager
def writing() -> Iterator[None]:
    """Names the cause when the disk is full or read-only."""
    try:
        root().mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"Cannot write to {root()}: {cause}. Make room there, or set SENTORDER_HOME.") from error


def _known(name: object) -> str:
    if name not in names():
        raise InputError(f"There is no version {shown(name)}. Choose from: {', '.join(names())}.")
    return str(name)


def _state() -> dict[str, Any]:
    """The promotions that have not been rolled back, and the number of versions ever made."""
    path = root() / _STATE
    state: dict[str, Any] = read_json(path) if path.exists() else {"history": [SHIPPED], "made": 0}
    if state.get("generation", 1) < GENERATION and (former := state["history"][-1]) != SHIPPED:
        state |= {"history": [*state["history"], SHIPPED], "superseded": former}
    return state | {"generation": GENERATION}


@contextmanager
def _changing() -> Iterator[dict[str, Any]]:
    with writing(), FileLock(root() / "active.lock"):
        state = _state()
        yield state
        write_json(root() / _STATE, state)
