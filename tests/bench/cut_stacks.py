"""Rewrites a `--call-graph dwarf,65528` recording as if perf had copied only SIZE bytes of each stack.

The stacks of INPUT are then the reference for any method that completes the truncated stacks of OUTPUT.
INPUT must be uncompressed and have one event, with perf's default sample fields.
"""

import argparse
import struct
from pathlib import Path

from support import perf_data

# PERF_SAMPLE_IDENTIFIER, IP, TID, TIME, ADDR, ID, STREAM_ID, CPU and PERIOD, of 8 bytes each.
FIELDS_BEFORE_CALLCHAIN = (0x10000, 0x1, 0x2, 0x4, 0x8, 0x40, 0x200, 0x80, 0x100)

# Offsets in perf_event_attr.
SAMPLE_TYPE, SAMPLE_REGS_USER, SAMPLE_STACK_USER = 24, 80, 88


def read_u64(data: bytes, offset: int) -> int:
    return struct.unpack_from("<Q", data, offset)[0]


def truncate_sample(record: bytes, sample_type: int, register_count: int, size: int) -> bytes:
    offset = 8 + 8 * sum(bool(sample_type & field) for field in FIELDS_BEFORE_CALLCHAIN)
    offset += 8 + 8 * read_u64(record, offset)
    offset += 8 + (8 * register_count if read_u64(record, offset) else 0)
    old_size = read_u64(record, offset)
    if old_size <= size:
        return record
    end = offset + 8 + old_size
    body = (record[8:offset] + struct.pack("<Q", size) + record[offset + 8:offset + 8 + size]
            + struct.pack("<Q", min(size, read_u64(record, end))) + record[end + 8:])
    return record[:6] + struct.pack("<H", 8 + len(body)) + body


def truncate_stacks(recording: Path, size: int, output: Path) -> None:
    data = bytearray(recording.read_bytes())
    attr = read_u64(data, perf_data.ATTRS_OFFSET)
    sample_type = read_u64(data, attr + SAMPLE_TYPE)
    register_count = read_u64(data, attr + SAMPLE_REGS_USER).bit_count()
    struct.pack_into("<I", data, attr + SAMPLE_STACK_USER, size)
    records = (truncate_sample(data[start:end], sample_type, register_count, size)
               if record_type == perf_data.RECORD_SAMPLE else data[start:end]
               for record_type, start, end in perf_data.iter_records(data))
    perf_data.write_with_records(output, data, records)


def main() -> None:
    parser = argparse.ArgumentParser(prog="cut-stacks", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("input", type=Path, metavar="INPUT")
    parser.add_argument("size", type=int, metavar="SIZE")
    parser.add_argument("output", type=Path, metavar="OUTPUT")
    options = parser.parse_args()
    if options.size <= 0 or options.size % 8:
        parser.error(f"SIZE must be a positive multiple of 8, not {options.size}")
    truncate_stacks(options.input, options.size, options.output)


if __name__ == "__main__":
    main()
