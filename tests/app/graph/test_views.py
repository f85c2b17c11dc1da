"""Search, transforms, tables and export, on small stacks with known weights."""

import csv
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.desktop import App, launch_app
from support.graph import ROW_HEIGHT, Graph


@pytest.fixture
def copies(tmp_path: Path) -> Path:
    """`help` is inlined into `a` (20), and called by `b` (30), where it also calls itself (10 of the 30)."""
    path = tmp_path / "copies.folded"
    path.write_text("main (m.c:1);a (a.c:2);help (h.h:3)_[i] 20\n"
                    "main (m.c:1);a (a.c:4) 20\n"
                    "main (m.c:5);b (b.c:6);help (h.h:3) 20\n"
                    "main (m.c:5);b (b.c:6);help (h.h:7);help (h.h:3) 10\n"
                    "main (m.c:8);c (c.c:9) 30\n")
    return path


def choose_from_bar_menu(app: App, row: int, x_fraction: float, mnemonic: str) -> None:
    Graph(app).click(row, x_fraction, button=3)
    app.find("Focus on Function")
    app.press(mnemonic)


def test_search_counts_a_sample_once_and_steps_through_matches(tmp_path: Path, copies: Path) -> None:
    with launch_app(tmp_path, copies) as app:
        Graph(app)
        app.press("ctrl+f")
        app.type("HELP")
        app.find("No matches")
        app.press("ctrl+a")
        app.type("help")
        app.find("2 matches · 50 samples · 50.0%")
        app.press("Return", "Return", "Return")
        assert app.stdout_lines == ["h.h:3, help", "h.h:3, help [inlined]", "h.h:3, help"]

        app.click("Search Options", "push button")
        app.find("Regular Expression")
        app.press("r", "ctrl+f")
        app.type(r"^[ac]\.c")
        app.find("2 matches · 70 samples · 70.0%")
        app.type("(")
        app.find("Invalid expression")


def test_transforms_show_in_the_filter_bar_and_in_the_history(tmp_path: Path, copies: Path) -> None:
    with launch_app(tmp_path, copies) as app:
        graph = Graph(app)
        choose_from_bar_menu(app, 3, 0.1, "f")
        app.find("Remove “Focus: help”")
        app.find("50 samples · 100%")
        graph.click(1, 0.9)
        app.find("All copies of the function together; 40.0% of this ran inlined.")
        app.press("alt+Left")
        graph.expect_selection(2, 0.9, "c.c:9, c")
        app.press("alt+Right")
        app.click("Remove “Focus: help”")

        graph.expect_selection(2, 0.9, "c.c:9, c")
        choose_from_bar_menu(app, 2, 0.9, "d")
        app.find("70 samples · 100%")
        choose_from_bar_menu(app, 2, 0.9, "h")
        app.find("Remove “Hidden: b”")
        graph.expect_selection(2, 0.9, "h.h:3, help")
        assert "A real call; it was not inlined." in app.get_labels()


def test_bottom_up_sorts_leaves_by_weight_and_icicle_mode_draws_from_the_top(tmp_path: Path, copies: Path) -> None:
    with launch_app(tmp_path, copies) as app:
        graph = Graph(app)
        app.press("ctrl+b")
        graph.expect_selection(1, 0.7, "a.c:4, a")
        assert graph.click(2, 0.9) == "a.c:2, a"
        assert graph.click(1, 0.9) == "h.h:3, help [inlined]"
        app.find("Inlined into a at a.c:2; there was no call.")

        app.click("View Options", "push button")
        app.find("Icicle")
        app.press("c")
        x, y, width, _ = app.find("Flame graph").box
        assert app.capture_output(lambda: app.click_at(x + 0.7 * width, y + 1.5 * ROW_HEIGHT)) == "a.c:4, a"


def test_tables_and_graph_share_the_selection(tmp_path: Path, copies: Path) -> None:
    with launch_app(tmp_path, copies) as app:
        Graph(app)
        app.press("ctrl+1")
        app.find("h.h:3")
        cells = app.get_labels()
        row = cells.index("help")
        assert cells[row + 1:row + 7] == ["h.h:3", "50 samples", "50.0%", "50 samples", "50.0%", "40.0%"]
        assert app.capture_output(lambda: app.click("h.h:3", "label")) == "h.h:3, help"

        app.press("ctrl+2")
        app.find("All copies: 50 samples · 50.0%")
        assert app.find("Callers", "panel").get_labels()[3:] == [
            "b", "b.c:6", "30 samples", "a", "a.c:2 [inlined]", "20 samples", "help", "h.h:7", "10 samples"]
        assert app.capture_output(lambda: app.click("a.c:2 [inlined]")) == "a.c:2, a"
        app.find("All copies: 40 samples · 40.0%")


def test_export_writes_the_current_view_and_leaves_the_profile_unchanged(tmp_path: Path, copies: Path) -> None:
    original = copies.read_text()
    with launch_app(tmp_path, copies) as app:
        choose_from_bar_menu(app, 2, 0.5, "f")
        app.find("Remove “Focus: b”")
        for name in "view.folded", "view.csv", "view.svg":
            app.press("ctrl+s")
            app.choose_file("Export", tmp_path / name)
            assert (tmp_path / name).exists()
        app.press("ctrl+shift+c")
        image = subprocess.check_output(["xclip", "-o", "-selection", "clipboard", "-t", "image/png"])
        assert image.startswith(b"\x89PNG")
    assert (tmp_path / "view.folded").read_text().splitlines() == [
        "b (b.c:6);help (h.h:3) 20", "b (b.c:6);help (h.h:7);help (h.h:3) 10"]
    with open(tmp_path / "view.csv") as file:
        assert {row["function"]: row["total"] for row in csv.DictReader(file)} == {"b": "30", "help": "30"}
    texts = [text.text for text in ElementTree.parse(tmp_path / "view.svg").findall(".//{*}text")]
    assert "help" in texts and "main" not in texts
    assert copies.read_text() == original


def test_a_two_count_file_opens_as_a_comparison(tmp_path: Path) -> None:
    path = tmp_path / "diff.folded"
    path.write_text("main;gone 20 0\nmain;grew 30 120\nmain;kept 50 80\n")
    with launch_app(tmp_path, path) as app:
        graph = Graph(app)
        app.find("100 samples → 200 samples (+100%)")
        app.find("+90 samples")
        graph.expect_selection(2, 0.03, "gone")
        app.find("20 samples → 0 samples (vanished)")
        app.click("Normalise", "label")
        app.find("+30.0 pp")
        graph.expect_selection(2, 0.9, "kept")
        app.find("50.0% → 40.0% (−20%)")
