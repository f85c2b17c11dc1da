"""Measures wall-clock times."""

import statistics
import subprocess
import time
from collections.abc import Callable

from support.cli import CLI

RUN_COUNT = 5


def time_command(*command: object) -> float:
    """Runs `command`, which must succeed, and returns its duration in seconds. Its output is discarded."""
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure_median(measure: Callable[[], float], run_count: int = RUN_COUNT) -> float:
    return statistics.median(measure() for _ in range(run_count))


def time_cli(*arguments: object, run_count: int = RUN_COUNT) -> float:
    """Returns the median duration of emberglass-cli with `arguments`, in seconds."""
    return measure_median(lambda: time_command(CLI, *arguments), run_count)
