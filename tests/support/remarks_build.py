"""Builds programs/decisions.c with remarks, and writes a synthetic recording with a known weight for each call."""

import dataclasses
import json
import re
import subprocess
from pathlib import Path
from typing import Any

from support import cli, elf, perf_file
from support.requirements import require_tools
from support.programs import PROGRAMS, find_tagged_line, run_tool
from support.stepper import AARCH64, LINK_REGISTER, X86_64, Architecture

SOURCE = PROGRAMS / "decisions.c"
LIBRARY_BASE = elf.BASE + (1 << 32)

# The sample count in the callee of each tagged line. The samples of `light` are on its call instruction.
SAMPLES = {"bulky": 40, "barred": 30, "apart": 20, "apart within": 12, "pointee": 9, "imported": 7, "landing": 5,
           "light": 2}


def read_inlining_report(*arguments: object, **options: Any) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(cli.run_command("inlines", "--json", *arguments, **options).stdout)
    return report


def index_calls_by_tag(report: dict[str, Any]) -> dict[str, dict[str, Any]]:
    tags = {find_tagged_line(SOURCE.name, tag): tag for tag in (*SAMPLES, "middling")}
    calls = [call for call in report["not_inlined"] if call["file"] == str(SOURCE) and not call["through"]]
    assert len({call["line"] for call in calls}) == len(calls)
    return {tags[call["line"]]: call for call in calls}


@dataclasses.dataclass
class Build:
    directory: Path
    binary: Path
    log: Path  # the compiler's standard error
    recording: Path


def _write_recording(binary: Path, library: Path, architecture: Architecture) -> Path:
    """Writes samples at each callee's first instruction, where only the return address identifies the caller."""
    tools = architecture.compiler.removesuffix("gcc")
    fields = perf_file.Event.sample_type | perf_file.REGS_USER | perf_file.STACK_USER
    file = perf_file.PerfFile(perf_file.Event(sample_type=fields, registers=architecture.perf_mask),
                              architecture=architecture.name)
    file.add_comm("decisions")
    elf.map_binary(file, binary)
    elf.map_binary(file, library, base=LIBRARY_BASE)
    entries = {name: elf.BASE + offset for name, offset in elf.read_symbols(binary).items()}
    entries["imported"] = LIBRARY_BASE + elf.read_symbols(library)["imported"]

    code = elf.read_instructions(binary, "hot", tools + "objdump")
    calls = [item for item in code if re.search(r"\b(call|blr?)\s", item.text)]
    positions = run_tool(tools + "addr2line", "-e", binary, *(hex(call.address) for call in calls)).splitlines()
    by_line = {int(position.split(":")[1].split()[0]): call for position, call in zip(positions, calls)}
    for tag, count in SAMPLES.items():
        call = by_line[find_tagged_line(SOURCE.name, tag)]
        return_address = 0 if tag == "light" else elf.BASE + call.address + call.size
        registers = [0] * 33
        registers[LINK_REGISTER], registers[architecture.sp] = return_address, 0x7ff0000
        registers[architecture.pc] = elf.BASE + call.address if tag == "light" else entries[tag.split()[0]]
        for _ in range(count):
            file.add_sample(registers[architecture.pc], registers=[registers[i] for i in architecture.perf_order],
                            stack=file.pack_words(return_address))
    return file.write(binary.with_suffix(".data"))


def build_with_remarks(directory: Path, compiler: str, *flags: str) -> Build:
    require_tools(compiler)
    for name in "apart", "imported":
        (directory / f"{name}.c").write_text(f"unsigned {name}(unsigned x) {{ return x * 5 + 1; }}\n")
    library, binary, log = directory / "libimported.so", directory / "decisions", directory / "build.log"
    run_tool(compiler, "-O2", "-g", "-shared", "-fPIC", "imported.c", "-o", library, cwd=directory)
    run_tool(compiler, "-O2", "-g", "-c", "apart.c", cwd=directory)
    with open(log, "w") as errors:
        subprocess.run([compiler, "-O2", "-g", *flags, "-c", SOURCE], cwd=directory, stderr=errors,
                       check=True)
    run_tool(compiler, "decisions.o", "apart.o", library, "-o", binary, cwd=directory)
    return Build(directory, binary, log,
                 _write_recording(binary, library, AARCH64 if compiler == AARCH64.compiler else X86_64))
