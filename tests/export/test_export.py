"""Exported images and tables, parsed with independent readers."""

import csv
import json
import os
import pty
import re
import struct
import subprocess
import zlib
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import cli, perf_map_recording, programs

SVG = "{http://www.w3.org/2000/svg}"
STACKS = b"main (m.c:1);parse (p.c:2);mix (u.h:3)_[i] 60\nmain (m.c:4);draw (d.c:5) 40\n"
SPECIAL_NAMES = ['<script>&"x', "=1+1", "@SUM(A1)", "a,b", "]]>", "\x1bc\x07\x1b[2J\x9b"]
SPECIAL_STACKS = "".join(f"main;{name} 1\n" for name in SPECIAL_NAMES).encode()
ESCAPED = r"\x1bc\x07\x1b[2J\xc2\x9b"


def render_svg(*options: object, stdin: bytes = STACKS) -> ElementTree.Element:
    return ElementTree.fromstring(cli.run_command("render", "-o", "-", *options, "-", stdin=stdin).stdout)


def get_rectangles(root: ElementTree.Element) -> dict[str, dict[str, str]]:
    """Returns the attributes of each bar's rectangle, by the bar's label."""
    return {group.findtext(f"{SVG}text", ""): next(group.iter(f"{SVG}rect")).attrib for group in root.iter(f"{SVG}g")}


def test_svg_has_text_and_a_title_for_each_bar() -> None:
    root = render_svg("--width", 1020)
    assert sorted(group.findtext(f"{SVG}title", "") for group in root.iter(f"{SVG}g")) == [
        "all\n100 samples · 100%", "d.c:5, draw\n40 samples · 40.0%", "m.c:1, main\n100 samples · 100%",
        "p.c:2, parse\n60 samples · 60.0%", "u.h:3, mix [inlined]\n60 samples · 60.0%"]
    assert {name: float(box["width"]) for name, box in get_rectangles(root).items()} == pytest.approx(
        {"all": 1000, "main": 1000, "parse": 600, "mix": 600, "draw": 400}, abs=2)


@pytest.mark.parametrize("options, top_to_bottom", [
    ([], ["mix", "parse", "main", "all"]), (["--icicle"], ["all", "main", "parse", "mix"]),
    (["--bottom-up", "--drop", "draw"], ["main", "parse", "mix", "all"])])
def test_direction(options: list[str], top_to_bottom: list[str]) -> None:
    boxes = get_rectangles(render_svg(*options))
    assert sorted(boxes.keys() - {"draw"}, key=lambda name: float(boxes[name]["y"])) == top_to_bottom


def test_color_modes() -> None:
    fills = {mode: {name: box["fill"] for name, box in get_rectangles(render_svg("--colour", mode)).items()}
             for mode in ("function", "status")}
    assert fills["function"]["parse"] != fills["function"]["draw"]
    assert fills["status"]["parse"] == fills["status"]["draw"] != fills["status"]["mix"]


def test_color_by_module(tmp_path: Path) -> None:
    file = perf_map_recording.start_recording(tmp_path)
    file.add_mmap(tmp_path / "libx.so", 0x10000, 0x1000)
    callchain = perf_map_recording.make_callchain(perf_map_recording.MAIN, perf_map_recording.WORK, 0x10010)
    file.add_sample(0x10010, callchain)
    boxes = get_rectangles(render_svg("--colour", "module", "--symbol-path", tmp_path, stdin=file.as_pipe()))
    assert boxes["main"]["fill"] == boxes["work"]["fill"] != boxes["[unknown libx.so]"]["fill"]


def test_search_highlights_matches_and_reports_their_fraction() -> None:
    root = render_svg("--colour", "status", "--search", "draw")
    assert get_rectangles(root)["draw"]["fill"] != get_rectangles(root)["parse"]["fill"] == get_rectangles(
        root)["main"]["fill"]
    assert "Matches: 40 samples · 40.0%" in root.findtext(f"{SVG}text", "")


def test_comparison_shows_removed_functions(tmp_path: Path) -> None:
    (tmp_path / "before").write_text("main;gone 30\nmain;kept 70\n")
    boxes = get_rectangles(render_svg(tmp_path / "before", stdin=b"main;fresh 30\nmain;kept 70\n"))
    assert len({boxes[name]["fill"] for name in ("gone", "kept", "fresh")}) == 3
    assert float(boxes["gone"]["width"]) == pytest.approx(float(boxes["fresh"]["width"]), abs=2)


