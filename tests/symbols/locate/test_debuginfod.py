"""Downloads, from servers on the loopback interface."""

import contextlib
import dataclasses
import http.server
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

from support import cli, elf, faults
from support.programs import BUILD_ID, NO_BUILD_ID, build_program, run_tool


@dataclasses.dataclass
class Server:
    files: dict[str, bytes]
    requests: list[str]
    environment: dict[str, str]


@pytest.fixture
def server(tmp_path: Path) -> Iterator[Server]:
    """Serves GET /buildid/ID/KIND. Unlike the server of elfutils, it binds only to the loopback interface."""
    state = Server({}, [], {"DEBUGINFOD_CACHE_PATH": str(tmp_path / "cache"), "no_proxy": "*"})

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            state.requests.append(self.path)
            body = state.files.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            with contextlib.suppress(ConnectionError):
                self.wfile.write(body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as listener:
        state.environment["DEBUGINFOD_URLS"] = f"http://127.0.0.1:{listener.server_port}"
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        yield state
        listener.shutdown()


@pytest.fixture
def binary(tmp_path: Path, server: Server) -> Path:
    """A binary that was recorded and then stripped. The server has the executable and its debug file."""
    binary = build_program(tmp_path, "helpers.c", BUILD_ID)
    faults.record_faults(binary, output=tmp_path / "perf.data")
    run_tool("objcopy", "--only-keep-debug", binary, tmp_path / "half")
    run_tool("strip", binary)
    server.files[f"/buildid/{elf.read_build_id(binary)}/debuginfo"] = (tmp_path / "half").read_bytes()
    server.files[f"/buildid/{elf.read_build_id(binary)}/executable"] = binary.read_bytes()
    return binary


@pytest.mark.parametrize("is_missing", [False, True])
def test_nothing_is_requested_without_the_option(is_missing: bool, binary: Path, server: Server,
                                                 tmp_path: Path) -> None:
    recording = tmp_path / "perf.data"
    if is_missing:
        binary.unlink()
    assert not faults.fold_stores_from_main(recording, env=server.environment)
    assert server.requests == []
    assert faults.fold_stores_from_main(recording, "--debuginfod", env=server.environment) == faults.HELPERS_STACKS
    assert any(request.endswith("/executable") for request in server.requests) == is_missing

    server.requests.clear()
    assert faults.fold_stores_from_main(recording, env=server.environment) == faults.HELPERS_STACKS
    assert server.requests == []


def test_dwz_alt_debug_file_is_downloaded(server: Server, tmp_path: Path, build_id_flag: str) -> None:
    binary, common = build_program(tmp_path, "helpers.c", build_id_flag), tmp_path / "common.debug"
    run_tool("dwz", "-m", common, binary, shutil.copy(binary, tmp_path / "sibling"))
    recording = faults.record_faults(binary)
    server.files[f"/buildid/{elf.read_build_id(common)}/debuginfo"] = common.read_bytes()
    common.unlink()
    assert faults.fold_stores_from_main(recording, "--debuginfod", env=server.environment) == faults.HELPERS_STACKS


@pytest.mark.parametrize("response, detail", [("nothing", "no debuginfod server has it"),
                                              ("another build", "a debuginfod server sent another build"),
                                              ("no server", "DEBUGINFOD_URLS names no server to download from")])
def test_failed_download_reports_its_cause(response: str, detail: str, binary: Path, server: Server,
                                           tmp_path: Path) -> None:
    other_build = build_program(tmp_path, "helpers.c", "-Dsolid=stale", BUILD_ID, name="other")
    server.files = dict.fromkeys(server.files, other_build.read_bytes() if response == "another build" else b"")
    if response == "no server":
        del server.environment["DEBUGINFOD_URLS"]
    diagnostic = cli.read_diagnostics(tmp_path / "perf.data", "--debuginfod", env=server.environment)["no-debug-info"]
    assert {part["subject"]: part["detail"] for part in diagnostic["causes"]}[str(binary)] == detail


def test_binary_without_a_build_id_is_not_requested(server: Server, tmp_path: Path) -> None:
    binary = build_program(tmp_path, "helpers.c", "-g0", NO_BUILD_ID, "-static")
    recording = faults.record_faults(binary)
    diagnostics = cli.read_diagnostics(recording, "--debuginfod", env=server.environment)
    assert [cause["subject"] for cause in diagnostics["no-debug-info"]["causes"]] == [str(binary)]
    assert server.requests == []
