"""Calls to C++20 constrained templates."""

import subprocess
from pathlib import Path

from support import cli
from support.programs import CLANGXX, PROGRAMS, find_tagged_line, record_command
from support.remarks_build import read_inlining_report
from support.requirements import require_tools


def test_constrained_templates_have_their_names_and_reasons(tmp_path: Path) -> None:
    require_tools(CLANGXX)
    with open(log := tmp_path / "build.log", "w") as log_file:
        subprocess.run([CLANGXX, "-std=c++20", "-O2", "-g", "-Rpass-missed=inline", PROGRAMS / "constraints.cpp",
                        "-o", tmp_path / "app"], stderr=log_file, check=True)
    recording = record_command(tmp_path / "perf.data", tmp_path / "app")
    reasons = {call["line"]: call["reason"] for call in read_inlining_report(recording, "--remarks", log)["not_inlined"]
               if call["caller"] == "main"}
    for tag in "constrained", "member", "trailing":
        assert "noinline" in reasons[find_tagged_line("constraints.cpp", tag)]
    assert "app::trailing<…>, called from" in cli.run_command("inlines", "--limit", 0, recording).stdout
