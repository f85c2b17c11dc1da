"""Hot calls in real binaries, with the remarks that their compilers wrote."""

import re
import subprocess
from pathlib import Path
from typing import Any

import pytest

from support import cli, remarks_build
from support.requirements import require_rust, require_sample
from support.programs import CLANG, PROGRAMS, find_tagged_line, record_command, run_tool
from support.remarks_build import SAMPLES, Build, index_calls_by_tag, read_inlining_report

GCC_REASONS = {
    "bulky": "--param max-inline-insns-auto limit reached", "barred": "function not inlinable", "apart":
    "function body not available"}
CLANG_REASONS = {
    "bulky": "too costly to inline (cost=", "barred": "it should never be inlined (cost=never): noinline", "apart":
    "its definition is unavailable"}


@pytest.fixture(scope="module")
def gcc(tmp_path_factory: pytest.TempPathFactory) -> Build:
    return remarks_build.build_with_remarks(tmp_path_factory.mktemp("gcc"), "gcc", "-fopt-info-all",
                                            "-fsave-optimization-record")


@pytest.fixture(scope="module")
def clang(tmp_path_factory: pytest.TempPathFactory) -> Build:
    return remarks_build.build_with_remarks(tmp_path_factory.mktemp("clang"), CLANG, "-Rpass=.*",
                                            "-Rpass-missed=.*", "-fsave-optimization-record", "-fcolor-diagnostics")


def check_reasons(calls: dict[str, dict[str, Any]], expected: dict[str, str]) -> None:
    for tag, reason_prefix in expected.items():
        assert calls[tag]["reason"].startswith(reason_prefix)
        assert calls[tag]["meaning"] and calls[tag]["advice"] and not calls[tag]["has_other_reasons"]
    assert "middling" not in calls and calls["pointee"]["reason"] is None


@pytest.mark.parametrize("name", ["build.log", "decisions.c.opt-record.json.gz", "."])
def test_gcc_reason_is_its_last_remark(gcc: Build, name: str) -> None:
    assert any("will not early inline" in line and "middling" in line for line in gcc.log.read_text().splitlines())
    check_reasons(index_calls_by_tag(read_inlining_report(gcc.recording, "--remarks", gcc.directory / name)),
                  GCC_REASONS)


@pytest.mark.parametrize("name", ["build.log", "decisions.opt.yaml", "."])
def test_clang_reasons(clang: Build, name: str) -> None:
    assert "\x1b[" in clang.log.read_text()
    expected = {tag: reason_prefix for tag, reason_prefix in CLANG_REASONS.items()
                if (tag, name) != ("apart", "build.log")}  # -Rpass omits it
    check_reasons(index_calls_by_tag(read_inlining_report(clang.recording, "--remarks", clang.directory / name)),
                  expected)


def check_call_site_info(build: Build) -> None:
    sizes = {row[3]: int(row[1], 16) for path in (build.binary, build.directory / "libimported.so")
             for row in map(str.split, run_tool("nm", "-S", path).splitlines()) if len(row) == 4}
    report = read_inlining_report(build.recording)
    assert {tag: (call["callee"], call["weight"], call["total"], call["callee_size"], call["traits"])
            for tag, call in index_calls_by_tag(report).items()} == {
        **{tag: (tag.split()[0], SAMPLES[tag], SAMPLES[tag], sizes[tag.split()[0]], [])
           for tag in ("bulky", "barred", "apart", "apart within")},
        "pointee": ("pointee", 9, 9, sizes["pointee"], ["indirect"]),
        "imported": ("imported", 7, 7, sizes["imported"], ["external"]),
        "landing": ("jumper", 0, 5, sizes["jumper"], ["tail-call"]),
        "light": ("light", 0, 0, sizes["light"], [])}
    assert [call["weight"] for call in report["not_inlined"]] == [40, 30, 20, 12, 9, 7, 5, 0, 0]
    assert [(call["through"], call["callee"], call["weight"], call["callee_size"], call["traits"])
            for call in report["not_inlined"] if call["through"]] == [
        ("jumper", "landing", SAMPLES["landing"], sizes["landing"], ["jump"])]
    nested_call = index_calls_by_tag(report)["apart within"]
    assert (nested_call["caller"], nested_call["host"]) == ("middling", "hot")


def test_callee_sizes_and_call_kinds_come_from_the_binary(gcc: Build, clang: Build) -> None:
    check_call_site_info(gcc)
    check_call_site_info(clang)


@pytest.mark.parametrize("command", ["gcc -fno-plt", "gcc -mindirect-branch=thunk", "aarch64-linux-gnu-gcc"])
def test_got_thunk_and_aarch64_calls(tmp_path: Path, command: str) -> None:
    check_call_site_info(remarks_build.build_with_remarks(tmp_path, *command.split()))


def test_function_reached_by_a_tail_call_has_the_reason_of_the_jump(tmp_path: Path, gcc: Build) -> None:
    (tmp_path / "log").write_text(re.sub(r"(jumper/\d+ -> landing/\d+, ).*", r"\1its own", gcc.log.read_text()))
    report = read_inlining_report(gcc.recording, "--function", "landing", "--remarks", tmp_path / "log")
    (site,) = report["functions"][0]["sites"]
    assert (site["host"], site["traits"], site["reason"]) == ("hot", ["tail-call"], "its own")
    assert [(call["callee"], call["reason"]) for call in report["not_inlined"]] == [("landing", "its own")]


def test_name_matching_ignores_indirect_calls(tmp_path: Path, gcc: Build) -> None:
    (tmp_path / "log").write_text("missed:   not inlinable: hot/1 -> pointee/2, of a direct call\n")
    assert {
        call["reason"]
        for call in read_inlining_report(gcc.recording, "--remarks", tmp_path / "log")["not_inlined"]} == {None}


