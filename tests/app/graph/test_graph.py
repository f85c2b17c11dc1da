"""Clicking, zooming and walking the graph."""

from pathlib import Path

from support.desktop import launch_app
from support.graph import ROW_HEIGHT, Graph
from support.perf_file import Event, PerfFile
from support.programs import PROGRAMS, find_tagged_line

SOURCE = "window-demo.c"


def test_clicks_tell_an_inlined_bar_from_a_real_call(tmp_path: Path, recording: Path) -> None:
    def get_expected_lines(helper: str) -> list[str]:
        body = find_tagged_line(SOURCE, f"in {helper}")
        return [f"{PROGRAMS / SOURCE}:{line}" for line in (body - 1, body)]

    with launch_app(tmp_path, recording) as app:
        graph = Graph(app)
        _, line = graph.find_row_upward(0.12, ", mix [inlined]")
        assert line.removesuffix(", mix [inlined]") in get_expected_lines("mix")
        app.find(f"Inlined into main at {SOURCE}:{find_tagged_line(SOURCE, 'calls mix')}; there was no call.")
        labels = set(app.find("Inspector", "panel").get_labels())
        assert {"Inlined At", "Executing At", "Defined At", "window-demo"} <= labels

        _, line = graph.find_row_upward(0.88, ", stir")
        assert line.removesuffix(", stir") in get_expected_lines("stir")
        app.find(f"A real call from main at {SOURCE}:{find_tagged_line(SOURCE, 'calls stir')}.")


def test_inspector_gives_weights_lines_and_callers(tmp_path: Path, stacks: Path) -> None:
    with launch_app(tmp_path, stacks) as app:
        assert Graph(app).click(2, 0.5) == "a.h:11, alpha [inlined]"
        app.find("Inlined into main at m.c:5 and 1 other line; there was no call.")
        texts = app.find("Inspector", "panel").get_labels()
        assert texts[texts.index("Total") + 1] == "60 samples · 60.0%"
        assert texts[texts.index("Self") + 1] == "30 samples · 30.0%"
        lines = texts.index("Hottest Lines")
        assert texts[lines + 1:] == ["a.h:11", "30 samples · 50.0%", "a.h:12", "30 samples · 50.0%",
                                     "Stack", "main", "m.c:5"]
        assert app.find("Flame graph").description == (
            "alpha, a.h:11, 60 samples · 60.0%. Inlined into main at m.c:5 and 1 other line; there was no call.")

        app.click("Copy “Inlined At”")
        assert app.read_clipboard() == "m.c:5"
        app.click("Copy Stack")
        assert app.read_clipboard() == "a.h:11, alpha [inlined]\nm.c:5, main\n"


def test_double_click_zooms_and_escape_or_the_breadcrumb_lead_back(tmp_path: Path, stacks: Path) -> None:
    with launch_app(tmp_path, stacks) as app:
        graph = Graph(app)
        for go_back in (lambda: app.press("Escape"), lambda: app.click("All", "push button")):
            graph.expect_selection(2, 0.1, "a.h:11, alpha [inlined]")
            graph.click(2, 0.8, click_count=2)
            app.find("beta", "push button")
            graph.expect_selection(2, 0.1, "b.c:21, beta")
            go_back()
        graph.expect_selection(2, 0.1, "a.h:11, alpha [inlined]")


def test_back_returns_to_the_zoom_that_a_change_of_view_ended(tmp_path: Path, stacks: Path) -> None:
    with launch_app(tmp_path, stacks) as app:
        graph = Graph(app)
        graph.expect_selection(2, 0.1, "a.h:11, alpha [inlined]")
        graph.click(2, 0.8, click_count=2)
        app.find("beta", "push button")
        app.press("ctrl+b")
        graph.expect_selection(1, 0.9, "l.c:3, leaf")
        app.press("F5", "alt+Left")
        graph.expect_selection(2, 0.1, "b.c:21, beta")


