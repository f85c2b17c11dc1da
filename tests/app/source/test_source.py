"""The source pane, and opening a line in an editor."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.desktop import App, launch_app, wait_until, run_xdotool
from support.graph import Graph
from support.programs import PROGRAMS, find_tagged_line, record_command, run_tool

CHIP_X = 360  # on the first inlined call after a line of write_source()


def write_source(path: Path, line_count: int = 200) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"int line_{number};\n" for number in range(1, line_count + 1)))
    return path


def write_stacks(directory: Path, *lines: str) -> Path:
    path = directory / "stacks.folded"
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


class Pane:
    """The source pane, opened by one click. Searching only its widgets is much faster than searching the window."""

    def __init__(self, app: App) -> None:
        self.graph = Graph(app)
        app.click("Source", "label")
        self.widget = app.find("Source Pane")

    def get_labels(self) -> list[str]:
        return self.widget.get_labels()

    def expect(self, part: str) -> None:
        assert any(part in text for text in self.get_labels()), self.get_labels()

    def expect_line(self, *labels: str) -> None:
        """Asserts that the line's details end with `labels`, before the section about its real calls."""
        assert tuple(itertools.takewhile("Not Inlined".__ne__, self.get_labels()))[-len(labels):] == labels


def click_source(app: App, x_offset: int = 700) -> None:
    """Clicks near the vertical center of the view, where the selected bar's line is scrolled to."""
    x, y, _, height = app.find("Source Code").box
    app.click_at(x + x_offset, y + 0.45 * height)


@pytest.fixture
def editor(tmp_path: Path) -> Path:
    """A script named like an editor that takes `+LINE`. It logs its arguments, and writes to standard output."""
    path = tmp_path / "bin" / "gedit"
    path.parent.mkdir()
    path.write_text(f"#!{sys.executable}\nimport json, sys\nprint('noise', flush=True)\n"
                    f"print(json.dumps(sys.argv[1:]), file=open('{tmp_path}/edited', 'a'))\n")
    path.chmod(0o755)
    (tmp_path / "edited").touch()
    return path


def wait_for_editor_arguments(directory: Path, count: int) -> object:
    lines = wait_until(lambda: (directory / "edited").read_text().splitlines()[count - 1:], "the editor")
    return json.loads(lines[0])


def test_one_click_shows_the_hottest_line_and_a_changed_source_is_flagged(tmp_path: Path) -> None:
    source = Path(shutil.copy(PROGRAMS / "window-source.c", tmp_path))
    run_tool("gcc", "-O2", "-g", source, "-o", tmp_path / "hot")
    with launch_app(tmp_path, record_command(tmp_path / "perf.data", tmp_path / "hot")) as app:
        pane = Pane(app)
        pane.expect("Hottest line")
        assert f"{source.name}:{find_tagged_line(source.name, 'hottest')}" in pane.get_labels()
        assert not any("newer" in text for text in pane.get_labels())
        source.touch()
        click_source(app)
        assert app.capture_output(lambda: app.press("Return")).endswith(", churn [inlined]")
        pane.expect("This file is newer than hot")


def test_line_weights_follow_the_selected_bar_or_all_copies(tmp_path: Path) -> None:
    write_source(tmp_path / "m.c")
    stacks = write_stacks(
        tmp_path,
        "main (m.c:101);walk (m.c:100) 10",
        "main (m.c:101);walk (m.c:100);<b>&step (m.c:150)_[i] 20",
        "main (m.c:101);walk (m.c:100);<b>&step (m.c:150)_[i];walk (m.c:100);<b>&step (m.c:150)_[i] 5",
        "main (m.c:101);zig (m.c:180);walk (m.c:100) 7",
        "main (m.c:101);zig (m.c:180);walk (m.c:100);<b>&step (m.c:151)_[i] 18",
        "main (m.c:101);zzz (gone.c:1) 40")
    with launch_app(tmp_path, stacks) as app:
        pane = Pane(app)
        pane.expect("Hottest line among the sources found")
        pane.expect_line("Line 150", "<b>&step", "Self", "25 samples · 25.0%", "Total", "25 samples · 25.0%")

        assert pane.graph.click(2, 0.1) == "m.c:100, walk"
        pane.expect_line("Line 100", "walk", "Self", "10 samples · 10.0%", "Total", "35 samples · 35.0%",
                         "Inlined Here", "<b>&step", "25 samples · 25.0%")
        app.click("All Copies", "label")
        pane.expect_line("Line 100", "walk", "Self", "17 samples · 17.0%", "Total", "60 samples · 60.0%",
                         "Inlined Here", "<b>&step", "43 samples · 43.0%")

        click_source(app)
        app.press("Down")
        pane.expect_line("Line 101", "main", "all copies", "Self", "0 samples · 0%", "Total", "100 samples · 100%")
        assert app.capture_output(lambda: app.press("Return")) == "m.c:101, main"

        assert pane.graph.click(3, 0.5) == "m.c:100, walk"
        pane.expect("Line 100")
        assert app.capture_output(lambda: click_source(app, CHIP_X)) == "m.c:151, <b>&step [inlined]"


