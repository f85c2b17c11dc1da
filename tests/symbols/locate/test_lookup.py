"""The lookup of binaries and debug files, which must accept only the recorded build."""

import lzma
import os
import shutil
from pathlib import Path

import pytest

from support import cli, elf, faults
from support.programs import BUILD_ID, NO_BUILD_ID, PROGRAMS, build_program, run_tool


def build_in_subdirectory(directory: Path, *flags: str) -> Path:
    """Builds `directory`/bin/helpers, so that the binary is not in the directory of its recording."""
    (directory / "bin").mkdir()
    return build_program(directory / "bin", "helpers.c", *flags)


def build_and_record(directory: Path, *flags: str, perf_flags: str = "") -> tuple[Path, Path]:
    """Returns `directory`/bin/helpers and its recording, `directory`/perf.data."""
    binary = build_in_subdirectory(directory, *flags)
    return binary, faults.record_faults(binary, flags=f"--call-graph dwarf {perf_flags}",
                                        output=directory / "perf.data")


def move_file(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return source.rename(target)


def split_off_debug_file(binary: Path) -> Path:
    debug = binary.with_name("helpers.dbg")
    run_tool("objcopy", "--only-keep-debug", binary, debug)
    run_tool("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", binary)
    return debug


def rebuild_differently(binary: Path, *flags: str) -> None:
    build_program(binary.parent, "helpers.c", "-Dsolid=stale", "-Dmelted=staler", *flags)


def read_cause_detail(recording: Path, kind: str, binary: Path, *options: object) -> str | None:
    (detail,) = [part["detail"] for part in cli.read_diagnostics(recording, *options)[kind]["causes"]
                 if part["subject"] == str(binary)]
    return None if detail is None else str(detail)


def read_function_names(recording: Path, *options: object) -> set[str]:
    return {name for stack in cli.fold_names(recording, *options) for name in stack}


def expand_path(template: str, binary: Path) -> str:
    """Substitutes the path of `binary`, its directory, and its build id as `.build-id` directories spell it."""
    build_id = elf.find_build_id(binary) or ""
    return template.format(path=binary, directory=binary.parent, id=f"{build_id[:2]}/{build_id[2:]}")


def cross_with_build_ids(both: list[tuple[str, str]], by_build_id: list[tuple[str, str]]) -> list[tuple[str, ...]]:
    """Appends a linker flag to each case: either flag for `both`, and only BUILD_ID for `by_build_id`."""
    return [*((*case, BUILD_ID) for case in both + by_build_id), *((*case, NO_BUILD_ID) for case in both)]


@pytest.mark.parametrize("destination, options, flag", cross_with_build_ids(
    both=[("kept/helpers", "--symbol-path kept"), ("kept/{path}", "--symbol-path kept"),
          ("root/{path}", "--sysroot root")],
    by_build_id=[("helpers", ""), ("kept/renamed", "--symbol-path kept/renamed"),
                 ("home/.debug/.build-id/{id}/elf", ""), ("kept/.build-id/{id}", "--symbol-path kept")]))
def test_binary_that_has_moved(destination: str, options: str, flag: str, tmp_path: Path) -> None:
    binary, recording = build_and_record(tmp_path, flag)
    move_file(binary, tmp_path / expand_path(destination, binary))
    rebuild_differently(binary, flag)
    assert faults.fold_stores_from_main(recording, *options.split(), cwd=tmp_path,
                                        env={"HOME": str(tmp_path / "home")}) == faults.HELPERS_STACKS


def test_missing_binary_is_found_in_the_profile_directory(build_id_flag: str, tmp_path: Path) -> None:
    binary, recording = build_and_record(tmp_path, build_id_flag)
    move_file(binary, tmp_path / binary.name)
    assert faults.fold_stores_from_main(recording) == faults.HELPERS_STACKS


def test_perf_build_id_cache(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HOME", str(tmp_path))
    binary, recording = build_and_record(tmp_path, BUILD_ID)
    run_tool("perf", "buildid-cache", "--add", binary)
    binary.unlink()
    assert faults.fold_stores_from_main(recording) == faults.HELPERS_STACKS


@pytest.mark.parametrize("destination, options, flag", cross_with_build_ids(
    both=[("bin/helpers.dbg", ""), ("bin/.debug/helpers.dbg", ""), ("kept/helpers.dbg", "--symbol-path kept"),
          ("root/usr/lib/debug/{directory}/helpers.dbg", "--sysroot root"),
          ("kept/renamed", "--symbol-path kept/renamed")],
    by_build_id=[("root/usr/lib/debug/.build-id/{id}.debug", "--sysroot root")]))
def test_separate_debug_file(destination: str, options: str, flag: str, tmp_path: Path) -> None:
    binary = build_in_subdirectory(tmp_path, flag)
    debug_file = split_off_debug_file(binary)
    recording = faults.record_faults(binary, output=tmp_path / "perf.data")
    move_file(debug_file, tmp_path / expand_path(destination, binary))
    assert faults.fold_stores_from_main(recording, *options.split(), cwd=tmp_path) == faults.HELPERS_STACKS


def test_binary_stripped_after_recording_is_identified_by_its_build_id(tmp_path: Path) -> None:
    binary, recording = build_and_record(tmp_path, BUILD_ID)
    split_off_debug_file(binary)
    assert faults.fold_stores_from_main(recording) == faults.HELPERS_STACKS


def test_debug_link_accepts_only_its_own_build(build_id_flag: str, tmp_path: Path) -> None:
    binary = build_program(tmp_path, "helpers.c", build_id_flag)
    debug = split_off_debug_file(binary)
    recording = faults.record_faults(binary)
    assert faults.fold_stores_from_main(recording) == faults.HELPERS_STACKS
    build_program(tmp_path, "helpers.c", "-Dsolid=stale", build_id_flag, name=debug.name)
    assert not read_function_names(recording) & {"stale", "melted"}
    assert read_cause_detail(recording, "no-debug-info", binary) is None


@pytest.mark.parametrize("compression", ["none", "zlib"])
def test_dwz(compression: str, build_id_flag: str, tmp_path: Path) -> None:
    binary = build_in_subdirectory(tmp_path, build_id_flag)
    common = tmp_path / "common.debug"
    run_tool("dwz", "-m", common, "-M", "../common.debug", binary, shutil.copy(binary, tmp_path / "sibling"))
    for file in binary, common:
        run_tool("objcopy", f"--compress-debug-sections={compression}", file)
    recording = faults.record_faults(binary, output=tmp_path / "perf.data")
    assert faults.fold_stores_from_main(recording) == faults.HELPERS_STACKS
    common.unlink()
    assert read_cause_detail(recording, "no-debug-info", binary) == "its shared debug file ../common.debug is missing"
    assert {"main", "solid"} <= read_function_names(recording)


def test_mini_debug_info(build_id_flag: str, tmp_path: Path) -> None:
    binary = build_program(tmp_path, "identity.cpp", PROGRAMS / "identity-other.cpp", build_id_flag, compiler="g++")
    run_tool("objcopy", "--only-keep-debug", binary, "mini", cwd=tmp_path)
    run_tool("objcopy", "--strip-all", "--wildcard", "--keep-symbol=_Z*", "mini", cwd=tmp_path)
    (tmp_path / "mini.xz").write_bytes(lzma.compress((tmp_path / "mini").read_bytes()))
    run_tool("objcopy", "--strip-all", "--add-section", ".gnu_debugdata=mini.xz", binary, cwd=tmp_path)
    recording = faults.record_faults(binary)
    rows = {(row["name"], row["self"]) for row in cli.read_top_functions("--weight", "samples", recording)}
    assert rows >= {("twin(int)", 2), ("twin(int)", 3), ("overloaded(double)", 5)}


def test_stripped_binary_unwinds_and_keeps_functions_distinct(build_id_flag: str, tmp_path: Path) -> None:
    binary = build_program(tmp_path, "helpers.c", build_id_flag)
    main, solid = (f"[unknown helpers+{elf.read_symbols(binary)[name]:#x}]" for name in ("main", "solid"))
    run_tool("strip", binary)
    recording = faults.record_faults(binary)
    assert faults.trim_to_frame(cli.fold_stacks(recording), main).items() >= {(main,): 10, (main, solid): 16}.items()


@pytest.mark.parametrize("flags", [[], ["-gz"]])
def test_split_dwarf_is_found_after_moving_with_its_binary(flags: list[str], build_id_flag: str,
                                                           tmp_path: Path) -> None:
    directory = tmp_path / "bin"
    directory.mkdir()
    run_tool("gcc", "-O2", "-g", "-gsplit-dwarf", *flags, build_id_flag, PROGRAMS / "helpers.c", "-o", "helpers",
             cwd=directory)
    recording = faults.record_faults(directory / "helpers", output=tmp_path / "perf.data")
    directory.rename(tmp_path / "moved")
    assert faults.fold_stores_from_main(recording, "--symbol-path", tmp_path / "moved") == faults.HELPERS_STACKS


def test_missing_split_dwarf_leaves_names_and_lines(tmp_path: Path) -> None:
    binary, recording = build_and_record(tmp_path, "-gsplit-dwarf")
    (split,) = binary.parent.glob("*.dwo")
    split.unlink()
    assert faults.trim_to_frame(cli.fold_stacks(recording))["main", "solid"] == 16
    assert f"{split.name} is missing" in str(read_cause_detail(recording, "no-debug-info", binary))


@pytest.mark.parametrize("perf_flags", ["", "--buildid-mmap"])
def test_rebuilt_binary_is_never_used(perf_flags: str, tmp_path: Path) -> None:
    binary, recording = build_and_record(tmp_path, BUILD_ID, perf_flags=perf_flags)
    old = elf.read_build_id(binary)
    rebuild_differently(binary, BUILD_ID)
    assert not read_function_names(recording, "--symbol-path", binary) & {"stale", "staler", "main"}
    assert read_cause_detail(recording, "binary-rebuilt", binary) == (
        f"the build id is {elf.read_build_id(binary)[:12]}, but {old[:12]} was recorded")


@pytest.mark.parametrize("flags, perf_flags", [([NO_BUILD_ID], ""), ([BUILD_ID], "--no-buildid")])
@pytest.mark.parametrize("change", ["relinked", "overwritten", "older file moved in", "beside the profile"])
def test_rebuilt_binary_is_never_used_without_a_recorded_build_id(change: str, flags: list[str], perf_flags: str,
                                                                  tmp_path: Path) -> None:
    other = build_program(tmp_path, "helpers.c", "-Dsolid=stale", *flags, name="other")
    binary, recording = build_and_record(tmp_path, *flags, perf_flags=perf_flags)
    assert faults.fold_stores_from_main(recording) == faults.HELPERS_STACKS
    if change == "relinked":
        rebuild_differently(binary, *flags)
    elif change == "overwritten":
        binary.write_bytes(other.read_bytes())
    elif change == "older file moved in":
        other.rename(binary)
    else:
        binary.unlink()
        shutil.copy(other, tmp_path / binary.name)
    assert not read_function_names(recording) & {"stale", "main"}
    assert "the recording has no build id for it" in str(read_cause_detail(recording, "binary-rebuilt", binary))


def test_without_a_build_id_a_copy_in_the_symbol_path_is_trusted(tmp_path: Path) -> None:
    binary, recording = build_and_record(tmp_path, NO_BUILD_ID)
    (tmp_path / "kept").mkdir()
    shutil.copy(binary, tmp_path / "kept")
    rebuild_differently(binary, NO_BUILD_ID)
    assert faults.fold_stores_from_main(recording, "--symbol-path", tmp_path / "kept") == faults.HELPERS_STACKS


@pytest.mark.parametrize("kind", ["pipe", "device", "directory"])
def test_recorded_path_that_is_no_longer_a_file(kind: str, build_id_flag: str, tmp_path: Path) -> None:
    binary, recording = build_and_record(tmp_path, build_id_flag)
    binary.unlink()
    if kind == "device":
        binary.symlink_to("/dev/zero")
    elif kind == "pipe":
        os.mkfifo(binary)
    else:
        binary.mkdir()
    assert read_cause_detail(recording, "binary-unreadable",
                             binary) == "it is a folder, pipe or device, not a regular file"


@pytest.mark.parametrize("kind", ["debug link", "split", "dwz"])
def test_debug_file_that_is_now_a_pipe(kind: str, build_id_flag: str, tmp_path: Path) -> None:
    binary = build_in_subdirectory(tmp_path, build_id_flag, *["-gsplit-dwarf"] * (kind == "split"))
    if kind == "dwz":
        debug = tmp_path / "common.debug"
        run_tool("dwz", "-m", debug, binary, shutil.copy(binary, tmp_path / "sibling"))
    else:
        debug = next(binary.parent.glob("*.dwo")) if kind == "split" else split_off_debug_file(binary)
    recording = faults.record_faults(binary, output=tmp_path / "perf.data")
    debug.unlink()
    os.mkfifo(debug)
    assert str(binary) in [part["subject"] for part in cli.read_diagnostics(recording)["no-debug-info"]["causes"]]
