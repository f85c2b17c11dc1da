"""Times the real window, by the frames that it logs."""

import contextlib
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from support.desktop import APP, run_in_background, wait_until, run_xdotool

_FRAME = re.compile(r"(empty|draft|graph) in (\d+) us")


@contextlib.contextmanager
def _launch_app(*files: Path) -> Iterator[subprocess.Popen[str]]:
    """Starts the application with default settings. The font cache is kept, as on a desktop."""
    with tempfile.TemporaryDirectory() as settings:
        environment = {**os.environ, "G_MESSAGES_DEBUG": "frames", "GTK_A11Y": "none", "XDG_CONFIG_HOME": settings,
                       "XDG_DATA_HOME": settings}
        with run_in_background(APP, *files, env=environment, stdout=subprocess.PIPE,
                               stderr=subprocess.DEVNULL) as process:
            yield process


def _read_frames(process: subprocess.Popen[str]) -> Iterator[tuple[str, float]]:
    assert process.stdout
    for line in process.stdout:
        if match := _FRAME.search(line):
            yield match[1], int(match[2]) / 1000


def time_first_frame(expected: tuple[str, ...], *files: Path) -> float:
    """Returns the seconds from launch to the end of the first frame whose logged kind is in `expected`."""
    start = time.perf_counter()
    with _launch_app(*files) as process:
        next(frame for frame in _read_frames(process) if frame[0] in expected)
        return time.perf_counter() - start


def time_interactive_frames(profile: Path) -> list[float]:
    """Returns frame times in milliseconds, including GTK's drawing, during hover, selection, zoom, pan and resize."""
    with _launch_app(profile) as process:
        frames = _read_frames(process)
        next(frame for frame in frames if frame[0] == "graph")
        window = wait_until(lambda: run_xdotool("search", "--onlyvisible", "--pid", process.pid).strip(), "the window")
        run_xdotool("windowmove", "--sync", window, 0, 0, "windowactivate", "--sync", window)
        pause = ("sleep", 0.04)
        for step in range(60):
            run_xdotool("mousemove", 40 + step * 13, 650 - step * 7 % 300, *pause, *(("click", 1) * (step % 6 == 0)))
        run_xdotool("mousemove", 430, 600, "keydown", "ctrl",
                    *("click", 4, *pause) * 40, "keyup", "ctrl", "mousedown", 1)
        for step in range(60):
            run_xdotool("mousemove", 430 + step * 6, 600, *pause)
        run_xdotool("mouseup", 1, "keydown", "ctrl", *("click", 5, *pause) * 40, "keyup", "ctrl")
        for step in range(30):
            run_xdotool("windowsize", window, 1100 + step * 10, 750 + step * 5, *pause)
        process.terminate()
        return [milliseconds for _, milliseconds in frames]