def test_locating_one_file_finds_its_siblings_until_the_mapping_is_removed(tmp_path: Path) -> None:
    located = write_source(tmp_path / "moved" / "src" / "a.c")
    write_source(tmp_path / "moved" / "lib" / "b.c")
    stacks = write_stacks(tmp_path, "a (/gone/build/../src/a.c:7) 60", "b (/gone/lib/b.c:9) 40")
    with launch_app(tmp_path, stacks) as app:
        pane = Pane(app)
        pane.expect("Source Not Found")
        app.click("Locate…", "label")
        app.choose_file("Locate a.c", located)
        pane.expect("Line 7")
    with launch_app(tmp_path, stacks) as app:
        pane = Pane(app)
        pane.graph.click(1, 0.8)
        pane.expect("Line 9")
        app.press("ctrl+comma")
        app.find("In place of /gone/")
        app.click_dialog_button("Remove")
        pane.expect("/gone/lib/b.c")
        app.press("Escape")


def test_what_is_not_source_text_is_explained(tmp_path: Path) -> None:
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "binary").write_bytes(b"\x7fELF\0\0")
    subprocess.run(["truncate", "-s", "8G", tmp_path / "huge"], check=True)
    (tmp_path / "root" / "far").mkdir(parents=True)
    (tmp_path / "root" / "far" / "short.c").write_bytes(b"caf\xe9\r" + b"x" * 3_000_000 + b"\r\ntwo\r\n")
    cases = [("a (pipe:1)", "not a regular file"), ("b (binary:1)", "not a text file"),
             ("c (/dev/zero:1)", "/dev/zero\nIt cannot be read"), ("d (huge:1)", "too large"),
             ("e (/far/short.c:3)", "has no line 3"), ("f", "no file and line")]
    stacks = write_stacks(tmp_path, *(f"{frame} 1" for frame, _ in cases))
    with launch_app(tmp_path, "--sysroot", tmp_path / "root", stacks) as app:
        pane = Pane(app)
        pane.expect("Hottest line")
        pane.graph.click(1, 0.05)
        for _, message in cases:
            pane.expect(message)
            app.press("Right")


def test_a_line_opens_in_the_desktop_editor_or_by_the_users_command(tmp_path: Path, editor: Path) -> None:
    source = write_source(tmp_path / "--wait $HOME `id` {line} 'x.sh")
    applications = tmp_path / ".local" / "share" / "applications"
    applications.mkdir(parents=True)
    (applications / "editor.desktop").write_text(f"[Desktop Entry]\nType=Application\nName=E\nExec={editor} %U\n")
    (applications / "mimeapps.list").write_text("[Default Applications]\ntext/plain=editor.desktop\n")
    with launch_app(tmp_path, write_stacks(tmp_path, f"f ({source.name}:120) 1")) as app:
        pane = Pane(app)
        pane.expect("Line 120")
        app.click("Open Line in Editor")
        assert wait_for_editor_arguments(tmp_path, 1) == ["+120", str(source)]

        app.press("ctrl+comma")
        app.find("Moved Sources")
        entry = [widget for widget in app.iter_widgets() if widget.role == "text"][-1]
        entry.node.set_text_contents(f"{editor} 'two words' -g {{file}}:{{line}}")
        app.press("Escape")
        assert "Moved Sources" not in app.get_labels()
        run_xdotool("keydown", "ctrl")
        click_source(app)
        run_xdotool("keyup", "ctrl")
        assert wait_for_editor_arguments(tmp_path, 2) == ["two words", "-g", f"{source}:120"]
        assert app.stdout_lines == []


def test_rusts_own_sources_come_from_the_toolchain_that_built_the_program(tmp_path: Path) -> None:
    for name, commit, file in ("a", "111111111", "ops.rs"), ("b", "59807616e", "cmp.rs"), ("c", "222222222", "ops.rs"):
        library = tmp_path / "rustup" / "toolchains" / name / "lib" / "rustlib"
        write_source(library / "src" / "rust" / "library" / "core" / "src" / file)
        (library / "multirust-channel-manifest.toml").write_text(f'version = "1.95.0 ({commit} 2026-04-14)"\n')
    core = "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src"
    stacks = write_stacks(tmp_path, f"a ({core}/cmp.rs:7) 60", f"b ({core}/ops.rs:9) 40")
    with launch_app(tmp_path, stacks, env={"RUSTUP_HOME": str(tmp_path / "rustup")}) as app:
        pane = Pane(app)
        pane.expect("Line 7")
        pane.graph.click(1, 0.8)
        pane.expect("Source Not Found")
