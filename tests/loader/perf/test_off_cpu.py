"""Off-CPU time, compared with synthetic context switches and with `perf script`."""

import collections
import re
import subprocess
from pathlib import Path

import pytest

from support import cli, perf_map_recording, perf_file as pf, programs
from support.perf_map_recording import LEAF, MAIN, OTHER, WORK, make_callchain
from support.requirements import require, require_kernel_recording

RAW = 1 << 10
SWITCH_OUT = 1 << 13
OFF_CPU_TIMESTAMP = 2**64 - 2**32
SCHED_SWITCH = pf.Event("sched:sched_switch", type=2, config=316)


def read_weights(directory: Path, file: pf.PerfFile, *options: str, event: str = "off-cpu") -> dict[str, int]:
    stacks = cli.parse_folded(
        cli.run_command("fold", "--symbol-path", directory, "--event", event, *options,
                        file.write(directory / "perf.data")).stdout)
    return {";".join(frame.name for frame in stack): weight for stack, weight in stacks.items()}


def add_switch(file: pf.PerfFile, tid: int, time: int, is_out: bool, is_cpu_wide: bool = False) -> None:
    other_thread = file.pack("ii", 77, 77) if is_cpu_wide else b""
    trailer = file.pack("ii", min(tid, 1), tid) + file.pack_words(time, file.events[0].id)
    file.records.append(file.pack_record(15 if is_cpu_wide else 14, SWITCH_OUT * is_out, other_thread + trailer))


def add_sample_and_switch_out(file: pf.PerfFile, tid: int, time: int, function: int, is_cpu_wide: bool = False) -> None:
    file.add_sample(function, make_callchain(MAIN, function), tid=tid, time=time - 5)
    add_switch(file, tid, time, True, is_cpu_wide)


@pytest.mark.parametrize("event, is_cpu_wide, order", [
    (SCHED_SWITCH, False, "<"), (SCHED_SWITCH, True, ">"), (pf.Event("cs:k", type=1, config=3), True, "<")])
def test_switches_are_paired(tmp_path: Path, event: pf.Event, is_cpu_wide: bool, order: str) -> None:
    file = perf_map_recording.start_recording(tmp_path, pf.PerfFile(event, order=order))
    file.add_comm("helper", tid=2)
    add_switch(file, 1, 9_000, False, is_cpu_wide)  # The switch-out precedes the recording.
    add_switch(file, 1, 10_700, False, is_cpu_wide)  # Out of order: from another CPU's buffer.
    add_sample_and_switch_out(file, 1, 10_000, WORK, is_cpu_wide)
    add_sample_and_switch_out(file, 2, 10_100, LEAF, is_cpu_wide)
    add_switch(file, 0, 10_200, True, is_cpu_wide)
    add_switch(file, 0, 10_300, False, is_cpu_wide)
    add_switch(file, 1, 11_000, True, is_cpu_wide)
    add_switch(file, 1, 11_030, False, is_cpu_wide)
    add_switch(file, 2, 15_100, False, is_cpu_wide)
    assert read_weights(tmp_path, file) == {"app;main;work": 700, "helper;main;leaf": 5000, "app;[no stack]": 30}
    assert read_weights(tmp_path, file, "--time", "0.000002,") == {"helper;main;leaf": 5000}
    report = cli.read_info(tmp_path / "perf.data")
    assert report["samples"] == 2
    assert report["events"][1] == {"name": "off-cpu", "samples": 3, "weight": 5730, "unit": "nanoseconds"}


def test_unterminated_off_cpu_intervals(tmp_path: Path) -> None:
    file = perf_map_recording.start_recording(tmp_path, pf.PerfFile(SCHED_SWITCH))
    for tid in 2, 3:
        file.add_fork(1, 1, tid)
    add_sample_and_switch_out(file, 1, 10_000, OTHER)  # The switch-in is lost.
    add_sample_and_switch_out(file, 2, 11_000, LEAF)  # The thread is never switched in.
    file.add_record(4, file.pack("iiiiQ", 1, 1, 3, 1, 0), time=11_500)
    add_sample_and_switch_out(file, 3, 12_000, OTHER)  # The thread has exited, and its tid is reused.
    file.add_fork(1, 1, 3, time=13_000)
    add_switch(file, 3, 14_000, False)
    add_sample_and_switch_out(file, 1, 20_000, WORK)
    add_switch(file, 1, 20_400, False)
    assert read_weights(tmp_path, file) == {"app;main;work": 400, "app;main;leaf": 9400}


