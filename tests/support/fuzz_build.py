"""Locates the build that tests/fuzz/meson.build describes, whose input size limits are reduced."""

import os
from pathlib import Path

from support.requirements import require


def find_program(relative: str) -> Path:
    directory = os.environ.get("EMBERGLASS_FUZZ_BUILD", "")
    require(directory, "a build of the fuzzers, named by EMBERGLASS_FUZZ_BUILD")
    return Path(directory).resolve() / relative
