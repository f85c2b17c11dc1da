"""Reads and writes gmon.out as glibc does on a 64-bit machine."""

import dataclasses
import re
import struct
from collections.abc import Sequence
from pathlib import Path

from support.programs import build_program, run_tool


@dataclasses.dataclass
class Gmon:
    start: int
    end: int
    bins: list[int]
    arcs: Sequence[tuple[int, ...]]

    @staticmethod
    def parse(data: bytes) -> "Gmon":
        start, end, count = struct.unpack_from("<QQI", data, 21)
        return Gmon(start, end, list(struct.unpack_from(f"<{count}H", data, 61)),
                    list(struct.iter_unpack("<xQQI", data[61 + 2 * count:])))

    def add_hits(self, address: int, count: int) -> None:
        """Adds `count` to the histogram bin of `address`, computed as in profil(3)."""
        scale = int(2 * len(self.bins) / (self.end - self.start) * 65536)
        self.bins[(address - self.start) // 2 * scale // 65536] += count

    def to_bytes(self, layout: str = "<Q") -> bytes:
        order, word = layout[0], layout[1]
        return (b"gmon" + struct.pack(f"{order}I12xB2{word}II15sc{len(self.bins)}H", 1, 0, self.start, self.end,
                                      len(self.bins), 100, b"seconds", b"s", *self.bins)
                + b"".join(struct.pack(f"{order}B2{word}I", 1, *arc) for arc in self.arcs))


def write_counted_profile(directory: Path, *flags: str) -> Path:
    """Writes a gmon.out with the real arcs of counted.c, 40 samples in `shared` and 8 in `pong`."""
    binary = build_program(directory, "counted.c", "-pg", *flags)
    run_tool(binary, cwd=directory)
    gmon = Gmon.parse((directory / "gmon.out").read_bytes())
    gmon.bins = [0] * len(gmon.bins)
    symbols = {name: int(address, 16) for address, name in re.findall(r"(\w+) T (\w+)", run_tool("nm", binary))}
    gmon.add_hits(symbols["shared"] + 12, 40)
    gmon.add_hits(symbols["pong"] + 12, 8)
    (directory / "gmon.out").write_bytes(gmon.to_bytes())
    return directory / "gmon.out"
