"""Writes synthetic perf.data files, as specified in the kernel's perf_event.h and perf.data-file-format.txt."""

import dataclasses
import struct
from collections.abc import Sequence
from pathlib import Path

IP, TID, TIME, READ, CALLCHAIN, ID, PERIOD = 1 << 0, 1 << 1, 1 << 2, 1 << 4, 1 << 5, 1 << 6, 1 << 8
BRANCH_STACK, REGS_USER, STACK_USER, IDENTIFIER = 1 << 11, 1 << 12, 1 << 13, 1 << 16
KERNEL, USER = 1, 2
CONTEXT_KERNEL, CONTEXT_USER, CONTEXT_USER_DEFERRED = (2**64 - n for n in (128, 512, 640))
SAMPLE_ID_ALL, USE_CLOCKID = 18, 25


def encode_raw_zstd(data: bytes, is_terminated: bool = True) -> bytes:
    """Returns `data` as a zstd frame of raw blocks (RFC 8878)."""
    blocks = [data[offset:offset + 100] for offset in range(0, len(data), 100)]
    body = b"".join((len(block) << 3).to_bytes(3, "little") + block for block in blocks)
    return b"\x28\xb5\x2f\xfd\x00\x38" + body + (b"\x01\0\0" if is_terminated else b"")


@dataclasses.dataclass
class Event:
    name: str = "cycles"
    id: int = 1
    type: int = 0
    config: int = 0
    sample_type: int = IDENTIFIER | IP | TID | TIME | PERIOD | CALLCHAIN
    read_format: int = 0
    branch_sample_type: int = 0
    registers: int = 0
    flags: Sequence[int] = (SAMPLE_ID_ALL,)


