"""Which events, functions and commands of two profiles a comparison takes for the same."""

import json
from pathlib import Path

import pytest

from support import cli, perf_file as pf, perf_map_recording, pprof_file, programs
from support.perf_map_recording import MAIN, WORK, make_callchain


def read_rows(*arguments: object) -> list[dict]:
    return json.loads(cli.run_command("diff", "--json", "--limit", 0, *arguments).stdout)["functions"]


def write_recording(path: Path, event_name: str) -> Path:
    is_clock = "clock" in event_name
    file = perf_map_recording.start_recording(path.parent, pf.PerfFile(pf.Event(event_name, type=int(is_clock))))
    file.add_sample(WORK, make_callchain(MAIN, WORK), period=1000)
    return file.write(path)


@pytest.mark.parametrize("first, second, is_same", [
    ("cycles", "cycles:ppp", True), ("cycles:u", "cycles:Pu", True), ("cycles", "cycles:u", True),
    ("cpu-clock", "cpu-clock/freq=999/", True), ("cpu-clock:u", "task-clock:u", True),
    ("cpu_core/cycles/", "cpu_core/cycles,period=9/P", True), ("cycles:u", "cycles:k", False),
    ("cycles", "instructions", False), ("cpu_core/cycles/", "cpu_atom/cycles/", False),
    ("cpu/event=0x3c/", "cpu/event=0xc0/", False), ("sched", "sched:sched_switch", False)])
def test_events_match_in_either_order(tmp_path: Path, first: str, second: str, is_same: bool) -> None:
    paths = write_recording(tmp_path / "first", first), write_recording(tmp_path / "second", second)
    for ordered in paths, paths[::-1]:
        result = cli.run_command("diff", "--symbol-path", tmp_path, *ordered, status=0 if is_same else 2)
        assert ("no event in common" in result.stderr) != is_same


def test_recording_equals_its_pprof_export(tmp_path: Path) -> None:
    # The short processes give samples in the dynamic linker, whose `_start` is one function with the program's.
    script = 'for i in $(seq 100); do env true; done; "$0"'
    binary = programs.build_program(tmp_path, "window-demo.c")
    recording = programs.record_command(tmp_path / "perf.data", "sh", "-c", script, binary)
    cli.run_command("pprof", recording, "-o", tmp_path / "export.pb.gz")
    for ordered in (recording, tmp_path / "export.pb.gz"), (tmp_path / "export.pb.gz", recording):
        rows = read_rows(*ordered)
        assert "main" in [row["name"] for row in rows]
        assert [row["name"] for row in rows if row["before"] != row["after"]] == []


def test_static_functions_of_one_build_stay_apart(tmp_path: Path, build_id_flag: str) -> None:
    second = programs.build_program(tmp_path, "namesakes.c", "-c", "-DSECOND_FILE", name="second.o")
    binary = programs.build_program(tmp_path, "namesakes.c", second, build_id_flag)
    before = programs.record_command(tmp_path / "before.data", binary)
    after = programs.record_command(tmp_path / "after.data", binary, "second")
    assert sorted((Path(row["file"]).name, row["before"] > 0, row["after"] > 0) for row in read_rows(before, after)
                  if row["name"] == "work") == [("namesakes.c", True, False), ("second.c", False, True)]


def test_renamed_program_with_a_named_thread_is_no_change(tmp_path: Path) -> None:
    for name in "app-old", "app-new":
        file = perf_map_recording.start_recording(tmp_path)
        file.add_comm(name)
        file.add_comm("worker", tid=2)
        file.add_sample(WORK, make_callchain(MAIN, WORK), period=3)
        file.add_sample(WORK, make_callchain(WORK), tid=2, period=5)
        file.write(tmp_path / name)
    output = cli.run_command("fold", "--symbol-path", tmp_path, tmp_path / "app-old", tmp_path / "app-new").stdout
    assert output == "app-new;main_[j];work_[j] 3 3\nworker;work_[j] 5 5\n"


def test_function_with_lines_in_two_files_stays_one_in_pprof(tmp_path: Path) -> None:
    (tmp_path / "body.inc").write_text("for (long i = 0; i < 30000000; i++) sink += 2;\n")
    (source := tmp_path / "app.c").write_text(
        'volatile long sink;\nint main(void) {\nfor (long i = 0; i < 30000000; i++) sink++;\n#include "body.inc"\n}\n')
    recording = programs.record_command(tmp_path / "perf.data", programs.build_program(tmp_path, str(source)))
    cli.run_command("pprof", recording, "-o", export := tmp_path / "export.pb.gz")
    files = {Path(stack[-1].path).name for stack in cli.fold_stacks(export) if stack[-1].name == "main"}
    assert files == {"app.c", "body.inc"}
    (row,) = [row for row in read_rows(recording, export) if row["name"] == "main"]
    assert row["before"] == row["after"] and row["line"] == 2


def test_namesakes_without_debug_information_match_by_module(tmp_path: Path) -> None:
    weights = {"/bin/as": 3, "/bin/cc1": 50}
    for name, modules in ("before", list(weights)), ("after", list(weights)[::-1]):
        file = pprof_file.PprofFile("samples/count")
        for module in modules:
            file.add_sample([file.add_location(("main", "", 0), mapping=file.add_mapping(module))], weights[module])
        (tmp_path / name).write_bytes(file.to_bytes())
    assert {row["module"]: (row["before"], row["after"]) for row in read_rows(tmp_path / "before", tmp_path / "after")
            } == {"/bin/as": (3, 3), "/bin/cc1": (50, 50)}
