"""Writes jitdump files, as specified in perf's jitdump-specification.txt."""

import struct
from collections.abc import Sequence


class JitDump:
    def __init__(self, order: str = "<") -> None:
        self.order = order
        self.data = struct.pack(order + "6I2Q", 0x4A695444, 1, 40, 62, 0, 1, 0, 0)

    def add_record(self, kind: int, time: int, body: bytes) -> None:
        self.data += struct.pack(self.order + "IIQ", kind, 16 + len(body), time) + body

    def add_code_load(self, name: str, start: int, size: int, index: int, time: int) -> None:
        fields = struct.pack(self.order + "2I4Q", 1, 1, start, start, size, index)
        self.add_record(0, time, fields + name.encode() + b"\0" + bytes(size))

    def add_code_move(self, old: int, new: int, size: int, index: int, time: int) -> None:
        self.add_record(1, time, struct.pack(self.order + "2I5Q", 1, 1, new, old, new, size, index))

    def add_debug_info(self, start: int, entries: Sequence[tuple[int, bytes, int]], time: int) -> None:
        """Each of `entries` is an address, a file name and a line number."""
        self.add_record(2, time, struct.pack(self.order + "2Q", start, len(entries)) + b"".join(
            struct.pack(self.order + "Q2I", address, line, 0) + file + b"\0" for address, file, line in entries))
