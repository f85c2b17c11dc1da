"""The window runs on Wayland and frees closed profiles, and its warnings fail tests."""

import os
import time
from pathlib import Path

import pytest
from support.desktop import APP, launch_app, run_in_background, wait_until
from support.memory import measure_open_and_close, read_resident_mib
from support.requirements import require_tools


def test_a_warning_kills_the_window_that_the_tests_launch(tmp_path: Path) -> None:
    (tmp_path / ".config" / "gtk-4.0").mkdir(parents=True)
    (tmp_path / ".config" / "gtk-4.0" / "gtk.css").write_text("window { no-such-property: 1; }")
    with pytest.raises(AssertionError, match="no-such-property"):
        with launch_app(tmp_path):
            pass


def test_the_graph_is_drawn_on_wayland_at_scale_2(tmp_path: Path, stacks: Path) -> None:
    require_tools("weston")
    socket, log = Path(os.environ["XDG_RUNTIME_DIR"], "weston"), tmp_path / "log"
    environment = {**os.environ, "HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path), "GDK_BACKEND": "wayland",
                   "WAYLAND_DISPLAY": socket.name, "G_MESSAGES_DEBUG": "frames"}
    with run_in_background("weston", "--backend=headless-backend.so", "--use-pixman", "--scale=2", "--no-config",
                           f"--socket={socket.name}", f"--log={tmp_path}/weston.log"):
        wait_until(socket.exists, "the compositor")
        with open(log, "w") as output, run_in_background(APP, stacks, env=environment, stdout=output,
                                                         stderr=output) as process:
            wait_until(lambda: "graph in" in log.read_text(), log.read_text)
            assert process.poll() is None, log.read_text()


def test_a_file_chooser_leaves_the_mime_cache_in_place(tmp_path: Path, stacks: Path) -> None:
    """GLib can free the cache under a thread that is reading it."""
    def list_mime_mappings() -> list[str]:
        return [line for line in Path(f"/proc/{app.process.pid}/maps").read_text().splitlines() if "mime.cache" in line]

    (tmp_path / "unknown").write_bytes(bytes(range(32)))  # The chooser asks GLib only about such types.
    with launch_app(tmp_path, stacks) as app:
        wait_until((tmp_path / ".local" / "share" / "recently-used.xbel").exists, "the list of recent files")
        before = list_mime_mappings()
        assert before
        app.press("ctrl+o")
        app.find("Cancel")
        for _ in range(20):
            time.sleep(0.05)
            assert list_mime_mappings() == before
        app.choose_file("Open Profiles", stacks)


def test_closing_a_profile_frees_it(tmp_path: Path) -> None:
    """Long names make the profile large but quick to read."""
    path = tmp_path / "large.folded"
    path.write_text("".join(f"main (m.c:1);work (w.c:2);f{i} ({'d' * 4000}{i}/f.c:3) 1\n" for i in range(8000)))
    size = path.stat().st_size / 2**20
    with launch_app(tmp_path, env={"ASAN_OPTIONS": "quarantine_size_mb=0"}) as app:
        empty = read_resident_mib(app)
        rounds = [measure_open_and_close(app, path) for _ in range(4)]
    assert rounds[0][0] > empty + size
    # A leak would add three times the size. The allocator alone can add a little over once.
    assert rounds[-1][1] < rounds[0][1] + 2 * size, rounds