def test_control_scroll_zooms_at_the_pointer_and_dragging_pans(tmp_path: Path, stacks: Path) -> None:
    with launch_app(tmp_path, stacks) as app:
        graph = Graph(app)
        app.move_pointer(*graph.get_point(8, 0.99))
        app.send_input("keydown", "ctrl", "click", "--repeat", 5, "--delay", 60, 4, "keyup", "ctrl")
        graph.expect_selection(2, 0.05, "b.c:21, beta")
        app.drag(graph.get_point(8, 0.05), graph.get_point(8, 0.95))
        graph.expect_selection(2, 0.05, "a.h:11, alpha [inlined]")
        graph.expect_selection(2, 0.9, "b.c:21, beta")


def test_arrow_keys_walk_the_tree(tmp_path: Path, stacks: Path) -> None:
    with launch_app(tmp_path, stacks) as app:
        Graph(app)
        app.press("Up", "Up", "Up", "Up", "Down", "Right", "Left")
        assert [line.split(", ")[-1] for line in app.stdout_lines] == [
            "all", "main", "alpha [inlined]", "leaf", "alpha [inlined]", "beta", "alpha [inlined]"]


def test_switches_regroup_the_bars(tmp_path: Path, stacks: Path) -> None:
    with launch_app(tmp_path, stacks) as app:
        graph = Graph(app)
        app.press("ctrl+l")
        for x_fraction, line in (0.2, "m.c:5, main"), (0.5, "m.c:7, main"), (0.8, "m.c:9, main"):
            graph.expect_selection(1, x_fraction, line)
        app.press("ctrl+l", "ctrl+i")
        graph.expect_selection(2, 0.1, "b.c:21, beta")
        assert graph.click(2, 0.55) == "l.c:3, leaf"
        graph.click(1, 0.5)
        app.find("30 samples · 30.0%")


def test_the_event_can_be_switched(tmp_path: Path) -> None:
    file = PerfFile(Event("cycles", id=1), Event("cache-misses", id=2))
    file.add_comm("computes", pid=1)
    file.add_comm("misses", pid=2)
    file.add_sample(0x1000, event=0, pid=1, period=5000)
    file.add_sample(0x1000, event=1, pid=1, period=3)
    file.add_sample(0x1000, event=1, pid=2, period=70)
    with launch_app(tmp_path, file.write(tmp_path / "two.data")) as app:
        graph = Graph(app)
        graph.expect_selection(1, 0.5, "computes")
        app.click("Functions", "label")
        app.find("Total cache-misses")
        app.find("3 cache-misses")
        app.click("Event", "push button")
        assert "cache-misses" in app.get_labels()
        app.press("Down", "Return")
        graph.expect_selection(1, 0.5, "misses")


def test_a_stack_100000_frames_deep_draws(tmp_path: Path) -> None:
    path = tmp_path / "deep.folded"
    path.write_text(";".join(f"f{depth}" for depth in range(100_000)) + " 1\n")
    with launch_app(tmp_path, path) as app:
        assert Graph(app).click(25, 0.5) == "f24"
        app.find("5 more bars")


def test_markup_in_a_name_stays_text(tmp_path: Path) -> None:
    path = tmp_path / "<b>&.folded"
    path.write_text('main;<script>&"x 1\n')
    with launch_app(tmp_path, path) as app:
        graph = Graph(app)
        assert graph.click(2, 0.5, click_count=2) == '<script>&"x'
        app.find('<script>&"x', "label")
        app.move_pointer(*graph.get_point(2, 0.3))
        app.find("This file does not say which functions were inlined.")
        assert app.title == "<b>&.folded"


def test_the_selected_bar_stays_in_view_when_a_pane_opens(tmp_path: Path) -> None:
    path = tmp_path / "tall.folded"
    path.write_text(";".join(f"f{depth}" for depth in range(40)) + " 1\n")
    with launch_app(tmp_path, path) as app:
        graph = Graph(app)
        assert graph.click(28, 0.5) == "f27"
        height = app.find("Flame graph").box[3]
        app.press("ctrl+1")
        assert app.find("Flame graph").box[3] < height
        row_count = app.find("Flame graph").box[3] // ROW_HEIGHT
        assert row_count < 28 and 27 < int(graph.click(row_count - 1, 0.5)[1:]) < 27 + row_count
