"""A synthetic recording that is symbolized through a perf map, so that it needs no binary."""

from pathlib import Path

from support import perf_file as pf

MAIN, WORK, LEAF, OTHER = 0x1010, 0x1110, 0x1210, 0x1310


def start_recording(directory: Path, file: pf.PerfFile | None = None) -> pf.PerfFile:
    """Adds process 1, `app`, and writes its perf map. Read the result with `--symbol-path directory`."""
    (directory / "perf-1.map").write_text("1000 100 main\n1100 100 work\n1200 100 leaf\n1300 100 other\n")
    file = file or pf.PerfFile()
    file.add_comm("app")
    file.add_mmap("//anon", 0x1000, 0x1000)
    return file


def make_callchain(*addresses: int) -> list[int]:
    """Returns a user-space call chain of `addresses`, which are given root first."""
    return [pf.CONTEXT_USER, *reversed(addresses)]
