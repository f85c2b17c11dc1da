"""Every profile in the public collection is detected as its own format, or rejected with its format's name."""

import json

import pytest

from support import cli
from support.requirements import require_sample

# The first pattern that matches a file gives its format, or a substring of the error message.
EXPECTED = {
    "results/*": "collapsed stacks", "*perf.data*": "perf.data", "*.data": "perf.data", "*.data.stream": "perf.data",
    "perf-*-0?.txt": "perf script", "perf-rust-*.txt": "perf script", "collapse-perf/*": "perf script",
    "linux-perf/*": "perf script", "collapse-vsprof/*": "Visual Studio call tree",
    "collapse-vtune/*": "VTune top-down tree", "Trace-*.json": "This is a Chrome trace",
    "cppbench.cpu": "This is a legacy pprof", "go.crc32.cpu": "This is a legacy pprof", "pprof/*": "pprof",
    "*.cpuprofile": "V8", "*.speedscope.json": "speedscope", "Firefox/*/*": "Gecko|Firefox", "samply/*": "Firefox",
    "*.txt": "collapsed stacks"}


@pytest.mark.parametrize("directory", [
    "flamegraph", "hotspot", "inferno", "linux-perf-data", "perfparser", "pprof", "quipper", "samply", "speedscope"])
def test_format_is_detected_or_rejected_by_name(directory: str) -> None:
    paths = [path for path in require_sample(f"public/{directory}").rglob("*") if path.is_file()]
    assert paths
    for path in paths:
        result = cli.run_command("info", "--json", path, status=None)
        if path.name.startswith(("LICENSE", "cddl")):
            assert "Unrecognised" in result.stderr, path
            continue
        expected = next(substring for pattern, substring in EXPECTED.items() if path.match(pattern))
        assert result.returncode == expected.startswith("This is"), (path, result.stderr)
        actual = result.stderr or json.loads(result.stdout)["format"]
        assert any(substring in actual for substring in expected.split("|")), (path, actual)
