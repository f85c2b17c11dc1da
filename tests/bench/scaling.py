"""Checks that ten times the input takes at most twelve times as long."""

from pathlib import Path

from bench import inputs, writers
from bench.context import Context
from bench.timing import time_cli

STACK_COUNTS = 10_000, 100_000


def measure_scaling(context: Context, temporary_directory: Path) -> None:
    def compare_sizes(label: str, small_arguments: list[object], large_arguments: list[object]) -> None:
        small, large = time_cli(*small_arguments, run_count=3), time_cli(*large_arguments, run_count=3)
        context.report_result(f"ten times: {label}", f"{small:.2f}s, then {large:.2f}s: {large / small:.1f}x", "12x",
                              large <= 12 * small)

    recording, repeated = context.ensure_recording("python-dwarf"), temporary_directory / "large.data"
    inputs.write_repeated_recording(repeated, recording, 10)
    compare_sizes(f"perf.data, to {repeated.stat().st_size / 1e9:.1f} GB", ["top", recording], ["top", repeated])
    repeated.unlink()

    folded = [temporary_directory / "small.folded", temporary_directory / "large.folded"]
    for path, count in zip(folded, STACK_COUNTS):
        inputs.write_collapsed(path, count)
    commands = {"collapsed stacks": ["top"], "export as stacks": ["fold"]}
    for suffix in "svg", "png", "pdf":
        commands[f"export as {suffix}"] = ["render", "-o", temporary_directory / f"graph.{suffix}"]
    for label, command in commands.items():
        compare_sizes(label, *([*command, path] for path in folded))
    compare_sizes("comparison", *(["diff", path, path] for path in folded))
    exported = [path.with_suffix(".pprof") for path in folded]
    compare_sizes("export as pprof", *(["pprof", path, "-o", output] for path, output in zip(folded, exported)))
    compare_sizes("pprof", *(["top", path] for path in exported))

    files = [temporary_directory / "small", temporary_directory / "large"]
    for label, format_input in (writers.PROFILES | writers.REMARKS).items():
        for path, count in zip(files, STACK_COUNTS):
            path.write_text(format_input(count))
        command = ["top"] if label in writers.PROFILES else ["inlines", context.ensure_recording("small"), "--remarks"]
        compare_sizes(label, *([*command, path] for path in files))
