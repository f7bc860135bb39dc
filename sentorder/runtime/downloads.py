"""Finding a pretrained base model: in a folder, in the local cache, or by downloading it once.

The hub's client is imported late, so that asking for `progress` costs nothing.
"""

import errno
import os
import shutil
import sys
import threading
from contextlib import suppress
from json import JSONDecodeError
from pathlib import Path
from typing import Any, NamedTuple

from sentorder.errors import ModelError

FOLDER_VARIABLE = "SENTORDER_BASE_MODELS"

# Our weights were trained on these commits, and would be wrong on any other.
REVISIONS = {
    "answerdotai/ModernBERT-large": "45bb4654a4d5aaff24dd11d4781fa46d39bf8c13",
    "HuggingFaceTB/SmolLM2-135M": "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    "albert/albert-base-v2": "8e2f239c5f8a2c0f253781ca60135db913e5c80c",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/all-MiniLM-L12-v2": "a50ef00143b4d5391434df20ae11632588ac25be",
}

_FILES: dict[str, Any] = {
    "allow_patterns": ["*.json", "*.safetensors", "*.txt", "*.model"],
    "ignore_patterns": ["*/*"],
}


class Download(NamedTuple):
    name: str
    done: int  # bytes
    total: int


_under_way: dict[int, Download] = {}  # by thread


def progress() -> Download | None:
    """The download under way in this process. Any thread may ask."""
    return next(iter(_under_way.copy().values()), None)


def in_megabytes(size: int) -> str:
    return f"{-(-size // 10**6):,} MB"


def locate(name: str) -> Path:
    """The folder of a base model. The network is asked only when no whole copy is on this machine."""
    _remove_leftovers(name)
    if folder := own_copy(name) or _cached(name):
        return folder
    _download(name, REVISIONS.get(name), verify=False)
    if folder := _cached(name):
        return folder
    raise ModelError(f"{name} cannot be a base model: it lacks config.json, a tokenizer or .safetensors weights.")


def mend(name: str, snapshot: Path) -> bool:
    """Fetches the cached files again that fail their checksums, and tells whether there were any."""
    return _download(name, snapshot.name, verify=True)


def own_copy(name: str) -> Path | None:
    """A folder that the user keeps, outside the hub's cache."""
    folders = [Path(name)]
    if root := os.environ.get(FOLDER_VARIABLE):
        folders += [Path(root).expanduser() / name, Path(root).expanduser() / Path(name).name]
    return next(filter(_is_whole, folders), None)


def _cached(name: str) -> Path | None:
    with suppress(OSError, ValueError):  # not cached, or not a hub name
        folder = Path(_hub().snapshot_download(name, revision=REVISIONS.get(name), local_files_only=True, **_FILES))
        return folder if _is_whole(folder) else None
    return None


def _is_whole(folder: Path) -> bool:
    """An interrupted download leaves some files out."""
    needs = [("config.json",), ("*.safetensors",), ("tokenizer.json", "vocab.*", "*.model")]
    return all(any(path.is_file() for pattern in need for path in folder.glob(pattern)) for need in needs)


def _download(name: str, revision: str | None, *, verify: bool) -> bool:
    """File by file on this thread, since `snapshot_download`'s pool holds up Ctrl+C."""
    hub, thread, finished, total = _hub(), threading.get_ident(), 0, 0

    class Counter(hub.utils.tqdm):  # type: ignore[name-defined]
        def __init__(self, **_: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: int) -> None:
            self.n += n
            done = max(_under_way[thread].done, finished + self.n)  # xet counts twice: as received, and as written
            _under_way[thread] = Download(name, min(done, total), total)

    try:
        info = hub.model_info(name, revision=revision, timeout=hub.constants.HF_HUB_ETAG_TIMEOUT)
        damaged = [m["path"] for m in hub.verify_repo_checksums(name, revision=revision).mismatches] if verify else []
        files = [
            file
            for file in hub.utils.filter_repo_objects([one.rfilename for one in info.siblings], **_FILES)
            if file in damaged or not isinstance(hub.try_to_load_from_cache(name, file, revision=info.sha), str)
        ]
        # Each file tells its size, since a mirror's listing may not.
        sizes = {f: hub.get_hf_file_metadata(hub.hf_hub_url(name, f, revision=revision)).size or 0 for f in files}
        if total := sum(sizes.values()):
            _cache().mkdir(parents=True, exist_ok=True)
            if shutil.disk_usage(_cache()).free < total:
                raise OSError(errno.ENOSPC, "full")
            print(f"Downloading {name} ({in_megabytes(total)}). This happens once.", file=sys.stderr)
        for file in sorted(files, key=lambda file: file.endswith(".safetensors")):  # with weights, a copy is whole
            _under_way[thread] = Download(name, finished, total)
            hub.hf_hub_download(name, file, revision=revision, force_download=file in damaged, tqdm_class=Counter)
            finished += sizes[file]
        return bool(files)
    except Exception as error:  # the hub client and its HTTP library share no base class
        state = "cannot be loaded and could not be checked or" if verify else "is not on this machine and could not be"
        raise ModelError(f"The base model {name} {state} downloaded. {_advice(error, name, total)}.") from error
    finally:
        _under_way.pop(thread, None)


def _advice(error: BaseException, name: str, size: int) -> str:
    errors, httpx = _hub().errors, _hub().utils.httpx
    by_hand = f"or copy it into a folder called {Path(name).name} and set {FOLDER_VARIABLE} to that folder's parent"
    elsewhere = "or set HF_HUB_CACHE to another folder"
    match error:
        case errors.HFValidationError():
            return "It is neither a folder with a whole base model nor a name on Hugging Face"
        case errors.OfflineModeIsEnabled():
            return f"Unset HF_HUB_OFFLINE, {by_hand}"
        case errors.HfHubHTTPError(response=response):
            cure = "Check its name and your access" if response.status_code in (401, 403, 404) else "Try again later"
            return f"Hugging Face answered with error {response.status_code}. {cure}, {by_hand}"
        case httpx.HTTPError() | JSONDecodeError():  # a network's sign-in page answers in HTML
            return f"Connect to the internet and try again, {by_hand}"
        case RuntimeError() if "error sending request" in str(error):  # xet's errors have no classes
            return f"Connect to the internet and try again, {by_hand}"
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return f"The disk with {_cache()} is full. Make room for {in_megabytes(size)} there, {elsewhere}"
        case OSError(errno=errno.EACCES | errno.EROFS):
            return f"Get permission to read and write in {_cache()}, {elsewhere}"
    return _advice(error.__cause__, name, size) if error.__cause__ else f"Try again, {by_hand} ({error})"


def _remove_leftovers(name: str) -> None:
    """A killed download leaves CHECKSUM.RANDOM.incomplete. A live one holds CHECKSUM.lock."""
    from filelock import FileLock

    store = f"models--{name.replace('/', '--')}"
    for part in (_cache() / store / "blobs").glob("*.incomplete"):
        with suppress(OSError), FileLock(_cache() / ".locks" / store / f"{part.name.split('.')[0]}.lock", timeout=0):
            part.unlink()


def _cache() -> Path:
    return Path(_hub().constants.HF_HUB_CACHE).expanduser()


def _hub() -> Any:
    import huggingface_hub.constants

    huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True  # its variable counts only before the first import
    return huggingface_hub
