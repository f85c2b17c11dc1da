"""Julia's reports, compared with reference stacks of the same runs."""

import collections
import json
import random
import re
from pathlib import Path
from typing import Any

import pytest

from support import cli, julia_report
from support.julia_report import FLAT, HEADER, HELPERS, INFERENCE, START, Row, format_tree, format_tree_rows
from support.requirements import require_sample

VERSIONS = ["1.6", "1.10", "1.12"]
PositionStacks = collections.Counter[tuple[object, ...]]


def require_report(version: str, name: str) -> Path:
    return require_sample(f"samples/julia/v{version}/{name}")


def read_reference(version: str, program: str, kind: str = "") -> collections.Counter[cli.Stack]:
    return cli.parse_folded(require_report(version, f"{program}.truth{kind}.folded").read_text())


def get_position(frame: cli.Frame) -> tuple[str, int]:
    return (Path(frame.path).name, frame.line) if frame.path and frame.line else ("", 0)


def key_by_position(stacks: collections.Counter[cli.Stack], detail: str = "all") -> PositionStacks:
    """Keys frames by source position, because Julia's reports use other names for keyword methods and closures."""
    result: PositionStacks = collections.Counter()
    for stack, count in stacks.items():
        frames = [frame for frame in stack if not re.match(r"Thread \d|Task 0x|\[no Julia", frame.name)]
        if frames:
            result[tuple(frame.line or 0 if detail == "lines" else (*get_position(frame), frame.inlined)
                         for frame in frames)] += count
    return result


def read_diagnostic_kinds(*arguments: object, text: str = "") -> set[str]:
    return set(cli.read_diagnostics(*arguments or "-", stdin=text.encode())) - {"runtime-hidden"}


def read_runtime_weights(*arguments: object, text: str = "") -> Any:
    return json.loads(cli.run_command("top", "--json", *arguments or "-", stdin=text.encode()).stdout)["runtime"]


def fold_text(text: str, *arguments: str) -> str:
    return cli.run_command("fold", "-", *arguments, stdin=text.encode()).stdout


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("name", ["inline.tree", "sleepy.tree", "threaded.tree", "unstable.tree", "inline.tree-color",
                                  "inline.tree-nocombine"])
def test_tree_matches_the_reference_stacks(version: str, name: str) -> None:
    path = require_report(version, f"{name}.txt")
    stacks, expected = cli.fold_stacks(path), read_reference(version, name.split(".")[0])
    assert key_by_position(stacks) == key_by_position(expected)
    assert stacks.total() == int(re.findall(r"Total snapshots: (\d+)", path.read_text())[0])
    inlined_names = {frame.name for stack in expected for frame in stack if frame.inlined and "#" not in frame.name}
    assert inlined_names <= {frame.name.split("(")[0] for stack in stacks for frame in stack}
    assert not read_diagnostic_kinds(path)


@pytest.mark.parametrize("version", VERSIONS[1:])
@pytest.mark.parametrize("groups", ["bythread", "bythread-task"])
def test_groups(version: str, groups: str) -> None:
    path = require_report(version, f"threaded.tree-{groups}.txt")
    stacks = cli.fold_stacks(path)
    assert key_by_position(stacks) == key_by_position(read_reference(version, "threaded"))
    assert not read_diagnostic_kinds(path)
    assert stacks.total() == read_reference(version, "threaded").total()
    assert all(stack[0].name.startswith("Thread ") and stack[1].name.startswith("Task ") == ("task" in groups)
               for stack in stacks)


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("program", ["inline", "unstable"])
def test_narrow_report_guesses_nothing(version: str, program: str) -> None:
    stacks, expected = cli.fold_stacks(require_report(version,
                                                      f"{program}.tree-80col.txt")), read_reference(version, program)
    assert key_by_position(stacks, "lines") == key_by_position(expected, "lines")
    inlined = {tuple(frame.line or 0 for frame in stack[:depth + 1]) for stack in expected
               for depth in range(len(stack)) if stack[depth].inlined}
    assert all(tuple(frame.line or 0 for frame in stack[:depth + 1]) in inlined for stack in stacks
               for depth in range(len(stack)) if stack[depth].inlined)


