"""Comparing builds that inline differently."""

import csv
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest
from support import cli, elf, faults
from support.requirements import require_rust
from support.perf_file import PerfFile
from support.programs import CLANGXX, PROGRAMS, build_program, record_command, run_tool

SVG = "{http://www.w3.org/2000/svg}"
RUNS = """volatile unsigned sink;
__attribute__((noipa)) void work(void) { for (unsigned i = 0; i < 20000000; i++) sink += i; }
static inline void detour(void) { work(); sink = 0; }
__attribute__((noipa)) void choose(int is_rare) { if (is_rare) detour(); else work(); }
int main(int argc, char **argv) { choose(argc > 1); return 0; }
"""


@pytest.fixture(scope="module")
def rust_builds(tmp_path_factory: pytest.TempPathFactory) -> list[Path]:
    require_rust()
    directory = tmp_path_factory.mktemp("rust")
    for lto in "off", "fat":
        run_tool("rustc", "-O", "-g", f"-Clto={lto}", PROGRAMS / "decisions.rs", "-o", lto, cwd=directory)
    return [record_command(directory / f"{lto}.data", directory / lto) for lto in ("off", "fat")]


def write_profiles(directory: Path, before: str, after: str) -> tuple[Path, Path]:
    (directory / "before.folded").write_text(before)
    (directory / "after.folded").write_text(after)
    return directory / "before.folded", directory / "after.folded"


def read_diff(*arguments: object) -> dict[str, dict[str, Any]]:
    return {row["name"]: row for row in json.loads(cli.run_command("diff", "--json", *arguments).stdout)["functions"]}


def render_labels(*arguments: object) -> list[list[str]]:
    """Returns, for each rendered bar, the parts of its label followed by the weight line of its title."""
    svg = ElementTree.fromstring(cli.run_command("render", "-o", "-", "--width", 8000, *arguments).stdout)
    return [[*(str(text.text) for text in bar.iter(f"{SVG}text")), bar.findtext(f"{SVG}title", "").split("\n")[1]]
            for bar in svg.iter(f"{SVG}g")]


@pytest.mark.parametrize("options", [[], ["--bottom-up"], ["--no-inlined"]])
def test_function_that_is_no_longer_inlined_is_one_marked_bar(tmp_path: Path, options: list[str]) -> None:
    files = write_profiles(tmp_path, "main;f_[i];leaf 40\nmain;g 30\nmain;h_[i] 9\n",
                           "main;f;leaf 50\nmain;g_[i] 15\nmain;h_[i] 9\n")
    assert sorted(bar for bar in render_labels(*files, *options) if bar[0] in ("f", "g", "leaf")) == [
        ["f", "[inlined → called]", "40 samples → 50 samples (+25%)"],
        ["g", "[called → inlined]", "30 samples → 15 samples (−50%)"], ["leaf", "40 samples → 50 samples (+25%)"]]
    assert {name: row["inlining"] for name, row in read_diff(*files, *options).items() if row["inlining"]} == {
        "f": "now_called", "g": "now_inlined"}


def test_text_and_csv_include_the_inlining_change(tmp_path: Path) -> None:
    files = write_profiles(tmp_path, "main;f_[i] 4\nmain;h_[i] 1\n", "main;f 5\nmain;h_[i] 1\n")
    assert [line.split("  ")[-2:] for line in cli.run_command("diff", *files).stdout.splitlines() if "[" in line] == [
        ["f", "[inlined → called]"]]
    assert {
        row["function"]: row["inlining"]
        for row in csv.DictReader(cli.run_command("diff", "--csv", *files).stdout.split())
    } == {"f": "now_called", "h": "", "main": ""}
    row = read_diff(*files)["f"]
    assert (row["inlined_share_before"], row["inlined_share_after"]) == (1, 0)


