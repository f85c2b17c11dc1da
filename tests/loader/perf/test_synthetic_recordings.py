"""Synthetic recordings in the layouts of other machines, kernels and perf versions."""

import gzip
import os
import random
from pathlib import Path

import pytest

from support import cli, perf_map_recording, perf_file as pf
from support.jit_dump import JitDump
from support.perf_map_recording import LEAF, MAIN, OTHER, WORK, make_callchain

DEFAULT_FIELDS = pf.Event().sample_type
KERNEL_ADDRESS = 0xffffffff81000100
Weights = dict[str, int]


def read_weights(directory: Path, data: bytes | Path, *options: str) -> Weights:
    path = data if isinstance(data, Path) else directory / "perf.data"
    if isinstance(data, bytes):
        path.write_bytes(data)
    stacks = cli.parse_folded(cli.run_command("fold", "--symbol-path", directory, *options, path).stdout)
    return {";".join("KERNEL" if frame.mark == "k" else frame.name for frame in stack): weight
            for stack, weight in stacks.items()}


def add_two_stacks(directory: Path, file: pf.PerfFile) -> Weights:
    perf_map_recording.start_recording(directory, file)
    file.add_sample(LEAF, make_callchain(MAIN, WORK, LEAF), period=2**40)
    file.add_sample(WORK, make_callchain(MAIN, WORK), period=7, tid=2)
    return {"app;main;work;leaf": 2**40, "app;main;work": 7}


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("attr_size", [64, 72, 80, 96, 104, 112, 120, 128, 136, 144, 256])
def test_attr_sizes_and_byte_orders(tmp_path: Path, order: str, attr_size: int) -> None:
    file = pf.PerfFile(pf.Event("idle", 5), pf.Event("busy", 6), order=order, attr_size=attr_size)
    perf_map_recording.start_recording(tmp_path, file)
    file.add_sample(LEAF, make_callchain(MAIN, LEAF), event=1, period=2**40, time=20_000)
    file.add_comm("renamed", time=10_000)  # Sorted first only if the reader finds the sample_id_all flag.
    for data in file.as_file(), file.as_pipe():
        assert read_weights(tmp_path, data, "--event", "busy") == {"renamed;main;leaf": 2**40}


@pytest.mark.parametrize(("order", "architecture"), [("<", "i686"), (">", "ppc")])
def test_32_bit_machine(tmp_path: Path, order: str, architecture: str) -> None:
    file = pf.PerfFile(pf.Event("ticks"), order=order, architecture=architecture, attr_size=80)
    file.features[3] = file.pack_string("elsewhere")
    expected = add_two_stacks(tmp_path, file)
    data = bytearray(file.as_file())
    data[72:80] = file.pack("II", 1 << 3 | 1 << 6 | 1 << 12, 0)  # The feature bits are an array of longs.
    assert read_weights(tmp_path, bytes(data)) == expected
    report = cli.read_info(tmp_path / "perf.data")
    assert (report["architecture"], report["events"][0]["name"]) == (architecture, "ticks")
    assert [(thread["pid"], thread["tid"]) for thread in report["threads"]] == [(1, 1), (1, 2)]


@pytest.mark.parametrize("kind", [81, 83])
@pytest.mark.parametrize("chunk", [1, 37, 60_000])
def test_compressed_records_straddle_chunks(tmp_path: Path, kind: int, chunk: int) -> None:
    file = pf.PerfFile()
    expected = add_two_stacks(tmp_path, file)
    file.compress(kind, chunk)
    assert read_weights(tmp_path, file.as_file()) == read_weights(tmp_path, gzip.compress(file.as_pipe())) == expected


@pytest.mark.parametrize("field", [pf.ID, pf.IDENTIFIER])
def test_events_are_distinguished_by_id(tmp_path: Path, field: int) -> None:
    fields = DEFAULT_FIELDS & ~pf.IDENTIFIER | field
    file = perf_map_recording.start_recording(
        tmp_path, pf.PerfFile(pf.Event("a", 11, sample_type=fields), pf.Event("b", 12, sample_type=fields)))
    file.add_sample(WORK, make_callchain(WORK), event=1, period=5)
    file.add_sample(LEAF, make_callchain(LEAF), event=0, period=3)
    assert read_weights(tmp_path, file.as_file()) == {"app;leaf": 3}
    assert read_weights(tmp_path, file.as_file(), "--event", "b") == {"app;work": 5}


def test_event_names_before_their_attrs() -> None:
    file = pf.PerfFile(pf.Event("first:u", 1), pf.Event("second:k", 2))
    file.add_sample(MAIN)
    names = file.pack_record(80, 0, file.pack_words(12) + dict(file.list_features())[12])
    attrs = [file.pack_record(64, 0, file.pack_attr(event) + file.pack_words(event.id)) for event in file.events]
    data = b"".join([file.pack_magic(), file.pack_words(16), names, *attrs, *file.records])
    assert [event["name"] for event in cli.read_info("-", stdin=data)["events"]] == ["first:u", "second:k"]


