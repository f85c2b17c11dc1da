"""Writes pprof files by their field numbers, without the product's .proto."""

from collections.abc import Sequence


def encode_varint(value: int) -> bytes:
    value %= 1 << 64
    return bytes([value]) if value < 0x80 else bytes([value & 0x7f | 0x80]) + encode_varint(value >> 7)


def encode_field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return encode_varint(number << 3) + encode_varint(value) if value else b""
    return encode_varint(number << 3 | 2) + encode_varint(len(value)) + value


def encode_message(*values: int) -> bytes:
    return b"".join(encode_field(number, value) for number, value in enumerate(values, 1))


class PprofFile:
    """As in Go's files, samples come before the records that they refer to, and strings last."""

    def __init__(self, *types: str) -> None:
        self.strings = [""]
        self.samples = self.tables = b""
        self.last_id = 100
        self.types = b"".join(
            encode_field(1, encode_message(*map(self.intern_string, kind.split("/")))) for kind in types)

    def intern_string(self, text: str) -> int:
        if text not in self.strings:
            self.strings.append(text)
        return self.strings.index(text)

    def _add(self, number: int, *values: int, more: bytes = b"") -> int:
        self.last_id += 7
        self.tables += encode_field(number, encode_message(self.last_id, *values) + more)
        return self.last_id

    def add_mapping(self, path: object, start: int = 0, offset: int = 0, build_id: str = "") -> int:
        return self._add(3, start, start + (1 << 30), offset, self.intern_string(str(path)),
                         self.intern_string(build_id))

    def add_location(self, *lines: tuple[str, str, int], mapping: int = 0, address: int = 0) -> int:
        """Each of `lines` is a function name, a file name and a line number, innermost first."""
        return self._add(4, mapping, address, more=b"".join(
            encode_field(4, encode_message(self._add(5, self.intern_string(name), 0, self.intern_string(file)), line))
            for name, file, line in lines))

    def add_sample(self, leaf_first: Sequence[int], *values: int, labels: dict[str, str | int] | None = None) -> None:
        tags = b"".join(
            encode_field(
                3,
                encode_message(self.intern_string(key),
                               *((self.intern_string(value),) if isinstance(value, str) else (0, value))))
            for key, value in (labels or {}).items())
        self.samples += encode_field(
            2,
            encode_field(1, b"".join(map(encode_varint, leaf_first)))
            + encode_field(2, b"".join(map(encode_varint, values))) + tags)

    def to_bytes(self) -> bytes:
        return self.types + self.samples + self.tables + b"".join(
            encode_field(6, text.encode()) for text in self.strings)
