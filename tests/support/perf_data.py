"""Reads and rewrites the data section of a little-endian, uncompressed perf.data file."""

import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

RECORD_SAMPLE = 9

# Offsets in perf_file_header.
ATTRS_OFFSET, _DATA_OFFSET, _DATA_SIZE = 24, 40, 48
_FEATURE_BITMAP = slice(72, 104)


def get_data_section(data: bytes) -> slice:
    start, size = struct.unpack_from("<QQ", data, _DATA_OFFSET)
    return slice(start, start + size)


def iter_records(data: bytes) -> Iterator[tuple[int, int, int]]:
    """Yields the type, start offset and end offset of each record."""
    section = get_data_section(data)
    offset = section.start
    while offset < section.stop:
        record_type, _, size = struct.unpack_from("<IHH", data, offset)
        yield record_type, offset, offset + size
        offset += size


def write_with_records(path: Path, data: bytes, records: Iterable[bytes]) -> None:
    """Writes the perf.data file `data` to `path`, with its data section replaced by `records`."""
    section = get_data_section(data)
    with open(path, "wb") as output:
        output.write(data[:section.start])
        output.writelines(records)
        end = output.tell()
        table_end = section.stop + 16 * int.from_bytes(data[_FEATURE_BITMAP], "little").bit_count()
        for offset, size in struct.iter_unpack("<QQ", data[section.stop:table_end]):
            output.write(struct.pack("<QQ", offset + end - section.stop, size))
        output.write(data[table_end:])
        output.seek(_DATA_SIZE)
        output.write(struct.pack("<Q", end - section.start))