@pytest.mark.parametrize(("time_fields", "lost"), [(0, 0), (3, 0), (1, 16)])
def test_group_read(tmp_path: Path, time_fields: int, lost: int) -> None:
    leader = pf.Event("cycles", 1, sample_type=DEFAULT_FIELDS | pf.READ, read_format=time_fields | 4 | 8 | lost)
    file = perf_map_recording.start_recording(tmp_path, pf.PerfFile(leader, pf.Event("misses", 2)))
    extra = [99] if lost else []
    for time, address, cycles, misses in (30_000, LEAF, 600, 9), (10_000, MAIN, 100, 4), (20_000, WORK, 300, 4):
        file.add_sample(address, make_callchain(address), time=time,
                        read=[2, *[99] * time_fields.bit_count(), cycles, 1, *extra, misses, 2, *extra])
    assert read_weights(tmp_path, file.as_file()) == {"app;main": 100, "app;work": 200, "app;leaf": 300}
    assert read_weights(tmp_path, file.as_file(), "--event", "misses") == {"app;main": 4, "app;leaf": 5}
    assert cli.read_info(tmp_path / "perf.data")["samples"] == 3


def test_hybrid_cores_are_offered_merged(tmp_path: Path) -> None:
    names = ["cpu_atom/cycles/u", "cpu_core/cycles/u", "cpu_atom/cycles/u", "cpu_core/cycles/u", "cpu_core/slots/"]
    file = perf_map_recording.start_recording(tmp_path,
                                              pf.PerfFile(*(pf.Event(name, i + 1) for i, name in enumerate(names))))
    for event in range(len(names)):
        file.add_sample(WORK, make_callchain(WORK), event=event, period=10**event)
    assert read_weights(tmp_path, file.as_file()) == {"app;work": 11}
    assert read_weights(tmp_path, file.as_file(), "--event", "cpu_core/cycles/u") == {"app;work": 10}
    assert [event["name"] for event in cli.read_info(tmp_path / "perf.data")["merged_events"]] == ["cycles:u"]


def test_lbr_call_stack(tmp_path: Path) -> None:
    event = pf.Event(sample_type=DEFAULT_FIELDS | pf.BRANCH_STACK, branch_sample_type=1 << 11)
    file = perf_map_recording.start_recording(tmp_path, pf.PerfFile(event))
    # A call at a function's first byte checks that 1 is not subtracted from LBR addresses.
    calls = [(WORK & ~0xff, LEAF), (MAIN, WORK)]
    file.add_sample(LEAF, make_callchain(OTHER, LEAF), branches=calls)
    file.add_sample(KERNEL_ADDRESS, [pf.CONTEXT_KERNEL, KERNEL_ADDRESS, *make_callchain(LEAF)], misc=pf.KERNEL,
                    branches=calls)
    assert read_weights(tmp_path, file.as_file()) == {"app;main;work;leaf": 1, "app;main;work;leaf;KERNEL": 1}


def test_plain_branch_records_are_not_a_call_stack(tmp_path: Path) -> None:
    event = pf.Event(sample_type=DEFAULT_FIELDS | pf.BRANCH_STACK, branch_sample_type=1 << 3)
    file = perf_map_recording.start_recording(tmp_path, pf.PerfFile(event))
    file.add_sample(LEAF, make_callchain(MAIN, LEAF), branches=[(OTHER, LEAF)])
    assert read_weights(tmp_path, file.as_file()) == {"app;main;leaf": 1}


def test_deferred_call_chains(tmp_path: Path) -> None:
    file = perf_map_recording.start_recording(tmp_path)
    for cookie, period in (7, 1), (8, 10), (7, 100), (9, 1000):
        file.add_sample(KERNEL_ADDRESS, [pf.CONTEXT_KERNEL, KERNEL_ADDRESS, pf.CONTEXT_USER_DEFERRED, cookie],
                        misc=pf.KERNEL, period=period)
        file.finish_round()
    file.add_deferred_callchain(8, [LEAF, MAIN])
    file.add_deferred_callchain(7, [WORK, MAIN])
    # Cookie 9 has no deferred call chain record.
    assert read_weights(tmp_path, file.as_file()) == {
        "app;main;work;KERNEL": 101, "app;main;leaf;KERNEL": 10, "app;[callers unknown];KERNEL": 1000}


