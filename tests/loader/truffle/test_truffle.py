"""Truffle's sampler, and its log as remarks."""

import collections
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from support import cli
from support.remarks_build import read_inlining_report
from support.requirements import require_sample
from support.truffle import Call, format_compilation, format_call_tree, format_sampler_json


def write_parts(path: Path, *parts: str) -> Path:
    path.write_text("".join(parts))
    return path


def fold_with_remarks(profile: Path, log: Path) -> dict[str, int]:
    """Returns the sample count of each stack, with `*` appended to each inlined frame."""
    return {" ".join(frame.name + "*" * frame.inlined for frame in stack): count
            for stack, count in cli.fold_stacks(profile, "--remarks", log).items()}


def iter_self_samples(node: dict[str, Any], path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], int]]:
    if node["self_hit_count"]:
        yield (*path, node["root_name"]), node["self_hit_count"]
    for child in node["children"]:
        yield from iter_self_samples(child, (*path, node["root_name"]))


def test_real_run() -> None:
    profile, log = require_sample("samples/truffle/clean.cpusampler.json"), require_sample("samples/truffle/clean.log")
    (root,) = json.loads(profile.read_text())["contexts"][0]["profile"][0]["samples"]
    assert cli.fold_names(profile) == cli.fold_names(profile, "--remarks", log) == dict(iter_self_samples(root))
    stacks = {stack.split(" ", 2)[2]: count for stack, count in fold_with_remarks(profile, log).items()}
    assert (stacks["main step*"], stacks["main step"]) == (9, 31 + 74)
    assert stacks["main step fib fib fib fib"] == 12 + 1 + 139  # beyond the recursive inlining limit
    assert not any("helper*" in stack for stack in stacks)

    report = read_inlining_report(profile, "--remarks", log, "--function", "helper")
    assert {(site["status"], site["inferred"]) for site in report["functions"][0]["sites"]} == {("called", True)}
    assert [(item["tier"], item["inlined"], item["reason"]) for item in report["decisions"]
            if item["caller"] == "step"] == [(1, False, "Cutoff"), (2, True, "Inlined")]
    assert "step → helper, tier 1: not inlined (“Cutoff”)\n  step → helper, tier 2: inlined\n" in cli.run_command(
        "inlines", profile, "--remarks", log).stdout


def test_real_truncated_compilations_yield_no_decision() -> None:
    profile, log = require_sample("samples/truffle/cutshort.cpusampler.json"), require_sample(
        "samples/truffle/cutshort.log")
    assert not any(f"{name}*" in stack for stack in fold_with_remarks(profile, log) for name in ("step", "dispatch"))
    assert not any(item["caller"] in ("step", "main") and item["tier"] == 2
                   for item in read_inlining_report(log)["decisions"])
    assert "2 compilations are incomplete" in cli.run_command("inlines", log).stdout


@pytest.mark.parametrize("name, samples, missed, step", [
    ("cpusampler-calltree.txt", 2006, 2284, 1490), ("details.cpusampler-calltree-tiers.txt", 1448, 863, 1690)])
def test_real_call_trees(name: str, samples: int, missed: int, step: int) -> None:
    path = require_sample(f"samples/truffle/{name}")
    assert cli.read_info(path)["samples"] == samples and cli.read_diagnostics(path)["missed-samples"]["count"] == missed
    assert [(row["self"], row["file"], row["line"]) for row in cli.read_top_functions(path)
            if row["name"] == "step"] == [(step * 10**6, "calls.py", 43)]


def test_histogram_is_rejected_by_name() -> None:
    assert "histogram" in cli.run_command("top", require_sample("samples/truffle/cpusampler-histogram.txt"),
                                          status=1).stderr


def make_random_call(rng: random.Random, depth: int) -> Call:
    return Call(f"f{rng.randrange(10**6)}", [rng.randrange(40) for _ in range(rng.randrange(1, 4))],
                [make_random_call(rng, depth - 1) for _ in range(rng.randrange(1, 4) * bool(depth))])


@pytest.mark.parametrize("seed", range(3))
def test_both_formats_keep_every_sample_and_mark_exactly_those_of_tier_2(tmp_path: Path, seed: int) -> None:
    root = make_random_call(random.Random(seed), 3)
    log = [line for callee in root.callees for line in format_compilation(root.name, 1, (1, "Cutoff", callee.name))]
    log += format_compilation(root.name, 2, *((1, "Inlined", callee.name) for callee in root.callees))
    write_parts(tmp_path / "log", *log)
    expected = collections.Counter({" ".join(stack): count for stack, count in iter_self_samples(root.as_json())})
    for callee in root.callees:
        expected[f"{root.name} {callee.name}*"] = in_tier_2 = [*callee.tiers, 0, 0][2]
        expected[f"{root.name} {callee.name}"] -= in_tier_2
    for text in format_sampler_json(root), format_call_tree(root), format_call_tree(root).replace(".", ","):
        assert fold_with_remarks(write_parts(tmp_path / "profile", text), tmp_path / "log") == +expected


PAIR = Call("f", [1], [Call("g", [2, 3, 5])])
INLINED = format_compilation("f", 2, (1, "Inlined", "g"))
NOT_INLINED = format_compilation("f", 2, (1, "Expanded", "g"))
OTHER = format_compilation("h", 2, (1, "Cutoff", "g"))


