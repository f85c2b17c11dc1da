"""Fuzzers' seeds for pprof, gprof, PDB and the JSON formats."""

import json
import struct
from collections.abc import Callable

from support import json_profiles as jp
from support.gmon_file import Gmon
from support.pprof_file import PprofFile

STACKS = [("main", "0x1010", "work (a.js:3:1)"), ("main", "read (in libc.so) + 4"), ()]
LIBS = [{"name": "a.so", "path": "/a.so", "debugName": "a.so", "breakpadId": "AB" * 16 + "0",
         "start": 4096, "end": 8192}]


def _encode_documents(*documents: jp.Json) -> list[bytes]:
    return [json.dumps(document, separators=(",", ":")).encode() for document in documents]


def make_speedscope_seeds() -> list[bytes]:
    return _encode_documents(jp.make_speedscope(STACKS), jp.make_speedscope(STACKS, True, "seconds"))


def make_v8_seeds() -> list[bytes]:
    with_ticks = jp.make_cpuprofile(STACKS)
    with_ticks["nodes"][3] |= {"positionTicks": [{"line": 4, "ticks": 2}], "hitCount": 2, "selfSize": 8}
    return _encode_documents(with_ticks, {"nodes": with_ticks["nodes"]}, jp.make_cpuprofile(STACKS, "parent"),
                             jp.make_cpuprofile(STACKS, "head"))


def make_firefox_seeds() -> list[bytes]:
    stacks = [[jp.FirefoxFrame("0x10", 16), jp.FirefoxFrame("f", 32, "f.c", 3), jp.FirefoxFrame("g", 32, "g.h", 4, 1)]]
    return _encode_documents({"profile": jp.make_gecko_profile(STACKS, LIBS)},
                             jp.make_processed_profile(stacks, [{"debugName": "a.pdb"}], 40),
                             jp.make_processed_profile(stacks, LIBS, 58), jp.make_processed_profile(stacks, LIBS, 75))


def make_pprof_seeds() -> list[bytes]:
    file = PprofFile("samples/count", "cpu/ms", "space/bytes")
    stack = [file.add_location(("g", "g.h", 2), ("_Z1fv", "f.c", 3)),
             file.add_location(mapping=file.add_mapping("/app", 0x1000, 0, "abcd"), address=0x1010),
             file.add_location(("read", "", 0), mapping=file.add_mapping("[kernel.kallsyms]"), address=8)]
    file.add_sample(stack, 2, 20, 0, labels={"thread": "worker", "tid": 7, "timestamp_ns": 5})
    file.add_sample([], 1, 10, 64)
    return [file.to_bytes()]


def make_gmon_seeds() -> list[bytes]:
    arcs = [(16 * caller, 16 * callee, caller + 1) for caller in range(10)
            for callee in range(caller - 1, 10) if callee > 0]
    return [Gmon(0, 160, [1, 0, 0, 7] * 10, arcs).to_bytes(layout) for layout in ("<Q", ">I")]


def make_pdb_id_seeds() -> list[bytes]:
    blocks = [b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0" + struct.pack("<6I", 512, 1, 5, 28, 0, 1),
              struct.pack("<I", 2), struct.pack("<7I", 4, 0, 28, 0, 12, 3, 4),
              struct.pack("<3I", 0, 0, 2) + bytes(range(16)), struct.pack("<3I", 0, 0, 1)]
    complete = b"".join(block.ljust(512, b"\0") for block in blocks)
    missing_streams = [
        complete[:1024] + struct.pack("<2I", *words) + complete[1032:] for words in ((2, 2**32 - 1), (0, 0))]
    return [complete, complete[:1540], complete[:40], complete[:32] + bytes(32), *missing_streams]


SEEDS: dict[str, Callable[[], list[bytes]]] = {
    "speedscope": make_speedscope_seeds, "v8": make_v8_seeds, "firefox": make_firefox_seeds, "pprof": make_pprof_seeds,
    "gmon": make_gmon_seeds, "pdb-id": make_pdb_id_seeds}
