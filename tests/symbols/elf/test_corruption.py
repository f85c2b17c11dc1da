"""A corrupt binary loses symbols, but no samples. EMBERGLASS_CORRUPTION_ROUNDS sets the number of rounds."""

import os
import random
from pathlib import Path

import pytest

from support import cli, elf, perf_file
from support.perf_file import Event, PerfFile
from support.programs import CLANGXX, PROGRAMS, build_program
from support.stepper import X86_64

ROUND_COUNT = int(os.environ.get("EMBERGLASS_CORRUPTION_ROUNDS", 2))
COPY_COUNT = 40
STRIDE = 1 << 24


def corrupt_bytes(original_bytes: bytes, targets: list[range], rng: random.Random) -> bytes:
    if rng.random() < 0.05:
        return original_bytes[:rng.randrange(len(original_bytes))]
    corrupted = bytearray(original_bytes)
    target = rng.choice(targets)
    for _ in range(rng.choice([1, 2, 8, 32])):
        offset = rng.choice(target)
        corrupted[offset] = rng.choice([0, 1, 0x7f, 0x80, 0xff, rng.randrange(256), corrupted[offset] ^ 1])
    return bytes(corrupted)


@pytest.mark.parametrize("compiler, flags", [("g++", ""), ("g++", "-gz"), ("g++", "-gdwarf-4 -flto"),
                                             (CLANGXX, "-fuse-ld=lld"), ("g++", "-gsplit-dwarf")])
def test_seeded_corruptions(compiler: str, flags: str, tmp_path: Path) -> None:
    """One recording maps many corrupt copies of a binary, with samples throughout their code."""
    binary = build_program(tmp_path, "identity.cpp", PROGRAMS / "identity-other.cpp", *flags.split(), compiler=compiler)
    original_bytes, sections = binary.read_bytes(), elf.read_sections(binary)
    headers = [range(64), range(64, 800), range(int.from_bytes(original_bytes[40:48], "little"), len(original_bytes))]
    targets = headers + [span for name, span in sections.items()
                         if name.startswith((".debug", ".eh_frame", ".sym", ".str", ".shstr", ".rela", ".note"))]
    targets += [sections[".debug_info"], sections[".debug_abbrev"], sections[".debug_line"]] * 2
    (tmp_path / "copies").mkdir()
    recording = PerfFile(Event(sample_type=Event.sample_type | perf_file.REGS_USER | perf_file.STACK_USER,
                               registers=X86_64.perf_mask))
    for copy in range(COPY_COUNT):
        base = elf.BASE + copy * STRIDE
        recording.add_mmap(f"/gone/{copy}", base, len(original_bytes))
        for offset in [*sections[".plt"][::8], *sections[".text"][::23]]:
            registers = [0x1000] * 8 + [base + offset] + [0] * 11
            recording.add_sample(base + offset, registers=registers, stack=recording.pack_words(base + offset + 5) * 8)
    path = recording.write(tmp_path / "perf.data")
    split = {file: file.read_bytes() for file in tmp_path.glob("*.dwo")}
    for seed in range(ROUND_COUNT):
        rng = random.Random(seed)
        for copy in range(COPY_COUNT):
            (tmp_path / "copies" / str(copy)).write_bytes(corrupt_bytes(original_bytes, targets, rng))
        for file, contents in split.items():
            file.write_bytes(corrupt_bytes(contents, [range(len(contents))], rng))
        stacks = cli.fold_names(path, "--symbol-path", tmp_path / "copies")
        assert stacks.total() == len(recording.records) - COPY_COUNT, f"seed {seed}"
        assert any("main" in stack for stack in stacks)


@pytest.mark.parametrize("section, flags, detail", [
    (".debug_info", "-g", "its DWARF is damaged"), (".debug_abbrev", "-g", "its DWARF is damaged"),
    (".debug_info", "-gz", "its .debug_info section is damaged")])
def test_corrupt_dwarf_is_reported_and_symbols_remain(section: str, flags: str, detail: str, tmp_path: Path) -> None:
    binary = build_program(tmp_path, "helpers.c", flags)
    recording = PerfFile()
    elf.map_binary(recording, binary)
    elf.add_callchain_samples(recording, elf.BASE + elf.read_symbols(binary)["solid"])
    span = elf.read_sections(binary)[section]
    original_bytes = binary.read_bytes()
    binary.write_bytes(original_bytes[:span.start] + b"\xff" * len(span) + original_bytes[span.stop:])
    path = recording.write(tmp_path / "perf.data")
    assert [stack[-1] for stack in cli.fold_stacks(path)] == [cli.Frame("solid")]
    assert [part["detail"] for part in cli.read_diagnostics(path)["no-debug-info"]["causes"]] == [detail]
