"""Comparisons of two profiles, checked against sums of the input and against inferno's results."""

import csv
import json
from pathlib import Path

import pytest

from support import cli, perf_file as pf, programs
from support.requirements import require_sample

BEFORE = "main (a.c:1);steady (a.c:10) 50\nmain (a.c:2);slower (a.c:20) 30\nmain (a.c:3);gone (a.c:30) 20\n"
AFTER = "main (a.c:6);steady (a.c:15) 50\nmain (a.c:7);slower (a.c:25) 45\nmain (a.c:8);fresh (a.c:40) 5\n"


def write_profiles(directory: Path, before: str = BEFORE, after: str = AFTER) -> tuple[Path, Path]:
    (directory / "before").write_text(before)
    (directory / "after").write_text(after)
    return directory / "before", directory / "after"


def read_changes(*arguments: object) -> list[tuple[str, float, float]]:
    report = json.loads(cli.run_command("diff", "--json", *arguments).stdout)
    return [(row["name"], row["before"], row["after"]) for row in report["functions"]]


def test_json_and_csv_list_growth_first(tmp_path: Path) -> None:
    expected = [("slower", 30, 45), ("fresh", 0, 5), ("steady", 50, 50), ("main", 100, 100), ("gone", 20, 0)]
    assert read_changes(*write_profiles(tmp_path)) == expected
    rows = csv.DictReader(cli.run_command("diff", "--csv", *write_profiles(tmp_path)).stdout.splitlines())
    assert [(row["function"], int(row["total_before"]), int(row["total_after"])) for row in rows] == expected


def test_text_names_each_change_and_puts_the_largest_first(tmp_path: Path) -> None:
    lines = cli.run_command("diff", *write_profiles(tmp_path)).stdout.splitlines()
    assert lines[0] == "samples: 100 samples → 100 samples (same)"
    assert [line.split()[-2:] for line in lines[3:]] == [
        ["vanished", "gone"], ["+50%", "slower"], ["new", "fresh"], ["same", "steady"], ["same", "main"]]


def test_normalization_compares_fractions(tmp_path: Path) -> None:
    paths = write_profiles(tmp_path, "main;a 10\nmain;b 30\n", "main;a 100\nmain;b 100\n")
    assert cli.run_command("diff", "--normalise", *paths).stdout.splitlines()[3].split() == \
        "+25.0 pp +25.0 pp 25.0% 50.0% +100% a".split()
    assert read_changes("--normalise", *paths) == [("a", 10, 100), ("main", 40, 200), ("b", 30, 100)]
    cli.run_command("diff", "--normalise", "--fail-above", "25", *paths)
    cli.run_command("diff", "--normalise", "--fail-above", "24", *paths, status=3)


@pytest.mark.parametrize("limit, status", [("15", 0), ("14.9%", 3), ("0", 3), ("-1", 2), ("much", 2)])
def test_fail_above(tmp_path: Path, limit: str, status: int) -> None:
    result = cli.run_command("diff", "--json", f"--fail-above={limit}", *write_profiles(tmp_path), status=status)
    assert ("slower grew by 15.0%" in result.stderr) == (status == 3)
    assert status == 2 or json.loads(result.stdout)["after"] == 100


def test_fail_above_detects_distributed_growth(tmp_path: Path) -> None:
    paths = write_profiles(tmp_path, "a 50\nb 50\n", "a 54\nb 54\n")
    assert "The whole grew by 8.0%" in cli.run_command("diff", "--fail-above", "5", *paths, status=3).stderr


@pytest.mark.parametrize("text, expected", [
    ("a 1 2\nb 4 0\n", [("a", 1, 2), ("b", 4, 0)]),
    ("a 1 2.5\nb 4 1\n", [("a", 1, 2.5), ("b", 4, 1)]),
    ("a 1.25 2\nb 4 1\n", [("a", 1.25, 2), ("b", 4, 1)]),
    ("a 1e-8 2\nb 4 1\n", [("a", 1e-8, 2), ("b", 4, 1)]),
    ("a 0.75 10000000000000000000\nb 4 1\n", [("a", 1, 1e19), ("b", 4, 1)])])
def test_two_counts_per_line(tmp_path: Path, text: str, expected: list[tuple[str, float, float]]) -> None:
    assert read_changes(write_profiles(tmp_path, text)[0]) == expected


