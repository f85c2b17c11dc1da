"""Runs the benchmarks. Exits with status 1 if any result misses its target."""

import argparse
import functools
import re
import statistics
import sys
import tempfile
from pathlib import Path

from bench import inputs, time_peers, window
from bench.context import BIG_DEBUG_INFO, WORKLOADS, Context
from bench.scaling import measure_scaling
from bench.timing import measure_median, time_cli, time_command
from support import cli
from support.cli import BUILD, CLI
from support.desktop import start_desktop
from support.programs import run_tool
from support.requirements import ROOT

FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
STACKCOLLAPSE = "/usr/lib/perf-core/scripts/python/stackcollapse.py"
STACKS_FOR_A_MILLION_BARS = 105_000
DEBUG_SECTIONS = r"\.debug_(?:info|abbrev|line|line_str|str|str_offsets|addr|rnglists|ranges|frame|types)"


def measure_peers(context: Context, temporary_directory: Path) -> None:
    peers = time_peers.find_peers()
    speedups = []
    for workload, recording in context.ensure_recordings().items():
        speedup, summary = time_peers.measure_speedup(functools.partial(time_command, CLI, "top"), peers, recording)
        target = 1.5 if workload == BIG_DEBUG_INFO else 3
        context.report_result(f"top: {workload}", summary, f"{target}x", speedup >= target)
        if workload != BIG_DEBUG_INFO:
            speedups.append(speedup)
    if len(speedups) > 1:
        mean = statistics.geometric_mean(speedups)
        context.report_result("top: geometric mean", f"{mean:.1f}x", "5x", mean >= 5)


def measure_launch(context: Context, temporary_directory: Path) -> None:
    recordings = context.ensure_recordings()
    with start_desktop():
        for workload, recording in recordings.items():
            empty = measure_median(lambda: window.time_first_frame(("empty",)))
            top = time_cli("top", recording)
            graph = measure_median(lambda: window.time_first_frame(("graph",), recording))
            delay_ms = 1000 * (graph - max(empty, top))
            context.report_result(f"launch: {workload}",
                                  f"{graph:.2f}s; empty {empty:.2f}s, top {top:.2f}s: {delay_ms:+.0f} ms", "+100 ms",
                                  delay_ms <= 100)
            if workload == BIG_DEBUG_INFO:
                partial = measure_median(lambda: window.time_first_frame(("draft", "graph"), recording))
                delay_ms = 1000 * (partial - empty)
                context.report_result(f"first graph: {workload}",
                                      f"{partial:.2f}s; empty {empty:.2f}s: {delay_ms:+.0f} ms", "+100 ms",
                                      delay_ms <= 100)


def measure_text_formats(context: Context, temporary_directory: Path) -> None:
    def compare_with_baseline(label: str, path: Path, baseline: float, target: int) -> None:
        seconds = time_cli("render", path, "-o", temporary_directory / "graph.svg")
        context.report_result(f"{label} to SVG, {path.stat().st_size / 1e6:.0f} MB",
                              f"ours {seconds:.2f}s baseline {baseline:.2f}s {baseline / seconds:.1f}x", f"{target}x",
                              baseline / seconds >= target)

    recorded, synthetic = temporary_directory / "recorded.folded", temporary_directory / "synthetic.folded"
    recorded.write_text(cli.run_command("fold", context.ensure_recording("python-dwarf")).stdout)
    inputs.write_collapsed(synthetic, 50_000)
    for label, path in ("collapsed Python", recorded), ("collapsed random", synthetic):
        compare_with_baseline(label, path, time_command("perl", FLAMEGRAPH, path), 15)

    # Debian has no stackcollapse-perf.pl. perf's own script reads the recording, so the baseline parses no text.
    recording, script = context.ensure_recording("gcc-fp"), temporary_directory / "script.txt"
    script.write_text(run_tool("perf", "script", "-i", recording, timeout=None))
    baseline = time_command("sh", "-c", 'perf script -i "$0" -s "$1" | perl "$2"', recording, STACKCOLLAPSE, FLAMEGRAPH)
    compare_with_baseline("perf script", script, baseline, 20)


