"""The banner, and the remedies that the window offers."""

import functools
import http.server
import shutil
import threading
import time
from pathlib import Path

import pytest
from support import elf
from support.desktop import launch_app, wait_until
from support.graph import Graph
from support.programs import BUILD_ID, build_program, record_command

# debuginfod looks files up by build id.
with_build_id = pytest.mark.parametrize("build_id_flag", [BUILD_ID], ids=["build-id"])


@pytest.fixture
def moved_binary_recording(tmp_path: Path, build_id_flag: str) -> Path:
    """A recording whose binary has moved to moved/."""
    binary = build_program(tmp_path, "window-demo.c", build_id_flag)
    recording = record_command(tmp_path / "perf.data", binary)
    (tmp_path / "moved").mkdir()
    shutil.move(binary, tmp_path / "moved")
    return recording


def test_a_profile_without_diagnostics_has_no_banner(tmp_path: Path, recording: Path) -> None:
    with launch_app(tmp_path, recording) as app:
        Graph(app)
        assert "Details" not in app.get_labels()


def test_a_missing_binary_can_be_located(tmp_path: Path, moved_binary_recording: Path) -> None:
    with launch_app(tmp_path, moved_binary_recording) as app:
        app.find("% of samples")
        app.click("Details", "label")
        app.find("Binary missing: ")
        app.click("Locate…", "label")
        app.choose_file("Locate the Binary", tmp_path / "moved" / "window-demo")
        app.find("Inlined", "label")
        Graph(app).find_row_upward(0.12, ", mix [inlined]")


def test_a_symbol_directory_is_saved(tmp_path: Path, moved_binary_recording: Path) -> None:
    with launch_app(tmp_path, moved_binary_recording) as app:
        app.press("ctrl+comma")
        app.click_dialog_button("Add Symbol Folder")
        app.choose_file("Add a Symbol Folder", tmp_path / "moved")
        app.find("Inlined", "label")
        app.press("Escape")
    with launch_app(tmp_path, moved_binary_recording) as app:
        Graph(app).find_row_upward(0.12, ", mix [inlined]")


@with_build_id
def test_symbols_are_downloaded_only_once_the_user_agrees(tmp_path: Path, moved_binary_recording: Path) -> None:
    binary = tmp_path / "moved" / "window-demo"
    build_id = elf.read_build_id(binary)
    (tmp_path / "buildid" / build_id).mkdir(parents=True)
    shutil.copy(binary, tmp_path / "buildid" / build_id / "executable")
    requests: list[str] = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, format: str, *arguments: object) -> None:
            requests.append(self.path)

    with http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        with launch_app(tmp_path, moved_binary_recording, env={"DEBUGINFOD_URLS": url, "no_proxy": "*"}) as app:
            app.click("Details", "label")
            app.click("Download…", "label")
            app.find(f"will be sent to {url}")
            assert requests == []
            app.click_dialog_button("_Download")
            app.find("Inlined", "label")
            Graph(app).find_row_upward(0.12, ", mix [inlined]")
        server.shutdown()
    assert f"/buildid/{build_id}/executable" in requests


@with_build_id
def test_a_download_shows_progress_and_can_be_cancelled(tmp_path: Path, moved_binary_recording: Path) -> None:
    disconnected = threading.Event()

    class SlowHandler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Length", str(10**9))
            self.end_headers()
            try:
                for _ in range(1200):
                    self.wfile.write(bytes(20_000))
                    time.sleep(0.05)
            except OSError:
                disconnected.set()

    with http.server.HTTPServer(("127.0.0.1", 0), SlowHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = {"DEBUGINFOD_URLS": f"http://127.0.0.1:{server.server_port}", "no_proxy": "*"}
        with launch_app(tmp_path, moved_binary_recording, env=environment) as app:
            app.click("Details", "label")
            app.click("Download…", "label")
            with app.without_waiting():
                app.activate_button("_Download")
                app.wait_until_closed("Download Symbols")
                app.find("Downloading symbols for window-demo…")
                app.activate_button("_Cancel")
            wait_until(disconnected.is_set, "the client to disconnect")
            Graph(app).expect_selection(0, 0.5, "all")
        server.shutdown()
