"""200 truncations and 200 corruptions of a real recording. A crash, a timeout or a sanitizer error fails the test."""

import json
import random
from pathlib import Path

import pytest

from support import cli, perf_data

BATCH_COUNT = 10
BATCH_SIZE = 20


def pick_offset(data: bytes, rng: random.Random) -> int:
    """Returns a random offset, biased toward headers, because most bytes of `data` are copies of stacks."""
    records = list(perf_data.iter_records(data))
    return rng.choice([
        rng.randrange(records[0][1]),
        rng.randrange(records[-1][2], len(data)),
        rng.choice(records)[1] + rng.randrange(8),
        rng.choice(records)[1] + rng.randrange(128),
        rng.randrange(len(data))])


def corrupt_bytes(data: bytes, rng: random.Random) -> bytes:
    corrupted = bytearray(data)
    for _ in range(rng.choice([1, 1, 4, 30])):
        offset = pick_offset(data, rng)
        size = rng.choice([1, 1, 2, 8, 512])
        corrupted[offset:offset + size] = rng.choice([bytes(size), b"\xff" * size, rng.randbytes(size)])
    return bytes(corrupted)


@pytest.mark.parametrize("seed", range(BATCH_COUNT))
def test_truncation_keeps_every_complete_sample(recording: Path, tmp_path: Path, seed: int) -> None:
    data, rng, path = recording.read_bytes(), random.Random(seed), tmp_path / "cut.data"
    for _ in range(BATCH_SIZE):
        length = pick_offset(data, rng)
        path.write_bytes(data[:length])
        complete_count = sum(kind == perf_data.RECORD_SAMPLE and end <= length
                             for kind, _, end in perf_data.iter_records(data))
        result = cli.run_command("info", "--json", path, status=0 if complete_count else 1)
        if complete_count:
            report = json.loads(result.stdout)
            assert report["samples"] == complete_count
            assert "cut-short" in [diagnostic["kind"] for diagnostic in report["problems"]]
        else:
            assert result.stderr.startswith(f"emberglass-cli: {path}: ")


@pytest.mark.parametrize("seed", range(BATCH_COUNT))
def test_corruptions_end_in_a_result_or_an_error(recording: Path, tmp_path: Path, seed: int) -> None:
    data, rng, path = recording.read_bytes(), random.Random(seed), tmp_path / "corrupt.data"
    for _ in range(BATCH_SIZE):
        path.write_bytes(corrupt_bytes(data, rng))
        result = cli.run_command("top", "--json", path, status=None)
        if result.returncode == 0:
            assert "functions" in json.loads(result.stdout)
        else:
            assert result.stderr.startswith(f"emberglass-cli: {path}: ")