def test_deferred_callchain_is_attached_to_its_interval(tmp_path: Path) -> None:
    file = perf_map_recording.start_recording(tmp_path, pf.PerfFile(SCHED_SWITCH))
    file.add_sample(LEAF, [pf.CONTEXT_USER_DEFERRED, 9], time=9_000)
    add_switch(file, 1, 10_000, True)
    add_switch(file, 1, 10_250, False)
    file.add_deferred_callchain(9, [LEAF, MAIN], time=11_000)
    assert read_weights(tmp_path, file) == {"app;main;leaf": 250}


def test_summaries_are_in_no_time_range(tmp_path: Path) -> None:
    file = perf_map_recording.start_recording(tmp_path,
                                              pf.PerfFile(pf.Event(), pf.Event("offcpu-time", 2, type=1, config=10)))
    for _ in range(2):
        file.add_sample(WORK, make_callchain(MAIN, WORK))
    file.add_sample(LEAF, make_callchain(MAIN, LEAF), event=1, period=7_000_000, time=OFF_CPU_TIMESTAMP)
    assert read_weights(tmp_path, file, event="offcpu-time") == {"app;main;leaf": 7_000_000}
    assert read_weights(tmp_path, file, "--time", "0,", event="offcpu-time") == {}


@pytest.mark.parametrize("order", "<>")
def test_samples_embedded_in_raw_data(tmp_path: Path, order: str) -> None:
    event = pf.Event("offcpu-time", type=1, config=10, sample_type=pf.IDENTIFIER | pf.IP | pf.TID | pf.TIME | RAW)
    file = perf_map_recording.start_recording(tmp_path, pf.PerfFile(event, order=order))
    for time, period, length, function in (9_000, 600, 3, LEAF), (9_500, 1, 99, LEAF), (OFF_CPU_TIMESTAMP, 45, 3, WORK):
        raw = file.pack("ii", 1, 1) + file.pack_words(period, length, *make_callchain(MAIN, function), 0) + bytes(4)
        outer = file.pack_words(event.id, 0xffffffff81000100, 0, time)
        file.records.append(file.pack_record(9, pf.KERNEL, outer + file.pack("I", len(raw)) + raw))
    assert read_weights(tmp_path, file, event="offcpu-time") == {"app;main;leaf": 600, "app;main;work": 45}
    report = cli.read_info("--symbol-path", tmp_path, tmp_path / "perf.data")
    assert report["events"][0]["unit"] == "nanoseconds"
    assert [diagnostic["kind"] for diagnostic in report["problems"]] == ["unreadable-records"]


def read_perf_off_cpu_times(path: Path) -> collections.Counter[int]:
    durations: collections.Counter[int] = collections.Counter()
    switch_out_times: dict[int, int] = {}
    text = programs.run_tool("perf", "script", "-i", path, "--show-switch-events", "--ns", "-F", "tid,time")
    for tid, seconds, nanoseconds, direction in re.findall(r"(\d+) +(\d+)\.(\d+): PERF_RECORD_SWITCH (IN|OUT)", text):
        if direction == "OUT":
            switch_out_times[int(tid)] = int(seconds + nanoseconds)
        elif int(tid) in switch_out_times:
            durations[int(tid)] += int(seconds + nanoseconds) - switch_out_times.pop(int(tid))
    return durations


@pytest.mark.parametrize("event", ["sched:sched_switch", "context-switches"])
def test_program_that_sleeps(tmp_path: Path, event: str) -> None:
    require_kernel_recording()
    binary = programs.build_program(tmp_path, "sleeps.c", "-O0", "-static", "-pthread")
    path = tmp_path / "perf.data"
    result = subprocess.run([
        "perf", "record", "-q", "-N", "--no-bpf-event", "--switch-events", "-e", event, "-c", "1", "--call-graph",
        "dwarf,1024", "-o",
        str(path),
        str(binary)], capture_output=True, text=True)
    require(result.returncode == 0, f"permission to record {event}")
    measured = {name: int(time) for name, time in map(str.split, result.stdout.splitlines())}
    stacks = cli.parse_folded(cli.run_command("fold", path).stdout)  # The default event is off-CPU time.
    assert stacks.total() == read_perf_off_cpu_times(path).total()
    # Under any load, the off-CPU time is at most the duration that the program measured.
    for name, requested_ns in ("short_nap", 40e6), ("thread_nap", 80e6), ("long_nap", 120e6):
        off_cpu_ns = sum(weight for stack, weight in stacks.items() if name in [frame.name for frame in stack])
        assert requested_ns / 2 < off_cpu_ns < measured[name] * 1.01
