"""The Inlining pane, and the compiler's reason in the inspector and the source."""

from pathlib import Path

import pytest
from support import remarks_build
from support.desktop import drop_files, launch_app
from support.graph import Graph
from support.programs import find_tagged_line

TOO_LARGE = "--param max-inline-insns-auto limit reached"


@pytest.fixture(scope="module")
def build(tmp_path_factory: pytest.TempPathFactory) -> remarks_build.Build:
    return remarks_build.build_with_remarks(tmp_path_factory.mktemp("decisions"), "gcc",
                                            "-fopt-info-inline-optimized-missed")


def test_a_dropped_log_explains_the_calls_everywhere(tmp_path: Path, build: remarks_build.Build) -> None:
    with launch_app(tmp_path, build.recording) as app:
        Graph(app)
        app.press("ctrl+4")
        app.find("-fopt-info-inline-optimized-missed")
        drop_files(app, build.log, wait_for_effect=lambda: app.find(f"“{TOO_LARGE}”"))
        assert app.capture_output(lambda: app.click(f"“{TOO_LARGE}”")).endswith(", bulky")
        app.find(f"GCC: “{TOO_LARGE}”\n\nThe function is too large")
        app.find(f"Why Not Inlined · decisions.c:{find_tagged_line('decisions.c', 'bulky')}")

        # The last callee has no samples and so no bar. It leads to the caller, whose heaviest line calls bulky.
        assert app.capture_output(lambda: app.press("End")).endswith(", hot")
        app.press("ctrl+3")
        app.find(f"bulky\nGCC: “{TOO_LARGE}”")


def test_a_site_leads_to_its_own_bar(tmp_path: Path) -> None:
    stacks = tmp_path / "stacks.folded"
    stacks.write_text("main (m.c:1);a (a.c:5);f (f.h:1)_[i] 50\nmain (m.c:2);b (b.c:6);f (f.h:2)_[i] 6\n"
                      "main (m.c:3);c (c.c:7);f (f.h:3) 3\nmain (m.c:4) 41\n")
    with launch_app(tmp_path, stacks) as app:
        Graph(app).expect_selection(3, 0.2, "f.h:1, f [inlined]")
        app.click("Inlining", "label")
        app.find("59.0% of the profile; inlined at 2 sites, called at 1")
        assert app.capture_output(lambda: app.click("b.c:6")) == "f.h:2, f [inlined]"
        assert app.capture_output(lambda: app.click("c.c:7")) == "f.h:3, f"


def test_a_file_without_remarks_is_rejected_and_not_retained(tmp_path: Path, build: remarks_build.Build) -> None:
    (tmp_path / "quiet.log").write_text("make: Nothing to be done.\n")
    with launch_app(tmp_path, "--remarks", build.log, build.recording) as app:
        Graph(app)
        app.press("ctrl+4")
        app.find("about sampled calls")
        app.click("Remarks", "label")
        app.find("Add a File or Build Log")
        app.press("Return")
        app.choose_file("Add Remarks", tmp_path / "quiet.log")
        app.find("It holds no remarks about inlining")
        app.press("Escape")
        drop_files(app, build.directory, wait_for_effect=lambda: app.find(f"Remarks in {build.directory}:"))
        assert any(f"Remarks in {build.log}:" in text for text in app.get_labels())


def test_a_background_tab_shows_no_toast_for_unmatched_remarks(tmp_path: Path) -> None:
    (tmp_path / "other.folded").write_text("start (/p/b.c:1);rest (/p/b.c:2) 1\n")
    (tmp_path / "own.folded").write_text("run (/p/a.c:7);step (/p/a.c:2) 1\n")
    (tmp_path / "log").write_text("a.c:7:9: missed:   not inlinable: run/1 -> step/2, function not inlinable\n")
    with launch_app(tmp_path, "--remarks", "log", "other.folded", "own.folded") as app:
        app.find("1 sample")
        assert not any("No remark" in text for text in app.get_labels())
        app.press("ctrl+Tab", "ctrl+r")
        app.find_toast("No remark in “log” matches this profile")


def test_a_bar_that_a_tail_call_reached_says_so(tmp_path: Path, build: remarks_build.Build) -> None:
    with launch_app(tmp_path, "--remarks", build.log, build.recording) as app:
        Graph(app)
        app.press("ctrl+4")
        assert app.capture_output(lambda: app.click("by a tail call, through jumper")).endswith(", landing")
        app.find("Reached by a tail call through jumper, which left no frame. That was called from hot")
        app.find("Why Not Inlined · jumper")
        app.press("ctrl+2")
        app.find(f"decisions.c:{find_tagged_line('decisions.c', 'landing')} [by a tail call]")
