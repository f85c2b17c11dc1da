"""The bars of a flame graph, read from the SVG that `emberglass-cli render` writes."""

import dataclasses
import re
from pathlib import Path
from xml.etree import ElementTree

from support import cli

_SVG = "{http://www.w3.org/2000/svg}"
_TITLE = re.compile(r"(?:([^\n]+?):(\d+), )?(.*?)( \[inlined\])?\n([\d,]+) samples?\b.*")


@dataclasses.dataclass
class Bar:
    name: str
    file: str | None
    line: int | None
    inlined: bool
    samples: int
    children: list["Bar"]  # from left to right

    def find(self, name: str) -> list["Bar"]:
        return [self] * (self.name == name) + [bar for child in self.children for bar in child.find(name)]


def render_bars(profile: Path, *options: object) -> Bar:
    svg = cli.run_command("render", "-o", "-", "--width", 8000, "--weight", "samples", *options, profile).stdout
    rows: dict[float, list[tuple[float, Bar]]] = {}
    for group in ElementTree.fromstring(svg).iter(f"{_SVG}g"):
        title = _TITLE.fullmatch(group.findtext(f"{_SVG}title", ""))
        box = group.find(f"{_SVG}rect")
        assert title and box is not None
        line = int(title[2]) if title[2] else None
        bar = Bar(title[3], title[1], line, bool(title[4]), int(title[5].replace(",", "")), [])
        middle = float(box.attrib["y"]) + float(box.attrib["height"]) / 2
        rows.setdefault(middle, []).append((float(box.attrib["x"]), bar))
    levels = [sorted(rows[y], key=lambda entry: entry[0]) for y in sorted(rows, reverse=True)]
    for parents, children in zip(levels, levels[1:]):
        for left, bar in children:  # An outline insets a rectangle by less than a pixel.
            [parent for start, parent in parents if start <= left + 1][-1].children.append(bar)
    return levels[0][0][1]
