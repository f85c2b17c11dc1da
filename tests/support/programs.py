"""Compiles and records the programs in tests/programs."""

import os
import shutil
import subprocess
from pathlib import Path

from support.requirements import ROOT, require_recording, require_tools

# Some kernels deny call graphs to an unprivileged user without --user-callchains.
PERF_RECORD = ("perf", "record", "-N", *(["--user-callchains"] if os.geteuid() else []))
PROGRAMS = ROOT / "tests" / "programs"

LLVM_VERSION = 22
CLANG, CLANGXX, LLD, LLVM_SYMBOLIZER = (f"{tool}-{LLVM_VERSION}"
                                        for tool in ("clang", "clang++", "ld.lld", "llvm-symbolizer"))

# Whether a binary has a build id by default depends on how its compiler was configured.
BUILD_ID, NO_BUILD_ID = "-Wl,--build-id=sha1", "-Wl,--build-id=none"


def run_tool(*command: object, cwd: Path | None = None, stdin: str | None = None, timeout: float | None = 120) -> str:
    """Runs `command`, asserts that it succeeds, and returns its standard output."""
    require_tools(str(command[0]))
    result = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True, errors="replace",
                            cwd=cwd, timeout=timeout)
    assert result.returncode == 0, result.stderr
    return result.stdout


def build_program(directory: Path, source: str, *flags: object, compiler: str = "gcc", name: str | None = None) -> Path:
    """Compiles and links `source`, which is relative to tests/programs, and returns the binary's path."""
    binary = directory / (name or Path(source).stem)
    if "-fuse-ld=lld" in flags:  # GCC looks only for the unversioned name, ld.lld.
        require_tools(LLD)
        flags += (f"-B{Path(shutil.which(LLD)).resolve().parent}",)
    run_tool(compiler, "-O2", "-g", PROGRAMS / source, *flags, "-o", binary, cwd=directory)
    return binary


def record_command(output: Path, *command: object, flags: str = "--call-graph dwarf") -> Path:
    """Records `command` into `output`. -N keeps binaries out of perf's build-id cache, so a test can remove them."""
    require_recording()
    event = [] if "-e " in flags else ["-e", "cpu-clock:u"]
    # Only root may lock a buffer of this size, which prevents lost samples under load.
    event += [] if os.geteuid() or "-m " in flags else ["-m", "16M"]
    run_tool(*PERF_RECORD, "-q", "--no-bpf-event", "-F", "1999", *event, *flags.split(), "-o", output, "--", *command)
    return output


def find_tagged_line(source: str, tag: str) -> int:
    """Returns the number of the only line of `source` that ends in the comment `/* tag */` or `// tag`."""
    (number,) = [number for number, text in enumerate((PROGRAMS / source).read_text().splitlines(), 1)
                 if text.endswith((f"/* {tag} */", f"// {tag}"))]
    return number