def test_png_decodes(tmp_path: Path) -> None:
    cli.run_command("render", "--width", 500, "-o", tmp_path / "a.PNG", "-", stdin=STACKS)
    data = (tmp_path / "a.PNG").read_bytes()
    assert data[:8] == b"\x89PNG\r\n\x1a\n" and data[-8:-4] == b"IEND"
    width, height = struct.unpack(">II", data[16:24])
    pixels, offset = b"", 8
    while offset < len(data):
        length, kind = struct.unpack_from(">I4s", data, offset)
        pixels += data[offset + 8:offset + 8 + length] * (kind == b"IDAT")
        offset += length + 12
    rows = zlib.decompress(pixels)
    assert width == 500 and len(rows) == height * (1 + 3 * width) and len(set(rows)) > 100


def test_pdf_has_real_text(tmp_path: Path) -> None:
    cli.run_command("render", "-o", tmp_path / "a.pdf", "-", stdin=STACKS)
    assert {"main", "parse", "mix", "draw", "p.c:2"} <= set(
        programs.run_tool("pdftotext", tmp_path / "a.pdf", "-").split())


def test_special_characters_are_escaped_in_svg() -> None:
    root = render_svg("--width", 3000, stdin=SPECIAL_STACKS)
    assert {element.tag.removeprefix(SVG) for element in root.iter()} == {"svg", "g", "title", "rect", "text"}
    assert {(title.text or "").split("\n")[0] for title in root.iter(f"{SVG}title")} == {
        "all", "main", *SPECIAL_NAMES[:-1], ESCAPED}
    assert {'<script>&"x', "=1+1"} <= get_rectangles(root).keys()


def test_special_characters_are_escaped_in_csv_and_json() -> None:
    rows = list(
        csv.DictReader(cli.run_command("top", "--csv", "-", stdin=SPECIAL_STACKS).stdout.splitlines(), strict=True))
    assert {row["function"] for row in rows} == {"main", '<script>&"x', "'=1+1", "'@SUM(A1)", "a,b", "]]>", ESCAPED}
    assert {(row["self"], row["total"], row["unit"]) for row in rows} == {("1", "1", "samples"), ("0", "6", "samples")}
    report = json.loads(cli.run_command("top", "--json", "-", stdin=SPECIAL_STACKS).stdout)
    assert {row["name"] for row in report["functions"]} == {"main", *SPECIAL_NAMES[:-1], ESCAPED}


@pytest.mark.parametrize("command", [["top"], ["fold"], ["diff", "a"], ["top", "--focus", "\x1b[2J"]])
def test_escape_codes_do_not_reach_a_terminal(tmp_path: Path, command: list[str]) -> None:
    (tmp_path / "a").write_bytes(SPECIAL_STACKS)
    pty_reader, pty_writer = pty.openpty()
    subprocess.run([str(cli.CLI), *command, "a"], stdout=pty_writer, stderr=pty_writer, cwd=tmp_path, timeout=120)
    os.write(pty_writer, b"END")
    output = b""
    while not output.endswith(b"END"):
        output += os.read(pty_reader, 4096)
    os.close(pty_writer)
    os.close(pty_reader)
    text = output.decode().replace("\r\x1b[K", "")  # the escape sequence of the progress line
    assert r"\x1b" in text and not re.search("[\x1b\x07\x9b]", text)


def test_output_file_is_replaced_atomically(tmp_path: Path) -> None:
    target, link = tmp_path / "graph.svg", tmp_path / "link.svg"
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    with target.open() as reader:
        cli.run_command("render", "-o", link, "-", stdin=STACKS)
        assert reader.read() == "old"
    assert ElementTree.parse(target).getroot().tag == f"{SVG}svg"
    assert target.stat().st_mode & 0o777 == 0o600 and link.is_symlink()
    assert sorted(tmp_path.iterdir()) == [target, link]


@pytest.mark.parametrize("output, inputs", [
    ("a.svg", ["a.svg"]), ("soft.svg", ["a.svg"]), ("hard.svg", ["a.svg"]), ("a.svg", ["a.svg", "-"])])
def test_profile_is_never_replaced(tmp_path: Path, output: str, inputs: list[str]) -> None:
    profile = tmp_path / "a.svg"
    profile.write_bytes(STACKS)
    (tmp_path / "soft.svg").symlink_to(profile)
    (tmp_path / "hard.svg").hardlink_to(profile)
    assert "the profile itself" in cli.run_command("render", "-o", output, *inputs, stdin=STACKS, cwd=tmp_path,
                                                   status=2).stderr
    assert profile.read_bytes() == STACKS


@pytest.mark.parametrize("output, status", [("a.gif", 2), ("missing/a.svg", 1)])
def test_unwritable_outputs(tmp_path: Path, output: str, status: int) -> None:
    cli.run_command("render", "-o", output, "-", stdin=STACKS, cwd=tmp_path, status=status)
    assert not list(tmp_path.iterdir())
