"""Ctrl+V, and what the window shows of Julia's reports."""

import contextlib
import subprocess
from collections.abc import Iterator
from pathlib import Path

from support import julia_report
from support.desktop import App, launch_app, run_in_background, wait_until
from support.graph import Graph
from support.requirements import require_tools, require_sample


@contextlib.contextmanager
def own_clipboard(app: App, text: str, kind: str = "UTF8_STRING") -> Iterator[None]:
    require_tools("xclip")
    (path := app.directory / "copied").write_text(text)
    with run_in_background("xclip", "-quiet", "-selection", "clipboard", "-t", kind, path, stderr=subprocess.DEVNULL):
        wait_until(lambda: app.read_clipboard().strip() == text.strip(), "the clipboard")
        app.wait_until_idle()
        yield


def paste_in_new_tab(app: App, text: str, title: str, kind: str = "UTF8_STRING") -> None:
    if app.title != "Emberglass":  # A hidden tab's graph would be found first.
        app.press("ctrl+w")
    with own_clipboard(app, text, kind):
        app.press("ctrl+v")
        assert app.title == title


def test_pasted_text_of_any_format_opens(tmp_path: Path, stacks: Path) -> None:
    with launch_app(tmp_path) as app:
        app.press("ctrl+v")
        app.find_toast("The clipboard holds no text")
        paste_in_new_tab(app, f"Why is this slow?\n```\n{julia_report.HELPERS}```\n", "Pasted Text")
        app.find("Compilation 25.0%")
        assert Graph(app).click(3, 0.6) == "/demo/inline.jl:6, inline_me [inlined]"
        app.find("Inlined (inferred)")
        paste_in_new_tab(app, julia_report.FLAT, "Pasted Text 2")
        app.find("A flat report is not a set of stacks")
        app.find("walk", "label")
        paste_in_new_tab(app, "a;b 1\n" * 400_000 + "a;c 400000\n", "Pasted Text 3")
        Graph(app).expect_selection(2, 0.8, "c")
        paste_in_new_tab(app, "Dear Sir,\n", "Pasted Text 4")
        app.find("Unrecognised profile format")
        paste_in_new_tab(app, stacks.as_uri() + "\r\n", stacks.name, "text/uri-list")
        Graph(app).expect_selection(2, 0.8, "b.c:21, beta")
        app.press("ctrl+f")
        with own_clipboard(app, "beta"):
            app.press("ctrl+v")
            app.find("40.0%")
        assert app.title == stacks.name
        recent = wait_until(lambda: list(tmp_path.glob(".local/share/recently-used.xbel")), "the list of recent files")
        assert recent[0].read_text().count("<bookmark ") == 1


def test_the_two_helpers_of_a_real_report(tmp_path: Path) -> None:
    with launch_app(tmp_path, require_sample("samples/julia/v1.10/inline.tree.txt")) as app:
        assert Graph(app).click(8, 0.7) == "/tmp/demo/julia/inline.jl:6, inline_me [inlined]"
        assert Graph(app).click(8, 0.15) == "/tmp/demo/julia/inline.jl:13, dont_inline_me(n::Int64)"
