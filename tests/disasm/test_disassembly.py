"""`emberglass-cli disassemble`, compared with objdump and llvm-symbolizer."""

import json
import random
import re
from pathlib import Path
from typing import Any

import pytest
from support import cli, elf, faults
from support.requirements import require
from support.perf_file import PerfFile
from support.programs import CLANG, build_program, run_tool


def read_disassembly(*arguments: object) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = json.loads(cli.run_command("disassemble", "--json", *arguments).stdout)["instructions"]
    return rows


def start_recording(binary: Path, architecture: str = "x86_64") -> PerfFile:
    recording = PerfFile(architecture=architecture)
    elf.map_binary(recording, binary)
    if build_id := elf.find_build_id(binary):
        recording.add_build_id(binary, build_id)
    return recording


@pytest.mark.parametrize("compiler, prefix, architecture", [
    ("gcc", "", "x86_64"), (CLANG, "", "x86_64"), ("aarch64-linux-gnu-gcc", "aarch64-linux-gnu-", "aarch64")])
def test_instruction_weights_inline_frames_and_marks(tmp_path: Path, compiler: str, prefix: str,
                                                     architecture: str) -> None:
    binary = build_program(tmp_path, "rounds.c", compiler=compiler)
    expected = elf.read_instructions(binary, "churn", f"{prefix}objdump")
    inline_frames = elf.read_inline_frames(binary, [instruction.address for instruction in expected])
    is_of_mix = [any(name == "mix" for name, _ in chain) for chain in inline_frames]
    rng = random.Random(3)
    weights = [rng.randrange(3) for _ in expected]
    weights[is_of_mix.index(True)] = 4
    recording = start_recording(binary, architecture)
    for instruction, weight in zip(expected, weights):
        elf.add_callchain_samples(recording, elf.BASE + instruction.address, count=weight)
    path = recording.write(tmp_path / "perf.data")

    rows = read_disassembly(path, "--function", "churn")
    assert [int(row["address"], 16) for row in rows] == [instruction.address for instruction in expected]
    assert [row["weight"] for row in rows] == weights
    assert [[(frame["name"], frame["line"] or 0) for frame in row["chain"]] for row in rows] == inline_frames
    assert all(row["marked"] and row["mnemonic"] for row in rows)
    assert [row["target"] for row in rows if row["target"]] == [
        match[1] for instruction in expected if (match := re.search(r"<([^>+]+)>$", instruction.text))
        and instruction.text.startswith(("call", "bl", "jmp", "b\t"))]
    assert {row["target"] for row in rows} >= {"settle", "rand@plt"}

    rows = read_disassembly(path, "--function", "mix")
    assert [row["marked"] for row in rows] == is_of_mix and not all(is_of_mix)
    assert [row["weight"] for row in rows] == [weight * is_marked for weight, is_marked in zip(weights, is_of_mix)]


def test_recursive_call_weight_is_counted_once(tmp_path: Path) -> None:
    binary = build_program(tmp_path, "rounds.c", "-fno-omit-frame-pointer")
    call = next(item for item in elf.read_instructions(binary, "churn") if "<settle>" in item.text)
    recording = start_recording(binary)
    return_address = elf.BASE + call.address + call.size
    elf.add_callchain_samples(recording, elf.BASE + elf.read_symbols(binary)["settle"], return_address, return_address,
                              count=5)
    elf.add_callchain_samples(recording, elf.BASE + call.address, count=2)
    path = recording.write(tmp_path / "perf.data")

    def read_weights(*options: str) -> dict[int, int]:
        return {int(row["address"], 16): row["weight"] for row in read_disassembly(path, "-f", "churn", *options)
                if row["weight"]}
    assert read_weights() == {call.address: 7}
    assert read_weights("--drop", "settle") == {call.address: 2}
    assert re.search(rf"\n +100%  \* +{call.address:x}  call +settle +churn rounds.c:\d+\n",
                     cli.run_command("disassemble", path, "-f", "churn").stdout)


def test_instructions_unknown_to_capstone_keep_the_decoder_synchronized(tmp_path: Path) -> None:
    binary = build_program(tmp_path, "rounds.c", "-static")
    names = [name for name in elf.read_symbols(binary) if re.fullmatch(r"__(strlen|memcmp|strchr)_(evex|avx)\w*", name)]
    require(names, "a C library with AVX-512 routines")
    name = max(names, key=lambda name: ("memcmp_evex" in name, name))
    expected = [instruction.address for instruction in elf.read_instructions(binary, name)]
    recording = start_recording(binary)
    elf.add_callchain_samples(recording, elf.BASE + expected[0])
    assert [int(row["address"], 16) for row in read_disassembly(recording.write(tmp_path / "perf.data"))] == expected


def test_without_symbols_the_unwind_table_bounds_a_function(tmp_path: Path) -> None:
    binary = build_program(tmp_path, "rounds.c")
    expected = [instruction.address for instruction in elf.read_instructions(binary, "churn")]
    run_tool("strip", binary)
    recording = start_recording(binary)
    elf.add_callchain_samples(recording, elf.BASE + expected[3])
    assert [int(row["address"], 16) for row in read_disassembly(recording.write(tmp_path / "perf.data"))] == expected


def test_another_build_is_never_disassembled(tmp_path: Path, build_id_flag: str) -> None:
    path = faults.record_faults(build_program(tmp_path, "helpers.c", build_id_flag))
    assert read_disassembly(path, "--function", "solid")
    build_program(tmp_path, "helpers.c", build_id_flag, "-O1")
    result = cli.run_command("disassemble", path, "--function", "[unknown helpers]", status=1)
    assert not result.stdout
    assert "helpers cannot be disassembled: the recorded build of it was not found" in result.stderr


def test_errors_for_no_addresses_and_unknown_function() -> None:
    assert "no addresses" in cli.run_command("disassemble", "-", stdin=b"main;f 1\n", status=1).stderr
    assert "no function “g”" in cli.run_command("disassemble", "-", "-f", "g", stdin=b"main;f 1\n", status=2).stderr
