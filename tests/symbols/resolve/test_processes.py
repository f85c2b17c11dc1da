"""Threads, processes, libraries that are loaded and unloaded, and multiple events."""

import re
from pathlib import Path

from support import cli, faults
from support.programs import BUILD_ID, build_program, run_tool


def build_plugin(directory: Path, name: str, count: int, build_id_flag: str) -> Path:
    return build_program(directory, "plugin.c", "-shared", "-fPIC", f"-DNAME={name}", f"-DCOUNT={count}", build_id_flag,
                         name=f"{name}.so")


def test_thread_fork_and_exec(tmp_path: Path) -> None:
    recording = faults.record_faults(build_program(tmp_path, "processes.c", "-pthread"),
                                     build_program(tmp_path, "helpers.c"))
    stacks = faults.fold_stores(recording)
    assert {(stack[0].name, stack[-1].name) for stack in stacks} == {
        ("worker", "in_thread"), ("processes", "in_child"), ("processes", "main"), ("helpers", "melted"),
        ("helpers", "solid")}
    parent_stacks = {("main",): 6, ("main", "in_child"): 4}
    assert set(faults.trim_to_frame(stacks).items()) == {*parent_stacks.items(), *faults.HELPERS_STACKS.items()}
    assert faults.trim_to_frame(stacks, "in_thread") == {("in_thread",): 2}
    assert not any(stack[1].name in ("[truncated]", "[callers unknown]") for stack in stacks)
    threads = cli.read_info(recording)["threads"]
    assert sorted((thread["name"], thread["pid"] == thread["tid"]) for thread in threads) == [
        ("helpers", True), ("processes", True), ("worker", False)]


def test_libraries_loaded_successively_at_one_address(tmp_path: Path, build_id_flag: str) -> None:
    early, late = build_plugin(tmp_path, "early", 3, build_id_flag), build_plugin(tmp_path, "later", 5, build_id_flag)
    recording = faults.record_faults(build_program(tmp_path, "plugin-host.c"), early, late, early)
    mappings = run_tool("perf", "script", "--show-mmap-events", "-F", "tid", "-i", recording)
    assert len(set(re.findall(r"\[(0x\w+)\(.*r-xp .*/(?:early|later)\.so", mappings))) == 1
    assert faults.fold_stores_from_main(recording) == {("main", "run", "early"): 6, ("main", "run", "later"): 5}


def test_library_replaced_during_the_recording_does_not_symbolize_its_predecessor(tmp_path: Path,
                                                                                  build_id_flag: str) -> None:
    early, late = build_plugin(tmp_path, "early", 3, build_id_flag), build_plugin(tmp_path, "later", 5, build_id_flag)
    recording = faults.record_faults(build_program(tmp_path, "plugin-host.c"), "-r", early, late)
    assert faults.fold_stores_from_main(recording) == {("main", "run", "later"): 5}
    (cause,) = cli.read_diagnostics(recording)["binary-rebuilt"]["causes"]
    assert cause["subject"] == str(early)
    assert cause["detail"] == ("it was replaced during the recording" if build_id_flag == BUILD_ID else
                               "the recording has no build id for it, and this is not the file that was mapped")


def test_with_build_ids_in_its_mappings_a_replaced_library_can_be_supplied(tmp_path: Path) -> None:
    early, late = build_plugin(tmp_path, "early", 3, BUILD_ID), build_plugin(tmp_path, "later", 5, BUILD_ID)
    (tmp_path / "kept").write_bytes(early.read_bytes())
    recording = faults.record_faults(build_program(tmp_path, "plugin-host.c"), "-r", early, late,
                                     flags="--call-graph dwarf --buildid-mmap")
    assert faults.fold_stores_from_main(recording, "--symbol-path", tmp_path / "kept") == {
        ("main", "run", "early"): 3, ("main", "run", "later"): 5}


def test_events_are_never_added_together(tmp_path: Path) -> None:
    recording = faults.record_faults(build_program(tmp_path, "helpers.c"), flags="--call-graph dwarf -e minor-faults:u")
    for choice in "", "--event page-faults", "--event minor-faults:u":
        assert faults.fold_stores_from_main(recording, *choice.split()) == faults.HELPERS_STACKS