@pytest.mark.parametrize("version", VERSIONS)
def test_c_frames_are_not_marked_inlined(version: str) -> None:
    path = require_report(version, "inline.tree-C.txt")
    stacks = cli.fold_stacks(path)
    inlined = {frame.path for stack in stacks for frame in stack if frame.inlined}
    assert inlined and all(file and file.endswith(".jl") for file in inlined)
    depths = [collections.Counter(len(stack) for stack in item.elements() if len(stack) > 1)
              for item in (stacks, read_reference(version, "inline", "-C"))]
    assert depths[0] == depths[1] and not cli.read_diagnostics(path)


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("width", ["", "-80col"])
def test_compilation_weight(version: str, width: str) -> None:
    stacks = read_reference(version, "unstable")
    in_compiler = sum(count for stack, count in stacks.items() if any("typeinf" in frame.name for frame in stack))
    path = require_report(version, f"unstable.tree{width}.txt")
    assert read_runtime_weights(path)["compilation"] == in_compiler
    in_grow = sum(count for stack, count in stacks.items() if any(frame.name == "grow" for frame in stack))
    assert [row["total"] for row in cli.read_top_functions(path) if row["name"].startswith("grow")] == [in_grow]


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("kind", ["mincount", "maxdepth", "40col", "recurflat"])
def test_self_samples_are_never_overstated(version: str, kind: str) -> None:
    path = require_report(version, f"unstable.tree-{kind}.txt")
    actual, expected = [
        collections.Counter(stack[-1].line for stack in item.elements() if stack[-1].line)
        for item in (cli.fold_stacks(path), read_reference(version, "unstable"))]
    assert actual and not actual - expected
    assert ("recursion-flattened" if kind == "recurflat" else "rows-left-out") in read_diagnostic_kinds(path)


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("name", ["inline.flat", "inline.flat-80col", "threaded.flat", "threaded.flat-bythread"])
def test_flat_report_is_a_table_of_lines(version: str, name: str) -> None:
    if (version, name) == ("1.6", "threaded.flat-bythread"):
        name = "unstable.flat"
    expected: collections.Counter[tuple[str | None, int | None]] = collections.Counter()
    for stack, count in read_reference(version, name.split(".")[0]).items():
        expected.update(dict.fromkeys([(frame.path, frame.line) for frame in stack if frame.line], count))
    rows = [row for row in cli.read_top_functions(require_report(version, f"{name}.txt")) if row["file"]]
    totals = {(Path(row["file"]).name, row["line"]) for row in rows if
              row["total"] == expected[Path(row["file"]).name, row["line"]]}
    shared_lines = {key for key, count in collections.Counter(
        (Path(row["file"]).name, row["line"]) for row in rows).items() if count > 1}
    assert totals | shared_lines == set(expected) and len(totals) > 3 * len(shared_lines)
    assert read_diagnostic_kinds(require_report(version, f"{name}.txt")) == {"flat-report"}


@pytest.mark.parametrize("seed", range(12))
def test_synthetic_trees(seed: int) -> None:
    rng = random.Random(seed)
    rows = [Row("C:\\my work\\a.jl", 3, "f(x::Int64; by::typeof(+))"), Row("REPL[2]", 1, ">>"), Row("b.jl", 120, "#3"),
            Row("b.jl", 7, '(::var"#1#2"{Tuple{Int64, Int64}})(é::Int64)'), Row("b.jl", 9, "macro expansion")]
    stacks = {tuple(rng.choices(rows, k=rng.choice([1, 3, 45, 160]))): rng.randint(1, 5000) for _ in range(8)}
    text = format_tree(stacks, rng.choice([80, 1000]), rng.choice(["; ", "  "]))
    assert fold_text(text) == "".join(sorted(
        ";".join(f"{row.function.replace(';', ':')} ({row.file}:{row.line})" + "_[i]" * ("(" not in row.function)
                 for row in stack) + f" {count}\n" for stack, count in stacks.items()))


@pytest.mark.parametrize("text", [
    f"Why is this slow? I ran it 3 times; see line 12\n```julia\njulia> Profile.print()\n{HELPERS}```\nThanks!",
    re.sub(r"(?m)^", "> ", HELPERS), re.sub(r"(?m)^", "#   ", HELPERS), re.sub(r"(?m)^ +", "", HELPERS),
    HELPERS.replace(" ", "\u00a0"), HELPERS.replace("\n", "\r\n\r\n"), HELPERS.removeprefix(HEADER)])
def test_report_embedded_in_other_text(text: str) -> None:
    assert fold_text(text) == fold_text(HELPERS) and not read_diagnostic_kinds(text=text)
    assert "f(n::Int64) (/demo/inline.jl:18);inline_me (/demo/inline.jl:6)_[i] 40\n" in fold_text(text)


def test_truncated_report() -> None:
    text = HELPERS[:HELPERS.index("dont_inline_me") + 8]
    assert read_diagnostic_kinds(text=text) == {"cut-short", "rows-left-out", "names-cut"}
    assert cli.fold_names("-", stdin=text.encode()) == {
        ("_start()", "f(n::Int64)", "inline_me"): 40, ("_start()", "f(n::Int64)", "dont_inl…"): 35,
        ("_start()", "[not listed]"): 25}


def test_rows_elided_by_the_author_get_no_false_caller() -> None:
    text = re.sub(r".*inline.jl:6.*\n.*\n", "⋮\n", HELPERS).replace("35   /demo/inline.jl:13", "50 /demo/inline.jl:13")
    stacks = cli.fold_names("-", stdin=text.replace("  35╎", "  50╎").replace("100 ", "115 ").encode())
    assert stacks["_start()", "[not listed]", "dont_inline_me(n::Int64)"] == 50


def test_lost_indentation_is_refused() -> None:
    text = re.sub(" +", " ", format_tree({(START,) * 8: 1}))
    assert "lost its indentation" in cli.run_command("fold", "-", stdin=text.encode(), status=1).stderr
    assert "no samples" in cli.run_command("fold", "-", stdin=HEADER.encode(), status=1).stderr