def test_tail_calls_with_equal_names_keep_their_own_reasons(tmp_path: Path) -> None:
    (tmp_path / "a.cpp").write_text("volatile int sink;\n" + "".join(
        f"namespace {scope} {{ __attribute__((noipa)) void step() {{ for (int i = 0; i < 2e7; i++) sink = i; }}\n"
        "__attribute__((noipa)) void run() { step(); } }\n" for scope in "ab") + "int main() { a::run(); b::run(); }")
    run_tool("g++", "-O2", "-g", "a.cpp", cwd=tmp_path)
    (tmp_path / "log").write_text("".join(
        f"a.cpp:1:1: missed:   not inlinable: void {scope}::run()/1 -> void {scope}::step()/2, of {scope}\n"
        for scope in "ab"))
    report = read_inlining_report(record_command(tmp_path / "perf.data", tmp_path / "a.out"), "--remarks",
                                  tmp_path / "log")
    assert {call["callee"]: call["reason"] for call in report["not_inlined"] if call["through"]} == {
        "a::step()": "of a", "b::step()": "of b"}
    assert report["remarks"][0]["unmatched"] == 0


def test_gcc_lto_remarks_without_a_line(tmp_path: Path) -> None:
    (tmp_path / "rest.c").write_text("unsigned apart(unsigned x) { return x; }\n")
    with open(tmp_path / "log", "w") as log:
        subprocess.run(["gcc", "-O2", "-flto", "-shared", "-fPIC", "-fno-semantic-interposition", remarks_build.SOURCE,
                        "-fopt-info-inline-optimized-missed", "rest.c"], cwd=tmp_path, stderr=log, check=True)
    assert re.search(r"^missed: +not inlinable: hot/\d+ -> bulky", (tmp_path / "log").read_text(), re.MULTILINE)
    stacks = "".join(
        f"main (m.c:1)_[i];hot ({remarks_build.SOURCE}:{find_tagged_line('decisions.c', tag)});{tag} (v.c:1) 1\n"
        for tag in ("bulky", "barred", "pointee"))
    calls = index_calls_by_tag(read_inlining_report("-", "--remarks", tmp_path / "log", stdin=stacks.encode()))
    assert {tag: call["reason"] for tag, call in calls.items()} == {
        "bulky": GCC_REASONS["bulky"], "barred": GCC_REASONS["barred"], "pointee": None}


def test_without_remarks_it_names_the_flag_of_this_compiler(gcc: Build, clang: Build) -> None:
    for build, flag, other in (gcc, "-fopt-info-inline", "-fsave"), (clang, "-fsave-optimization-record", "-fopt-info"):
        text = cli.run_command("inlines", build.recording).stdout
        assert flag in text and other not in text


def test_remarks_of_another_compiler_are_not_matched(gcc: Build, clang: Build) -> None:
    result = cli.run_command("inlines", gcc.recording, "--remarks", clang.log)
    assert "matches a call in the profile" in result.stderr and "clang: “" not in result.stdout
    assert {call["reason"]
            for call in read_inlining_report(gcc.recording, "--remarks", clang.log)["not_inlined"]} == {None}


@pytest.mark.parametrize(("compiler", "name"), [
    ("gcc", "gcc.opt-info.txt"), ("gcc", "gcc.opt-info-short.txt"), ("gcc", "gcc.opt-record.json.gz"),
    ("clang", "clang.Rpass.txt"), ("clang", "clang.inline.opt.yaml"), ("clang", "clang.all-passes.opt.yaml"),
    ("clang", "clang.no-g.opt.yaml")])
def test_sample_collection(compiler: str, name: str) -> None:
    directory = require_sample("samples/remarks")
    report = read_inlining_report(directory / f"calls-{compiler}.perf.data", "--remarks", directory / name)
    calls = {call["line"]: call for call in report["not_inlined"] if call["file"].endswith("/calls.cpp")}
    assert 45 not in calls and calls[51]["traits"] == ["indirect"]
    for line, callee, reason_prefix in zip((47, 48, 50), ("too_large", "refused", "elsewhere"),
                                           (GCC_REASONS if compiler == "gcc" else CLANG_REASONS).values()):
        assert calls[line]["callee"] == f"{callee}(unsigned int)"
        is_omitted = (line, name) == (50, "clang.Rpass.txt")
        assert calls[line]["reason"] is None if is_omitted else calls[line]["reason"].startswith(reason_prefix)


def test_fresh_rust_build(tmp_path: Path) -> None:
    require_rust()
    with open(tmp_path / "log", "w") as log:
        subprocess.run(["rustc", "-O", "-g", "-Ccodegen-units=1", "-Cremark=inline", PROGRAMS / "decisions.rs"],
                       cwd=tmp_path, stderr=log, check=True)
    recording = record_command(tmp_path / "perf.data", tmp_path / "decisions", flags="--call-graph dwarf,1024")
    assert "-Cremark=inline" in read_inlining_report(recording)["how_to_get_remarks"]
    report = read_inlining_report(recording, "--remarks", tmp_path / "log")
    tags = {
        find_tagged_line("decisions.rs", tag): tag for tag in ("middling", "bulky", "barred", "pointee", "from_utf8")}
    calls = {tags[call["line"]]: call for call in report["not_inlined"] if call["caller"].endswith("::hot")}
    check_reasons(calls, {
        "bulky": CLANG_REASONS["bulky"], "barred": CLANG_REASONS["barred"], "from_utf8": CLANG_REASONS["apart"]})
    assert "#[inline(never)]" in calls["barred"]["advice"]
    # A call through the GOT, as to the standard library, is not reported as indirect.
    assert (calls["pointee"]["traits"], calls["from_utf8"]["traits"]) == (["indirect"], [])
