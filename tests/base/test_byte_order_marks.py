"""No text reader sees a byte-order mark, and binary readers get the same bytes unchanged."""

import gzip
from collections.abc import Callable
from pathlib import Path

import pytest

from support import cli, perf_file as pf
from support.remarks_build import read_inlining_report

MARK = "\ufeff"
ENCODERS: dict[str, Callable[[str], bytes]] = {
    "utf-8": lambda text: text.encode(),
    "utf-16": lambda text: text.encode("utf-16-le"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("encoding", ENCODERS)
@pytest.mark.parametrize(("parts", "expected"), [
    (["a;b 1\n", "a;b 2\n"], "a;b 3\n"),
    (["app 1 1.000001: 1 cycles:\n\t 10 f (/app)\n\n"] * 2, "app;f 2\n"),
    (["Level,Function Name,Exclusive Samples\n0,a,1\n", "0,a,2\n"], "a 3\n")], ids=["collapsed", "perf-script", "csv"])
def test_concatenated_profiles(parts: list[str], expected: str, encoding: str) -> None:
    result = cli.run_command("fold", "-", stdin=b"".join(ENCODERS[encoding](MARK + part) for part in parts))
    assert (result.stdout, result.stderr) == (expected, "")


def test_only_a_later_part_has_a_mark(tmp_path: Path) -> None:
    data = b"a;b 1\n" * 800_000 + f"{MARK}a;b 2\n".encode()  # The mark is in the second window of 4 MiB.
    (path := tmp_path / "stacks").write_bytes(data)
    assert cli.run_command("fold", path).stdout == cli.run_command("fold", "-", stdin=data).stdout == "a;b 800002\n"


def test_concatenated_yaml_remarks(tmp_path: Path) -> None:
    (path := tmp_path / "remarks").write_text("".join(
        f"{MARK}--- !Missed\nPass: inline\nDebugLoc: {{ File: a.c, Line: {line}, Column: 3 }}\n"
        f"Args:\n  - String: {callee} not inlined into main because {reason}\n...\n"
        for line, callee, reason in [(1, "f", "first"), (2, "g", "second")]), "utf-8")
    stacks = b"main (a.c:1);f (a.c:5) 2\nmain (a.c:2);g (a.c:6) 1\nmain (a.c:3);h (a.c:7)_[i] 1\n"
    report = read_inlining_report("-", "--remarks", path, stdin=stacks)
    assert report["remarks"][0]["damage"] is None
    assert [call["reason"] for call in report["not_inlined"]] == ["first", "second"]


def test_perf_data_keeps_the_bytes_of_a_mark(tmp_path: Path) -> None:
    file = pf.PerfFile()
    for _ in range(3):
        file.add_sample(int.from_bytes(f"\n{MARK}".encode(), "little"))
    for data in file.write(tmp_path / "perf.data").read_bytes(), file.as_pipe():
        assert MARK.encode() in data
        assert cli.read_info("-", stdin=data)["samples"] == 3


def test_pprof_keeps_the_bytes_of_a_mark() -> None:
    def encode_field(number: int, body: bytes) -> bytes:
        return bytes([number << 3 | 2, len(body)]) + body

    data = (encode_field(1, b"\x08\x01\x10\x02")  # sample_type {type: 1, unit: 2}
            + encode_field(2, encode_field(1, b"\x01") + encode_field(2, b"\x05"))  # sample {location_id: 1, value: 5}
            + encode_field(4, b"\x08\x01" + encode_field(4, b"\x08\x01"))  # location {id: 1, line {function_id: 1}}
            + encode_field(5, b"\x08\x01\x10\x03")  # function {id: 1, name: 3}
            + b"".join(encode_field(6, text.encode()) for text in ["", "samples", "count", f"f{MARK}g"]))
    assert cli.run_command("fold", "-", stdin=data).stdout == f"f{MARK}g 5\n"
