"""Symbols for JIT-compiled code, from real runtimes."""

import collections
import re
import shutil
from pathlib import Path

import pytest

from support import cli, faults
from support.requirements import require_tools, require_sample
from support.programs import PROGRAMS, record_command


@pytest.mark.parametrize("mode", ["fp", "dwarf"])
def test_node_with_a_perf_map(mode: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    require_tools("node")
    monkeypatch.chdir(tmp_path)  # V8 writes a log to the working directory.
    recording = record_command(tmp_path / "perf.data", "node", "--perf-basic-prof", PROGRAMS / "hot.js",
                               flags=f"--no-bpf-event --call-graph {mode} -F 499")
    perf_map = Path(f"/tmp/perf-{cli.read_info(recording)['threads'][0]['pid']}.map")
    try:
        expected = {name: count for name, count in faults.count_perf_leaves(recording).items() if "hotLoop" in name}
        stacks = [stack for stack in cli.fold_stacks(recording).elements() if "hotLoop" in stack[-1].name]
    finally:
        perf_map.unlink()
    assert expected and collections.Counter(stack[-1].name for stack in stacks) == expected
    assert {stack[-1].mark for stack in stacks} == {"j"}
    assert any(frame.name.startswith("node::Start") for stack in stacks for frame in stack)


def test_julia_with_its_jitdump_in_the_profile_directory(tmp_path: Path) -> None:
    samples = require_sample("samples/julia/jitdump")
    recording = shutil.copy(samples / "v1.12.perf.data", tmp_path)
    assert "jit-symbols" in cli.read_diagnostics(recording)
    shutil.copy(samples / "v1.12.jit.dump", tmp_path / "jit-20178.dump")
    script = (samples / "v1.12.perf-script.txt").read_text()
    expected = collections.Counter(re.findall(r"cpu-clock: \n\s+\w+ (julia_\w+)\+0x\w+ \(.*jitted", script))
    leaves = [stack[-1] for stack in cli.fold_stacks(recording).elements() if stack[-1].mark == "j"]
    assert expected and collections.Counter(leaf.name for leaf in leaves) == expected
    assert {Path(leaf.path).name for leaf in leaves if leaf.path} >= {"int.jl"}
