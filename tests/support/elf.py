"""Inspects ELF files with binutils and LLVM, and adds real binaries to synthetic recordings."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from support.perf_file import CONTEXT_USER, PerfFile
from support.programs import LLVM_SYMBOLIZER, run_tool

BASE = 0x7000_0000_0000


def find_build_id(binary: Path) -> str | None:
    """Returns the build id of `binary` in hexadecimal, or None if it has none."""
    match = re.search(r"Build ID: (\w+)", run_tool("readelf", "-n", binary))
    return match and match[1]


def read_build_id(binary: Path) -> str:
    build_id = find_build_id(binary)
    assert build_id, f"{binary} has no build id"
    return build_id


def read_symbols(binary: Path) -> dict[str, int]:
    rows = (row.split() for row in run_tool("readelf", "-sW", binary).splitlines())
    return {row[7]: int(row[1], 16) for row in rows if len(row) >= 8 and row[0][:-1].isdigit() and row[6] != "UND"}


def read_sections(binary: Path) -> dict[str, range]:
    """Returns the range of file offsets of each section that has contents."""
    rows = re.findall(r"\] (\S+) +(\S+) +\w{16} (\w+) (\w+)", run_tool("readelf", "-SW", binary))
    return {name: range(int(start, 16), int(start, 16) + int(size, 16))
            for name, kind, start, size in rows if kind not in ("NOBITS", "NULL") and int(size, 16)}


class Instruction(NamedTuple):
    address: int
    size: int
    text: str


def read_instructions(binary: Path, function: str, objdump: str = "objdump") -> list[Instruction]:
    text = run_tool(objdump, "--wide", f"--disassemble={function}", binary)
    return [Instruction(int(address, 16), len(bytes.fromhex(code)), assembly)
            for address, code, assembly in re.findall(r"(?m)^ *(\w+):\t(.*?)\t(.*)", text)]


def find_return_addresses(binary: Path, function: str) -> list[int]:
    """Returns the address after each call instruction of `function`."""
    return [address + size for address, size, text in read_instructions(binary, function) if text.startswith("call")]


class Segment(NamedTuple):
    offset: int
    address: int
    size: int  # in the file
    is_executable: bool


def read_load_segments(binary: Path) -> list[Segment]:
    rows = re.findall(r"(?m)^ +LOAD +(\w+) (\w+) \w+ (\w+) \w+ ..(.)", run_tool("readelf", "-lW", binary))
    return [Segment(int(offset, 16), int(address, 16), int(size, 16), flag == "E")
            for offset, address, size, flag in rows]


def map_binary(recording: PerfFile, binary: Path, path: object = None, base: int = BASE) -> None:
    """Maps the executable segments of `binary` at `base` plus their link-time addresses, as `path` if given."""
    for segment in read_load_segments(binary):
        if segment.is_executable:
            recording.add_mmap(path or binary, base + segment.address, segment.size, segment.offset)


def add_callchain_samples(recording: PerfFile, *addresses: int, count: int = 1) -> None:
    """Adds `count` samples whose frame-pointer call chain is `addresses`, leaf first."""
    for _ in range(count):
        recording.add_sample(addresses[0], [CONTEXT_USER, *addresses])


def run_symbolizer(binary: Path, addresses: Iterable[int]) -> list[list[dict[str, Any]]]:
    """Returns llvm-symbolizer's frames for each of `addresses`, innermost first."""
    output = run_tool(LLVM_SYMBOLIZER, "--inlines", "--output-style=JSON", f"--obj={binary}",
                      stdin="".join(f"{address:#x}\n" for address in addresses), timeout=600)
    return [json.loads(line).get("Symbol", []) for line in output.splitlines()]


def read_inline_frames(binary: Path, addresses: list[int]) -> list[list[tuple[str, int]]]:
    """Returns the function name and line of each frame at each of `addresses`, outermost first."""
    return [[(frame["FunctionName"], frame["Line"]) for frame in reversed(frames)]
            for frames in run_symbolizer(binary, addresses)]
