"""Skips a test, with the reason, if a requirement is missing. With EMBERGLASS_NO_SKIPS, the test fails instead."""

import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def require(is_available: object, description: str) -> None:
    if is_available:
        return
    if os.environ.get("EMBERGLASS_NO_SKIPS"):
        pytest.fail(f"requires {description}")
    pytest.skip(f"requires {description}")


def require_tools(*names: str) -> None:
    for name in names:
        require(shutil.which(name), name)


def require_sample(relative: str) -> Path:
    """Returns a path in the optional sample collection, whose directory holds samples/ and public/."""
    directory = os.environ.get("EMBERGLASS_SAMPLES", "")
    require(directory, "the sample collection, named by EMBERGLASS_SAMPLES")
    path = Path(directory).resolve() / relative
    require(path.exists(), f"{relative} in the sample collection")
    return path


@functools.cache
def _can_record(*flags: str) -> bool:
    with tempfile.TemporaryDirectory() as directory:
        command = ["perf", "record", "-N", "-o", f"{directory}/probe.data", *flags, "true"]
        return bool(shutil.which("perf")) and subprocess.run(command, capture_output=True).returncode == 0


def require_recording() -> None:
    require(_can_record("-e", "cpu-clock"), "perf and permission to record")


def require_kernel_recording() -> None:
    require(_can_record("-e", "cpu-clock:k"), "permission to record the kernel")


def require_rust() -> None:
    require_tools("rustc")
    version = subprocess.run(["rustc", "--version"], capture_output=True, text=True).stdout.split()[1]
    require(tuple(map(int, version.split(".")[:2])) >= (1, 66), "Rust 1.66 or later")
