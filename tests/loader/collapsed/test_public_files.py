"""Collapsed stacks written by other tools."""

import collections
from fractions import Fraction

import pytest

from support import cli
from support.requirements import require_sample


def parse_reference(text: str) -> dict[str, Fraction]:
    stacks: dict[str, Fraction] = collections.defaultdict(Fraction)
    for line in text.splitlines():
        if line.strip() and not line.startswith("# "):
            stack, count = line.rsplit(" ", 1)
            # Line number 0 means that the position is unknown.
            frames = [frame.rpartition(" (")[0] + frame.rpartition(":0)")[2] if ":0)" in frame else frame.strip()
                      for frame in stack.split(";")]
            stacks[";".join(frames) or "[no stack]"] += Fraction(count)
    return {stack: count for stack, count in stacks.items() if count}


@pytest.mark.parametrize(("directory", "pattern"), [
    ("public/flamegraph/results", "*"), ("public/inferno", "collapse-*/results/*"),
    ("public/inferno/flamegraph", "[acf]*/*"), ("public/inferno/diff-folded", "*.txt"),
    ("samples/julia", "*/*.folded"), ("samples/misc", "py-spy.raw*")])
def test_every_stack_and_count_is_preserved(directory: str, pattern: str) -> None:
    paths = sorted(require_sample(directory).glob(pattern))
    assert paths
    for path in paths:
        result = cli.run_command("fold", path)
        assert (parse_reference(result.stdout), result.stderr) == (parse_reference(path.read_text()), ""), path


@pytest.mark.parametrize("form", ["crlf", "utf16-be", "utf16-le"])
def test_speedscope_encodings(form: str) -> None:
    directory = require_sample("public/speedscope/stackcollapse")
    assert parse_reference(cli.run_command("fold", directory / f"simple-{form}.txt").stdout) == parse_reference(
        (directory / "simple.txt").read_text())


@pytest.mark.parametrize("event", ["before", "after"])
def test_differential_file_yields_its_inputs(event: str) -> None:
    directory = require_sample("public/inferno/diff-folded")
    folded = cli.run_command("fold", "--event", event, directory / "results/default.txt").stdout
    assert parse_reference(folded) == parse_reference((directory / f"{event}.txt").read_text())


@pytest.mark.parametrize(("directory", "pattern"), [
    ("public/flamegraph", "*.txt"), ("public/inferno", "collapse-*/*.*"), ("samples/julia/v1.10", "*.txt"),
    ("samples/truffle", "*"), ("samples/misc", "go.*"), ("samples/gprof", "nested-[Op][2e]*.txt")])
def test_other_formats_are_not_detected_as_collapsed(directory: str, pattern: str) -> None:
    paths = sorted(require_sample(directory).glob(pattern))
    assert paths
    for path in paths:
        assert '"collapsed stacks"' not in cli.run_command("info", "--json", path, status=None).stdout