class PerfFile:
    """Builds a recording. Each added record gets the next timestamp, unless `time` is given."""

    def __init__(self, *events: Event, architecture: str = "x86_64", order: str = "<", attr_size: int = 128) -> None:
        self.events = events or (Event(),)
        self.order = order
        self.attr_size = attr_size
        self.records: list[bytes] = []
        self.features = {6: self.pack_string(architecture)}
        self.now = 1000

    def pack(self, layout: str, *values: object) -> bytes:
        return struct.pack(self.order + layout, *values)

    def pack_words(self, *values: int) -> bytes:
        return self.pack(f"{len(values)}Q", *values)

    @staticmethod
    def pad_string(text: object) -> bytes:
        raw = text if isinstance(text, bytes) else str(text).encode()
        return raw + bytes(8 - len(raw) % 8)

    def pack_string(self, text: str) -> bytes:
        return self.pack("I", len(self.pad_string(text))) + self.pad_string(text)

    def pack_record(self, kind: int, misc: int, body: bytes) -> bytes:
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def next_timestamp(self, time: int | None) -> int:
        self.now += 1000
        return self.now if time is None else time

    def add_record(self, kind: int, body: bytes, misc: int = USER, pid: int = 1, time: int | None = None) -> None:
        """Adds a kernel record other than a sample, with its sample_id trailer."""
        event = self.events[0]
        trailer = {
            TID: self.pack("ii", pid, pid), TIME: self.pack_words(self.next_timestamp(time)), ID:
            self.pack_words(event.id), IDENTIFIER: self.pack_words(event.id)}
        body += b"".join(field for bit, field in trailer.items() if event.sample_type & bit)
        self.records.append(self.pack_record(kind, misc, body))

    def add_comm(self, name: str | bytes, pid: int = 1, tid: int | None = None, is_exec: bool = False,
                 time: int | None = None) -> None:
        self.add_record(3, self.pack("ii", pid, tid or pid) + self.pad_string(name), USER | is_exec << 13, pid, time)

    def add_fork(self, parent: int, pid: int, tid: int | None = None, time: int | None = None) -> None:
        self.add_record(7, self.pack("iiiiQ", pid, parent, tid or pid, parent, 0), USER, pid, time)

    def add_mmap(self, path: object, start: int, length: int, offset: int = 0, pid: int = 1, misc: int = USER,
                 time: int | None = None) -> None:
        body = self.pack("iiQQQ", pid, pid, start, length, offset) + bytes(24) + self.pack("II", 5, 2)
        self.add_record(10, body + self.pad_string(path), misc, pid, time)

    def add_build_id(self, path: object, hex_id: str, misc: int = USER) -> None:
        raw = bytes.fromhex(hex_id)
        body = self.pack("i", -1) + raw.ljust(20, b"\0") + bytes([len(raw), 0, 0, 0]) + self.pad_string(path)
        self.features[2] = self.features.get(2, b"") + self.pack_record(0, misc | 1 << 15, body)

    def add_lost(self, count: int) -> None:
        self.add_record(2, self.pack_words(self.events[0].id, count))

    def add_lost_samples(self, count: int, misc: int = 0) -> None:
        self.add_record(13, self.pack_words(count), misc)

    def add_deferred_callchain(self, cookie: int, chain: Sequence[int], pid: int = 1, time: int | None = None) -> None:
        self.add_record(22, self.pack_words(cookie, len(chain), *chain), USER, pid, time)

    def add_auxtrace(self, payload: bytes) -> None:
        self.records.append(self.pack_record(71, 0, self.pack_words(len(payload), 0, 0, 0, 0)) + payload)

    def compress(self, kind: int = 81, chunk: int = 50) -> None:
        """Compresses like `perf record -z`: one unterminated zstd stream, split every `chunk` bytes."""
        stream = encode_raw_zstd(b"".join(self.records), is_terminated=False)
        pieces = [stream[offset:offset + chunk] for offset in range(0, len(stream), chunk)]
        self.records = [
            self.pack_record(kind, 0,
                             piece if kind == 81 else self.pack_words(len(piece)) + piece + bytes(-len(piece) % 8))
            for piece in pieces]

    def finish_round(self) -> None:
        self.records.append(self.pack_record(68, 0, b""))

    def add_sample(self, ip: int, chain: Sequence[int] = (), *, event: int = 0, pid: int = 1, tid: int | None = None,
                   period: int = 1, misc: int = USER, time: int | None = None, read: Sequence[int] = (),
                   branches: Sequence[tuple[int, int]] = (), registers: Sequence[int] = (), stack: bytes = b"") -> None:
        attr = self.events[event]
        fields = {
            IDENTIFIER: self.pack_words(attr.id),
            IP: self.pack_words(ip),
            TID: self.pack("ii", pid, tid or pid),
            TIME: self.pack_words(self.next_timestamp(time)),
            ID: self.pack_words(attr.id),
            PERIOD: self.pack_words(period),
            READ: self.pack_words(*read),
            CALLCHAIN: self.pack_words(len(chain), *chain),
            BRANCH_STACK: self.pack_words(len(branches), *(word for pair in branches for word in (*pair, 0))),
            REGS_USER: self.pack_words(2, *registers) if registers else self.pack_words(0),
            STACK_USER: self.pack_words(len(stack)) + (stack + self.pack_words(len(stack)) if stack else b""),
        }
        body = b"".join(field for bit, field in fields.items() if attr.sample_type & bit)
        self.records.append(self.pack_record(9, misc, body))

    def pack_attr(self, event: Event) -> bytes:
        flags = sum(1 << (bit if self.order == "<" else 63 - bit) for bit in event.flags)
        packed = self.pack("II", event.type, self.attr_size) + self.pack_words(
            event.config, 1, event.sample_type, event.read_format, flags, 0, 0, 0, event.branch_sample_type,
            event.registers)
        return packed.ljust(self.attr_size, b"\0")[:self.attr_size]

    def list_features(self) -> list[tuple[int, bytes]]:
        names = self.pack("II", len(self.events), self.attr_size) + b"".join(
            self.pack_attr(event) + self.pack("I", 1) + self.pack_string(event.name) + self.pack_words(event.id)
            for event in self.events)
        return sorted({**self.features, 12: names}.items())

    def pack_magic(self) -> bytes:
        return self.pack_words(int.from_bytes(b"PERFILE2", "little"))

    def as_pipe(self) -> bytes:
        attrs = [self.pack_record(64, 0, self.pack_attr(event) + self.pack_words(event.id)) for event in self.events]
        features = [self.pack_record(80, 0, self.pack_words(bit) + body) for bit, body in self.list_features()]
        return b"".join([self.pack_magic(), self.pack_words(16), *attrs, *features, *self.records])

    def as_file(self) -> bytes:
        ids = b"".join(self.pack_words(event.id) for event in self.events)
        attrs = b"".join(self.pack_attr(event) + self.pack_words(104 + 8 * i, 8) for i, event in enumerate(self.events))
        data = b"".join(self.records)
        data_start = 104 + len(ids) + len(attrs)
        features = self.list_features()
        table, offset = b"", data_start + len(data) + 16 * len(features)
        for _, body in features:
            table += self.pack_words(offset, len(body))
            offset += len(body)
        header = self.pack_words(104, self.attr_size + 16, 104 + len(ids), len(attrs), data_start, len(data), 0, 0,
                                 sum(1 << bit for bit, _ in features), 0, 0, 0)
        return b"".join([self.pack_magic(), header, ids, attrs, data, table, *(body for _, body in features)])

    def write(self, path: Path) -> Path:
        path.write_bytes(self.as_file())
        return path
