"""The call trees that Visual Studio and VTune export as CSV."""

import collections
import csv
import io
import random
from fractions import Fraction

import pytest

from support import cli
from support.requirements import require_sample


def fold_text(text: str | bytes) -> dict[str, Fraction]:
    lines = cli.run_command("fold", "-", stdin=text.encode() if isinstance(text, str) else text).stdout.splitlines()
    return {line.rsplit(" ", 1)[0]: Fraction(line.rsplit(" ", 1)[1]) for line in lines}


def read_error(text: str) -> str:
    return cli.run_command("info", "-", stdin=text.encode(), status=1).stderr


def test_visual_studio_gives_its_exclusive_times() -> None:
    path = require_sample("public/inferno/collapse-vsprof/CallTreeSummary.csv")
    expected: collections.Counter[str] = collections.Counter()
    stack: list[str] = []
    for row in csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))):
        stack[int(row["Level"]):] = [row["Function Name"]]
        expected[";".join(stack)] += int(Fraction(row["Elapsed Exclusive Time %"]) * 100)
    stacks = fold_text(path.read_bytes())
    assert {stack: weight * 100 for stack, weight in stacks.items()} == +expected
    by_calls = (path.parent / "results/vsprof-default.txt").read_text()
    assert all(stack.removeprefix("Raytracer.exe;") in by_calls for stack in stacks)


def test_vtune_gives_the_collapsed_result() -> None:
    path = require_sample("public/inferno/collapse-vtune/vtune.csv")
    lines = (path.parent / "results/vtune-no-modules.txt").read_text().splitlines()
    assert {stack: round(weight / 10**6) for stack, weight in fold_text(path.read_bytes()).items()} == {
        line.rsplit(" ", 1)[0]: int(line.rsplit(" ", 1)[1]) for line in lines}


LOCALES = [(",", ",", "."), (";", ".", ","), (";", "\u00a0", ","), (";", "’", "."), ("\t", "\u202f", ","),
           (",", ".", ","), (";", "", ",")]
NAMES = ["main", 'say("hi")', "map<int, char>::at", "1,234", "größe"]


@pytest.mark.parametrize("separator, grouping, decimal_mark", LOCALES)
@pytest.mark.parametrize("tool", ["samples", "milliseconds", "vtune"])
def test_synthetic_trees_in_any_locale(tool: str, separator: str, grouping: str, decimal_mark: str) -> None:
    rng = random.Random(tool + separator + grouping)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(["war:Column filter is ON."])
    writer.writerow({"samples": ["Level", "Function Name", "Exclusive Samples", "Module Name", ""],
                     "milliseconds": ["Level", "Function Name", "Elapsed Exclusive Time", "Module Name", ""],
                     "vtune": ["Function Stack", "CPU Time:Self", "Module"]}[tool])
    expected: dict[str, Fraction] = collections.defaultdict(Fraction)
    stack: list[str] = []
    for _ in range(40):
        stack[rng.randint(0, len(stack)):] = [rng.choice(NAMES)]
        count = rng.choice([1, 999, 1234, 8735000, 123456789])
        number = {"samples": f"{count:,}", "milliseconds": f"{count / 100:,.2f}", "vtune": f"{count / 1000:.3f}"}[tool]
        number = number.translate({ord(","): grouping, ord("."): decimal_mark})
        expected[";".join(stack)] += count * {"samples": 1, "milliseconds": 10**4, "vtune": 10**6}[tool]
        if tool == "vtune":
            text.write(" " * (len(stack) - 1))
        writer.writerow([stack[-1], number, "a.exe"] if tool == "vtune" else
                        [len(stack) - 1, stack[-1], number, "a.exe", ""])
    assert fold_text(text.getvalue().encode(rng.choice(["utf-8-sig", "utf-16"]))) == expected


SAMPLES = "Level,Function Name,Inclusive Samples,Exclusive Samples,Module Name,\n"
VTUNE = "Function Stack,CPU Time:Self,Module\nTotal,0.0,[Unknown]\n"


def test_diagnostic_explains_how_to_get_inline_status() -> None:
    text = (VTUNE + " main,0.5,a.exe\n").encode()
    assert "samply record" in cli.read_diagnostics("-", stdin=text)["no-addresses"]["cure"]
    assert [(row["name"], row["module"], row["inlined_share"]) for row in cli.read_top_functions("-", stdin=text)] == [
        ("main", "a.exe", None)]
    assert cli.read_info("-", stdin=text)["samples"] is None


def test_trimmed_rows_keep_their_samples() -> None:
    assert fold_text(SAMPLES + '0,"a.exe",10,0,"",\n1,"main",10,1,"a.exe",\n2,"work",6,6,"a.exe",\n') == {
        "a.exe;main": 1, "a.exe;main;work": 6, "a.exe;main;[not listed]": 3}


def test_other_columns_and_units() -> None:
    assert fold_text('Module;CPU Time: Self;Function Stack\na;2s;main\na;1,5ms; work\na;1,5E-05;"  f;g"\n') == {
        "main": 2 * 10**9, "main;work": 1500000, "main;work;f:g": 15000}


def test_invalid_weight_keeps_the_callees() -> None:
    text = VTUNE + " main,n/a,a\n  work,1,a\n"
    assert fold_text(text) == {"Total;main;work": 10**9}
    assert cli.read_diagnostics("-", stdin=text.encode())["unreadable-lines"]["count"] == 1


@pytest.mark.parametrize("text, message", [
    (VTUNE + " main,0,5,a.exe\n", "Line 3 has more cells"), (VTUNE + "   work,1,a.exe\n", "line 3 has no caller"),
    (VTUNE + ' "main,0.5,a.exe\n', "line 3 has no closing quote"),
    (VTUNE, "is empty"), ("Level;Function Name;Elapsed Exclusive Time\n0;a;1,234\n", "“1,234” can be a fraction"),
    ("Function Name,Inclusive Samples,Exclusive Samples\nmain,1,1\n", "Export the Call Tree view"),
    ("Level,Function Name,Number of Calls\n0,main,1\n", "Export the Call Tree view"),
    ("Function,CPU Time,Module\nmain,1,a\n", "vtune -report top-down"),
    ("Function Stack,CPU Time:Total\nTotal,100\n", "vtune -report top-down")])
def test_ambiguous_or_invalid_tree_is_rejected(text: str, message: str) -> None:
    assert message in read_error(text)
