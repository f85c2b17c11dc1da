"""Stacks from real recordings, and from every instruction of a single-stepped program."""

import itertools
import re
from pathlib import Path

import pytest

from bench import check_stacks
from support import cli, elf, faults, stepper
from support.requirements import require, require_tools, require_sample
from support.perf_file import REGS_USER, STACK_USER, Event, PerfFile
from support.programs import LLVM_SYMBOLIZER, build_program, find_tagged_line, record_command, run_tool
from support.stepper import AARCH64, X86_64

LIBRARY_FRAMES = "…"
PROGRAM_FUNCTIONS = {"_start", "main", "begin", "outer", "inner", "melted", "leaf", "handler"}
INNER = ("main", "outer", "inner")

# Every stack of stepped.c between begin() and end().
EXPECTED_STACKS = {("main",), ("main", "begin"), ("main", "outer"), INNER, (*INNER, "getppid@plt"), (*INNER, "[plt]"),
                   (*INNER, LIBRARY_FRAMES), (*INNER, "melted"), (*INNER, "melted", "leaf"), ("main", "kill@plt"),
                   ("main", LIBRARY_FRAMES), ("main", LIBRARY_FRAMES, "handler"),
                   ("main", LIBRARY_FRAMES, "handler", "leaf")}
MARKERS = {"[truncated]", "[callers unknown]", "[caller not recorded]", "[unknown]"}


def simplify_stack(names: tuple[str, ...]) -> tuple[str, ...]:
    """Drops the process name, and replaces each sequence of library frames with LIBRARY_FRAMES."""
    retained = (name if name in PROGRAM_FUNCTIONS | MARKERS or name.endswith(("@plt", "[plt]")) else LIBRARY_FRAMES
                for name in names[1:])
    return tuple(name for name, run in itertools.groupby(retained) for _ in ([name] if name == LIBRARY_FRAMES else run))


def trace_stepped(directory: Path, architecture: stepper.Architecture, flags: str) -> stepper.Trace:
    binary = build_program(directory, "stepped.c", "-no-pie", "-Wl,-z,lazy", "-fno-optimize-sibling-calls",
                           *flags.split(), compiler=architecture.compiler)
    result = stepper.trace_program(architecture, binary,
                                   "cortex-a72" if "-Wl,-z," in flags and architecture is AARCH64 else
                                   "max")  # The C library may not support BTI or PAC stubs; this core ignores them.
    if architecture is AARCH64:  # Linux returns from signals through the vdso, but qemu through an anonymous page.
        handler = elf.read_symbols(binary)["handler"]
        entry = next(step for step in result.steps if step.registers[AARCH64.pc] - handler in (0, 4))
        vdso = build_program(directory, "sigreturn-aarch64.S", "-shared", "-nostdlib", compiler=AARCH64.compiler)
        offset = elf.read_symbols(vdso)["__kernel_rt_sigreturn"]
        result.mappings.append((str(vdso), entry.registers[stepper.LINK_REGISTER] % 2**48 - 4, 12, offset - 4))
        # At the last instruction of its resolver, glibc's own unwind information is wrong.
        linker = [range(start, start + length) for path, start, length, _ in result.mappings if "/ld-linux" in path]
        result.steps.remove([step for step in result.steps
                             if any(step.registers[AARCH64.pc] in span for span in linker)][-1])
    return result


@pytest.mark.parametrize("architecture, flags", [
    (X86_64, "-fuse-ld=bfd"), (X86_64, "-fuse-ld=lld"), (X86_64, "-fuse-ld=mold"), (X86_64, "-fuse-ld=gold"),
    (X86_64, "-fcf-protection -Wl,-z,ibtplt"), (X86_64, "-fcf-protection -fuse-ld=lld -Wl,-z,force-ibt"),
    (X86_64, "-fno-asynchronous-unwind-tables"),
    (AARCH64, ""), (AARCH64, "-fomit-frame-pointer"), (AARCH64, "-mbranch-protection=standard"),
    (AARCH64, "-Wl,-z,force-bti"), (AARCH64, "-Wl,-z,pac-plt"),
    (AARCH64, "-fno-asynchronous-unwind-tables -fno-unwind-tables"),
], ids=lambda value: getattr(value, "name", value))
def test_every_instruction_unwinds_to_the_start(architecture: stepper.Architecture, flags: str,
                                                tmp_path: Path) -> None:
    steps = trace_stepped(tmp_path, architecture, flags)
    stacks = cli.fold_names(steps.write_dwarf_recording(tmp_path / "perf.data"))
    assert stacks.total() == len(steps.steps)
    assert set(map(simplify_stack, stacks)) == {("_start", LIBRARY_FRAMES, *stack) for stack in EXPECTED_STACKS}


@pytest.mark.parametrize("architecture", [X86_64, AARCH64], ids=lambda value: value.name)
def test_no_frame_pointer_chain_shows_a_call_that_never_happened(architecture: stepper.Architecture,
                                                                 tmp_path: Path) -> None:
    stacks = cli.fold_names(
        trace_stepped(tmp_path, architecture, "-fno-omit-frame-pointer").write_callchain_recording(tmp_path / "data"))
    expected_edges = {pair for stack in EXPECTED_STACKS for pair in itertools.pairwise(stack)} | {
        (LIBRARY_FRAMES, "main")}
    actual_edges = {pair for stack in stacks for pair in itertools.pairwise(simplify_stack(stack))}
    assert {pair
            for pair in actual_edges if "[caller not recorded]" not in pair and "_start" not in pair} <= expected_edges
    assert {("main", "outer"), ("outer", "inner")} <= actual_edges
    # Only AArch64 has a link register, which names the caller of a leaf.
    assert (("melted", "leaf") if architecture is AARCH64 else ("[caller not recorded]", "leaf")) in actual_edges


