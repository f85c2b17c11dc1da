"""Folding wrappers, and comparing inlining, in the window."""

from pathlib import Path

from support.desktop import launch_app
from support.graph import Graph


def test_folding_wrappers_removes_the_frames_below_the_users_lambda(tmp_path: Path) -> None:
    path = tmp_path / "stacks.folded"
    path.write_text("main;std::sort_[i];std::inner_[i];lambda_[i] 5\n")
    with launch_app(tmp_path, path) as app:
        graph = Graph(app)
        graph.expect_selection(3, 0.5, "std::inner [inlined]")
        app.press("ctrl+k")
        graph.expect_selection(3, 0.5, "lambda [inlined]")
        app.press("ctrl+k")
        graph.expect_selection(3, 0.5, "std::inner [inlined]")


def test_the_inspector_and_the_table_mark_a_change_of_inlining(tmp_path: Path) -> None:
    path = tmp_path / "both.folded"
    path.write_text("main;f_[i] 4 0\nmain;f 0 5\n")
    with launch_app(tmp_path, path) as app:
        assert Graph(app).click(2, 0.5) == "f"
        app.find("Inlined here before, and a real call after.")
        app.find("inlined → called")
