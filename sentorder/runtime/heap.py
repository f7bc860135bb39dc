"""Keeps a long-running process small, and its start quick."""

import ctypes
import gc
import os
import platform
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h
LEAST_MAPPED, MOST_UNMAPPED = 128 << 10, 32 << 20  # bytes: the range in which glibc moves its own threshold
KEPT_KERNELS = 32  # enough for all the layers of one pass
BUSY_SHARE = 0.2  # of one core

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """glibc gives threads heaps of their own, and each would keep the room of its largest search. Call it early."""
    if _GLIBC:
        _GLIBC.mallopt(M_ARENA_MAX, 1)


@contextmanager
def without_gaps() -> Iterator[None]:
    """For loading models. Large blocks stay out of the heap, where freed ones leave gaps that searches wander over."""
    _map_blocks_from(LEAST_MAPPED)
    try:
        yield
    finally:
        _map_blocks_from(MOST_UNMAPPED)  # a search is faster in the heap


def _map_blocks_from(size: int) -> None:
    if _GLIBC:
        _GLIBC.mallopt(M_MMAP_THRESHOLD, size)
        _GLIBC.mallopt(M_TRIM_THRESHOLD, 2 * size)


def trim() -> None:
    """Hand back the freed room that glibc would keep."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def trim_after_work() -> None:
    """What a search has freed is handed back in a pause, since taking it again costs time."""
    if _GLIBC:
        threading.Thread(target=_trim_in_pauses, daemon=True).start()


def _trim_in_pauses() -> None:
    was_busy = True
    while True:
        before = time.process_time()
        time.sleep(1)
        is_busy = time.process_time() - before > BUSY_SHARE
        if was_busy and not is_busy:
            trim()
        was_busy = is_busy


def keep_few_kernels() -> None:
    """oneDNN compiles a kernel for each length of input, and would keep half a gigabyte of them. Call it early."""
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, str(KEPT_KERNELS))


@contextmanager
def lasting_objects() -> Iterator[None]:
    """For a start that makes millions of objects and drops few: the collector would search them again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
