"""Compiler remarks in build logs, matched to collapsed stacks."""

import gzip
from pathlib import Path

import pytest

from support import cli
from support.remarks_build import read_inlining_report

STACKS = b"""main (/p/main.c:3);tiny (/p/main.c:1)_[i] 1
main (/p/main.c:4);run (/p/a/util.c:7);step (/p/a/util.c:2) 20
main (/p/main.c:5);run (/p/b/util.c:7);step (/p/b/util.c:2) 10
"""
FILE_A, FILE_B = "/p/a/util.c", "/p/b/util.c"
YAML = """--- !Missed
Pass:            inline
Name:            NeverInline
DebugLoc:        { File: 'a/util.c', Line: 7,
                   Column: 9 }
Function:        run
Args:
  - String:          ''''
  - Callee:          step
    DebugLoc:        { File: b/util.c, Line: 2, Column: 0 }
  - String:          ''' not inlined into '''
  - Caller:          run
  - String:          ''' because '
  - Reason:          one
...
"""


def format_missed_remark(path: str, reason: str, callee: str = "step", caller: str = "run") -> str:
    return f"{path}:7:9: missed:   not inlinable: {caller}/1 -> {callee}/2, {reason}\n"


def read_reasons(tmp_path: Path, *logs: str | bytes) -> dict[str, str]:
    options: list[object] = []
    for i, log in enumerate(logs):
        (tmp_path / f"{i}.log").write_bytes(log.encode() if isinstance(log, str) else log)
        options += ["--remarks", tmp_path / f"{i}.log"]
    return {call["file"]: call["reason"] + "?" * call["has_other_reasons"]
            for call in read_inlining_report("-", *options, stdin=STACKS)["not_inlined"] if call["reason"]}


def wrap_in_make_directory(directory: str, *lines: str) -> str:
    return f"make[1]: Entering directory '{directory}'\n{''.join(lines)}make[1]: Leaving directory '{directory}'\n"


@pytest.mark.parametrize("log", [
    format_missed_remark("a/util.c", "one"),
    format_missed_remark("../../a/./util.c", "one"),
    format_missed_remark(FILE_A, "one"),
    format_missed_remark("/ci/job 1/a/util.c", "one"), "2027-01-02T12:30:45.1Z [ 50%] "
    + format_missed_remark("a/util.c", "one"), "warning: sys@0.1.0: " + format_missed_remark("a/util.c", "one"),
    "ninja: Entering directory `/p/a'\n[1/2] cc -finline-functions util.c\r" + format_missed_remark("util.c", "one"),
    format_missed_remark("a/util.c", "one")
    + "a/util.c:7:9: missed:   will not early inline: run/1->step/2, growth 9\n",
    "\x1b[1ma/util.c:7:9: \x1b[0m\x1b[0;1;34mremark: \x1b[0m'step' not inlined into 'run' because one "
    "[\x1b]8;;https://example.org\x07-Rpass-missed=inline\x1b]8;;\x1b\\]\x1b[K\n    7 | step(); /* inline */\n",
    "a/util.c:7: remark: step will not be inlined into run because one (hotness: 30) [-Rpass-missed=inline]\n",
    "   Compiling p v0.1.0\nnote: a/util.c:7:9 inline (missed): 'step' not inlined into 'run' because one\n",
    wrap_in_make_directory("/p/a", format_missed_remark("util.c", "one")).replace(
        " ", "\u00a0"), "a/util.c:7:9: remark: 'step' not inlined into 'run' because one\n".replace(
            " ", "\u00a0"), "cc -c util.c\n" * 30 + "\0\n" + format_missed_remark("a/util.c", "one"), YAML,
    YAML.replace("\n", "\r\n").encode("utf-8-sig"),
    YAML.encode("utf-16"),
    gzip.compress(format_missed_remark("a/util.c", "one").encode(), mtime=0)], ids=lambda log: repr(log[:24]))
def test_one_remark_in_many_formats(tmp_path: Path, log: str | bytes) -> None:
    assert read_reasons(tmp_path, log) == {FILE_A: "one"}


@pytest.mark.parametrize("order", ["one two", "one two one", "two one two two", "one two three two"])
def test_last_remark_wins_even_if_it_is_a_duplicate(tmp_path: Path, order: str) -> None:
    log = "".join(format_missed_remark("a/util.c", reason) for reason in order.split())
    assert read_reasons(tmp_path, log) == {FILE_A: order.split()[-1] + "?"}


def test_make_directories_distinguish_files_with_equal_names(tmp_path: Path) -> None:
    log = wrap_in_make_directory("/p/a", format_missed_remark("util.c", "one")) + wrap_in_make_directory(
        "/p/b", format_missed_remark("util.c", "two"))
    assert read_reasons(tmp_path, log) == {FILE_A: "one", FILE_B: "two"}


