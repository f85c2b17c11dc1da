"""Generates deterministic inputs of any size."""

import random
from collections.abc import Iterator
from pathlib import Path

from support import perf_data

Stack = list[int]

FUNCTION_COUNT = 20_000


def generate_stacks(count: int) -> Iterator[tuple[Stack, int]]:
    """Yields stacks of function indices, with weights. Each extends a prefix of the previous by about ten frames."""
    rng = random.Random(1)
    stack = [0]
    for _ in range(count):
        stack = stack[:max(1, min(40, len(stack) - rng.randrange(22)))]
        stack += [rng.randrange(FUNCTION_COUNT) for _ in range(rng.randrange(1, 20))]
        yield stack, rng.randrange(1, 100)


def format_function_name(function: int) -> str:
    return f"part{function % 97}::function_{function}"


def write_collapsed(path: Path, count: int) -> None:
    with open(path, "w") as file:
        for stack, weight in generate_stacks(count):
            print(
                ";".join(f"{format_function_name(f)} (src/file{f % 500}.cpp:{f % 900 + 1})" + "_[i]" * (f % 3 == 1)
                         for f in stack), weight, file=file)


def write_repeated_recording(path: Path, recording: Path, repeat_count: int) -> None:
    """Writes a copy of the perf.data file `recording` whose records are repeated `repeat_count` times."""
    data = recording.read_bytes()
    perf_data.write_with_records(path, data, [memoryview(data)[perf_data.get_data_section(data)]] * repeat_count)
