"""The input size limits, at the reduced values of the fuzzing build. The normal values take gigabytes to reach."""

import gzip
import subprocess

import pytest

from support import fuzz_build, perf_file as pf


def make_recording(sample_count: int) -> bytes:
    file = pf.PerfFile()
    file.add_sample(0x1000)
    file.records *= sample_count
    return file.as_pipe()


def make_distinct_paths(count: int) -> bytes:
    return "".join(f"f{i};a;b;c 1\n" for i in range(count // 4)).encode()


def make_compressed_comments(size: int) -> bytes:
    return gzip.compress(b"a;b 1\n" + (b"#" * 1023 + b"\n") * (size >> 10))


@pytest.mark.parametrize(("within_limit", "exceeding", "limit"), [
    (b"a;b 1\n" * 50_000, b"a;b 1\n" * 50_001, "50000 samples"),
    (make_recording(50_000), make_recording(50_001), "50000 samples"),
    (make_distinct_paths(49_996), make_distinct_paths(50_008), "50000 distinct call paths"),
    ("1╎1 a.jl:1; f\n".encode() * 20_000, "1╎1 a.jl:1; f\n".encode() * 20_001, "20000 rows"),
    (make_compressed_comments(1 << 20), make_compressed_comments(4 << 20), "2.0 MiB")],
                         ids=["lines", "records", "paths", "rows", "decompressed"])
def test_limit(within_limit: bytes, exceeding: bytes, limit: str) -> None:
    command = [str(fuzz_build.find_program("src/emberglass-cli")), "info", "-"]
    assert subprocess.run(command, input=within_limit, capture_output=True).returncode == 0
    result = subprocess.run(command, input=exceeding, capture_output=True)
    assert result.returncode == 1
    assert f"more than the limit of {limit}" in result.stderr.decode().replace("\xa0", " ")