@pytest.mark.parametrize("log, inlined_count", [
    (INLINED, 5),
    (INLINED[:-1], 5),  # without TraceCompilation
    ([line.replace("Inline ", "inline ").replace("|", " |") for line in INLINED], 5),
    (NOT_INLINED + INLINED, 5),
    (INLINED + NOT_INLINED, 0),
    (INLINED + format_compilation("f", 2, (1, "Expanded", "g"), outcome="failed"), 5),
    (INLINED[:2] + OTHER, 0),  # truncated
    # Two threads' output, interleaved.
    (INLINED[:1] + OTHER[:1] + INLINED[1:] + OTHER[2:] + format_compilation("k", 1, (1, "Cutoff", "g")), 0),
    (format_compilation("f", 2, (1, "Inlined", "g"), (1, "Expanded", "g")), 0),  # ambiguous call
    (format_compilation("f", 1, (1, "Inlined", "g")), 3),
    (["Inlined: g\n", "  Reason: relevant\n"], 8),
])
def test_which_compilation_decides(tmp_path: Path, log: list[str], inlined_count: int) -> None:
    stacks = fold_with_remarks(write_parts(tmp_path / "profile", format_sampler_json(PAIR)),
                               write_parts(tmp_path / "log", "output\n", *log))
    assert (stacks.get("f g*", 0), stacks["f g"]) == (inlined_count, 10 - inlined_count)


def test_caller_status_is_known_only_if_the_callee_determines_its_tier(tmp_path: Path) -> None:
    root = Call("main", [0], [Call("f", [0], [Call("g", [2, 0, 5]), Call("big", [0, 0, 7])])])
    log = write_parts(tmp_path / "log",
                      *format_compilation("main", 2, (1, "Inlined", "f"), (2, "Inlined", "g"), (2, "Expanded", "big")))
    report = read_inlining_report(write_parts(tmp_path / "profile", format_sampler_json(root)), "--remarks", log,
                                  "--function", "f")
    assert {site["status"]: site["weight"] // 10**7 for site in report["functions"][0]["sites"]} == {
        "inlined": 5, "called": 2, "unknown": 7}


def test_each_reason_of_the_two_line_form_is_explained(tmp_path: Path) -> None:
    explanations = {
        "trivialSize": "so small", "forced": "always", "relevant": "often enough", "RecursiveInlining": "itself",
        "budgetExhausted": "budget", "TooLarge": "too large", "TruffleBoundary": "@Truffle", "notRelevant": "rare"}
    log = write_parts(
        tmp_path / "log",
        *(f"[engine] {'Not i' if i > 2 else 'I'}nlined: f{i}\r\n  Reason: {word}\r\n"
          for i, word in enumerate(explanations)))
    decisions = read_inlining_report(log)["decisions"]
    assert [(item["callee"], item["inlined"], item["reason"]) for item in decisions] == [
        (f"f{i}", i <= 2, word) for i, word in enumerate(explanations)]
    assert all(explanations[item["reason"]] in item["meaning"] for item in decisions)
    profile = write_parts(tmp_path / "profile", format_sampler_json(Call("main", [1], [Call("f5", [0, 0, 4])])))
    assert [(call["callee"], call["reason"])
            for call in read_inlining_report(profile, "--remarks", log)["not_inlined"]] == [("f5", "TooLarge")]


def test_log_alone_is_a_tree_without_weights(tmp_path: Path) -> None:
    log = write_parts(tmp_path / "log",
                      *format_compilation("f", 2, (1, "Inlined", "g"), (2, "Expanded", "h"), (3, "Cutoff", "i")))
    assert "\nf, tier 2\n  g: inlined\n    h: not inlined (“Expanded”)\n\n" in cli.run_command("inlines", log).stdout
    assert cli.read_info(log)["samples"] == 0
    assert "holds no samples" in cli.run_command("fold", log, status=1).stderr
    stacks = write_parts(tmp_path / "stacks", "f;g 5\n")
    for pair in (stacks, log), (log, stacks), (log, log):
        assert "no samples to compare" in cli.run_command("diff", "--fail-above", 5, *pair, status=2).stderr


def test_one_file_with_log_and_profile(tmp_path: Path) -> None:
    both = write_parts(tmp_path / "output", *INLINED, format_call_tree(PAIR))
    assert cli.run_command("fold", "--weight", "samples", both).stdout == "f 1\nf;g 5\nf;g_[i] 5\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_encodings(tmp_path: Path, encoding: str) -> None:
    for name, text in ("profile", format_call_tree(PAIR)), ("log", "".join(INLINED)):
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert fold_with_remarks(tmp_path / "profile", tmp_path / "log") == {"f": 1, "f g": 5, "f g*": 5}


def test_truncation_is_reported_and_keeps_the_total_weight(tmp_path: Path) -> None:
    text = format_call_tree(PAIR)
    truncated = write_parts(tmp_path / "cut", text[:text.index("  g ") + 50])
    assert cli.fold_names(truncated) == {("f",): 1, ("f", "[not listed]"): 10}
    assert cli.read_diagnostics(truncated).keys() == {"cut-short", "unreadable-lines"}
    assert "negative" in cli.run_command("top", write_parts(tmp_path / "json", format_sampler_json(Call("f", [-1]))),
                                         status=1).stderr


def test_deep_tree_needs_no_recursion(tmp_path: Path) -> None:
    node = '{"root_name":"f","hit_count":1,"self_hit_count":0,"children":[' * 50000
    leaf = '{"root_name":"g","hit_count":1,"self_hit_count":1}'
    path = write_parts(tmp_path / "deep", '{"period":1,"profile":[{"samples":[', node, leaf, "]}" * 50000, "]}]}")
    assert {row["name"]: row["total"] for row in cli.read_top_functions(path)} == {"f": 10**6, "g": 10**6}
