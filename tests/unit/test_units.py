"""Runs the tests that `meson test` runs: the C unit tests of this directory, and the validators of data files."""

import json
import subprocess
from pathlib import Path

import pytest

from support.cli import BUILD
from support.programs import build_program, record_command, run_tool


def list_meson_tests() -> list[str]:
    return [test["name"] for test in json.loads((BUILD / "meson-info" / "intro-tests.json").read_text())]


@pytest.mark.parametrize("name", list_meson_tests())
def test_meson_test_passes(name: str) -> None:
    result = subprocess.run(
        ["meson", "test", "-C", BUILD, "--no-rebuild", "--print-errorlogs", "--logbase", name, name],
        capture_output=True, text=True)
    assert result.returncode == 0 and " OK " in result.stdout, result.stdout + result.stderr


def test_large_debug_files_give_a_partial_profile_first(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    binary = build_program(tmp_path, "window-demo.c")
    (tmp_path / "padding").write_bytes(bytes(30 << 20))
    run_tool("objcopy", "--add-section", f".padding={tmp_path / 'padding'}", binary)
    monkeypatch.setenv("EMBERGLASS_RECORDING", str(record_command(tmp_path / "perf.data", binary)))
    result = subprocess.run([BUILD / "tests" / "unit" / "test-call-path", "-p", "/partial-profile"],
                            capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "ok 1 /partial-profile/" in result.stdout and "# SKIP" not in result.stdout
