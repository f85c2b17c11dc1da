"""Times COMMAND and other profilers on the same task: from perf.data to symbolized stacks with inline frames.

COMMAND is one argument, in which {} stands for a recording. Prints the median times, and the speedup: the time of the
fastest peer divided by that of COMMAND. Peers that are not installed are omitted.

  hotspot  its parser process alone, without the window's model building (Debian: hotspot)
  samply   `samply import`, plus the symbol request that its web page sends, on loopback (conda-forge: samply)
  perf     with --perf: `perf script --inline`, without folding; it can take minutes
"""

import argparse
import functools
import glob
import json
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from collections.abc import Callable
from pathlib import Path

from bench.timing import time_command

Timer = Callable[[Path], float]  # from a recording to seconds

DEFAULT_RUN_COUNT = 3


def make_symbol_request(profile: dict) -> bytes:
    """Returns the body of a /symbolicate/v5 request for every address in a processed Firefox `profile`."""
    addresses = set()
    for thread in profile["threads"]:
        frames, functions = thread["frameTable"], thread["funcTable"]
        for address, function in zip(frames["address"], frames["func"]):
            resource = functions["resource"][function]
            if address >= 0 and resource >= 0:
                addresses.add((thread["resourceTable"]["lib"][resource], address))
    libraries = [[library["debugName"], library["breakpadId"]] for library in profile["libs"]]
    return json.dumps({"memoryMap": libraries, "stacks": [sorted(addresses)]}).encode()


def time_samply(recording: Path) -> float:
    with tempfile.TemporaryDirectory() as directory:
        profile = Path(directory, "profile.json")
        seconds = time_command("samply", "import", recording, "--save-only", "-o", profile)
        request = make_symbol_request(json.loads(profile.read_text()))
        command = ["samply", "load", profile, "--no-open", "--address", "127.0.0.1"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
            try:
                url = next(filter(None, (re.search(r"symbolServer=(\S+)", line) for line in server.stdout)))[1]
                opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                start = time.perf_counter()
                response = opener.open(urllib.parse.unquote(url) + "/symbolicate/v5", request).read()
                seconds += time.perf_counter() - start
            finally:
                server.kill()
    if b'"function"' not in response:
        sys.exit(f"samply symbolized no address in {recording}")
    return seconds


def time_hotspot(parser_path: str, recording: Path) -> float:
    return time_command(parser_path, "--input", recording, "--output", "/dev/null", "--max-frames", 1024)


def find_peers(include_perf: bool = False) -> dict[str, Timer]:
    peers = {}
    for parser_path in glob.glob("/usr/lib/*/libexec/hotspot-perfparser")[:1]:
        peers["hotspot"] = functools.partial(time_hotspot, parser_path)
    if shutil.which("samply"):
        peers["samply"] = time_samply
    if include_perf:
        peers["perf"] = functools.partial(time_command, "perf", "script", "--inline", "-i")
    if not peers:
        sys.exit("No peer is installed: install hotspot or samply.")
    return peers


def measure_speedup(timer: Timer, peers: dict[str, Timer], recording: Path,
                    run_count: int = DEFAULT_RUN_COUNT) -> tuple[float, str]:
    """Returns the speedup of `timer` over the fastest of `peers`, and a summary of the median times."""
    timers = {"ours": timer, **peers}
    runs = [{name: timers[name](recording) for name in timers} for _ in range(run_count)]
    medians = {name: statistics.median(run[name] for run in runs) for name in timers}
    speedup = min(medians[name] for name in peers) / medians["ours"]
    return speedup, " ".join([*(f"{name} {seconds:.2f}s" for name, seconds in medians.items()), f"{speedup:.1f}x"])


def main() -> int:
    parser = argparse.ArgumentParser(prog="time-peers", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=DEFAULT_RUN_COUNT, metavar="N", help="default: %(default)s")
    parser.add_argument("--min-speedup", type=float, default=0, metavar="RATIO",
                        help="exit with status 1 if any speedup is lower")
    parser.add_argument("--perf", action="store_true", help="also time perf script")
    parser.add_argument("command", type=shlex.split, metavar="COMMAND")
    parser.add_argument("recordings", type=Path, nargs="+", metavar="RECORDING")
    options = parser.parse_args()

    def time_own_command(recording: Path) -> float:
        return time_command(*(argument.replace("{}", str(recording)) for argument in options.command))

    peers = find_peers(options.perf)
    speedups = {}
    for recording in options.recordings:
        speedups[recording], summary = measure_speedup(time_own_command, peers, recording, options.runs)
        print(f"{recording.name:22} {summary}", flush=True)
    worst = min(speedups, key=speedups.get)
    print(f"worst: {speedups[worst]:.1f}x the fastest of {', '.join(peers)}, on {worst.name}")
    return int(speedups[worst] < options.min_speedup)


if __name__ == "__main__":
    sys.exit(main())
