"""Each way to open a file, and slow or invalid files."""

import contextlib
import os
from pathlib import Path

from support.desktop import App, drop_files, launch_app, run_xdotool, wait_until
from support.graph import Graph


def has_open_file(app: App, path: Path) -> bool:
    with contextlib.suppress(FileNotFoundError):  # A descriptor was closed during the scan.
        return any(link.readlink() == path for link in Path(f"/proc/{app.process.pid}/fd").iterdir())
    return False


def test_dropped_files_open_in_tabs(tmp_path: Path, recording: Path, stacks: Path) -> None:
    with launch_app(tmp_path) as app:
        app.find("perf record --call-graph dwarf")
        drop_files(app, stacks, recording, wait_for_effect=lambda: app.wait_for_title(recording.name))
        Graph(app).find_row_upward(0.12, ", mix [inlined]")
        app.press("ctrl+w")
        Graph(app).expect_selection(2, 0.8, "b.c:21, beta")


def test_the_example_opens_from_the_empty_page(tmp_path: Path) -> None:
    with launch_app(tmp_path) as app:
        app.click("Try an Example", "label")
        Graph(app).find_row_upward(0.5, ", shade_pixel [inlined]")


def test_the_file_chooser_opens_a_file_that_is_then_recent(tmp_path: Path, stacks: Path) -> None:
    with launch_app(tmp_path) as app:
        app.press("ctrl+o")
        app.choose_file("Open Profiles", stacks)
        Graph(app).expect_selection(2, 0.8, "b.c:21, beta")
        wait_until(lambda: list(tmp_path.glob(".local/share/recently-used.xbel")), "the list of recent files")
    with launch_app(tmp_path) as app:
        x, y, width, height = app.find("Open", "label").box
        app.click_at(x + width + 22, y + height / 2)
        app.find("~/stacks.folded")
        app.press("Return")
        Graph(app).expect_selection(2, 0.8, "b.c:21, beta")


def test_an_invalid_file_shows_its_error_and_leaves_other_tabs_usable(tmp_path: Path, stacks: Path) -> None:
    (tmp_path / "empty.data").touch()
    with launch_app(tmp_path, stacks, "empty.data") as app:
        app.find("Cannot Open “empty.data”")
        app.find("The file is empty.")
        app.press("ctrl+w")
        Graph(app).expect_selection(2, 0.8, "b.c:21, beta")


def test_a_slow_load_shows_progress_and_can_be_cancelled(tmp_path: Path) -> None:
    os.mkfifo(tmp_path / "pipe")
    writer = os.open(tmp_path / "pipe", os.O_RDWR)
    with launch_app(tmp_path, "pipe", waits_for_load=False) as app:
        app.find("Opening…")
        app.activate_button("_Cancel")
        app.wait_until_idle()
        app.find("Loading Cancelled")
        app.activate_button("_Try Again")
        wait_until(lambda: has_open_file(app, tmp_path / "pipe"), "the application to open the pipe")
        os.write(writer, b"main;late 1\n")
        os.close(writer)
        Graph(app).expect_selection(2, 0.5, "late")


def test_a_changed_file_is_offered_again_and_keeps_the_view(tmp_path: Path, stacks: Path) -> None:
    with launch_app(tmp_path, stacks) as app:
        graph = Graph(app)
        graph.click(2, 0.8, click_count=2)
        stacks.write_text(stacks.read_text().replace("b.c:21", "b.c:99"))
        app.click("Reload", "label")
        graph.expect_selection(2, 0.05, "b.c:99, beta")

        stacks.write_text("")
        app.press("ctrl+r")
        app.find_toast("Not reloaded. The file is empty.")
        graph.expect_selection(2, 0.05, "b.c:99, beta")


def test_tabs_with_equal_names_show_their_directories(tmp_path: Path) -> None:
    for directory in "old", "new":
        (tmp_path / directory).mkdir()
        (tmp_path / directory / "perf.txt").write_text("main;work 1\n")
    with launch_app(tmp_path, "old/perf.txt", "new/perf.txt") as app:
        app.find("old/perf.txt", "label")
        app.find("new/perf.txt", "label")


def test_a_tab_is_drawn_after_the_window_shrank_while_it_was_hidden(tmp_path: Path) -> None:
    """Its graph then needs a scrollbar. GTK warns, which is fatal here, of what it cannot draw."""
    (tmp_path / "tall.folded").write_text(";".join(f"f{i}" for i in range(24)) + " 5\nf0 4\n")
    (tmp_path / "shallow.folded").write_text("a;b 5\n")
    with launch_app(tmp_path, "tall.folded", "shallow.folded") as app:
        for height, name in (800, "tall"), (800, "shallow"), (450, "tall"):
            run_xdotool("windowsize", app.window, 1000, height)
            app.wait_until_idle()
            app.press("ctrl+Tab")
            assert app.title == f"{name}.folded"
        Graph(app).expect_selection(1, 0.5, "f0")
