import sys
from types import SimpleNamespace

import pytest

import run

LINUX = {"system": "Linux", "machine": "x86_64", "libc_ver": ("glibc", "2.28")}
MAC = {"system": "Darwin", "machine": "arm64", "release": "23.0.0"}
WINDOWS = {"system": "Windows", "machine": "AMD64", "build": "win-amd64"}


@pytest.fixture
def pretend(monkeypatch, tmp_path):
    """Fakes the platform, and returns the steps that `install` then takes."""

    def pretend(build="other", bits=64, **facts):
        monkeypatch.setattr(run, "platform", SimpleNamespace(**{k: lambda v=v: v for k, v in facts.items()}))
        monkeypatch.setattr(run, "sysconfig", SimpleNamespace(get_platform=lambda: build))
        monkeypatch.setattr(run, "sys", SimpleNamespace(**vars(sys) | {"maxsize": 2 ** (bits - 1) - 1}))
        monkeypatch.setattr(run, "VENV", tmp_path)
        steps = []
        monkeypatch.setattr(run, "succeeds", lambda *command, **_: steps.append(command) or True)
        return steps

    return pretend


@pytest.mark.parametrize(
    "facts", [LINUX, LINUX | {"machine": "aarch64"}, MAC, WINDOWS, WINDOWS | {"machine": "ARM64"}], ids=str
)
def test_a_platform_with_wheels_is_installed_on(pretend, facts):
    steps = pretend(**facts)
    run.install("requirements.txt")
    assert "requirements.txt" in steps[-1]


@pytest.mark.parametrize(
    ("facts", "need"),
    [
        (MAC | {"machine": "x86_64"}, "Intel Macs"),
        (MAC | {"release": "22.6.0"}, "macOS 14"),
        (WINDOWS | {"machine": "ARM64", "build": "win-arm64"}, "x64 Python"),
        (WINDOWS | {"build": "win32", "bits": 32}, "64-bit Python"),
        (LINUX | {"libc_ver": ("glibc", "2.9")}, "glibc 2.28"),
        (LINUX | {"libc_ver": ("", "")}, "glibc 2.28"),
    ],
)
def test_any_other_is_told_what_it_needs_before_anything_is_made(pretend, facts, need):
    steps = pretend(**facts)
    with pytest.raises(SystemExit, match=need):
        run.install("requirements.txt")
    assert steps == []


def test_the_platforms_are_those_of_the_pinned_torch():
    assert "torch==2.13.0" in (run.ROOT / "requirements.txt").read_text(), "Compare run.py with the new wheels."