def test_two_reports_are_not_added_up() -> None:
    text = f"Before:\n{HELPERS}\nAfter:\n{format_tree({(START,): 7})}"
    assert [event["samples"] for event in cli.read_info("-", stdin=text.encode())["events"]] == [100, 7]
    assert fold_text(text, "--event", "report 2") == "_start() (@Base/client.jl:552) 7\n"


def test_chosen_report_is_compared(tmp_path: Path) -> None:
    for name, counts in {"old": [1, 20], "new": [2, 30, 400], "lone": [5]}.items():
        (tmp_path / name).write_text("\n".join(format_tree({(START,): count}) for count in counts))

    def read_totals(*arguments: str) -> list[str]:
        return cli.run_command("fold", *arguments, cwd=tmp_path).stdout.split()[-2:]

    assert read_totals("old", "new") == ["1", "2"]
    assert read_totals("old", "new", "--event", "report 2") == ["20", "30"]
    assert read_totals("lone", "new", "--event", "report 3") == ["5", "400"]
    for before, after in ("old", "new"), ("lone", "lone"):
        assert "not in both" in cli.run_command("diff", before, after, "--event", "report 3", cwd=tmp_path,
                                                status=2).stderr


def test_flat_report_is_not_compared_as_if_it_had_no_totals(tmp_path: Path) -> None:
    (path := tmp_path / "both").write_text(f"{HELPERS}\n{julia_report.FLAT}")
    assert "no stacks to compare" in cli.run_command("diff", path, path, "--event", "report 2", status=2).stderr
    rows = json.loads(cli.run_command("diff", "--json", path, path).stdout)["functions"]
    assert [(row["before"], row["after"]) for row in rows if row["name"] == "_start()"] == [(100, 100)]


def test_threads_within_tasks() -> None:
    rows = format_tree_rows({(START,): 2})
    text = f"{HEADER}Task 0x01\n Thread 1 Total snapshots: 2.\n{rows}\n Thread 2 (default) Total snapshots: 3.\n{rows}"
    assert cli.fold_names("-", stdin=text.encode()) == {
        ("Task 0x01", "Thread 1", "_start()"): 2, ("Task 0x01", "Thread 2 (default)", "_start()"): 2,
        ("Task 0x01", "Thread 2 (default)", "[no Julia frame]"): 1}


def test_truncated_and_specialized_names_are_one_function() -> None:
    variants = (Row("/a/demo.jl", 3, "grow(x::Int64)"), Row("…/demo.jl", 3, "grow(x::Wrap{In…"),
                Row("...emo.jl", 3, "gr..."), Row("…o.jl", 4, "grow"))
    text = format_tree({variants: 5, (Row("/b/other.jl", 3, "grow()"),): 2})
    assert {row["name"]: row["total"]
            for row in cli.read_top_functions("-", stdin=text.encode())} == {"grow(…)": 5, "grow()": 2}


def test_runtime_categories() -> None:
    generic, work = Row("/src/gf.c", 3077, "ijl_apply_generic"), Row("a.jl", 1, "work(x::Int64)")
    collect = Row("/src/gc.c", 3500, "ijl_gc_collect")
    text = julia_report.format_tree({
        (START, generic, work): 1, (START, generic): 2,
        (START, generic, Row("/src/gf.c", 2900, "jl_lookup_generic_"), Row("/src/typemap.c", 9, "sig_match")): 4,
        (START, work, collect, Row("/lib/libc.so.6", "?", "free")): 8, (START, generic, INFERENCE, generic): 16,
        (START, INFERENCE, collect): 32, (START, Row("@Base/task.jl", 985, "poptask(W::List)")): 64,
        (START, Row("/lib/libLLVM.so", "?", "_ZN4llvm4Type9getInt8TyERNS_11LLVMContextE")): 128})
    assert read_runtime_weights(text=text) == {"dispatch": 6, "garbage-collection": 40, "compilation": 144, "idle": 64}
    assert "100 samples · Compilation 25.0%\n" in cli.run_command("top", "-", stdin=HELPERS.encode()).stdout
    assert "runtime-hidden" in cli.read_diagnostics("-", stdin=HELPERS.encode())


def test_flat_report() -> None:
    result = cli.run_command("top", "--json", "-", stdin=FLAT.encode())
    assert [
        (row["name"], row["line"], row["self"], row["total"]) for row in json.loads(result.stdout)["functions"]] == [
            ("mix", 9, 7, 7), ("walk(n::Int64)", 3, 2, 9), ("[not listed]", None, 1, 1), ("_start()", 552, 0, 10)]
    assert "not a set of stacks" in result.stderr


def test_flat_report_has_the_same_totals_in_inlines() -> None:
    report = json.loads(cli.run_command("inlines", "--json", "--function", "walk", "-", stdin=FLAT.encode()).stdout)
    assert [(row["name"], row["total"]) for row in report["functions"]] == [("walk(n::Int64)", 9)]
