"""Recordings with exact weights: one sample for each page fault. See programs/fault.h."""

import collections
import functools
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from support import cli
from support.requirements import require, require_recording
from support.programs import PERF_RECORD, find_tagged_line

NameStacks = collections.Counter[tuple[str, ...]]

# Tracking BPF programs would add a second to every recording.
_PERF_RECORD = (*PERF_RECORD, "--no-bpf-event")

STORE_LINE = find_tagged_line("fault.h", "store")

# The sample count of each stack of programs/helpers.c, from main() to the caller of fault().
HELPERS_STACKS = {("main", "melted"): 10, ("main", "solid"): 16}


@functools.cache
def _get_buffer_options() -> tuple[str, ...]:
    with tempfile.TemporaryDirectory() as directory:
        for size in "8M", "2M":
            probe = [*_PERF_RECORD, "-m", size, "-e", "page-faults:u", "-o", f"{directory}/probe.data", "true"]
            if subprocess.run(probe, capture_output=True).returncode == 0:
                return "-m", size
    return ()


def record_faults(*command: object, flags: str = "--call-graph dwarf", output: Path | None = None) -> Path:
    """Records the user-space page faults of `command`, as the first event, into `output` (default: PROGRAM.data)."""
    require_recording()
    output = output or Path(f"{command[0]}.data")
    for _ in range(5):  # Exact weights need a lossless recording, and perf's buffer can overflow under load.
        result = subprocess.run([
            *_PERF_RECORD, *_get_buffer_options(), "-c", "1", "-e", "page-faults:u", *flags.split(), "-o", output, "--",
            *map(str, command)], capture_output=True, text=True, timeout=120)
        assert result.returncode == 0, result.stderr
        if " lost " not in result.stderr:
            break
    require(" lost " not in result.stderr, "permission to lock a larger perf buffer")
    return output


def fold_stores(*arguments: object, **options: Any) -> collections.Counter[cli.Stack]:
    """Returns the stacks of the samples at the store in fault(), without the frame of fault()."""
    counts: collections.Counter[cli.Stack] = collections.Counter()
    for stack, count in cli.fold_stacks(*arguments, **options).items():
        if stack[-1].line == STORE_LINE and str(stack[-1].path).endswith("fault.h"):
            counts[stack[:-1]] += count
    return counts


def trim_to_frame(stacks: collections.Counter[cli.Stack], first: str = "main") -> NameStacks:
    """Returns the function names from `first` to the leaf, for the stacks that contain `first`."""
    counts: NameStacks = collections.Counter()
    for stack, count in stacks.items():
        names = tuple(frame.name for frame in stack)
        if first in names:
            counts[names[names.index(first):]] += count
    return counts


def fold_stores_from_main(*arguments: object, **options: Any) -> NameStacks:
    return trim_to_frame(fold_stores(*arguments, **options))


def count_perf_leaves(recording: Path, field: str = "sym") -> collections.Counter[str]:
    """Returns the sample count of each leaf symbol, or of each module if `field` is "dso", according to perf."""
    text = subprocess.run(["perf", "script", "-G", "-F", f"ip,{field}", "-i", recording], capture_output=True,
                          text=True, check=True).stdout
    return collections.Counter(line.split(None, 1)[1].strip("()") for line in text.splitlines())
