"""Runs emberglass-cli, and parses what it prints."""

import collections
import dataclasses
import json
import os
import re
import subprocess
from fractions import Fraction
from pathlib import Path
from typing import Any

from support.requirements import ROOT

BUILD = Path(os.environ.get("EMBERGLASS_BUILD", ROOT / "build" / "test")).resolve()
CLI = BUILD / "src" / "emberglass-cli"

_FRAME = re.compile(r"(.*?)(?: \(([^()]+):(\d+)\))?(?:_\[([ikj])\])?")


@dataclasses.dataclass(frozen=True)
class Frame:
    name: str
    path: str | None = None
    line: int | None = None
    mark: str | None = None  # i, k or j

    @property
    def inlined(self) -> bool:
        return self.mark == "i"


Stack = tuple[Frame, ...]


def run_command(*arguments: object, status: int | None = 0, stdin: bytes = b"", env: dict[str, str] | None = None,
                cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    """Runs emberglass-cli and asserts its exit `status`. None accepts 0 or 1, but not a sanitizer's exit status."""
    process = subprocess.run([CLI, *map(str, arguments)], input=stdin, capture_output=True, timeout=120, cwd=cwd,
                             env={**os.environ, **(env or {})})
    result = subprocess.CompletedProcess(process.args, process.returncode, process.stdout.decode(),
                                         process.stderr.decode())
    assert result.returncode in ((0, 1) if status is None else (status,)), result.stderr
    return result


def read_info(*arguments: object, **options: Any) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(run_command("info", "--json", *arguments, **options).stdout)
    return report


def read_diagnostics(*arguments: object, **options: Any) -> dict[str, dict[str, Any]]:
    return {diagnostic["kind"]: diagnostic for diagnostic in read_info(*arguments, **options)["problems"]}


def read_top_functions(*arguments: object, **options: Any) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = json.loads(run_command("top", "--json", *arguments, **options).stdout)["functions"]
    return rows


def parse_frame(text: str) -> Frame:
    match = _FRAME.fullmatch(text)
    assert match
    return Frame(match[1], match[2], int(match[3]) if match[3] else None, match[4])


def parse_folded(text: str) -> collections.Counter[Stack]:
    stacks: collections.Counter[Stack] = collections.Counter()
    for line in text.splitlines():
        frames, count = line.rsplit(" ", 1)
        weight: Any = int(count) if count.isdigit() else Fraction(count)
        stacks[tuple(map(parse_frame, frames.split(";")))] += weight
    return stacks


def fold_stacks(*arguments: object, **options: Any) -> collections.Counter[Stack]:
    """Returns the sample count of each stack, root first."""
    return parse_folded(run_command("fold", "--weight", "samples", *arguments, **options).stdout)


def fold_names(*arguments: object, **options: Any) -> collections.Counter[tuple[str, ...]]:
    names: collections.Counter[tuple[str, ...]] = collections.Counter()
    for stack, count in fold_stacks(*arguments, **options).items():
        names[tuple(frame.name for frame in stack)] += count
    return names
