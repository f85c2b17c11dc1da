"""Instructions beside the source."""

from pathlib import Path

from support import elf
from support.accessibility import Widget
from support.desktop import App, launch_app
from support.graph import Graph
from support.perf_file import PerfFile
from support.programs import PROGRAMS, build_program, find_tagged_line


def sample_every_instruction(directory: Path, *flags: str) -> tuple[Path, Path, list[list[tuple[str, int]]]]:
    binary = build_program(directory, "rounds.c", *flags)
    addresses = [instruction.address for instruction in elf.read_instructions(binary, "churn")]
    recording = PerfFile()
    recording.add_comm("rounds")
    elf.map_binary(recording, binary)
    if build_id := elf.find_build_id(binary):
        recording.add_build_id(binary, build_id)
    for address in addresses:
        elf.add_callchain_samples(recording, elf.BASE + address)
    return binary, recording.write(directory / "perf.data"), elf.read_inline_frames(binary, addresses)


def open_pane(app: App) -> Graph:
    graph = Graph(app)
    app.press("ctrl+3")
    app.click("Disassembly", "push button")
    return graph


def find_descendant(pane: Widget, name: str) -> Widget:
    """Searches only `pane`, which is much faster than searching the window."""
    widget = next((widget for widget in pane.iter_descendants() if name in widget.name), None)
    assert widget, f"no {name!r} among {pane.get_labels()}"
    return widget


def test_a_bar_marks_its_own_copy_and_an_instruction_leads_to_its_line(tmp_path: Path) -> None:
    _, path, chains = sample_every_instruction(tmp_path)
    names = [[name for name, _ in chain] for chain in chains]
    direct = sum(chain[:2] == ["churn", "mix"] for chain in names)
    nested = sum(chain[:3] == ["churn", "twice", "mix"] for chain in names)
    assert 0 < direct != nested > 0
    with launch_app(tmp_path, path) as app:
        graph = open_pane(app)
        pane = app.find("Disassembly Pane")
        assert graph.click(4, direct / 2 / len(chains)).endswith("mix [inlined]")
        find_descendant(pane, f"{direct} of {len(chains)} instructions")
        assert graph.click(5, (direct + nested / 2) / len(chains)).endswith("mix [inlined]")
        find_descendant(pane, f"{nested} of {len(chains)} instructions")
        app.press("alt+a")  # All Copies
        find_descendant(pane, f"{direct + nested} of {len(chains)} instructions")

        graph.click(3, 0.5)
        find_descendant(pane, f"{len(chains)} of {len(chains)} instructions")
        line = find_tagged_line("rounds.c", "settle")
        x, y, width, height = find_descendant(pane, f"call    settle rounds.c:{line}").box
        app.click_at(x + width / 2, y + height / 2)
        lines = (PROGRAMS / "rounds.c").read_text().splitlines(keepends=True)
        source = app.find("Source Code").node
        assert source.get_caret_offset() == len("".join(lines[:line - 1]))


def test_a_binary_that_is_rebuilt_while_the_profile_is_open_is_rejected(tmp_path: Path, build_id_flag: str) -> None:
    _, path, _ = sample_every_instruction(tmp_path, build_id_flag)
    with launch_app(tmp_path, path) as app:
        Graph(app)
        build_program(tmp_path, "rounds.c", "-O1", build_id_flag)
        open_pane(app)
        app.find("it has changed since the profile was opened")
