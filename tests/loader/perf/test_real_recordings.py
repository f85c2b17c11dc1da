"""Recordings made with various perf options, compared with `perf script` on the same file."""

import collections
import gzip
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support import cli, programs
from support.requirements import require, require_kernel_recording, require_recording, require_tools


def read_perf_event_totals(path: Path) -> dict[str, tuple[int, int]]:
    """Returns the sample count and total period of each event, according to `perf script`."""
    periods = collections.defaultdict(list)
    for line in programs.run_tool("perf", "script", "-i", path, "-G", "-F", "period,event").splitlines():
        period, event = line.split()
        periods[event.removesuffix(":")].append(int(period))
    assert periods
    return {event: (len(values), sum(values)) for event, values in periods.items()}


def read_event_totals(path: Path | str, stdin: bytes = b"") -> dict[str, tuple[int, int]]:
    report = cli.read_info(path, stdin=stdin)
    assert not {"cut-short", "unreadable-records"} & {diagnostic["kind"] for diagnostic in report["problems"]}
    return {event["name"]: (event["samples"], event["weight"]) for event in report["events"] if event["samples"]}


def assert_spin_dominates(path: Path | str, stdin: bytes = b"") -> None:
    stacks = cli.fold_names(path, stdin=stdin)
    assert sum(count for stack, count in stacks.items() if "spin" in stack[1:]) > 0.8 * stacks.total()


@pytest.mark.parametrize("flags", [
    "", "-g", "--call-graph dwarf", "-z --call-graph dwarf", "-z -m 8 -g", "--threads -g",
    "--threads -z --call-graph dwarf", "--buildid-mmap -g", "-d --sample-cpu -W --intr-regs -g", "-k mono -s -g",
    "--switch-events -g", "-e cpu-clock:u,task-clock:u,page-faults:u -g",
    "-e cpu-clock/call-graph=dwarf/u,page-faults/call-graph=no/u"])
def test_recording_options(spin: Path, tmp_path: Path, flags: str) -> None:
    path = programs.record_command(tmp_path / "perf.data", spin, 60, flags=flags)
    assert read_event_totals(path) == read_perf_event_totals(path)
    assert_spin_dominates(path)


def test_group_read_weights_each_member(spin: Path, tmp_path: Path) -> None:
    path = programs.record_command(tmp_path / "perf.data", spin, 100, flags="-e {cpu-clock,task-clock,page-faults}:Su")
    expected = read_perf_event_totals(path)
    assert len(expected) == 3
    assert read_event_totals(path) == expected
    assert cli.read_info(path)["samples"] == expected["cpu-clock"][0]


def test_tracepoint(tmp_path: Path) -> None:
    require_kernel_recording()
    path = tmp_path / "perf.data"
    command = ["perf", "record", "-q", "-N", "-g", "-e", "sched:sched_process_exec", "-o"]
    script = ["sh", "-c", "/bin/true; /bin/true; exit"]
    require(subprocess.run([*command, path, *script], capture_output=True).returncode == 0, "tracepoints")
    piped = subprocess.run([*command, "-", *script], capture_output=True, check=True).stdout
    assert read_event_totals(path) == read_event_totals("-", piped) == {"sched:sched_process_exec": (3, 3)}


@pytest.mark.parametrize("flags", ["--call-graph dwarf", "-z -g"])
def test_pipe_mode(spin: Path, tmp_path: Path, flags: str) -> None:
    require_recording()
    result = subprocess.run([*programs.PERF_RECORD, "-e", "cpu-clock:u", *flags.split(), "-o", "-", spin, "60"],
                            capture_output=True, check=True)
    path = tmp_path / "piped.data"
    path.write_bytes(result.stdout)
    assert result.stderr.startswith(b"[ perf record")
    assert read_event_totals(path) == read_event_totals("-", result.stdout) == read_event_totals(
        "-", result.stdout + result.stderr) == read_perf_event_totals(path)
    assert_spin_dominates("-", result.stdout)


@pytest.mark.parametrize("wrapping", ["none", "gzip", "two gzip members", "zstd", "gzip in zstd"])
def test_file_mode_wrapped_and_through_a_pipe(recording: Path, tmp_path: Path, wrapping: str) -> None:
    data = recording.read_bytes()
    if wrapping == "two gzip members":
        data = gzip.compress(data[:5000]) + gzip.compress(data[5000:])
    elif "gzip" in wrapping:
        data = gzip.compress(data)
    if "zstd" in wrapping:
        require_tools("zstd")
        data = subprocess.run(["zstd"], input=data, capture_output=True, check=True).stdout
    path = tmp_path / "wrapped"
    path.write_bytes(data)
    assert read_event_totals(path) == read_perf_event_totals(recording)
    assert cli.fold_stacks("-", stdin=data, env={"TMPDIR": str(tmp_path)}) == cli.fold_stacks(recording)
    assert list(tmp_path.iterdir()) == [path]


def test_folded_recording_round_trips(recording: Path) -> None:
    def read_totals(path: Path | str, stdin: bytes = b"") -> set[tuple[str, int, int]]:
        return {(row["name"], row["self"], row["total"]) for row in cli.read_top_functions(path, stdin=stdin)}

    folded = cli.run_command("fold", recording).stdout
    assert ")_[i] " in folded
    assert cli.run_command("fold", "-", stdin=folded.encode()).stdout == folded
    assert read_totals("-", folded.encode()) >= read_totals(recording)  # The process name is read back as a function.


@pytest.mark.parametrize("flags", ["", "-z"])
def test_killed_recording(spin: Path, tmp_path: Path, flags: str) -> None:
    require_recording()
    path = tmp_path / "perf.data"
    with subprocess.Popen([*programs.PERF_RECORD, "-q", "-e", "cpu-clock:u", "--call-graph", "dwarf,1024", "-m", "16",
                           *flags.split(), "-o", path, spin, "20000"], start_new_session=True) as perf:
        while perf.poll() is None and (not path.exists() or path.stat().st_size < 50_000):
            time.sleep(0.01)
        os.killpg(perf.pid, signal.SIGKILL)
    assert cli.read_diagnostics(path)["cut-short"]["causes"][0]["detail"] == "perf was killed, or is still recording"
    assert_spin_dominates(path)
