"""A short run of each fuzzer from its seeds."""

import re
import subprocess
from pathlib import Path

import pytest

from support import fuzz_build, fuzz_seeds


@pytest.mark.parametrize("name", fuzz_seeds.SEEDS)
def test_short_run(tmp_path: Path, name: str) -> None:
    fuzzer = fuzz_build.find_program(f"tests/fuzz/fuzz-{name}")
    seeds = fuzz_seeds.write_seeds(name, tmp_path / "corpus")
    result = subprocess.run([fuzzer, "-seed=1", "-runs=500", "-timeout=60", seeds], cwd=tmp_path, capture_output=True,
                            text=True, errors="replace", timeout=120)
    assert result.returncode == 0, result.stderr[-8000:]
    # Without a minimum coverage, a target that reaches no parser would pass.
    coverage = re.search(r"INITED cov: (\d+)", result.stderr)
    assert coverage and int(coverage[1]) > 30
