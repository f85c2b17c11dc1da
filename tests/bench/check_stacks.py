"""Compares collapsed stacks with an independent reference: perf unwinds, and llvm-symbolizer expands inline frames.

FOLDED is the output of `emberglass-cli fold --weight samples RECORDING`, or `-` for standard input.

A frame is compared by its file's base name, its line and its inline status. Function names are not compared, because
tools spell them differently. Frames without a line are omitted on both sides.

perf's unwinder often stops early, so a reference stack that does not reach a thread's entry point also matches a longer
stack with the same inner frames. The percentage of such samples is printed.

The check cannot detect wrong names, or errors that perf shares, such as the missing caller of a frameless leaf.
The reference can be wrong too: inspect a mismatch before changing the unwinder.

Exits with status 1 if less than MINIMUM_PERCENT of the samples match, or if the sample totals differ.
Requires linux-perf, llvm-22 and libc6-dbg.
"""

import argparse
import collections
import dataclasses
import os
import re
import sys
from pathlib import Path

from support import elf
from support.programs import run_tool

ENTRY_FILES = {"libc-start.c", "clone.S", "clone3.S"}
PERF_FRAME = re.compile(r"\s+([0-9a-f]+) \((.*)\)$")
FOLDED_FRAME = re.compile(r" \((?:.*/)?([^/()]+):(\d+)\)(_\[i\])?$")
DEFAULT_MINIMUM_PERCENT = 99

Frame = tuple[str, int, bool]  # base name of the file, line, whether it is inlined
Stacks = collections.Counter[tuple[Frame, ...]]  # innermost frame first


def read_perf_stacks(recording: Path) -> collections.Counter[tuple[tuple[str, int], ...]]:
    """Counts user-space stacks of (module, file offset), innermost first. A caller's offset is inside its call."""
    # perf subtracts 1 from the return addresses that it unwinds itself, but not from those of the kernel's call chains.
    has_return_addresses = "STACK_USER" not in run_tool("perf", "evlist", "-v", "-i", recording)
    text = run_tool("perf", "script", "-i", recording, "--no-inline", "--max-stack", 1024, "-F", "tid,ip,dso",
                    timeout=None)
    stacks = collections.Counter()
    for sample in filter(str.strip, text.split("\n\n")):
        matches = filter(None, map(PERF_FRAME.match, sample.splitlines()))
        user_frames = [(match[2], int(match[1], 16)) for match in matches if not match[2].startswith("[kernel")]
        stacks[tuple((module, offset - (has_return_addresses and depth > 0))
                     for depth, (module, offset) in enumerate(user_frames))] += 1
    return stacks


def symbolize_offsets(module: Path, offsets: set[int]) -> dict[int, list[Frame]]:
    """Maps each file offset in `module` to its frames, innermost first."""
    addresses = {offset: offset - segment.offset + segment.address for segment in elf.read_load_segments(module)
                 for offset in offsets if segment.offset <= offset < segment.offset + segment.size}
    return {offset: [(os.path.basename(frame["FileName"]), frame["Line"], depth < len(frames) - 1)
                     for depth, frame in enumerate(frames) if frame["Line"]]
            for offset, frames in zip(addresses, elf.run_symbolizer(module, addresses.values()), strict=True)}


def compute_reference_stacks(recording: Path) -> Stacks:
    perf_stacks = read_perf_stacks(recording)
    offsets = collections.defaultdict(set)
    for stack in perf_stacks:
        for module, offset in stack:
            offsets[module].add(offset)
    frames = {module: symbolize_offsets(Path(module), offsets[module]) if os.path.isfile(module) else {}
              for module in offsets}
    stacks = Stacks()
    for stack, count in perf_stacks.items():
        stacks[tuple(frame for module, offset in stack for frame in frames[module].get(offset, []))] += count
    return stacks


def parse_folded(text: str) -> Stacks:
    stacks = Stacks()
    for line in text.splitlines():
        if line.strip() and not line.startswith("# "):
            stack, count = line.rsplit(None, 1)
            matches = filter(None, map(FOLDED_FRAME.search, reversed(stack.split(";"))))
            stacks[tuple((match[1], int(match[2]), bool(match[3])) for match in matches if int(match[2]))] += int(count)
    return stacks


def match_incomplete_stacks(missing: Stacks, extra: Stacks) -> int:
    """Removes incomplete stacks from `missing`, and their extensions from `extra`. Returns the sample count."""
    matched_count = 0
    for stack in extra:
        for length in reversed(range(len(stack))):
            inner = stack[:length]
            if missing[inner] and not (inner and inner[-1][0] in ENTRY_FILES):
                count = min(missing[inner], extra[stack])
                missing[inner] -= count
                extra[stack] -= count
                matched_count += count
    return matched_count


@dataclasses.dataclass
class Comparison:
    expected_count: int
    actual_count: int
    extended_count: int  # samples whose stack extends an incomplete reference stack
    missing: Stacks  # only in the reference
    extra: Stacks  # only in the collapsed stacks

    @property
    def matching_percent(self) -> float:
        return 100 - 100 * self.missing.total() / self.expected_count

    def is_acceptable(self, minimum_percent: float = DEFAULT_MINIMUM_PERCENT) -> bool:
        return self.matching_percent >= minimum_percent and self.actual_count == self.expected_count

    def __str__(self) -> str:
        lines = [f"{title}, {count}x: " + " < ".join(f"{file}:{line}{'[i]' * inlined}" for file, line, inlined in stack)
                 for title, stacks in (("only in the reference", self.missing), ("only in FOLDED", self.extra))
                 for stack, count in stacks.most_common(3)]
        lines.append(f"{self.actual_count} of {self.expected_count} samples; {self.matching_percent:.2f}% match "
                     f"({100 * self.extended_count / self.expected_count:.2f}% extend perf's stack)")
        return "\n".join(lines)


def compare_stacks(recording: Path, folded: str) -> Comparison:
    actual, expected = parse_folded(folded), compute_reference_stacks(recording)
    assert expected, f"perf script printed no samples for {recording}"
    missing, extra = expected - actual, actual - expected
    extended_count = match_incomplete_stacks(missing, extra)
    return Comparison(expected.total(), actual.total(), extended_count, +missing, +extra)


def main() -> int:
    parser = argparse.ArgumentParser(prog="check-stacks", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recording", type=Path, metavar="RECORDING")
    parser.add_argument("folded", type=argparse.FileType(errors="replace"), metavar="FOLDED")
    parser.add_argument("minimum_percent", type=float, nargs="?", default=DEFAULT_MINIMUM_PERCENT,
                        metavar="MINIMUM_PERCENT", help="default: %(default)s")
    options = parser.parse_args()
    comparison = compare_stacks(options.recording, options.folded.read())
    print(comparison)
    return int(not comparison.is_acceptable(options.minimum_percent))


if __name__ == "__main__":
    sys.exit(main())
