"""Truffle's decisions in the window."""

from pathlib import Path

from support.desktop import launch_app
from support.graph import Graph
from support.truffle import Call, format_compilation, format_sampler_json


def write_log(directory: Path) -> Path:
    (directory / "run.log").write_text("".join(
        format_compilation("outer", 1, (1, "Cutoff", "inner"))
        + format_compilation("outer", 2, (1, "Inlined", "inner"))))
    return directory / "run.log"


def test_a_log_alone_shows_its_tree_and_explains_a_decision(tmp_path: Path) -> None:
    with launch_app(tmp_path, write_log(tmp_path)) as app:
        app.find("outer, tier 2")
        app.find("A log holds no samples")
        app.click("not inlined (“Cutoff”)")
        app.find("The first tier compiles quickly")


def test_a_bar_says_that_its_status_is_inferred_and_the_pane_lists_each_tier(tmp_path: Path) -> None:
    (tmp_path / "run.json").write_text(format_sampler_json(Call("outer", [0], [Call("inner", [0, 5, 5])])))
    with launch_app(tmp_path, "--remarks", write_log(tmp_path), tmp_path / "run.json") as app:
        assert Graph(app).click(2, 0.75) == "inner [inlined]"
        app.find("Inlined (inferred)")
        app.click("Inlining", "label")
        app.click("By Tier", "label")
        app.find("outer → inner")
        app.find("not inlined (“Cutoff”)")
