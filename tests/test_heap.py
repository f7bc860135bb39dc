from types import SimpleNamespace

import pytest

from sentorder.runtime import heap


def test_the_heap_is_trimmed_once_in_each_pause(monkeypatch):
    loads, passed, trimmed = [0.9, 0.0, 0.0, 1.8, 0.5, 0.1, 0.0], [], []
    clock = SimpleNamespace(process_time=lambda: sum(passed), sleep=lambda _: passed.append(loads[len(passed)]))
    monkeypatch.setattr(heap, "time", clock)
    monkeypatch.setattr(heap, "trim", lambda: trimmed.append(len(passed) - 1))
    with pytest.raises(IndexError):  # the clock has run out
        heap._trim_in_pauses()
    assert trimmed == [1, 5]


def test_large_blocks_return_to_the_heap_even_if_loading_fails(monkeypatch):
    settings = {}
    monkeypatch.setattr(heap, "_GLIBC", SimpleNamespace(mallopt=settings.__setitem__))
    with pytest.raises(OSError, match="no model"), heap.without_gaps():
        while_loading = settings[heap.M_MMAP_THRESHOLD]
        raise OSError("no model")
    assert while_loading < 2**20 < settings[heap.M_MMAP_THRESHOLD] < settings[heap.M_TRIM_THRESHOLD]
