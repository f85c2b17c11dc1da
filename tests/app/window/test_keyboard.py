"""The window without a pointer."""

from pathlib import Path

import pytest
from support.desktop import App, launch_app
from support.graph import Graph

NEW_DESCRIPTION = "object:property-change:accessible-description"


@pytest.fixture
def timed_profile(tmp_path: Path) -> Path:
    """Ten seconds, with a sample every 10 ms: `early` in the first second, then one of 20 others."""
    path = tmp_path / "timed.txt"
    path.write_text("".join(f"app 7 {100 + i / 100:.6f}: 1 cycles:\n\t1000 {'early' if i < 100 else f'f{i % 20}'} "
                            "(/bin/app)\n\n" for i in range(1001)))
    return path


def move_focus_to(app: App, name: str, key: str = "Tab", max_presses: int = 12) -> None:
    for _ in range(max_presses):
        if name in app.wait_for_event("object:state-changed:focused", lambda: app.press(key)).source.get_name():
            return
    raise AssertionError(f"{key} did not move the focus to {name!r}")


def test_selecting_a_bar_updates_the_accessible_description(tmp_path: Path, stacks: Path) -> None:
    with launch_app(tmp_path, stacks) as app:
        Graph(app)
        announced = [app.wait_for_event(NEW_DESCRIPTION, lambda: app.press(key)).any_data
                     for key in ("Up", "Up", "Up", "Right")]
    assert announced[2:] == [
        "alpha, a.h:11, 60 samples · 60.0%. Inlined into main at m.c:5 and 1 other line; there was no call.",
        "beta, b.c:21, 40 samples · 40.0%. A real call from main at m.c:9."]


def test_a_time_range_can_be_selected_moved_extended_and_cleared(tmp_path: Path, timed_profile: Path) -> None:
    with launch_app(tmp_path, timed_profile) as app:
        Graph(app)
        app.press("ctrl+t")
        app.find("All threads")
        move_focus_to(app, "Activity over time", "shift+Tab")
        for key, expected in (("Right", [0, 0.5]), ("Right", [0.5, 1]), ("shift+Right", [0.5, 1.5]),
                              ("ctrl+Left", [0.45, 1.45]), ("Left", [0, 1])):
            announced = app.wait_for_event(NEW_DESCRIPTION, lambda: app.press(key)).any_data
            assert [float(end) for end in announced.removesuffix(" s").split("–")] == expected
        app.find("Remove “0.00")
        app.press("Escape")
        app.find("1001 samples")


def test_tab_reaches_the_timeline_and_passes_a_long_table(tmp_path: Path, timed_profile: Path) -> None:
    with launch_app(tmp_path, timed_profile) as app:
        Graph(app)
        app.press("F9", "ctrl+t", "ctrl+1")
        app.find("early")
        move_focus_to(app, "early, ", max_presses=1)
        move_focus_to(app, "Timeline", max_presses=1)
        move_focus_to(app, "All threads", max_presses=16)


def test_a_table_sorts_from_the_keyboard(tmp_path: Path) -> None:
    path = tmp_path / "sorted.folded"
    path.write_text("".join(f"{name} {weight}\n" for name, weight in (("zulu", 30), ("alfa", 20), ("mike", 10))))
    with launch_app(tmp_path, path) as app:
        Graph(app)
        app.press("F9", "ctrl+1")
        app.find("zulu, ", "table row")

        def get_row_order() -> list[str]:
            return [text for text in app.get_labels() if text in ("alfa", "mike", "zulu")]
        assert get_row_order() == ["zulu", "alfa", "mike"]
        move_focus_to(app, "zulu, ", max_presses=1)
        app.press("ctrl+Left", "ctrl+Left")
        assert get_row_order() == ["alfa", "mike", "zulu"]