def run_view_benchmark(profile: Path) -> dict[str, list[float]]:
    """Returns the times in milliseconds and the bar counts that views.c prints, by the label of their line."""
    lines = run_tool(BUILD / "tests" / "bench" / "bench-views", profile, timeout=None).splitlines()
    return {line[:18].strip(): list(map(float, re.findall(r"([\d.]+) (?:ms|bars)", line))) for line in lines}


def measure_frames(context: Context, temporary_directory: Path) -> None:
    inputs.write_collapsed(profile := temporary_directory / "million.folded", STACKS_FOR_A_MILLION_BARS)
    results = run_view_benchmark(profile)
    median_ms, p99_ms = results["frame"]
    context.report_result(f"painting {results['by function'][1]:,.0f} bars",
                          f"median {median_ms:.1f} ms, 99% {p99_ms:.1f} ms", "16 ms", p99_ms <= 16)
    with start_desktop():
        frame_times = window.time_interactive_frames(profile)
    print(f"  {len(frame_times)} frames of the window, including GTK's drawing: "
          f"median {statistics.median(frame_times):.1f} ms, 99% {statistics.quantiles(frame_times, n=100)[-1]:.1f} ms")


def measure_views(context: Context, temporary_directory: Path) -> None:
    recording = context.ensure_recording("gcc-fp")
    runs = [run_view_benchmark(recording) for _ in range(3)]
    for label in "search", "bottom-up", "time range", "no inlined bars", "by function":
        milliseconds = statistics.median(results[label][0] for results in runs)
        context.report_result(f"gcc-fp: {label}", f"{milliseconds:.0f} ms", "100 ms", milliseconds <= 100)


def read_debug_size(debug_file: str) -> int:
    """Returns the uncompressed size of the DEBUG_SECTIONS of `debug_file`, in bytes."""
    total = 0
    for section in re.split(r"\n +\[ *\d+\] ", run_tool("readelf", "--section-details", "--wide", debug_file)):
        if re.match(DEBUG_SECTIONS + r"\n", section):
            compression_header = re.search(r"(?:ZLIB|ZSTD), (\w+)", section)
            total += int(compression_header[1] if compression_header else section.split()[4], 16)
    return total


def measure_memory(context: Context, temporary_directory: Path) -> None:
    for workload, recording in context.ensure_recordings().items():
        report = cli.read_info(recording)
        debug_files = {module["debug_file"] for module in report["modules"]} - {None}
        limit_mb = 100 + (sum(map(read_debug_size, debug_files)) + 48 * report["samples"]) / 1e6
        if workload == "gcc-dwarf":
            limit_mb = min(limit_mb, 150)
        run_tool("/usr/bin/time", "-o", temporary_directory / "peak", "-f", "%M", CLI, "top", recording)
        peak_mb = int((temporary_directory / "peak").read_text()) * 1024 / 1e6
        context.report_result(f"peak memory: {workload}", f"{peak_mb:.0f} MB", f"{limit_mb:.0f} MB",
                              peak_mb <= limit_mb)


BENCHMARKS = {"peers": measure_peers, "launch": measure_launch, "text": measure_text_formats, "frames": measure_frames,
              "views": measure_views, "memory": measure_memory, "scaling": measure_scaling}


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    parser.add_argument("--recordings", type=Path, default=ROOT / "build" / "recordings", metavar="DIRECTORY",
                        help="where recordings are made and reused (default: build/recordings)")
    parser.add_argument("--workload", action="append", choices=WORKLOADS, metavar="NAME",
                        help="restricts peers, launch and memory; may be repeated. Any of: %(choices)s")
    parser.add_argument("benchmarks", nargs="*", metavar="BENCHMARK", help="any of: " + ", ".join(BENCHMARKS))
    options = parser.parse_args()
    if unknown := set(options.benchmarks) - set(BENCHMARKS):
        parser.error(f"unknown benchmark: {unknown.pop()}")
    options.recordings.mkdir(parents=True, exist_ok=True)
    context = Context(options.recordings.resolve(), options.workload or WORKLOADS)
    for name in options.benchmarks or BENCHMARKS:
        with tempfile.TemporaryDirectory(dir=context.recording_directory) as directory:
            BENCHMARKS[name](context, Path(directory))
    print(f"{context.missed_count} missed")
    return int(context.missed_count > 0)


if __name__ == "__main__":
    sys.exit(main())
