"""Function identity: inlined copies and clones are summed, and distinct functions with equal names are not."""

import collections
from pathlib import Path

import pytest

from support import cli, elf, faults
from support.requirements import require_sample
from support.programs import CLANGXX, PROGRAMS, build_program, find_tagged_line, run_tool

Totals = dict[str, list[int]]


def read_totals(recording: Path, column: str = "total") -> Totals:
    """Returns, for each function name, the sorted `column` weights of the functions with that name."""
    actual = collections.defaultdict(list)
    for row in cli.read_top_functions("--weight", "samples", recording):
        actual[row["name"]].append(row[column])
    return {name: sorted(weights) for name, weights in actual.items()}


@pytest.mark.parametrize("compiler, flags", [("g++", ""), ("g++", "-flto"), ("g++", "-gsplit-dwarf"), (CLANGXX, ""),
                                             (CLANGXX, "-flto -fuse-ld=lld")])
def test_cxx(compiler: str, flags: str, tmp_path: Path) -> None:
    binary = build_program(tmp_path, "identity.cpp", PROGRAMS / "identity-other.cpp", *flags.split(), compiler=compiler)
    rows = cli.read_top_functions("--weight", "samples", faults.record_faults(binary))
    actual = {(row["name"], row["total"]) for row in rows}
    assert actual >= {("overloaded(int)", 4), ("overloaded(double)", 5), ("melted_overload(int)", 6),
                      ("melted_overload(char const*)", 7), ("shapes::Box<char>::fill(int)", 12),
                      ("shapes::Box<short>::fill(int)", 13), ("(anonymous namespace)::Hidden::get(int)", 14),
                      ("(anonymous namespace)::Hidden::get(int) const", 15)}
    assert sorted(total for name, total in actual if name.startswith("apply<")) == [16, 17]
    assert {(Path(row["file"]).name, row["line"], row["total"]) for row in rows if row["name"] == "twin(int)"} == {
        ("identity.cpp", find_tagged_line("identity.cpp", "first twin"), 2),
        ("identity-other.cpp", find_tagged_line("identity-other.cpp", "second twin"), 3)}
    lambdas = [row for row in rows if row["name"].startswith("main::") and "operator()" in row["name"]]
    assert sorted((row["total"], row["inlined_share"]) for row in lambdas) == [
        (8, 0), (9, 0), (10, 1), (11, 1), (16, 0), (17, 0)]
    assert len({row["name"] for row in lambdas}) == 6
    assert {(row["line"], row["total"]) for row in lambdas} >= {
        (find_tagged_line("identity.cpp", "first lambda"), 8), (find_tagged_line("identity.cpp", "second lambda"), 9)}
    assert [(row["total"], row["inlined_share"], row["line"]) for row in rows if row["name"] == "everywhere(int)"] == [
        (2 + 4 + 8, pytest.approx(10 / 14, abs=1e-3), find_tagged_line("identity.h", "everywhere"))]


def test_cxx_without_debug_information(tmp_path: Path) -> None:
    binary = build_program(tmp_path, "identity.cpp", PROGRAMS / "identity-other.cpp", "-g0", compiler="g++")
    assert read_totals(faults.record_faults(binary), "self").items() >= {
        "twin(int)": [2, 3], "overloaded(int)": [4], "overloaded(double)": [5]}.items()


@pytest.mark.parametrize("flags", ["-g0", "-g0 -flto", "-g0 -fuse-ld=lld", "-g"])
def test_clones_are_summed_into_their_original_function(flags: str, tmp_path: Path) -> None:
    (tmp_path / "other.c").write_text((PROGRAMS / "clones.c").read_text())
    run_tool("gcc", "-O3", *flags.split(), "-DOTHER", "-DRARE=10", f"-I{PROGRAMS}", "-c", "other.c", cwd=tmp_path)
    binary = build_program(tmp_path, "clones.c", "-O3", *flags.split(), "-DRARE=2", "other.o")
    assert {name.rstrip(".0123456789").rsplit(".")[-1] for name in elf.read_symbols(binary)} >= {"cold", "constprop"}
    assert read_totals(faults.record_faults(binary)).items() >= {
        "split": [2 + 2, 10 + 10], "specialised": [7 + 14], "exported": [10 + 11]}.items()


@pytest.mark.parametrize("flags", ["", "-Csymbol-mangling-version=v0", "-Clto -Ccodegen-units=1"])
def test_rust(flags: str, tmp_path: Path) -> None:
    run_tool("rustc", "-O", "-g", *flags.split(), PROGRAMS / "identity.rs", cwd=tmp_path)
    recording = faults.record_faults(tmp_path / "identity")
    assert read_totals(recording).items() >= {
        "identity::left::twin": [2], "identity::right::twin": [3], "identity::everywhere": [4 + 5],
        "identity::main::{closure#0}": [6], "identity::main::{closure#1}": [7]}.items()
    assert {(caller.line, frame.line, frame.inlined) for stack in cli.fold_stacks(recording)
            for caller, frame in zip(stack, stack[1:]) if frame.name == "identity::everywhere"} == {
        (find_tagged_line("identity.rs", tag), find_tagged_line("identity.rs", "in everywhere"), tag == "inlined copy")
        for tag in ("inlined copy", "real copy")}


def test_nested_functions_of_gnu_c(tmp_path: Path) -> None:
    stacks = faults.fold_stores(faults.record_faults(build_program(tmp_path, "nested.c")))
    assert faults.trim_to_frame(stacks) == {
        ("main", "first", "first::step"): 2, ("main", "first", "first::step", "first::step::deeper"): 3,
        ("main", "second", "second::step"): 4, ("main", "second", "second::tiny"): 5,
        ("main", "melted", "melted::orphan"): 6}
    assert {frame.name for stack in stacks for frame in stack if frame.inlined} == {"second::tiny", "melted"}


def test_nested_procedures_of_ada(tmp_path: Path) -> None:
    run_tool("gnatmake", "-q", "-g", "-O1", PROGRAMS / "nested.adb", cwd=tmp_path)
    stacks = cli.fold_stacks(faults.record_faults(tmp_path / "nested"))
    assert faults.trim_to_frame(stacks, "main").items() >= {
        ("main", "nested", "nested::first", "nested::first::step"): 3,
        ("main", "nested", "nested::second", "nested::second::step"): 5}.items()
    assert not any(frame.inlined for stack in stacks for frame in stack if frame.name.startswith("nested"))


@pytest.mark.parametrize("flags", ["-gw2", "-gw3"])
def test_nested_procedures_of_pascal(flags: str, tmp_path: Path) -> None:
    run_tool("fpc", flags, f"-FE{tmp_path}", PROGRAMS / "nested.pas")
    stacks = cli.fold_stacks(faults.record_faults(tmp_path / "nested"))
    assert {(stack[-2].name, stack[-1].name, stack[-1].inlined, bool(stack[-1].line)): count
            for stack, count in stacks.items() if stack[-1].name.endswith("STEP")} == {
        ("FIRST", "FIRST::STEP", False, True): 3, ("SECOND", "SECOND::STEP", False, True): 5}


def test_nested_functions_recorded_elsewhere() -> None:
    stacks = faults.trim_to_frame(cli.fold_stacks(require_sample("samples/gprof/nested-perf.dwarf.perf.data")))
    assert set(stacks) >= {("main", "p2", "p2::step", "p2::step::deeper"), ("main", "p3", "p3::step"),
                           ("main", "melted", "melted::orphan")}
