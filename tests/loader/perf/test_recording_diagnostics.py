"""Diagnostics for lost, corrupt and truncated records."""

import gzip
from collections.abc import Callable
from typing import Any

import pytest

from support import cli, perf_file as pf


def make_recording(count: int, *events: pf.Event) -> pf.PerfFile:
    file = pf.PerfFile(*events)
    for _ in range(count):
        file.add_sample(0x1000)
    return file


def read_diagnostic(data: bytes, kind: str) -> tuple[int, dict[str, Any]]:
    report = cli.read_info("-", stdin=data)
    (diagnostic,) = [diagnostic for diagnostic in report["problems"] if diagnostic["kind"] == kind]
    assert diagnostic["serious"]
    return report["samples"], diagnostic


@pytest.mark.parametrize(("by_buffer", "by_event"), [([4, 6], []), ([], [10]), ([4, 6], [3, 7])])
def test_lost_samples(by_buffer: list[int], by_event: list[int]) -> None:
    file = make_recording(30)
    for count in by_buffer:
        file.add_lost(count)
    for count in by_event:
        file.add_lost_samples(count)
    file.add_lost_samples(1000, misc=1 << 15)  # dropped by a BPF filter, not lost
    _, diagnostic = read_diagnostic(file.as_file(), "lost-samples")
    assert (diagnostic["message"], diagnostic["count"], diagnostic["share"]) == (
        "Lost samples: 25.0% of samples", 10, 0.25)
    assert "-m " in diagnostic["cure"]
    assert "Lost samples: 25.0%" in cli.run_command("top", "-", stdin=file.as_pipe()).stderr


def test_unreadable_records() -> None:
    group = pf.Event("group", 2, sample_type=pf.Event().sample_type | pf.READ, read_format=4)
    file = make_recording(6, pf.Event(), group)
    valid_record = file.records[0]
    file.records.insert(1, file.pack_record(9, pf.USER, valid_record[8:-8]))  # too short
    file.records.insert(3, valid_record[:-8] + file.pack_words(2**61))  # a call chain longer than the record
    file.records.insert(5, valid_record[:8] + file.pack_words(77) + valid_record[16:])  # an unknown event id
    file.add_sample(0x1000, event=1, read=[5, 77])  # a counter with an unknown event id
    file.records.append(file.pack_record(200, 0, bytes(8)))  # an unknown record type, which is not corruption
    samples, diagnostic = read_diagnostic(file.as_file(), "unreadable-records")
    assert (samples, diagnostic["message"], diagnostic["share"]) == (6, "Damaged records: 40.0% of samples", 0.4)


def test_hardware_trace() -> None:
    file = make_recording(2)
    file.add_auxtrace(file.records[0] * 3)  # The payload resembles records, but must be skipped.
    file.add_sample(0x1000)
    samples, diagnostic = read_diagnostic(file.as_pipe(), "hardware-trace")
    assert (samples, diagnostic["message"], diagnostic["share"]) == (3, "Hardware trace not decoded", None)
    file.records = file.records[2:3]
    assert "perf inject --itrace" in cli.run_command("info", "-", stdin=file.as_file(), status=1).stderr


def truncate_compressed_records(file: pf.PerfFile) -> bytes:
    file.compress()
    return file.as_pipe()[:-10]


def zero_last_record_size(file: pf.PerfFile) -> bytes:
    file.records[9] = file.pack("IHH", 9, 0, 0) + file.records[9][8:]
    return file.as_file()


def enlarge_last_record_size(file: pf.PerfFile) -> bytes:
    file.records[9] = file.pack("IHH", 9, 0, len(file.records[9]) + 8) + file.records[9][8:]
    return file.as_file()


@pytest.mark.parametrize(("corrupt_file", "complete_count", "detail"), [
    (lambda file: file.as_pipe()[:-1], 9, "it breaks off after byte"),
    (lambda file: file.as_pipe() + b"\n", 10, "it breaks off after byte"),
    (lambda file: file.as_file()[:-1], 10, "build ids and event names"),
    (lambda file: gzip.compress(file.as_pipe())[:-4], 10, "compressed or encoded data breaks off"),
    (truncate_compressed_records, 9, "it breaks off after byte"),
    (zero_last_record_size, 9, "it is damaged from byte"),
    (enlarge_last_record_size, 9, "its last record is damaged")])
def test_truncated_recording(corrupt_file: Callable[[pf.PerfFile], bytes], complete_count: int, detail: str) -> None:
    samples, diagnostic = read_diagnostic(corrupt_file(make_recording(10)), "cut-short")
    assert (samples, diagnostic["message"], diagnostic["share"]) == (complete_count, "The file is incomplete", None)
    assert detail in diagnostic["causes"][0]["detail"]


def test_no_samples() -> None:
    file = pf.PerfFile()
    file.add_comm("app")
    assert "holds no samples" in cli.run_command("info", "-", stdin=file.as_file(), status=1).stderr


def test_samples_without_weight() -> None:
    file = pf.PerfFile()
    file.add_sample(0x1000, period=0)
    assert cli.fold_stacks("-", stdin=file.as_pipe()).total() == 1
    assert "nan" not in cli.run_command("top", "-", stdin=file.as_pipe()).stdout
