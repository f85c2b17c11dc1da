"""Multithreaded loading has the same result as single-threaded loading, and no data race."""

import os
import subprocess
from pathlib import Path

import pytest

from support import cli
from support.requirements import ROOT, require
from support.programs import build_program, record_command

SAMPLES_IN_A_BATCH = 250


@pytest.fixture(scope="module", params=["--call-graph dwarf", "--call-graph dwarf -z", "--call-graph dwarf --threads"])
def recording(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Several batches of records, from short-lived processes whose debug sections are compressed."""
    directory = tmp_path_factory.mktemp("threads")
    binary = build_program(directory, "window-demo.c", "-gz")
    command = f"for turn in 1 2; do {binary} 300000000 & {binary} 300000000; wait; done"
    return record_command(directory / "perf.data", "sh", "-c", command, flags=f"{request.param} -m 512K -F 4999")


def test_thread_count_does_not_change_the_result_or_cause_a_race(recording: Path) -> None:
    single_threaded = cli.run_command("fold", recording, env={"EMBERGLASS_THREADS": "1"}).stdout
    assert "_[i]" in single_threaded and cli.read_info(recording)["samples"] > 2 * SAMPLES_IN_A_BATCH

    tsan_cli = Path(os.environ.get("EMBERGLASS_THREADS_BUILD", ROOT / "build" / "threads")) / "src" / "emberglass-cli"
    require(tsan_cli.exists(), "a build with ThreadSanitizer")
    # Some ThreadSanitizer runtimes cannot start with the larger ASLR entropy of newer kernels.
    require(subprocess.run(["setarch", "-R", "true"]).returncode == 0, "permission to fix addresses")
    options = f"halt_on_error=1:history_size=1024:suppressions={ROOT / 'tests' / 'races.supp'}"
    result = subprocess.run(
        ["setarch", "-R", str(tsan_cli), "fold", str(recording)], capture_output=True, text=True,
        env={**os.environ, "EMBERGLASS_THREADS": "4", "TSAN_OPTIONS": options}, timeout=120)
    assert result.returncode == 0, result.stderr
    assert result.stdout == single_threaded
