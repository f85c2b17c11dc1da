"""Invalid input, input that exceeds a limit, and input with terminal escape sequences."""

import gzip
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import cli, perf_map_recording, perf_file as pf


def read_error(path: object, stdin: bytes = b"") -> str:
    result = cli.run_command("info", path, stdin=stdin, status=1)
    assert result.stdout == "" and result.stderr.count("\n") == 1
    return result.stderr


def make_corrupt_gzip() -> bytes:
    data = gzip.compress(b"a;b 1\n")
    return data[:-8] + bytes(4) + data[-4:]


@pytest.mark.parametrize(("data", "message"), [
    (b"", "is empty"), (gzip.compress(b""), "is empty"), (b"\n# nothing\n", "Unrecognised"),
    (bytes(range(256)), "Unrecognised"),
    (b"a;b 0\n", "no samples"), (b"\x7fELF\2\1\1\0", "a program, not a profile"), (b"PERFILE2", "header is truncated"),
    (b"\x1f\x8b\x08", "truncated"), (make_corrupt_gzip(), "cannot be decoded")])
def test_invalid_file(tmp_path: Path, data: bytes, message: str) -> None:
    (path := tmp_path / "file").write_bytes(data)
    assert message in read_error(path) and message in read_error("-", data)


def test_paths_that_are_not_regular_files(tmp_path: Path) -> None:
    assert "No such file" in read_error(tmp_path / "absent")
    assert "is a directory" in read_error(tmp_path)
    assert "Unrecognised" in read_error("/dev/zero")
    assert "is empty" in read_error("/dev/null")


def test_file_without_permission(tmp_path: Path) -> None:
    (path := tmp_path / "perf.data").touch(0)
    unprivileged_prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    result = subprocess.run([*unprivileged_prefix, cli.CLI, "info", path], capture_output=True, text=True)
    assert result.returncode == 1 and "Permission denied" in result.stderr and "chown" in result.stderr


def test_named_pipe_is_read_once_it_has_a_writer(tmp_path: Path) -> None:
    os.mkfifo(path := tmp_path / "pipe")
    with subprocess.Popen([cli.CLI, "fold", path], stdout=subprocess.PIPE) as reader:
        subprocess.run(["sh", "-c", r"{ printf 'a;b 1'; sleep 0.1; printf '2\n'; } >pipe"], cwd=tmp_path, timeout=60)
        assert reader.communicate(timeout=60)[0] == b"a;b 12\n"


@pytest.mark.parametrize("name", ["app", "perf-1.map"])
def test_recorded_path_that_is_now_a_pipe(tmp_path: Path, name: str) -> None:
    os.mkfifo(tmp_path / name)
    file = pf.PerfFile()
    file.add_mmap(tmp_path / name if name == "app" else "//anon", 0x1000, 0x1000)
    file.add_sample(0x1010)
    diagnostics = cli.read_diagnostics(file.write(tmp_path / "perf.data"))
    assert diagnostics["binary-unreadable" if name == "app" else "jit-symbols"]["share"] == 1


@pytest.mark.parametrize("kind", ["collapsed", "perf.data"])
def test_file_that_shrinks_while_it_is_read(tmp_path: Path, kind: str) -> None:
    file = pf.PerfFile()
    file.add_sample(0x1000)
    file.records *= 600_000
    (path := tmp_path / "big").write_bytes(file.as_pipe() if kind == "perf.data" else b"a;b 1\n" * 5_000_000)
    with subprocess.Popen([cli.CLI, "info", path], stderr=subprocess.PIPE, text=True) as reader:
        # Resume the process in short intervals until it has mapped the file.
        while True:
            reader.send_signal(signal.SIGSTOP)
            if str(path) in Path(f"/proc/{reader.pid}/maps").read_text():
                break
            reader.send_signal(signal.SIGCONT)
            time.sleep(0.001)
        os.truncate(path, 100)
        reader.send_signal(signal.SIGCONT)
        assert "shrank while it was being read" in reader.communicate(timeout=60)[1]
    assert reader.returncode == 1


def test_depth_limit() -> None:
    assert cli.read_info("-", stdin=b"f;" * 999_999 + b"f 1\n")["samples"] == 1
    assert "line 2 is deeper than the limit of 1000000 frames" in read_error("-",
                                                                             b"a 1\n" + b"f;" * 1_000_000 + b"f 1\n")