@pytest.mark.parametrize("before, after, mark", [
    ("a;f_[i] 1\nb;f_[i] 99\n", "a;f 1\nb;f_[i] 99\n", "partly_now_called"),
    ("a;f_[i] 5\nb;f 5\n", "a;f 5\nb;f_[i] 5\n", "both_ways"),
    ("a;f_[i] 90\nb;f 10\n", "a;f_[i] 10\nb;f 90\n", None),  # only the weight moved between callers
    ("a;f_[i] 60\na;f 40\n", "a;f_[i] 50\na;f 50\n", None),
    ("a;b_[i];f_[i] 5\n", "a;f 5\na;c_[i] 1\n", "now_called"),  # b now ends in a jump to f
    ("a;f_[i] 5\n", "a;f 5\n", None),  # without any mark, the status is unknown
])
def test_inlining_change_classification(tmp_path: Path, before: str, after: str, mark: str | None) -> None:
    assert read_diff(*write_profiles(tmp_path, before, after))["f"]["inlining"] == mark


def test_unchanged_copies_stay_distinct_and_unknown_ones_are_merged(tmp_path: Path) -> None:
    both = "a;f_[i] 60\na;f 40\n"
    assert [bar[-1] for bar in render_labels(*write_profiles(tmp_path, both, both)) if bar[0] == "f"] == [
        "40 samples → 40 samples (same)", "60 samples → 60 samples (same)"]
    assert [bar[-1] for bar in render_labels(*write_profiles(tmp_path, both, "a;f 50\n")) if bar[0] == "f"] == [
        "100 samples → 50 samples (−50%)"]


@pytest.mark.parametrize("compiler", ["g++", CLANGXX])
def test_build_without_inlining_has_the_same_helpers(tmp_path: Path, compiler: str, build_id_flag: str) -> None:
    paths = []
    for name, flag in ("inlined", "-O2"), ("called", "-fno-inline"):
        binary = build_program(tmp_path, "wrappers.cpp", flag, build_id_flag, compiler=compiler, name=name)
        paths.append(record_command(tmp_path / f"{name}.data", binary))
    rows = read_diff(*paths)
    for part in "scramble", "process_values::", "std::__count_if":
        (row,) = [row for name, row in rows.items() if part in name.split("<")[0] and row["before"]]
        assert row["after"] > 0 and row["inlining"] == "now_called"
    assert rows["process_values"]["inlining"] is None
    # Without inlining, process_values and std::count_if end in tail calls, so they are on no recorded stack.
    assert "process_values" not in {row["name"] for row in cli.read_top_functions(paths[1])}
    (wrapper,) = [row for name, row in rows.items() if name.startswith("std::count_if")]
    assert rows["process_values"]["after"] == wrapper["after"] == row["after"]
    assert [bar[1] for bar in render_labels(*paths) if bar[0] == "scramble"] == ["[inlined → called]"]


def record_two_builds(directory: Path, source: str, flags: list[list[str]], arguments: list[list[str]],
                      is_same_path: bool, record: Callable[..., Path]) -> list[Path]:
    """Builds and records `source` once for each side, with that side's `flags` and `arguments`.

    With `is_same_path`, both builds run from one path and have one modification time. That path is then removed, and
    each build is found in the directory of its recording.
    """
    recordings = []
    for side, side_flags, side_arguments in zip(("before", "after"), flags, arguments):
        (directory / side).mkdir()
        binary = build_program(directory / side, source, *side_flags, name="app")
        if is_same_path:
            os.utime(binary, (10**9, 10**9))
            binary = Path(shutil.copy2(binary, directory))
        recordings.append(record(directory / side / "perf.data", binary, *side_arguments))
    if is_same_path:
        binary.unlink()
    return recordings


def record_page_faults(output: Path, *command: object) -> Path:
    return faults.record_faults(*command, output=output)


BUILD_PATHS = pytest.mark.parametrize("is_same_path", [False, True], ids=["other-path", "same-path"])


@BUILD_PATHS
def test_tail_call_after_an_indirect_call_does_not_split_the_graph(tmp_path: Path, is_same_path: bool,
                                                                   build_id_flag: str) -> None:
    paths = record_two_builds(tmp_path, "relay.c", [["-fno-inline", build_id_flag], ["-O3", build_id_flag]], [[], []],
                              is_same_path, record_command)
    assert "relay" not in {row["name"] for row in cli.read_top_functions(paths[0])}
    rows = read_diff(*paths)
    assert rows["relay"]["before"] == rows["work"]["before"] > 0 and rows["work"]["inlining"] == "now_inlined"
    assert [bar[0] for bar in render_labels(*paths) if bar[0] in ("relay", "work")] == ["relay", "work"]
    assert [name for name, row in rows.items() if row["is_total_inferred"]] == ["relay"]
    assert "relay.c:10)  [total inferred]" in cli.run_command("diff", *paths).stdout


