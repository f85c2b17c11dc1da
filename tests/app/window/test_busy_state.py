"""The action app.busy, on which the other window tests rely, and the frames that the window paints."""

import os
from pathlib import Path

from support.desktop import launch_app, run_xdotool, wait_until
from support.graph import Graph


def test_each_key_has_taken_effect_when_the_state_becomes_false(tmp_path: Path) -> None:
    """Each change of view rebuilds a graph of 200,000 nodes in a job."""
    path = tmp_path / "wide.folded"
    path.write_text("".join(f"main;f{index};leaf 1\n" for index in range(100_000)))
    with launch_app(tmp_path, path) as app:
        point = Graph(app).get_point(1, 0.5)
        for expected in "leaf", "main", "leaf", "main":
            app.press("ctrl+b")
            assert app.capture_output(lambda: app.click_at(*point)) == expected


def test_the_state_is_true_during_a_load_and_no_animation_outlives_it(tmp_path: Path) -> None:
    """The progress bar pulses for a pipe. GTK keeps animating a hidden bar until it is given a fraction."""
    os.mkfifo(tmp_path / "pipe")
    writer = os.open(tmp_path / "pipe", os.O_RDWR)
    with launch_app(tmp_path, "pipe", waits_for_load=False) as app:
        app.find("Opening…")
        assert app.is_busy
        os.write(writer, b"main;late 1\n")
        os.close(writer)
        wait_until(lambda: not app.is_busy, "app.busy to become false")
        Graph(app).expect_selection(2, 0.5, "late")


def test_a_file_chooser_paints_before_its_path_bar_is_filled(tmp_path: Path, stacks: Path) -> None:
    """GtkPathBar allocates its two slider buttons only once a worker thread has queried its directory. A frame before
    that logs "Trying to snapshot GtkButton without a current allocation", which is fatal here.

    For that query GIO reads the .hidden file of each ancestor, under a global lock. The first chooser blocks on a FIFO
    of that name while it holds the lock, so no query of the second chooser can finish."""
    directory = tmp_path / "slow" / "a" / "b"
    directory.mkdir(parents=True)
    fifo = tmp_path / "slow" / ".hidden"
    with launch_app(tmp_path, stacks.rename(directory / stacks.name)) as app:
        os.mkfifo(fifo)
        app.press("ctrl+o")
        with open(fifo, "w"):  # Returns when GIO has opened the FIFO, which it then reads until it is closed.
            app.press("Escape")
            app.press("ctrl+o")
            assert run_xdotool("getactivewindow", "getwindowname") == "Open Profiles\n"
            fifo.unlink()
        app.press("Escape")
