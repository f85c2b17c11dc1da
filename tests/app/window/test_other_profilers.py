"""gprof and V8 profiles in the window, and the export to pprof."""

import json
import shutil
from pathlib import Path

from support import cli
from support.desktop import launch_app
from support.gmon_file import write_counted_profile
from support.graph import Graph
from support.json_profiles import make_cpuprofile


def test_the_window_asks_for_the_program_then_shows_call_counts(tmp_path: Path) -> None:
    (tmp_path / "build").mkdir()
    profile = shutil.move(write_counted_profile(tmp_path / "build"), tmp_path)
    with launch_app(tmp_path, profile) as app:
        app.find("Which Program Wrote “gmon.out”?")
        app.click("Choose Program…", "label")
        app.choose_file("Choose the Profiled Program", tmp_path / "build" / "counted")
        app.find("widths are estimated from call counts")
        assert Graph(app).click(4, 0.3).endswith(", shared")
        app.find("40 in all · 30 from often")
        app.press("ctrl+s")
        app.choose_file("Export", tmp_path / "view.pprof")
        assert (tmp_path / "view.pprof").exists()
        app.press("ctrl+d")
        app.choose_file("Compare With", Path(shutil.copy(profile, tmp_path / "again.out")))
        app.find("Before — Callers’ widths are estimated")
    assert cli.fold_names(tmp_path / "view.pprof")["main", "often", "wrapper", "shared"] == 300_000_000


def test_the_binary_option_starts_a_new_instance(tmp_path: Path) -> None:
    (tmp_path / "build").mkdir()
    profile = shutil.move(write_counted_profile(tmp_path / "build"), tmp_path)
    from_desktop = {"GIO_LAUNCHED_DESKTOP_FILE_PID": "1"}
    with (launch_app(tmp_path / "first", env=from_desktop),
          launch_app(tmp_path, profile, "--binary", "build/counted", env=from_desktop) as second):
        second.find("widths are estimated from call counts")


def test_the_binary_option_applies_only_to_command_line_files(tmp_path: Path) -> None:
    (tmp_path / "build").mkdir()
    profile = shutil.move(write_counted_profile(tmp_path / "build"), tmp_path)
    with launch_app(tmp_path, profile, "--binary", "build/counted") as app:
        app.find("widths are estimated from call counts")
        app.press("ctrl+o")
        app.choose_file("Open Profiles", Path(shutil.copy(profile, tmp_path / "later.out")))
        app.find("Which Program Wrote “later.out”?")


def test_a_caller_in_javascript_prints_its_definition(tmp_path: Path) -> None:
    document = make_cpuprofile([("main", "hot")] * 2)
    document["nodes"][1]["callFrame"] |= {"url": "file:///w.js", "lineNumber": 6}
    (tmp_path / "a.cpuprofile").write_text(json.dumps(document))
    with launch_app(tmp_path, tmp_path / "a.cpuprofile") as app:
        Graph(app).expect_selection(1, 0.5, "/w.js:7, main")
