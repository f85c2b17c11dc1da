"""Reading and writing pprof, compared with `go tool pprof`."""

import collections
import gzip
import random
import re
from pathlib import Path

import pytest
from support import cli, elf
from support.requirements import require_sample
from support.pprof_file import PprofFile
from support.programs import BUILD_ID, NO_BUILD_ID, build_program, run_tool

Traces = collections.Counter[tuple[tuple[str, bool], ...]]


def parse_go_traces(text: str) -> Traces:
    traces: Traces = collections.Counter()
    for block in re.split(r"-+\+-+\n", text)[1:-1]:
        rows = [row for row in block.splitlines() if not re.match(r" *\w+:  ", row)]
        count, rows[0] = rows[0].split(None, 1)
        traces[tuple((row.strip().removesuffix(" (inline)"), row.endswith(" (inline)"))
                     for row in reversed(rows))] += int(count)
    return traces


def read_go_traces(path: Path) -> Traces:
    return parse_go_traces(run_tool("go", "tool", "pprof", "-traces", "-sample_index=samples", path))


def read_traces(path: Path) -> Traces:
    traces: Traces = collections.Counter()
    for stack, count in cli.fold_stacks(path).items():
        traces[tuple((frame.name, frame.inlined) for frame in stack)] += count
    return traces


@pytest.mark.parametrize("name", ["samples/misc/go.cpu.pprof", "public/pprof/sample.cpu",
                                  "public/speedscope/pprof/simple.prof"])
def test_real_files_match_go_before_and_after_export(tmp_path: Path, name: str) -> None:
    original, exported = require_sample(name), tmp_path / "out.pprof"
    cli.run_command("pprof", original, "-o", exported)
    assert read_traces(original) == read_go_traces(original) == read_go_traces(exported)
    assert cli.run_command("fold", exported).stdout == cli.run_command("fold", original).stdout


@pytest.mark.parametrize("seed", range(3))
def test_go_reads_our_export_with_its_inline_marks(tmp_path: Path, seed: int) -> None:
    rng = random.Random(seed)
    expected: Traces = collections.Counter()
    lines = []
    for _ in range(40):
        stack = (("main", False), *((rng.choice(["a<é>(int)", "a<é>(long)", "b c"]), rng.random() < 0.5)
                                    for _ in range(rng.randrange(6))))
        expected[stack] += (count := rng.randint(1, 99))
        lines.append(";".join(f"{name} (x.c:{rng.randint(1, 3)})" + "_[i]" * mark for name, mark in stack)
                     + f" {count}\n")
    (tmp_path / "in.folded").write_text("".join(lines))
    cli.run_command("pprof", tmp_path / "in.folded", "-o", tmp_path / "out.pprof")
    assert read_go_traces(tmp_path / "out.pprof") == expected
    assert cli.fold_stacks(tmp_path / "out.pprof") == cli.parse_folded("".join(lines))


def test_export_keeps_fractions_and_view_and_does_not_overwrite_input(tmp_path: Path) -> None:
    source, out = tmp_path / "in.folded", tmp_path / "out.pprof"
    source.write_text("main;f_[i];read_[k] 0.25\nmain;g 2\n")
    cli.run_command("pprof", source, "-o", out, "--focus", "f")
    assert cli.run_command("fold", out).stdout == "[caller not shown];f_[i];read_[k] 0.25\n"
    assert "profile itself" in cli.run_command("pprof", source, "-o", source, status=2).stderr


def test_values_labels_and_chains(tmp_path: Path) -> None:
    file = PprofFile("samples/count", "wall/milliseconds")
    stack = [file.add_location(("in", "a.h", 2), ("_Z3outi", "a.c", 9)), file.add_location(("main", "m.c", 4))]
    file.add_sample(stack, 3, 30, labels={"thread name": "worker", "tid": 7})
    file.add_sample(stack[1:], 2, 25, labels={"other": "x"})
    file.add_sample([], 1, 10)
    data = gzip.compress(file.to_bytes())
    assert cli.run_command("fold", "-", stdin=data).stdout.splitlines() == [
        "[no stack] 10000000", "main (m.c:4) 25000000", "worker;main (m.c:4);out(int) (a.c:9);in (a.h:2)_[i] 30000000"]
    assert list(cli.fold_stacks("-", "--thread", "7", stdin=data).values()) == [3]
    report = cli.read_info("-", stdin=data)
    assert report["samples"] == 6 and report["threads"] == [{"name": "worker", "pid": 0, "tid": 7, "samples": 3}]

    cli.run_command("pprof", "-", "-o", tmp_path / "out.pprof", stdin=data)
    assert cli.fold_stacks(tmp_path / "out.pprof") == cli.fold_stacks("-", stdin=data)


def test_heap_profile_has_no_sample_count_or_inline_status() -> None:
    file = PprofFile("alloc_objects/count", "alloc_space/bytes")
    file.add_sample([file.add_location(("grow", "a.py", 2))], 5, 4096)
    report = cli.read_info("-", stdin=file.to_bytes())
    assert report["samples"] is None and report["events"][0] == {
        "name": "alloc_space", "samples": None, "weight": 4096, "unit": "bytes"}
    (row,) = cli.read_top_functions("-", "--event", "alloc_objects", stdin=file.to_bytes())
    assert (row["self"], row["inlined_share"]) == (5, None)


@pytest.mark.parametrize("flag, is_id_recorded", [(BUILD_ID, True), (BUILD_ID, False), (NO_BUILD_ID, False)])
def test_bare_addresses_expand_through_their_binary(tmp_path: Path, flag: str, is_id_recorded: bool) -> None:
    binary = build_program(tmp_path, "counted.c", flag)
    address = int(re.findall(r"(\w+):.*call.*<shared>", run_tool("objdump", "--disassemble=often", binary))[0], 16)
    build_id = elf.read_build_id(binary) if is_id_recorded else ""
    file = PprofFile("samples/count")
    mapping = file.add_mapping("/gone/app", 0x55550001000, 0x1000, build_id)
    file.add_sample([file.add_location(mapping=mapping, address=0x55550000000 + address)], 4)
    ((stack, count),) = cli.fold_stacks("-", "--binary", binary, stdin=file.to_bytes()).items()
    assert [(frame.name, frame.inlined) for frame in stack] == [("often", False), ("wrapper", True)] and count == 4
    assert "binary-missing" in cli.read_diagnostics("-", stdin=file.to_bytes())


def test_invalid_files_are_rejected_with_their_cause() -> None:
    def make_profile(*values: int, location: int | None = None) -> bytes:
        file = PprofFile("samples/count")
        file.add_sample([location or file.add_location(("f", "", 0))], *values)
        return file.to_bytes()
    for data, message in [(make_profile(-1), "negative"), (make_profile(1, location=9), "frame that it lacks"),
                          (make_profile(1, 2), "2 values"), (make_profile(1)[:-2], "cut short"),
                          (make_profile(1) + make_profile(1), "damaged"), (make_profile(0), "no samples"),
                          (make_profile(1) + b"\x12\xff\xff\xff\x7f", "limit of 16 MiB")]:
        assert message in cli.run_command("top", "-", stdin=data, status=1).stderr
