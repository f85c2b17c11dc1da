"""Each stack and symbol diagnostic, with its message, sample fraction and remedy."""

from pathlib import Path
from typing import Any

import pytest

from support import cli, elf, faults, perf_file
from support.perf_file import Event, PerfFile
from support.programs import BUILD_ID, PROGRAMS, build_program, record_command, run_tool
from support.stepper import X86_64

LIBRARY_BASE = 0x5000_0000_0000


class Scenario:
    """A synthetic recording of frameless.c that starts with three valid samples."""

    def __init__(self, binary: Path, directory: Path, *events: Event, architecture: str = "x86_64") -> None:
        self.binary, self.path = binary, directory / "perf.data"
        self.recording = PerfFile(Event(), *events, architecture=architecture)
        self.recording.add_comm("app")
        elf.map_binary(self.recording, binary)
        self.leaf = elf.BASE + elf.read_symbols(binary)["leaf"]
        self.middle, self.main, self.start = (elf.BASE + elf.find_return_addresses(binary, name)[-1]
                                              for name in ("middle", "main", "_start"))
        self.add_samples(self.middle, self.main, self.start, count=3)

    def add_samples(self, *addresses: int, count: int = 1) -> None:
        elf.add_callchain_samples(self.recording, *addresses, count=count)

    def add_library(self, path: Path) -> None:
        self.recording.add_mmap(path, LIBRARY_BASE, 0x10000)
        self.add_samples(LIBRARY_BASE + 0x1100, self.main, self.start)

    def read_diagnostics(self) -> dict[str, dict[str, Any]]:
        return cli.read_diagnostics(self.recording.write(self.path))

    def expect_diagnostic(self, kind: str, title: str, remedy: str, subject: object = None,
                          detail: str | None = None) -> None:
        """Asserts that `kind` is the only diagnostic, and that it affects one sample in four."""
        diagnostics = self.read_diagnostics()
        assert list(diagnostics) == [kind]
        diagnostic = diagnostics[kind]
        assert (diagnostic["message"], diagnostic["count"], diagnostic["share"], diagnostic["serious"]) == (
            f"{title}: 25.0% of samples", 1, 0.25, True)
        assert remedy in diagnostic["cure"]
        assert [(cause["subject"], cause["detail"]) for cause in diagnostic["causes"]] == [
            (subject and str(subject), detail)]