def test_parallel_make_remarks_are_marked_ambiguous(tmp_path: Path) -> None:
    log = wrap_in_make_directory(
        "/p/a",
        wrap_in_make_directory("/p/b", format_missed_remark("util.c", "one"), format_missed_remark("util.c", "two")))
    assert read_reasons(tmp_path, log) == {FILE_A: "two?", FILE_B: "two?"}


def test_option_may_be_repeated(tmp_path: Path) -> None:
    assert read_reasons(tmp_path, YAML, format_missed_remark("b/util.c", "two")) == {FILE_A: "one", FILE_B: "two"}


@pytest.mark.parametrize("stale", [
    format_missed_remark("c/util.c", "one"),
    format_missed_remark("a/util.c", "one", callee="do_step"),
    format_missed_remark("a/util.c", "one", caller="walk"),
    format_missed_remark("a/util.c", "one").replace(":7:", ":8:"),
    "a/util.c:7:9: optimized:  Inlining step/2 into run/1 (always_inline).\n"])
def test_remark_for_another_call_is_not_matched(tmp_path: Path, stale: str) -> None:
    assert read_reasons(tmp_path, stale) == {}


def test_remarks_that_match_nothing_are_counted_and_listed(tmp_path: Path) -> None:
    log = (format_missed_remark("a/util.c", "one") * 3 + format_missed_remark("cold.c", "two\a")).encode()
    (tmp_path / "stacks").write_bytes(STACKS)
    (source,) = read_inlining_report(tmp_path / "stacks", "--remarks", "-", "--unmatched", stdin=log)["remarks"]
    assert (source["matched"], source["unmatched"]) == (1, 1)
    assert [(item["file"], item["reason"]) for item in source["unmatched_remarks"]] == [("cold.c", "two\\x07")]
    result = cli.run_command("fold", tmp_path / "stacks", "--remarks", "-",
                             stdin=format_missed_remark("cold.c", "two").encode())
    assert "matches no call" in result.stderr


def test_directory_yields_readable_remarks_and_reports_parse_errors(tmp_path: Path) -> None:
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "util.opt.yaml").write_text(YAML + "--- !Missed\nDebugLoc: { File: 'cut")
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    (tmp_path / "util.o").write_bytes(b"\x7fELF\0" + format_missed_remark("b/util.c", "two").encode())
    report = read_inlining_report("-", "--remarks", tmp_path, stdin=STACKS)
    assert [call["reason"] for call in report["not_inlined"] if call["reason"]] == ["one"]
    assert "util.opt.yaml: The YAML is damaged at line 17" in report["remarks"][0]["damage"]


@pytest.mark.parametrize(("content", "message"), [
    (None, "No such file"), (b"", "holds no remarks"), (b"make: Nothing to be done.\n", "holds no remarks"),
    (b"--- !Missed\n" + b"[" * 100_000, "nested deeper"), (b'[{"generator": {}}, [], [{"kind"', "JSON")],
    ids=["absent", "empty", "quiet", "deep", "cut"])
def test_log_without_remarks_is_rejected(tmp_path: Path, content: bytes | None, message: str) -> None:
    if content is not None:
        (tmp_path / "log").write_bytes(content)
    errors = cli.run_command("inlines", "-", "--remarks", tmp_path / "log", stdin=STACKS, status=1).stderr
    assert message in errors and str(tmp_path / "log") in errors


@pytest.mark.parametrize(("caller", "callee", "printed"), [
    ("a::Map<int>::find(int)", "a::Key::Key(int)", "find.isra/1 -> __ct_comp /2"),
    ("apply_operator", "size", "apply_operator/1 -> size/2"),
    ("a::Key::~Key()", "operator delete(void*)", "__dt_base /1 -> operator delete/2"),
    ("run()::{lambda(int)#1}::operator()(int) const", "a::size()", "operator()/1 -> _ZN1a4sizeEv.part.0/2")])
def test_gcc_link_time_remarks_are_matched_by_name(tmp_path: Path, caller: str, callee: str, printed: str) -> None:
    (tmp_path / "log").write_text(f"missed:   not inlinable: {printed}, one\n"
                                  "missed:   not inlinable: other/3 -> size/4, two\n"
                                  "missed:   not inlinable: parse_operator/5 -> size/4, three\n")
    stacks = f"main (m.c:1)_[i];{caller} (a.cc:7);{callee} (a.cc:2) 1\n".encode()
    report = read_inlining_report("-", "--remarks", tmp_path / "log", stdin=stacks)
    (call,) = [call for call in report["not_inlined"] if call["callee"] == callee]
    assert (call["reason"], call["is_matched_by_names"]) == ("one", True)
    assert (report["remarks"][0]["matched"], report["remarks"][0]["unmatched"]) == (1, 2)


def test_early_inliner_remark_is_explained_as_deferred(tmp_path: Path) -> None:
    (tmp_path / "log").write_text("a/util.c:7:9: missed:   will not early inline: run/1->step/2, call is cold\n")
    calls = read_inlining_report("-", "--remarks", tmp_path / "log", stdin=STACKS)["not_inlined"]
    assert ["put the decision off" in call["meaning"] for call in calls if call["reason"]] == [True]
