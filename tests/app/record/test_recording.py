"""Record… and Record Again, with the real perf wherever it can show the case."""

import contextlib
import re
import shlex
import shutil
import stat
import subprocess
from pathlib import Path

import pytest
from support.desktop import App, launch_app, run_in_background, wait_until
from support.graph import Graph
from support.requirements import require_recording
from support.programs import build_program

ENDLESS_ROUND_COUNT = 10**13  # rounds of window-demo


@pytest.fixture(scope="module")
def demo(tmp_path_factory: pytest.TempPathFactory) -> Path:
    require_recording()
    return build_program(tmp_path_factory.mktemp("programs"), "window-demo.c", name="demo")


def list_recordings(home: Path) -> list[Path]:
    return sorted((home / ".local" / "share" / "emberglass" / "recordings").glob("*"))


def find_command_lines(path: Path) -> list[list[str]]:
    found = []
    for entry in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if str(path) in (words := entry.read_text(errors="replace")):
                found.append(words.split("\0")[:-1])
    return found


def wait_for_samples(home: Path, count: int) -> Path:
    wait_until(lambda: len(paths := list_recordings(home)) == count and paths[-1].stat().st_size > 10**6, "samples")
    return list_recordings(home)[-1]


def wait_for_form(app: App) -> None:
    app.find("perf record --call-graph dwarf,", "label")


def submit_command(app: App, text: object) -> None:
    app.type(text)
    app.press("Return")


def write_script(path: Path, body: str) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_a_command_is_recorded_and_record_again_keeps_the_first_file(tmp_path: Path, demo: Path) -> None:
    write_script(tmp_path / "run", f'echo noise; printf "%s|" "$@" > arguments; exec {demo}')
    with launch_app(tmp_path) as app:
        app.click("Record…", "label")
        wait_for_form(app)
        submit_command(app, "./run 'a b' $HOME > out")
        with app.without_waiting():
            app.wait_for_title("run-1.data")
            app.wait_until_closed("^Record$")
        app.find_toast("Saved as ~/.local/share/emberglass/recordings/run-1.data")
        graph = Graph(app)
        assert app.stdout_lines == []
        assert (tmp_path / "arguments").read_text() == "a b|$HOME|>|out|"
        graph.click(0, 0.05)  # clear of the toast
        app.press(*["Up"] * 8)
        assert any(line.endswith((", mix [inlined]", ", stir")) for line in app.stdout_lines)

        (first,) = list_recordings(tmp_path)
        content = first.read_bytes()
        app.press("ctrl+shift+r")
        app.wait_for_title("run-2.data")
    assert [(path.name, stat.S_IMODE(path.stat().st_mode)) for path in list_recordings(tmp_path)] == [
        ("run-1.data", 0o600), ("run-2.data", 0o600)]
    assert first.read_bytes() == content


def test_an_attached_process_outlives_stopping_and_closing(tmp_path: Path, demo: Path) -> None:
    with run_in_background(demo, ENDLESS_ROUND_COUNT) as process, launch_app(tmp_path) as app:
        app.press("ctrl+n")
        wait_for_form(app)
        app.press("alt+a")
        app.type(process.pid)
        shown = app.find(f"-p {process.pid}", "label").name
        app.press("Return")
        output = wait_for_samples(tmp_path, 1)
        assert find_command_lines(output) == [shlex.split(shown)]
        app.activate_button("_Stop")
        app.wait_for_title("demo-1.data")
        app.find("Inlined", "label")

        app.press("ctrl+shift+r")
        output = wait_for_samples(tmp_path, 2)
        app.press("Escape")
        wait_until(lambda: not find_command_lines(output), "perf to exit")
        assert process.poll() is None

        process.kill()
        process.wait()
        app.press("ctrl+shift+r")
        app.find(f"(process {process.pid}) has ended")
        app.press("Escape")


def test_quitting_ends_perf_and_a_program_that_ignores_signals(tmp_path: Path, demo: Path) -> None:
    ignores_signals = Path(shutil.copy(demo, tmp_path / "ignores_signals"))
    write_script(tmp_path / "run", f"trap '' INT TERM; exec {ignores_signals} 20000000000")
    with launch_app(tmp_path) as app:
        app.press("ctrl+n")
        wait_for_form(app)
        submit_command(app, "./run")
        output = wait_for_samples(tmp_path, 1)
        app.press("Escape")
        app.find_toast("Saved as")
    assert find_command_lines(output) == find_command_lines(ignores_signals) == []
    subprocess.run(["perf", "report", "--stats", "-i", output], check=True, capture_output=True)


def test_a_command_that_fails_is_explained(tmp_path: Path, demo: Path) -> None:
    write_script(tmp_path / "fails", "echo 'no <such> input'; exit 3")
    write_script(tmp_path / "orphan", "").write_text("#!/no/such/interpreter\n")
    with launch_app(tmp_path) as app:
        app.press("ctrl+n")
        wait_for_form(app)
        submit_command(app, "no-such-program")
        app.find("There is no program called “no-such-program”.")
        app.press("ctrl+a")
        submit_command(app, "./orphan")
        app.find("Cannot Run the Command")
        assert list_recordings(tmp_path) == []

        app.press("Return")
        app.press("ctrl+a")
        submit_command(app, "./fails")
        app.find("It ended with status 3.")
        output = app.find("Output", "text").node
        assert "no <such> input" in output.get_text(0, output.get_character_count())
        app.click_dialog_button("_Open Recording")
        app.wait_for_title("fails-1.data")


def test_a_missing_or_refused_perf_is_explained(tmp_path: Path) -> None:
    write_script(tmp_path / "bin" / "work", "")
    level = Path("/proc/sys/kernel/perf_event_paranoid").read_text().strip()
    with launch_app(tmp_path, env={"PATH": str(tmp_path / "bin")}) as app:
        app.press("ctrl+n")
        wait_for_form(app)
        submit_command(app, "work")
        app.find("Perf Is Not Installed")

        write_script(tmp_path / "bin" / "perf", "echo 'Error:\nAccess to performance monitoring and "
                                                "observability operations is limited.' >&2; exit 255")
        app.press("Return")
        app.press("Return")
        advice = app.find(f"kernel.perf_event_paranoid is {level}").name
        assert re.search(r"sudo sysctl kernel\.perf_event_paranoid=\d", advice)
        assert list_recordings(tmp_path) == []
        app.press("Escape")