@pytest.fixture(scope="module")
def binary(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return build_program(tmp_path_factory.mktemp("diagnostics"), "frameless.c", "-fno-omit-frame-pointer")


@pytest.fixture
def scenario(binary: Path, tmp_path: Path) -> Scenario:
    return Scenario(binary, tmp_path)


def make_dwarf_event() -> Event:
    return Event("dwarf", 2, sample_type=Event.sample_type | perf_file.REGS_USER | perf_file.STACK_USER,
                 registers=X86_64.perf_mask)


def test_valid_profile_has_no_diagnostic(scenario: Scenario) -> None:
    assert scenario.read_diagnostics() == {}
    assert cli.run_command("top", scenario.path).stderr == ""


def test_no_call_graph(binary: Path, tmp_path: Path) -> None:
    scenario = Scenario(binary, tmp_path, Event("flat", 2, sample_type=Event.sample_type & ~perf_file.CALLCHAIN))
    scenario.recording.add_sample(scenario.middle, event=1)
    scenario.expect_diagnostic("no-call-graph", "No call graph", "--call-graph dwarf", "flat")


def test_binary_missing(scenario: Scenario, tmp_path: Path) -> None:
    scenario.add_library(tmp_path / "gone.so")
    scenario.expect_diagnostic("binary-missing", "Binary missing", "--symbol-path", tmp_path / "gone.so")


def test_binary_rebuilt(scenario: Scenario, tmp_path: Path) -> None:
    library = build_program(tmp_path, "helpers.c", BUILD_ID)
    scenario.recording.add_build_id(library, "12" * 20)
    scenario.add_library(library)
    scenario.expect_diagnostic("binary-rebuilt", "Binary rebuilt since the recording", "Record again", library,
                               f"the build id is {elf.read_build_id(library)[:12]}, but 121212121212 was recorded")


def test_binary_unreadable(scenario: Scenario, tmp_path: Path) -> None:
    (tmp_path / "text.so").write_text("not a library\n" * 10)
    scenario.add_library(tmp_path / "text.so")
    scenario.expect_diagnostic("binary-unreadable", "Binary unreadable", "intact copy", tmp_path / "text.so",
                               "it is not an ELF file, or its header is damaged")


def test_no_debug_information_counts_a_sample_once(scenario: Scenario, tmp_path: Path) -> None:
    library = build_program(tmp_path, "frameless.c", "-g0", "-fno-omit-frame-pointer")
    elf.map_binary(scenario.recording, library, base=LIBRARY_BASE)
    inside = LIBRARY_BASE + elf.find_return_addresses(library, "middle")[-1]
    scenario.add_samples(scenario.middle, inside, inside, scenario.main, scenario.start)
    scenario.expect_diagnostic("no-debug-info", "No debug information", "`-g`", library)


@pytest.mark.parametrize("text, detail", [(0, "the kernel’s address was hidden from perf"),
                                          (2**64 - 2**31, "the recorded kernel is not the one that runs here")])
def test_kernel_symbols(text: int, detail: str, scenario: Scenario) -> None:
    scenario.recording.add_build_id("[kernel.kallsyms]", "ab" * 20, perf_file.KERNEL)
    scenario.recording.add_mmap("[kernel.kallsyms]_text", text, 0x1000000, text, pid=-1, misc=perf_file.KERNEL)
    scenario.recording.add_sample(2**64 - 2**31, [perf_file.CONTEXT_KERNEL, 2**64 - 2**31], misc=perf_file.KERNEL)
    scenario.expect_diagnostic("kernel-symbols", "Kernel symbols hidden or missing", "kptr_restrict=0",
                               "[kernel.kallsyms]", detail)


def test_jit_symbols(scenario: Scenario) -> None:
    pid = 2**22 + 1  # Above PID_MAX_LIMIT, so no real perf map has this pid.
    scenario.recording.add_fork(1, pid)
    scenario.recording.add_mmap("//anon", LIBRARY_BASE, 0x1000, pid=pid)
    scenario.recording.add_sample(LIBRARY_BASE, [perf_file.CONTEXT_USER, LIBRARY_BASE, scenario.main, scenario.start],
                                  pid=pid)
    scenario.expect_diagnostic("jit-symbols", "No names for generated code", "--perf-basic-prof",
                               f"/tmp/perf-{pid}.map", "not found")


def test_unmapped_code(scenario: Scenario) -> None:
    scenario.add_samples(LIBRARY_BASE, scenario.main, scenario.start)
    scenario.expect_diagnostic("unmapped-code", "Addresses outside any known binary", "-m 16M")


def test_chain_truncated(scenario: Scenario) -> None:
    scenario.add_samples(*[scenario.middle] * 127)
    scenario.expect_diagnostic("chain-truncated", "Truncated call chains", "perf_event_max_stack")


def test_caller_skipped(scenario: Scenario) -> None:
    scenario.add_samples(scenario.leaf, scenario.main, scenario.start)
    scenario.expect_diagnostic("caller-skipped", "Frame-pointer chains skip callers", "-mno-omit-leaf-frame-pointer")


def test_chain_broken(scenario: Scenario) -> None:
    scenario.add_samples(scenario.leaf, 0x1234)
    scenario.expect_diagnostic("chain-broken", "Broken frame-pointer chains", "-fno-omit-frame-pointer")


@pytest.mark.parametrize("architecture, detail", [("x86_64", "no unwind information or frame pointer leads further"),
                                                  ("riscv64", "only x86-64 and AArch64 code is unwound")])
def test_unwinding_failed(architecture: str, detail: str, binary: Path, tmp_path: Path) -> None:
    scenario = Scenario(binary, tmp_path, make_dwarf_event(), architecture=architecture)
    scenario.recording.add_sample(scenario.leaf, event=1, registers=[0x1000] * 8 + [scenario.leaf] + [0] * 11,
                                  stack=scenario.recording.pack_words(0x1234))
    scenario.expect_diagnostic("unwinding-failed", "Stacks that cannot be unwound", "unwind-tables", None, detail)
    assert cli.fold_names(scenario.path, "--event", "dwarf") == {("app", "[callers unknown]", "leaf"): 1}


@pytest.mark.parametrize("valid_count, is_serious", [(19, True), (20, False)])
def test_diagnostic_is_serious_from_one_sample_in_twenty(valid_count: int, is_serious: bool,
                                                         scenario: Scenario) -> None:
    scenario.add_samples(scenario.middle, scenario.main, scenario.start, count=valid_count - 3)
    scenario.add_samples(scenario.leaf, scenario.main, scenario.start)
    assert scenario.read_diagnostics()["caller-skipped"]["serious"] == is_serious
    assert ("skip callers" in cli.run_command("top", scenario.path).stderr) == is_serious


@pytest.mark.parametrize("flags, kind, title", [("--call-graph dwarf", "stack-truncated", "Truncated stacks"),
                                                ("-g", "chain-truncated", "Truncated call chains")])
def test_deep_stacks_share_one_truncated_root(flags: str, kind: str, title: str, tmp_path: Path) -> None:
    recording = faults.record_faults(build_program(tmp_path, "deep.c", "-fno-omit-frame-pointer"), flags=flags)
    stacks = faults.fold_stores(recording)
    assert sorted((stack[1].name == "[truncated]", count) for stack, count in stacks.items()) == [
        (False, 5), (True, 15)]
    diagnostic = cli.read_diagnostics(recording)[kind]
    total = faults.count_perf_leaves(recording).total()
    # Stack growth and the dynamic linker's deep frames can add truncated samples.
    assert 15 <= diagnostic["count"] <= total - 5
    assert diagnostic["message"] == f"{title}: {100 * diagnostic['count'] / total:.1f}% of samples"
    assert "dwarf,32768" in diagnostic["cure"]


def test_remedy_for_truncated_stacks_works(tmp_path: Path) -> None:
    recording = faults.record_faults(build_program(tmp_path, "deep.c"), flags="--call-graph dwarf,32768")
    assert faults.fold_stores_from_main(recording) == {("main", "descend"): 5, ("main", *["descend"] * 200): 15}


def test_startup_code_without_debug_information_does_not_affect_its_callees(tmp_path: Path) -> None:
    """Compilers generate such code, for example the C `main` of a Rust program."""
    run_tool("gcc", "-O2", "-fno-omit-frame-pointer", "-c", "-xc", "-Dmiddle=unused", "-Dleaf=spare",
             PROGRAMS / "frameless.c", "-o", tmp_path / "plain.o")
    scenario = Scenario(build_program(tmp_path, "frameless.c", "-fno-omit-frame-pointer", "-Dmain=other", "plain.o"),
                        tmp_path)
    scenario.add_samples(scenario.main, scenario.start)
    scenario.expect_diagnostic("no-debug-info", "No debug information", "`-g`", scenario.binary)


def test_real_recording_has_no_serious_diagnostic(tmp_path: Path) -> None:
    binary = build_program(tmp_path, "spin.c")
    recording = record_command(tmp_path / "perf.data", binary, flags="--no-bpf-event --call-graph dwarf -F 499")
    assert [kind for kind, diagnostic in cli.read_diagnostics(recording).items() if diagnostic["serious"]] == []
    assert faults.trim_to_frame(cli.fold_stacks(recording))