@pytest.mark.parametrize("seed", range(4))
def test_records_out_of_order_across_rounds(tmp_path: Path, seed: int) -> None:
    """As in perf, the buffers of four CPUs are flushed at different times within a round."""
    rng = random.Random(seed)
    file = perf_map_recording.start_recording(tmp_path)
    buffers: list[list[bytes]] = [[] for _ in range(4)]
    expected: Weights = {}
    name = "app"
    for step in range(800):
        if rng.random() < 0.2:
            file.add_comm(name := f"name{step}")
        else:
            file.add_sample(WORK, make_callchain(WORK))
            expected[f"{name};work"] = expected.get(f"{name};work", 0) + 1
        rng.choice(buffers).append(file.records.pop())
        if step % 10 == 9:
            cpu = step // 10 % 4
            file.records += buffers[cpu]
            buffers[cpu].clear()
            if cpu == 3 and seed > 0:  # Old recordings have no rounds.
                file.finish_round()
    file.records += sum(buffers, [])
    assert read_weights(tmp_path, file.as_file()) == expected


def write_directory_recording(directory: Path, file_count: int) -> Path:
    """Writes a `--threads` directory with one sample in each file. The last file also has the earliest COMM record."""
    file = perf_map_recording.start_recording(directory)
    file.features[24] = file.pack_words(1)
    (recording := directory / "threads.data").mkdir()
    file.write(recording / "data")
    for i in range(file_count):
        file.records.clear()
        if i == file_count - 1:
            file.add_comm("renamed", time=10_000)
        file.add_sample(WORK, make_callchain(WORK), time=20_000 + i)
        part = recording / f"data.{i}"
        part.write_bytes(b"".join(file.records) + file.pack_record(66, 0, file.pack("II", 4 << 20, 0)))
        os.truncate(part, part.stat().st_size + (4 << 20))  # a sparse region as the last record's payload
    return recording


def test_directory_with_many_data_files(tmp_path: Path) -> None:
    recording = write_directory_recording(tmp_path, 192)
    assert read_weights(tmp_path, recording) == read_weights(tmp_path, recording / "data") == {"renamed;work": 192}


def test_directory_with_a_missing_data_file(tmp_path: Path) -> None:
    recording = write_directory_recording(tmp_path, 4)
    (recording / "data.1").unlink()
    assert read_weights(tmp_path, recording) == {"renamed;work": 3}
    assert cli.read_diagnostics(recording)["cut-short"]["causes"][0]["detail"] == "its file data.1 is missing"
    assert "belongs in a folder" in cli.run_command("info", "-", stdin=(recording / "data").read_bytes(),
                                                    status=1).stderr


def test_perf_map_with_irregular_lines(tmp_path: Path) -> None:
    file = perf_map_recording.start_recording(tmp_path)
    (tmp_path / "perf-1.map").write_bytes(
        b"0x1000 0x100 void Main::run(int)\r\n\n1100 100 old\n1100 100 new\nnot a line\n"
        b"f00 17f0012345678 40 two writers at once\n1200 100 last")
    file.add_sample(LEAF, make_callchain(MAIN, WORK, LEAF))
    assert read_weights(tmp_path, file.as_file()) == {"app;void Main::run(int);new;last": 1}


@pytest.mark.parametrize("order", "<>")
def test_jitdump_follows_code_over_time(tmp_path: Path, order: str) -> None:
    dump = JitDump(order)
    dump.add_debug_info(0x1000, [(0x1040, b"a.js", 3), (0x1060, b"\xff", 4)], 9_000)
    dump.add_code_load("first", 0x1000, 0x80, 1, 10_000)
    dump.add_code_move(0x1000, 0x1200, 0x80, 1, 20_000)
    dump.add_code_load("second", 0x1000, 0x80, 2, 30_000)
    (tmp_path / "jit-1.dump").write_bytes(dump.data + dump.data[40:70])  # The last record is truncated.
    file = perf_map_recording.start_recording(
        tmp_path, pf.PerfFile(pf.Event(flags=(pf.SAMPLE_ID_ALL, pf.USE_CLOCKID)), order=order))
    file.add_mmap(tmp_path / "jit-1.dump", 0x9000, 0x1000)
    for address, time in (0x1010, 15_000), (0x1230, 25_000), (0x1010, 35_000):
        file.add_sample(address, make_callchain(address), time=time)
    assert {stack[-1] for stack in cli.fold_stacks(file.write(tmp_path / "perf.data"))} == {
        cli.Frame("first", "a.js", 3, "j"), cli.Frame("first", "a.js", 4, "j"), cli.Frame("second", mark="j")}


def test_recording_command_is_shell_quoted(tmp_path: Path) -> None:
    file = pf.PerfFile(pf.Event())
    add_two_stacks(tmp_path, file)
    assert cli.read_info(file.write(tmp_path / "silent.data"))["command"] is None
    arguments = ["perf", "record", "./app", "a b", "", "$HOME"]
    file.features[11] = file.pack("I", len(arguments)) + b"".join(map(file.pack_string, arguments))
    path = file.write(tmp_path / "told.data")
    assert cli.read_info(path)["command"] == "perf record ./app 'a b' '' '$HOME'"
    assert "perf record ./app 'a b'" in cli.run_command("info", path).stdout
