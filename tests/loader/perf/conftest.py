from pathlib import Path

import pytest

from support import programs


@pytest.fixture(scope="session")
def spin(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Linked statically, so that no test loads the C library's debug file."""
    return programs.build_program(tmp_path_factory.mktemp("spin"), "spin-threads.c", "-static", "-pthread", name="spin")


@pytest.fixture(scope="session")
def recording(spin: Path) -> Path:
    return programs.record_command(spin.with_name("perf.data"), spin, 40, flags="--call-graph dwarf,1024")