def test_two_runs_of_one_build_borrow_no_frames(tmp_path: Path, build_id_flag: str) -> None:
    (tmp_path / "runs.c").write_text(RUNS)
    run_tool("gcc", "-O2", "-g", build_id_flag, "runs.c", "-o", "runs", cwd=tmp_path)
    paths = [record_command(tmp_path / f"{count}.data", tmp_path / "runs", *["rare"] * count) for count in (0, 1)]
    rows = read_diff(*paths)
    assert rows["detour"]["before"] == 0 < rows["detour"]["after"] and rows["work"]["before"] > 0


def get_helper_change(paths: list[Path]) -> tuple[float, float, str | None]:
    """Returns the inlined fraction of helper() in two-paths.c on each side, and the reported inlining change."""
    row = read_diff(*paths)["helper"]
    return row["inlined_share_before"], row["inlined_share_after"], row["inlining"]


@pytest.mark.parametrize("is_copy", [False, True], ids=["same-file", "identical-copy"])
def test_two_runs_of_one_build_have_no_inlining_change(tmp_path: Path, is_copy: bool, build_id_flag: str) -> None:
    first = second = build_program(tmp_path, "two-paths.c", build_id_flag)
    if is_copy:
        (tmp_path / "copy").mkdir()
        second = shutil.copy(first, tmp_path / "copy")
    paths = [record_page_faults(tmp_path / "before.data", first),
             record_page_faults(tmp_path / "after.data", second, "call")]
    assert get_helper_change(paths) == (1, 0, None)
    assert "[inlined → called]" not in {text for bar in render_labels(*paths) for text in bar}


@BUILD_PATHS
def test_builds_that_differ_in_one_constant_are_two_builds(tmp_path: Path, is_same_path: bool,
                                                           build_id_flag: str) -> None:
    paths = record_two_builds(tmp_path, "two-paths.c", [[f"-DFAULT_COUNT={count}", build_id_flag] for count in (5, 6)],
                              [[], ["call"]], is_same_path, record_page_faults)
    assert get_helper_change(paths) == (1, 0, "now_called")


def test_rebuilt_binary_does_not_symbolize_the_earlier_recording(tmp_path: Path, build_id_flag: str) -> None:
    paths = []
    for side, count in ("before", 5), ("after", 6):
        binary = build_program(tmp_path, "two-paths.c", f"-DFAULT_COUNT={count}", build_id_flag)
        paths.append(record_page_faults(tmp_path / f"{side}.data", binary))
    warnings = cli.run_command("diff", *paths).stderr
    assert "Before — Binary rebuilt" in warnings and "After — Binary rebuilt" not in warnings
    row = read_diff(*paths)["helper"]
    assert row["before"] == 0 and row["after"] >= 6


@pytest.mark.parametrize("options", [[], ["--no-inlined"]])
def test_rust_startup_code_does_not_split_the_graph(rust_builds: list[Path], options: list[str]) -> None:
    assert [bar[0] for bar in render_labels(*options, *rust_builds)].count("decisions::hot") == 1


def test_diagnostic_names_its_side_and_its_fraction_of_that_side(tmp_path: Path) -> None:
    binary = build_program(tmp_path, "helpers.c")
    paths = []
    for name, valid_count in ("before", 9), ("after", 1):
        recording = PerfFile()
        elf.map_binary(recording, binary)
        elf.add_callchain_samples(recording, elf.BASE + elf.read_symbols(binary)["main"], count=valid_count)
        recording.add_mmap(f"/gone/{name}.so", 0x1000, 0x1000)
        elf.add_callchain_samples(recording, 0x1100)
        if name == "after":
            recording.add_lost(6)
        paths.append(recording.write(tmp_path / f"{name}.data"))
    warnings = cli.run_command("diff", *paths).stderr
    assert "Before — Binary missing: 10.0% of samples\n    /gone/before.so" in warnings
    assert "After — Binary missing: 50.0% of samples\n    /gone/after.so" in warnings
    assert "After — Lost samples: 75.0% of samples" in warnings and "Before — Lost" not in warnings
