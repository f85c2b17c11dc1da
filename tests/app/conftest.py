from collections.abc import Iterator
from pathlib import Path

import pytest
from support import desktop
from support.programs import build_program, record_command


@pytest.fixture(scope="session", autouse=True)
def desktop_session(isolated_environment: None) -> Iterator[None]:
    with desktop.start_desktop():
        yield


@pytest.fixture(scope="session")
def recording(tmp_path_factory: pytest.TempPathFactory) -> Path:
    directory = tmp_path_factory.mktemp("demo")
    return record_command(directory / "perf.data", build_program(directory, "window-demo.c"))


@pytest.fixture
def stacks(tmp_path: Path) -> Path:
    """Row 1 is main. Row 2 is, from the left, alpha (60%, inlined, the caller of leaf) and beta (40%)."""
    path = tmp_path / "stacks.folded"
    path.write_text("main (m.c:5);alpha (a.h:11)_[i];leaf (l.c:3) 30\n"
                    "main (m.c:5);alpha (a.h:12)_[i] 10\n"
                    "main (m.c:7);alpha (a.h:12)_[i] 20\n"
                    "main (m.c:9);beta (b.c:21) 40\n")
    return path
