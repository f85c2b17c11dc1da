"""The kernel, its modules, BPF programs and the vdso."""

import collections
from pathlib import Path

import pytest

from support import cli, elf, faults, perf_file
from support.requirements import require, require_kernel_recording
from support.perf_file import CONTEXT_KERNEL, KERNEL, PerfFile
from support.programs import BUILD_ID, build_program, find_tagged_line, record_command, run_tool

KERNEL_BUILD_ID = "ab" * 20
LINK_ADDRESS = 0xffffffff81000000
MODULE = 0xffffffffc0000000
KASLR_OFFSET = 0x1e00000
KALLSYMS = f"""\
{LINK_ADDRESS:x} T _text
{LINK_ADDRESS + 0x100:x} T vfs_read
{LINK_ADDRESS + 0x200:x} t copy_page.cold
{LINK_ADDRESS + 0x300:x} T _etext
{MODULE + 0x40:x} t snd_probe\t[snd_hda]
"""


def start_kernel_recording(text: int, build_id: str = KERNEL_BUILD_ID) -> PerfFile:
    recording = PerfFile()
    recording.add_comm("app")
    recording.add_build_id("[kernel.kallsyms]", build_id, KERNEL)
    recording.add_mmap("[kernel.kallsyms]_text", text, 0x1000000, text, pid=-1, misc=KERNEL)
    return recording


def add_kernel_sample(recording: PerfFile, *addresses: int) -> None:
    recording.add_sample(addresses[0], [CONTEXT_KERNEL, *addresses], misc=KERNEL)


def fold_with_cache(recording: PerfFile, directory: Path) -> collections.Counter[tuple[str, ...]]:
    """Folds `recording` with KALLSYMS in a perf build-id cache under `directory`."""
    entry = directory / ".debug" / ".build-id" / KERNEL_BUILD_ID[:2] / KERNEL_BUILD_ID[2:]
    entry.mkdir(parents=True, exist_ok=True)
    (entry / "kallsyms").write_text(KALLSYMS)
    return cli.fold_names(recording.write(directory / "perf.data"), env={"HOME": str(directory)})


@pytest.mark.parametrize("mode", ["dwarf", "fp"])
def test_kernel_frames_extend_the_user_stack(mode: str, tmp_path: Path) -> None:
    require_kernel_recording()
    require(int(Path("/proc/kallsyms").open().readline().split()[0], 16), "readable kernel symbols")
    binary = build_program(tmp_path, "syscalls.c")
    recording = faults.record_faults(binary, flags=f"--call-graph {mode} -e page-faults:k")
    stacks = cli.fold_stacks(recording, "--event", "page-faults:k")
    actual: collections.Counter[tuple[str, ...]] = collections.Counter()
    for stack, count in stacks.items():
        actual[tuple(frame.name for frame in stack if frame.mark == "k")] += count
    expected: collections.Counter[tuple[str, ...]] = collections.Counter()
    for sample in run_tool("perf", "script", "-F", "event,ip,sym,dso", "-i", recording).split("\n\n"):
        if "page-faults:k" in sample:
            expected[tuple(line.split()[1] for line in reversed(sample.splitlines()) if "[kernel" in line)] += 1
    assert sorted(map(len, actual.elements())) == sorted(map(len, expected.elements()))
    in_call = {stack: count for stack, count in stacks.items() if any("sys_newuname" in f.name for f in stack)}
    assert sum(in_call.values()) == 5
    for stack in in_call:
        user = [frame.name for frame in stack if frame.mark != "k"]
        assert "uname" in user[-1] and (mode == "fp" or user[-2] == "main")
        assert all(frame.mark == "k" for frame in stack[len(user):])


@pytest.mark.parametrize("kaslr_offset", [0, KASLR_OFFSET])
def test_symbols_follow_a_randomized_base(kaslr_offset: int, tmp_path: Path) -> None:
    recording = start_kernel_recording(LINK_ADDRESS + kaslr_offset)
    # The return address is the start of the next function, as after a noreturn call.
    add_kernel_sample(recording, LINK_ADDRESS + kaslr_offset + 0x200, LINK_ADDRESS + kaslr_offset + 0x200)
    assert fold_with_cache(recording, tmp_path) == {("app", "vfs_read", "copy_page"): 1}


