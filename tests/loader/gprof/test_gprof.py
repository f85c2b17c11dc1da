"""gmon.out, compared with gprof's reports and with call counts that follow from the source."""

import collections
import re
import shutil
from pathlib import Path

import pytest
from support import cli
from support.gmon_file import Gmon, write_counted_profile
from support.requirements import require_sample
from support.programs import build_program, find_tagged_line, run_tool

TICK = 10_000_000


@pytest.mark.parametrize("flags", ["-O2", "-O0 -no-pie"])
def test_time_is_distributed_by_call_counts_to_call_lines(tmp_path: Path, flags: str) -> None:
    profile = write_counted_profile(tmp_path, *flags.split())
    assert cli.fold_names(profile) == {("main", "often", "wrapper", "shared"): 30 * TICK,
                                       ("main", "seldom", "shared"): 10 * TICK, ("main", "ping", "pong"): 8 * TICK}
    stack = max(cli.fold_stacks(profile), key=len)
    assert [(frame.line, frame.inlined) for frame in stack[1:3]] == [
        (find_tagged_line("counted.c", "in often"), False), (find_tagged_line("counted.c", "in wrapper"), True)]
    calls = {row["name"]: row["calls"] for row in cli.read_top_functions(profile)}
    assert (calls["shared"], calls["ping"], calls["pong"]) == (40, 5, 4)
    assert cli.read_info(profile)["samples"] == 48
    assert "Callers estimated" in cli.run_command("render", profile, "-o", "-").stdout


def test_program_is_never_guessed(tmp_path: Path, build_id_flag: str) -> None:
    profile = write_counted_profile(tmp_path, build_id_flag)
    (tmp_path / "away").mkdir()
    recorded_binary = shutil.move(tmp_path / "counted", tmp_path / "away")
    other = build_program(tmp_path, "counted.c", "-pg", "-O1", build_id_flag)
    assert "--binary" in cli.run_command("top", profile, status=1).stderr
    assert "not the build" in cli.run_command("top", profile, "--binary", other, status=1).stderr
    assert cli.read_top_functions("-", "--binary", recorded_binary, stdin=profile.read_bytes())[0]["name"] == "shared"
    shutil.copy(recorded_binary, tmp_path / "copy")
    assert cli.read_top_functions(profile)[0]["name"] == "shared"
    build_program(tmp_path, "counted.c", "-pg", "-Wl,--build-id=0x" + "12" * 20, name="twin")
    assert "could have written it" in cli.run_command("top", profile, status=1).stderr


def test_corruption_is_reported(tmp_path: Path) -> None:
    data = write_counted_profile(tmp_path).read_bytes()
    for corrupted, message in (data[:100], "cut short"), (data[:-3], "cut short"), (data + b"\7", "damaged"), (
            Gmon(0, 16, [0] * 4, []).to_bytes(), "no samples"):
        assert message in cli.run_command("top", "-", stdin=corrupted, status=1).stderr


def test_exponential_path_count_preserves_total_time(tmp_path: Path) -> None:
    """Forty levels of two calls each make 2^40 paths."""
    source = ["volatile int sink; void f40(void) { for (int i = 0; i < 9; i++) sink++; }"]
    source += [f"void f{i}(int n) {{ if (n) f{i + 1}({'n' * (i < 39)});\nelse f{i + 1}({'n' * (i < 39)}); }}"
               for i in reversed(range(40))]
    (tmp_path / "wide.c").write_text("\n".join(source) + "\nint main(void) { f0(0); f0(1); }")
    run_tool("gcc", "-g", "-pg", "wide.c", cwd=tmp_path)
    run_tool(tmp_path / "a.out", cwd=tmp_path)
    gmon = Gmon.parse((tmp_path / "gmon.out").read_bytes())
    gmon.bins = [0] * len(gmon.bins)
    gmon.add_hits(int(re.findall(r"(\w+) T f40", run_tool("nm", tmp_path / "a.out"))[0], 16) + 12, 7)
    (tmp_path / "gmon.out").write_bytes(gmon.to_bytes())
    stacks = cli.fold_names(tmp_path / "gmon.out")
    assert sum(stacks.values()) == 7 * TICK and {stack[0] for stack in stacks} <= {"main", "[other callers]"}


def test_nested_functions_have_the_times_that_gprof_gets_wrong() -> None:
    names = {"step.0": "p2::step", "step.2": "p3::step", "deeper.1": "p2::step::deeper", "orphan.4": "melted::orphan"}
    report = require_sample("samples/gprof/nested-O2.gprof-after-rename.txt").read_text()
    expected = {names.get(name, name): (round(100 * float(seconds)) * TICK, int(calls))
                for seconds, calls, name in re.findall(r"(?m)^ *\S+ +\S+ +([\d.]+) +(\d+) +\S+ +\S+ +(\S+)$", report)}
    rows = cli.read_top_functions(require_sample("samples/gprof/nested-O2.gmon.out"), "--no-inlined")
    assert {row["name"]: (row["self"], row["calls"]) for row in rows if row["self"]} == expected


@pytest.mark.parametrize("program", ["nested-O0", "nested-O0-nopie", "nested-O2"])
def test_line_weights_match_gprof(program: str) -> None:
    expected: collections.Counter[int | None] = collections.Counter()
    report = require_sample(f"samples/gprof/{program}.gprof-l.txt").read_text().split("Call graph")[0]
    for percent, line in re.findall(r"(?m)^ *([\d.]+) .*\(nested.c:(\d+) @", report):
        expected[int(line)] += round(100 * float(percent))
    actual: collections.Counter[int | None] = collections.Counter()
    for stack, weight in cli.fold_stacks(require_sample(f"samples/gprof/{program}.gmon.out")).items():
        actual[stack[-1].line] += weight
    for number in actual | expected:
        assert actual[number] / actual.total() == pytest.approx(expected[number] / expected.total(), abs=0.002), number


@pytest.mark.parametrize("program, outer, inner", [
    ("nest_ada-O0", "nest_ada::outer", "nest_ada::outer::inner"),
    ("nest_ada-O2", "nest_ada::outer", "nest_ada::outer::inner"), ("nestpas-pg", "OUTER", "OUTER::INNER")])
def test_nested_procedures_of_ada_and_pascal(program: str, outer: str, inner: str) -> None:
    stacks = cli.fold_names(require_sample(f"samples/gprof/{program}.gmon.out"))
    assert any(stack[-2:] == (outer, inner) for stack in stacks)
    assert all(len(set(stack)) == len(stack) for stack in stacks)