@pytest.mark.parametrize("flags", ["", "-static"])
def test_signal_handler_callback_and_noreturn(flags: str, tmp_path: Path) -> None:
    stacks = faults.fold_stores(faults.record_faults(build_program(tmp_path, "special-frames.c", *flags.split())))
    assert {stack[1].name for stack in stacks} == {"_start"}
    program_stacks = {
        tuple(frame for frame in stack if str(frame.path).endswith("special-frames.c")): n
        for stack, n in stacks.items()}
    assert {tuple(frame.name for frame in stack): count for stack, count in program_stacks.items()} == {
        ("main", "interrupted", "handler"): 2, ("main", "compare"): 3, ("main", "doomed", "leave"): 4}
    assert {stack[1].line for stack in program_stacks
            if len(stack) == 3} == {find_tagged_line("special-frames.c", tag) for tag in ("raise", "leave")}


def test_frame_pointers_are_used_without_unwind_information(tmp_path: Path) -> None:
    binary = build_program(tmp_path, "helpers.c", "-fno-asynchronous-unwind-tables", "-fno-omit-frame-pointer")
    run_tool("objcopy", "--remove-section=.debug_frame", binary)
    stacks = faults.fold_stores(faults.record_faults(binary))
    assert faults.trim_to_frame(stacks) == faults.HELPERS_STACKS
    assert {stack[1].name for stack in stacks} == {"_start"}


def test_skipped_caller_is_marked(tmp_path: Path) -> None:
    recording = faults.record_faults(build_program(tmp_path, "frameless.c", "-fno-omit-frame-pointer"), flags="-g")
    assert {
        stack: count for stack, count in faults.trim_to_frame(cli.fold_stacks(recording)).items()
        if "leaf" in stack} == {("main", "[caller not recorded]", "leaf"): 5}


def test_skipped_caller_in_a_recording_from_elsewhere() -> None:
    stacks = cli.fold_names(require_sample("samples/remarks/calls-gcc.fp.perf.data"))
    leaves = {"refused(unsigned int)", "elsewhere(unsigned int)", "pointee(unsigned int)"}
    assert {stack[-2] for stack in stacks if stack[-1] in leaves} == {"[caller not recorded]"}
    assert any(stack[-2:] == ("main", "hot(unsigned int)") for stack in stacks)


def test_function_pointer_in_a_broken_chain_is_not_a_caller(tmp_path: Path) -> None:
    """Code without frame pointers may use rbp for an object, whose contents the kernel reports as a call chain."""
    binary = build_program(tmp_path, "frameless.c", "-fno-omit-frame-pointer")
    address = {name: elf.BASE + value for name, value in elf.read_symbols(binary).items()}
    recording = PerfFile()
    recording.add_comm("app")
    elf.map_binary(recording, binary)
    elf.add_callchain_samples(recording, address["leaf"], address["middle"], 0x1234)
    assert cli.fold_names(recording.write(tmp_path / "data")) == {("app", "[caller not recorded]", "leaf"): 1}


@pytest.mark.parametrize("is_return_address", [True, False])
def test_frame_pointer_in_a_missing_binary_must_lead_to_a_call(is_return_address: bool, tmp_path: Path) -> None:
    binary = build_program(tmp_path, "frameless.c")
    recording = PerfFile(Event(sample_type=Event.sample_type | REGS_USER | STACK_USER, registers=X86_64.perf_mask))
    recording.add_comm("app")
    recording.add_mmap(tmp_path / "gone.so", 0x10000, 0x1000)
    elf.map_binary(recording, binary)
    word = elf.find_return_addresses(binary, "_start")[0] if is_return_address else elf.read_symbols(binary)["leaf"]
    recording.add_sample(0x10000, registers=[0x1000] * 8 + [0x10000] + [0] * 11,
                         stack=recording.pack_words(0, elf.BASE + word))
    assert cli.fold_names(recording.write(tmp_path / "data")) == {
        ("app", "_start" if is_return_address else "[callers unknown]", "[unknown gone.so]"): 1}


@pytest.mark.parametrize("flags, perf_flags", [
    ("", "-z"), ("-flto", ""), ("-gsplit-dwarf", ""), ("-gz", ""), ("-Wl,--compress-debug-sections=zstd", ""),
    ("-no-pie", ""), ("-static", "")])
def test_clock_samples_agree_with_perf_and_llvm(flags: str, perf_flags: str, tmp_path: Path) -> None:
    require_tools(LLVM_SYMBOLIZER)
    libc = elf.read_build_id(Path(run_tool("gcc", "-print-file-name=libc.so.6").strip()))
    require(Path(f"/usr/lib/debug/.build-id/{libc[:2]}/{libc[2:]}.debug").exists(), "libc6-dbg")
    binary = build_program(tmp_path, "busy.c", *flags.split())
    recording = record_command(tmp_path / "perf.data", binary, flags=f"--no-bpf-event --call-graph dwarf {perf_flags}")
    folded = cli.run_command("fold", "--weight", "samples", recording).stdout
    assert all(re.search(rf";{name} ", folded) for name in ("handler", "finish", "compare", "stir"))
    comparison = check_stacks.compare_stacks(recording, folded)
    assert comparison.is_acceptable(), str(comparison)