def test_line_limit_stops_an_endless_line() -> None:
    script = "import os\nos.write(1, b'a;b 1\\n' * 2)\nwhile True: os.write(1, b'x' * 65536)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as writer:
        result = subprocess.run([cli.CLI, "info", "-"], stdin=writer.stdout, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1 and "Line 3 is longer than the limit of 64 MiB" in result.stderr


def test_event_limit() -> None:
    def make_recording(count: int) -> bytes:
        file = pf.PerfFile(*(pf.Event(f"e{i}", i + 1) for i in range(count)))
        file.add_sample(0x1000, event=count - 1)
        return file.as_file()

    assert cli.fold_stacks("--event", "e4095", "-", stdin=make_recording(4096)).total() == 1
    assert "limit of 4096 events" in read_error("-", make_recording(4097))


def test_weight_limit() -> None:
    assert "By line 2, the counts add up to more than the limit" in read_error("-", b"a;b 1e19\na;c 1e19\n")
    file = pf.PerfFile()
    file.add_sample(0x1000, period=2**63)
    file.records *= 2
    assert "limit of 64 bits" in read_error("-", file.as_pipe())


def test_expansion_limit_spans_layers() -> None:
    """Neither gzip layer alone exceeds the expansion limit."""
    member = gzip.compress((b"#" * 1023 + b"\n") * 1024)
    assert "expands by more than the limit" in read_error("-", gzip.compress(gzip.compress(b"a;b 1\n") + member * 500))


def test_expansion_limit_in_compressed_records() -> None:
    file = pf.PerfFile()
    # zstd RLE blocks of the byte 0x01, which decode to records of size 0x0101.
    file.records.append(file.pack_record(81, 0, pf.encode_raw_zstd(b"", False) + b"\x02\x00\x10\x01" * 15_000))
    assert "expands by more than the limit" in read_error("-", file.as_pipe())


def test_oversized_perf_map_is_not_read(tmp_path: Path) -> None:
    file = perf_map_recording.start_recording(tmp_path)
    file.add_sample(perf_map_recording.MAIN)
    os.truncate(tmp_path / "perf-1.map", (1 << 30) + 1)
    assert cli.read_diagnostics(file.write(tmp_path / "perf.data"))["jit-symbols"]["share"] == 1


@pytest.mark.parametrize("name_count", [1, 100_000])
def test_stack_of_100000_frames(tmp_path: Path, name_count: int) -> None:
    text = ";".join(f"f{i % name_count}" for i in range(100_000)) + " 3\n"
    (path := tmp_path / "deep.folded").write_text(text)
    assert cli.run_command("fold", path).stdout == text
    assert [(row["self"], row["total"]) for row in cli.read_top_functions("-n", 1, path)] == [(3, 3)]
    for suffix, magic in ("svg", b"<"), ("png", b"\x89PNG"), ("pdf", b"%PDF"):
        cli.run_command("render", path, "-o", tmp_path / f"deep.{suffix}")
        assert (tmp_path / f"deep.{suffix}").read_bytes().startswith(magic)


ESCAPE_SEQUENCES = b"x\x1b]0:title\x07\x1b[2J\xc2\x9b\x9b\x08\x7f<&y"


@pytest.mark.parametrize("kind", ["collapsed", "perf.data"])
def test_escape_sequences_are_escaped(tmp_path: Path, kind: str) -> None:
    file = perf_map_recording.start_recording(tmp_path, pf.PerfFile(pf.Event("e\x1b[2J"), architecture="a\x1b[2J"))
    (tmp_path / "perf-1.map").write_bytes(b"1000 100 " + ESCAPE_SEQUENCES)
    file.add_comm(ESCAPE_SEQUENCES)
    file.add_mmap(b"/" + ESCAPE_SEQUENCES, 0x5000, 0x1000)
    file.add_sample(perf_map_recording.MAIN, perf_map_recording.make_callchain(0x5010, perf_map_recording.MAIN))
    path = tmp_path / "file\x1b[2J"
    path.write_bytes(file.as_file() if kind == "perf.data" else b"a;%s (%s:3) 1\n"
                     % (ESCAPE_SEQUENCES, ESCAPE_SEQUENCES))

    for command in ["info"], ["info", "--json"], ["top"], ["top", "--json"], ["top", "-e", "absent"], ["fold"]:
        result = cli.run_command(*command, path, status=2 if "absent" in command else 0)
        assert (result.stdout + result.stderr).replace("\n", "").replace("\xa0", "").isprintable()
    assert r"x\x1b]0:title\x07\x1b[2J\xc2\x9b\x9b\x08\x7f<&y" in result.stdout
    cli.run_command("render", path, "-o", tmp_path / "out.svg")
    ElementTree.parse(tmp_path / "out.svg")
    assert "\x1b" not in read_error(f"{path}.absent")
