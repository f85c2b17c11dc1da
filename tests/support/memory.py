"""Opens and closes a profile in a running window, and measures the process's memory."""

import time
from pathlib import Path

from support.desktop import App, wait_until
from support.programs import run_tool

PANE_SHORTCUTS = "ctrl+t", "ctrl+1", "ctrl+2", "ctrl+3", "ctrl+4", "ctrl+5"


def _wait_until_threads_sleep(app: App) -> None:
    """A closed profile is freed on a worker thread, which has no visible result and so sets no busy state."""
    def are_threads_asleep() -> bool:
        for _ in range(4):
            time.sleep(0.03)
            if "R" in run_tool("ps", "-Lo", "state=", app.process.pid):
                return False
        return True
    wait_until(are_threads_asleep, "all threads to sleep")


def read_resident_mib(app: App) -> float:
    return int(Path(f"/proc/{app.process.pid}/status").read_text().split("RssAnon:")[1].split()[0]) / 1024


def measure_open_and_close(app: App, profile: Path) -> tuple[float, float]:
    """Opens `profile`, selects a bar, shows each pane and closes the tab. Returns the MiB before and after closing."""
    app.open_file(profile)
    assert app.title == profile.name
    app.capture_output(lambda: app.press("Up", "Up", "Up"))
    for key in PANE_SHORTCUTS:
        app.press(key)
    while_open = read_resident_mib(app)
    app.press("ctrl+w")
    assert app.title != profile.name
    _wait_until_threads_sleep(app)
    return while_open, read_resident_mib(app)
