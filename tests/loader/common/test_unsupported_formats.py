"""The error message for an unsupported format names that format."""

import bz2
import gzip
import io
import lzma
import struct
import zipfile

import pytest

from support import cli


def make_zip() -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr("a.folded", "main;work 1\n")
    return archive.getvalue()


ETL = struct.pack("<I", 8192) + bytes(68) + struct.pack("<HBBHH", 2, 2, 0xc0, 400, 0) + bytes(400)
FILES = [
    ("Chrome trace", b'{"traceEvents": [{"ph": "X"}]}'),
    ("Chrome trace", b'\xef\xbb\xbf{\r\n "metadata": {"source": "DevTools"},\r\n "traceEvents" : []}'),
    ("Chrome trace", gzip.compress(b'[{"pid":1,"tid":2,"ts":3,"ph":"B","name":"a;b"},\n')),
    *[("legacy pprof", struct.pack(words, 0, 3, 0, 10000, 0, 1, 1, 4096)) for words in ("<8Q", ">8Q", "<8I", ">8I")],
    ("legacy pprof", b"heap profile: 1: 262144 [ 1: 262144] @ heapprofile\n"),
    ("Go execution trace", b"go 1.22 trace\0\0\0"),
    ("(ETL)", ETL),
    ("xperf", b"BeginHeader\r\n  P-Start,  TimeStamp\r\nEndHeader\r\n"),
    ("(JFR)", b"FLR\0\0\2\0\1" + bytes(60)),
    (".NET trace", b"Nettrace\x14\0\0\0!FastSerialization.1"),
    ("Callgrind", b"# callgrind format\nversion: 1\nfn=main\n16 20\n"),
    ("gprof’s report", b"Flat profile:\n\nEach sample counts as 0.01 seconds.\n"),
    ("perf report", b"# To display the header\n#\n# Samples: 63  of event 'cpu-clock'\n 50% a\n"),
    ("bpftrace", b"Attaching 2 probes...\n\n@[\n\t7f00 work+12 (/app)\n]: 3\n"),
    ("picture", b'<?xml version="1.0"?>\n<svg width="3">'),
    ("compiler’s log", b"--- !Missed\nPass: inline\n"),
    ("a program", b"MZ" + bytes(58) + b"\x78\0\0\0"),
    ("PDB", b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0"),
    ("jitdump", b"DTiJ\1\0\0\0"),
    ("zip", make_zip()), ("xz", lzma.compress(b"a;b 1\n")), ("bzip2", bz2.compress(b"a;b 1\n")),
]


@pytest.mark.parametrize("name, content", FILES, ids=[name for name, _ in FILES])
def test_error_names_the_format(name: str, content: bytes) -> None:
    assert name in cli.run_command("info", "-", stdin=content, status=1).stderr


@pytest.mark.parametrize("root", ["MZ", "FLR", "PK", "BeginHeader", "Nettrace", "traceEvents", "<svg>", "DTiJ"])
def test_function_may_be_named_like_a_signature(root: str) -> None:
    assert cli.fold_names("-", stdin=f"{root};{'work' * 20} 3\n".encode()) == {(root, "work" * 20): 3}
