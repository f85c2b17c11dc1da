"""The call sites of a function, and the weights of calls that were not inlined."""

import collections
import random
from pathlib import Path
from typing import Any

import pytest

from support import cli, faults
from support.programs import build_program, find_tagged_line, record_command
from support.remarks_build import read_inlining_report


def read_text_report(text: str, *options: str) -> dict[str, Any]:
    return read_inlining_report("-", *options, stdin=text.encode())


def test_sites_have_exact_weights_concrete_functions_and_lines(tmp_path: Path) -> None:
    recording = faults.record_faults(build_program(tmp_path, "helpers.c"))
    for name, status, counts, summary in (("melted", "inlined", (7, 3), "inlined at 2 sites, never seen called"),
                                          ("solid", "called", (11, 5), "called at 2 sites, never seen inlined")):
        (function,) = read_inlining_report(recording, "--function", name)["functions"]
        assert function["summary"].endswith(summary)
        assert [(site["status"], site["host"], site["line"], site["weight"]) for site in function["sites"]] == [
            (status, "main", find_tagged_line("helpers.c", f"{name} {count}"), count) for count in counts]


def test_sites_of_a_cxx_recording_add_up_to_the_totals_of_top(tmp_path: Path) -> None:
    binary = build_program(tmp_path, "containers.cpp", "-fopt-info-inline-all=remarks.txt", compiler="g++")
    recording = record_command(tmp_path / "perf.data", binary)
    totals = collections.Counter((row["name"], row["file"], row["line"], row["total"])
                                 for row in cli.read_top_functions(recording) if row["inlined_share"])
    functions = read_inlining_report(recording)["functions"]
    assert len(functions) > 10 and any(len(function["sites"]) > 1 for function in functions)
    assert totals <= collections.Counter((function["name"], function["file"], function["line"],
                                          sum(site["weight"] for site in function["sites"])) for function in functions)
    # The origin of a call inside the standard library is the line of user code that it was inlined into.
    calls = read_inlining_report(recording, "--remarks", tmp_path / "remarks.txt")["not_inlined"]
    assert any(call["origin"]["file"].endswith("containers.cpp") and "/c++/" in call["file"] and call["reason"]
               for call in calls if call["file"])
    assert 0 < len(read_inlining_report(recording, "--fold-wrappers")["functions"]) < len(functions)


@pytest.mark.parametrize("seed", range(8))
def test_random_stacks_against_a_naive_count(seed: int) -> None:
    rng = random.Random(seed)
    stacks = [([(rng.choice("abcd"), rng.randint(1, 3), depth > 0 and rng.random() < 0.5)
                for depth in range(rng.randint(1, 7))], rng.randint(1, 50)) for _ in range(60)]
    sites: collections.Counter[tuple[object, ...]] = collections.Counter()
    self_weights: collections.Counter[tuple[object, ...]] = collections.Counter()
    total: collections.Counter[tuple[object, ...]] = collections.Counter()
    for frames, count in stacks:
        for name in {frame[0] for frame in frames}:
            index = [frame[0] for frame in frames].index(name)
            concrete_function = [frame[0] for frame in frames[:index] if not frame[2]][-1] if index else None
            position = (f"{frames[index - 1][0]}.c", frames[index - 1][1]) if index else (None, None)
            sites[name, frames[index][2], concrete_function, *position] += count
        calls = [(caller[0], caller[1], callee[0]) for caller, callee in zip(frames, frames[1:]) if not callee[2]]
        total.update(dict.fromkeys(calls, count))
        self_weights.update(dict.fromkeys(calls[-1:], count))

    report = read_text_report("".join(";".join(f"{name} ({name}.c:{line})" + "_[i]" * inlined
                                               for name, line, inlined in frames) + f" {count}\n"
                                      for frames, count in stacks))
    assert {(function["name"], site["status"] == "inlined", site["host"], site["file"], site["line"]): site["weight"]
            for function in report["functions"] for site in function["sites"] if site["weight"]} == sites
    assert {(call["caller"], call["line"], call["callee"]): (call["weight"], call["total"])
            for call in report["not_inlined"]} == {call: (self_weights[call], total[call]) for call in total}


