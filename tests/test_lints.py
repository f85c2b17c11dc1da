"""The lints run as a test, so that the last line of a run counts them."""

import subprocess

import pytest

from support.cli import BUILD
from support.requirements import ROOT, require_tools


@pytest.mark.timeout(1200)
def test_the_code_passes_the_lints() -> None:
    require_tools("clang-format-22", "clang-tidy-22")
    done = subprocess.run([ROOT / "build-aux" / "lint", BUILD], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