def test_two_files_with_different_decimals(tmp_path: Path) -> None:
    assert cli.run_command("fold", *write_profiles(tmp_path, "a 0.25\nb 1\n", "a 3\n")).stdout == "a 0.25 3\nb 1 0\n"


def test_agrees_with_inferno() -> None:
    directory = require_sample("public/inferno/diff-folded")
    paths, joined = (directory / "before.txt", directory / "after.txt"), directory / "results" / "default.txt"
    expected = sorted(joined.read_text().splitlines())
    assert cli.run_command("fold", *paths).stdout.splitlines() == expected
    assert cli.run_command("fold", joined).stdout.splitlines() == expected
    assert sorted(read_changes(joined)) == sorted(read_changes(*paths))


@pytest.mark.parametrize("root, extra", [("old", "f (old/a/mod.rs:1) 9\n"), ("new", "")])
def test_files_with_equal_base_names_stay_distinct(tmp_path: Path, root: str, extra: str) -> None:
    paths = write_profiles(tmp_path, "f (old/b/mod.rs:1) 1\nf (old/c/mod.rs:1) 2\n",
                           f"{extra}f ({root}/c/mod.rs:5) 2\nf ({root}/b/mod.rs:5) 1\n")
    assert sorted(read_changes(*paths)) == [("f", 0, 9)] * bool(extra) + [("f", 1, 1), ("f", 2, 2)]


@pytest.mark.parametrize("options", [[], ["--time", "1,2", "after"], ["--thread", "1", "after"]])
def test_usage_errors(tmp_path: Path, options: list[str]) -> None:
    write_profiles(tmp_path)
    assert cli.run_command("diff", "before", *options, cwd=tmp_path, status=2).stdout == ""


FIRST = """static int helper(int x) { return x + 1; }
int other(int);
int main(int count, char **) {
  auto one = [](int x) { return x * 2; };
  auto two = [](int x) { return x * 3; };
  return one(count) + two(count) + helper(count) + other(count);
}
"""
SECOND = "static int helper(int x) { return x - 1; }\nint other(int x) { return helper(x); }\n"


def sample_each_function(directory: Path, name: str, shift: int, build_id_flag: str,
                         skipped: int | None = None) -> Path:
    """Builds a binary and writes one synthetic sample in each function, with weights 1, 2, 4… in address order."""
    directory = directory / name
    directory.mkdir()
    (directory / "first.cpp").write_text("\n" * shift + FIRST)
    (directory / "second.cpp").write_text("\n" * 2 * shift + SECOND)
    programs.run_tool("g++", "-g", "-no-pie", build_id_flag, "first.cpp", "second.cpp", "-o", name, cwd=directory)
    symbols = [line.split() for line in programs.run_tool("nm", "-n", directory / name).splitlines()]
    addresses = [int(row[0], 16) for row in symbols if row[-1] == "main" or row[-1].startswith("_Z")]
    assert len(addresses) == 6
    file = pf.PerfFile()
    file.add_comm(name)
    file.add_mmap(directory / name, 0x400000, 0x10000)
    for i, address in enumerate(addresses):
        if i != skipped:
            file.add_sample(address + 4, [pf.CONTEXT_USER, address + 4], period=2**i)
    return file.write(directory / "perf.data")


def test_moved_lines_are_no_change(tmp_path: Path, build_id_flag: str) -> None:
    paths = [sample_each_function(tmp_path, "app-old", 0, build_id_flag),
             sample_each_function(tmp_path, "app-new", 1, build_id_flag)]
    assert sorted(row[1:] for row in read_changes(*paths)) == [(2**i, 2**i) for i in range(6)]
    titles = [line for line in cli.run_command("render", "-o", "-", *paths).stdout.splitlines() if "</title>" in line]
    assert len(titles) > 6 and all("(same)" in title for title in titles)


def test_moved_lambda_is_matched_when_its_sibling_has_no_sample(tmp_path: Path, build_id_flag: str) -> None:
    paths = [sample_each_function(tmp_path, "old", 0, build_id_flag),
             sample_each_function(tmp_path, "new", 1, build_id_flag, skipped=2)]
    assert sorted(row[1:] for row in read_changes(*paths) if "lambda" in row[0]) == [(2, 2), (4, 0)]