MIXED = """main (m.c:1);f (f.h:1)_[i] 30
main (m.c:2);g (g.h:5)_[i];f (f.h:1)_[i] 20
main (m.c:3);f (f.h:2);f (f.h:1) 9
main (m.c:4);w (w.c:1);read_[k];vfs_read_[k] 41
"""


def test_summary_and_recursion() -> None:
    report = read_text_report(MIXED, "--function", "f")
    assert report["functions"][0]["summary"] == "59.0% of the profile; inlined at 2 sites, called at 2"
    sites = report["functions"][0]["sites"]
    assert [(site["weight"], site["nested"]) for site in sites] == [(30, 0), (20, 0), (9, 0), (0, 9)]
    assert [(call["caller"], call["traits"]) for call in report["not_inlined"]] == [("f", ["recursive"]), ("main", [])]


def test_kernel_entry_is_not_a_call() -> None:
    assert "read" not in {call["callee"] for call in read_text_report(MIXED)["not_inlined"]}


def test_hiding_frames_adds_no_calls_and_dropping_samples_changes_the_total() -> None:
    assert read_text_report(MIXED, "--no-inlined", "--hide", "w", "--bottom-up") == read_text_report(MIXED)
    assert read_text_report(MIXED, "--drop", "w", "--function",
                            "f")["functions"][0]["summary"].startswith("100% of the view")


def test_unknown_status_is_not_a_call() -> None:
    report = read_text_report("main;work 3\n", "--function", "work")
    assert (report["knows_status"], report["not_inlined"]) == (False, [])
    assert report["functions"][0]["summary"] == "100% of the profile; inline status unknown at 1 site"
    assert "does not say which functions were inlined" in cli.run_command("inlines", "-", stdin=b"main;work 3\n").stdout


def test_caller_that_was_not_recorded_is_not_guessed(tmp_path: Path) -> None:
    binary = build_program(tmp_path, "helpers.c", "-fomit-frame-pointer")
    report = read_inlining_report(faults.record_faults(binary, flags="-g"), "--function", "solid")
    assert [site["host"] for site in report["functions"][0]["sites"]] == ["[caller not recorded]"]
    assert report["not_inlined"] == []


def test_unknown_function_is_a_usage_error() -> None:
    result = cli.run_command("inlines", "-", "--function", "absent", stdin=MIXED.encode(), status=2)
    assert "no function “absent”" in result.stderr


def test_functions_with_equal_names_are_distinguished_in_text() -> None:
    stacks = b"main (/p/main.rs:3);get (/p/vec/mod.rs:7);get (/p/ptr/mod.rs:9)_[i] 1\n"
    assert "(vec/mod.rs:7)" in cli.run_command("inlines", "-", stdin=stacks).stdout


def test_calls_internal_to_libc_are_not_hot_calls(tmp_path: Path) -> None:
    calls = read_inlining_report(
        record_command(tmp_path / "perf.data", build_program(tmp_path, "callbacks.c", "-pthread")))["not_inlined"]
    advice = {call["callee"]: call["advice"] for call in calls}
    assert not advice.keys() & {"main", "worker", "msort_with_tmp", "__libc_start_main_impl"}
    assert "`std::sort`" in advice["compare"] and "final" not in advice["compare"]


def test_rust_main_inlined_into_the_runtime_is_not_a_hot_call() -> None:
    start = ("main;std::rt::lang_start_internal (/rustc/1/library/std/src/rt.rs:1);"
             "std::sys::short_backtrace (/rustc/1/library/std/src/sys.rs:2);app::main (/p/main.rs:3)_[i]")
    text = f"{start} 9\n{start};core::slice::sort (/rustc/1/library/core/src/sort.rs:4);app::less (/p/main.rs:5) 2\n"
    assert {call["callee"] for call in read_text_report(text)["not_inlined"]} - {"std::rt::lang_start_internal"} == {
        "core::slice::sort", "app::less"}
