"""The stack check detects wrong stacks, and the tools that rewrite recordings write what perf would."""

import subprocess
from pathlib import Path

from bench import check_stacks, inputs
from support import cli, faults
from support.programs import build_program, find_tagged_line, run_tool

TOOLS = Path(__file__).with_name("tools")


def test_check_stacks_rejects_a_wrong_line_status_or_total(tmp_path: Path) -> None:
    recording = faults.record_faults(build_program(tmp_path, "helpers.c", "-static"))
    folded = cli.run_command("fold", "--weight", "samples", recording).stdout
    line = find_tagged_line("helpers.c", "in melted")
    frame = f"helpers.c:{line})_[i]"
    comparison = check_stacks.compare_stacks(recording, folded)
    assert comparison.matching_percent == 100 and comparison.is_acceptable(), str(comparison)
    for wrong_frame in f"helpers.c:{line + 1})_[i]", f"helpers.c:{line})":
        comparison = check_stacks.compare_stacks(recording, folded.replace(frame, wrong_frame))
        assert comparison.missing.total() == faults.HELPERS_STACKS["main", "melted"]
        assert not comparison.is_acceptable()
    for text, status in (folded, 0), (folded + "extra 1\n", 1):
        result = subprocess.run([TOOLS / "check-stacks", recording, "-"], input=text, capture_output=True, text=True)
        assert (result.returncode, result.stderr) == (status, "")


def test_cut_stacks_truncates_only_the_deep_stacks(tmp_path: Path) -> None:
    recording = faults.record_faults(build_program(tmp_path, "deep.c"), flags="--call-graph dwarf,32768")
    output = tmp_path / "truncated.data"
    run_tool(TOOLS / "cut-stacks", recording, 8192, output)
    assert faults.count_perf_leaves(output) == faults.count_perf_leaves(recording)
    assert sorted((stack[1].name == "[truncated]", count) for stack, count in faults.fold_stores(output).items()) == [
        (False, 5), (True, 15)]


def test_a_repeated_recording_multiplies_every_sample(tmp_path: Path) -> None:
    recording = faults.record_faults(build_program(tmp_path, "helpers.c"))
    inputs.write_repeated_recording(output := tmp_path / "repeated.data", recording, 3)
    assert faults.count_perf_leaves(output).total() == 3 * faults.count_perf_leaves(recording).total()
    assert cli.read_info(output)["command"] == cli.read_info(recording)["command"]
