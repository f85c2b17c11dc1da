"""The window's jobs and the partial profile under ThreadSanitizer. Any report makes the application exit."""

import contextlib
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

import pytest
from support.desktop import App, launch_app
from support.graph import Graph
from support.programs import build_program, record_command, run_tool
from support.requirements import ROOT, require

TSAN_APP = Path(os.environ.get("EMBERGLASS_THREADS_BUILD", ROOT / "build" / "threads")) / "src" / "emberglass"
APP_TESTS = ROOT / "tests" / "app"
PANE_SHORTCUTS = "ctrl+t", "ctrl+1", "ctrl+2", "ctrl+3", "ctrl+4", "ctrl+5"
VIEW_SHORTCUTS = "ctrl+b", "ctrl+l", "ctrl+k", "ctrl+i"

pytestmark = pytest.mark.xdist_group("data-races")


@pytest.fixture(scope="module")
def annotations(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The library built from tsan-glib.c."""
    require(TSAN_APP.exists(), "a build of the window with ThreadSanitizer")
    library = tmp_path_factory.mktemp("tsan") / "tsan-glib.so"
    glib_flags = shlex.split(run_tool("pkg-config", "--cflags", "--libs", "gio-2.0"))
    run_tool("gcc", "-std=gnu23", "-D_GNU_SOURCE", "-O2", "-g", "-Wall", "-Werror", "-shared", "-fPIC",
             APP_TESTS / "tsan-glib.c", *glib_flags, "-o", library)
    return library


@pytest.fixture(scope="module")
def large_recording(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Its binary exceeds the size above which the loader provides a partial profile."""
    directory = tmp_path_factory.mktemp("large")
    binary = build_program(directory, "window-demo.c", "-gz")
    (directory / "padding").write_bytes(bytes(30 << 20))
    run_tool("objcopy", "--add-section", f".padding={directory / 'padding'}", binary)
    return record_command(directory / "perf.data", binary)


@contextlib.contextmanager
def launch_with_tsan(directory: Path, annotations: Path, *files: Path) -> Iterator[App]:
    """While the file `directory`/pause exists, a load stops after it has provided its partial profile."""
    # ThreadSanitizer drops a report whose earlier access is no longer in its history, which is short by default.
    # GRecMutex unlocks in a tail call, which `called_from_lib` misses: an unlock would be reported without its lock.
    options = f"halt_on_error=1:history_size=1024:report_mutex_bugs=0:suppressions={APP_TESTS / 'window-races.supp'}"
    environment = {"LD_PRELOAD": str(annotations), "EMBERGLASS_THREADS": "4",
                   "EMBERGLASS_TEST_PAUSE_FILE": str(directory / "pause"), "TSAN_OPTIONS": options}
    with launch_app(directory, *files, env=environment, executable=TSAN_APP, waits_for_load=False) as app:
        yield app


def wait_for_partial_profile(app: App) -> None:
    app.find("Flame graph")
    app.find("Finding inlined functions…")


def test_jobs_read_the_partial_profile_while_the_loader_continues(tmp_path: Path, annotations: Path,
                                                                  large_recording: Path) -> None:
    (tmp_path / "pause").touch()
    with launch_with_tsan(tmp_path, annotations, large_recording) as app:
        with app.without_waiting():
            wait_for_partial_profile(app)
            app.press("Up", "Up", "Up", "ctrl+shift+c")
            app.find_toast("Copied to clipboard")
            for key, label in ("ctrl+t", "All threads"), ("ctrl+1", "stir"), ("ctrl+2", "All copies: "):
                app.press(key)
                app.find(label)
            app.press("ctrl+3", "ctrl+4", "ctrl+b", "ctrl+b", "ctrl+f")
            app.type("mix")
            app.find("No matches")  # The symbol table does not name inlined functions.
        (tmp_path / "pause").unlink()
        app.wait_until_idle()
        app.find("1 match · ")


def test_a_tab_closes_while_it_shows_the_partial_profile(tmp_path: Path, annotations: Path,
                                                         large_recording: Path) -> None:
    (tmp_path / "pause").touch()
    with launch_with_tsan(tmp_path, annotations, large_recording) as app:
        with app.without_waiting():
            wait_for_partial_profile(app)
            app.press("ctrl+1", "ctrl+b", "ctrl+w")
            app.wait_for_title("Emberglass")
        (tmp_path / "pause").unlink()
        app.wait_until_idle()


def test_search_views_panes_export_and_comparison(tmp_path: Path, annotations: Path, large_recording: Path) -> None:
    with launch_with_tsan(tmp_path, annotations, large_recording) as app:
        Graph(app).find_row_upward(0.12, ", mix [inlined]")
        for key in PANE_SHORTCUTS:
            app.press(key)
        app.press("ctrl+3")
        app.click("Disassembly", "push button")
        app.find(" instructions")
        app.press("ctrl+f")
        app.type("stir")
        app.find("1 match · ")
        app.press(*VIEW_SHORTCUTS, "F5", *VIEW_SHORTCUTS)
        for name in "view.png", "view.pprof":
            app.press("ctrl+s")
            app.choose_file("Export", tmp_path / name)
            assert (tmp_path / name).exists()
        app.press("ctrl+d")
        app.choose_file("Compare With", large_recording)
        assert "→" in app.title


def test_jobs_are_superseded_and_their_tab_closes(tmp_path: Path, annotations: Path) -> None:
    """Under ThreadSanitizer, each job on this profile outlasts several key presses."""
    path = tmp_path / "wide.folded"
    path.write_text("".join(f"main (m.c:1);f{i % 500} (f.c:{i % 7 + 1})_[i];g{i} (g.c:2) 1\n" for i in range(30_000)))
    with launch_with_tsan(tmp_path, annotations, path) as app:
        Graph(app)
        with app.without_waiting():
            app.press("ctrl+f", "g", "1", "ctrl+1", *VIEW_SHORTCUTS, "ctrl+4", "ctrl+shift+c", "F5", "ctrl+b", "ctrl+w")
            app.wait_for_title("Emberglass")
        app.wait_until_idle()