@pytest.mark.parametrize("kaslr_offset, name", [(0, "snd_probe"), (KASLR_OFFSET, "[unknown snd-hda.ko.xz]")])
def test_module_is_named_only_by_symbols_of_the_same_boot(kaslr_offset: int, name: str, tmp_path: Path) -> None:
    recording = start_kernel_recording(LINK_ADDRESS + kaslr_offset)
    recording.add_mmap("/lib/modules/6.1/snd-hda.ko.xz", MODULE, 0x1000, pid=-1, misc=KERNEL)
    add_kernel_sample(recording, MODULE + 0x50, LINK_ADDRESS + kaslr_offset + 0x110)
    assert fold_with_cache(recording, tmp_path) == {("app", "vfs_read", name): 1}


def test_bpf_program_has_its_name_while_it_is_loaded(tmp_path: Path) -> None:
    recording = start_kernel_recording(LINK_ADDRESS)
    for flags in 0, 1:
        recording.add_record(
            17,
            recording.pack("QIHH", MODULE + 0x800000, 64, 1, flags) + recording.pad_string("bpf_prog_1_drop"))
        add_kernel_sample(recording, MODULE + 0x800010)
    assert fold_with_cache(recording, tmp_path) == {("app", "bpf_prog_1_drop"): 1, ("app", "[unknown kernel]"): 1}


def test_running_kernel_does_not_symbolize_another_kernel(tmp_path: Path) -> None:
    recording = start_kernel_recording(LINK_ADDRESS)
    add_kernel_sample(recording, LINK_ADDRESS + 0x1000)
    assert cli.fold_stacks(recording.write(tmp_path / "perf.data")) == {
        (cli.Frame("app"), cli.Frame("[unknown kernel]", mark="k")): 1}


def test_vmlinux_gives_lines_and_inlined_functions(tmp_path: Path) -> None:
    image = build_program(tmp_path, "helpers.c", BUILD_ID, "-Wl,--defsym=_text=_init", name="vmlinux")
    kaslr_offset = LINK_ADDRESS + KASLR_OFFSET - elf.read_symbols(image)["_text"]
    recording = start_kernel_recording(LINK_ADDRESS + KASLR_OFFSET, elf.read_build_id(image))
    add_kernel_sample(recording, kaslr_offset + elf.find_return_addresses(image, "solid")[0] - 1)
    (stack,) = cli.fold_stacks(recording.write(tmp_path / "perf.data"), "--symbol-path", image)
    assert [(frame.name, frame.mark) for frame in stack] == [("app", None), ("solid", "k"), ("fault", "i")]
    assert stack[1].line == find_tagged_line("helpers.c", "in solid")


def test_running_vdso_is_unwound(tmp_path: Path) -> None:
    recording = record_command(tmp_path / "perf.data", build_program(tmp_path, "clock.c"),
                               flags="--no-bpf-event --call-graph dwarf")
    in_vdso = {stack: count for stack, count in cli.fold_names(recording).items() if "vdso" in stack[-1]
               and "main" in stack}
    assert sum(in_vdso.values()) == faults.count_perf_leaves(recording, "dso")["[vdso]"] > 0
    assert "[unknown vdso]" not in {stack[-1] for stack in in_vdso}


@pytest.mark.parametrize("is_cached", [True, False])
def test_another_kernels_vdso(is_cached: bool, tmp_path: Path) -> None:
    vdso = build_program(tmp_path, "vdso.S", BUILD_ID, "-g0", "-shared", "-nostdlib", "-s")
    build_id, exported = elf.read_build_id(vdso), elf.read_symbols(vdso)["__vdso_clock_gettime"]
    recording = PerfFile()
    recording.add_build_id("[vdso]", build_id)
    recording.add_mmap("[vdso]", elf.BASE, 0x4000)
    for offset in -100, 0, 5:
        recording.add_sample(elf.BASE + exported + offset, [perf_file.CONTEXT_USER, elf.BASE + exported + offset])
    if is_cached:
        entry = tmp_path / ".build-id" / build_id[:2] / build_id[2:]
        entry.mkdir(parents=True)
        vdso.rename(entry / "vdso")
    stacks = cli.fold_names(recording.write(tmp_path / "perf.data"), env={"PERF_BUILDID_DIR": str(tmp_path)})
    assert collections.Counter(stack[-1] for stack in stacks.elements()) == (
        {"__vdso_clock_gettime": 2, f"[unknown vdso+{exported + 5:#x}]": 1} if is_cached else {"[unknown vdso]": 3})
