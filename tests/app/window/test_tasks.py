"""Everyday questions about a real C++ program, each answered in at most three actions. perf is the reference."""

import collections
import dataclasses
import json
import re
import subprocess
from pathlib import Path

import pytest
from support.desktop import launch_app
from support.graph import Graph
from support.requirements import ROOT
from support.programs import LLVM_SYMBOLIZER, record_command, run_tool

WORKLOAD_SOURCE = ROOT / "tests" / "bench" / "workloads" / "templates.cpp"


@dataclasses.dataclass
class Sample:
    tid: int
    time: float
    frames: list[str]  # innermost first


@dataclasses.dataclass
class Workload:
    binary: Path
    recording: Path
    samples: list[Sample]


def read_samples(recording: Path) -> list[Sample]:
    samples = []
    for block in run_tool("perf", "script", "--inline", "-F", "tid,time,ip,sym", "-i", recording).split("\n\n"):
        if block.strip():
            header, *frames = block.strip().splitlines()
            tid, time = header.rstrip(": ").split()
            samples.append(Sample(int(tid), float(time), [frame.split(None, 1)[1] for frame in frames]))
    return samples


@pytest.fixture(scope="session")
def workload(tmp_path_factory: pytest.TempPathFactory) -> Workload:
    directory = tmp_path_factory.mktemp("templates")
    run_tool("g++", "-w", "-O2", "-g", "-pthread", WORKLOAD_SOURCE, "-o",
             directory / "templates")
    recording = record_command(directory / "perf.data", directory / "templates", 3, flags="--call-graph dwarf -F 199")
    return Workload(directory / "templates", recording, read_samples(recording))


pytestmark = pytest.mark.xdist_group("workload")


def test_the_hottest_source_line(tmp_path: Path, workload: Workload) -> None:
    """perf gives each sample's offset in the program, and llvm-symbolizer its innermost line."""
    text = run_tool("perf", "script", "--no-inline", "--max-stack", 1, "-F", "ip,dso", "-i", workload.recording)
    offsets = re.findall(rf"([0-9a-f]+) \({re.escape(str(workload.binary))}\)", text)
    replies = run_tool(LLVM_SYMBOLIZER, "--output-style=JSON", "--obj", workload.binary,
                       *(f"0x{offset}" for offset in offsets))
    leaves = [reply["Symbol"][0] for reply in json.loads(replies)]
    counts = collections.Counter(f"{Path(leaf['FileName']).name}:{leaf['Line']}" for leaf in leaves if leaf["Line"])
    hottest = {line for line, count in counts.items() if count == max(counts.values())}
    with launch_app(tmp_path, workload.recording) as app:
        Graph(app)
        app.click("Source", "label")
        app.find("Hottest line")
        assert hottest & set(app.get_labels())


def test_a_helpers_total_over_all_its_copies(tmp_path: Path, workload: Workload) -> None:
    hits = [sample for sample in workload.samples if any("draw_numbers" in frame for frame in sample.frames)]
    assert len({sample.tid for sample in hits}) == 2, "each thread's stack has a copy of its own"
    with launch_app(tmp_path, workload.recording) as app:
        Graph(app)
        app.press("ctrl+f")
        app.type("draw_numbers")
        app.find(f" · {len(hits)} samples · {100 * len(hits) / len(workload.samples):.1f}%")


def test_who_calls_malloc(tmp_path: Path, workload: Workload) -> None:
    with launch_app(tmp_path, workload.recording) as app:
        Graph(app)
        app.press("ctrl+f")
        app.type("malloc")
        app.press("Return")
        app.click("Callers", "label")
        app.find("All copies: ")
        assert app.stdout_lines[-1].endswith(", malloc")
        assert app.find("Callers", "panel").get_labels()[3] == "operator new"


def test_one_thread_during_one_second(tmp_path: Path, workload: Workload) -> None:
    start = min(sample.time for sample in workload.samples)
    length = max(sample.time for sample in workload.samples) - start
    tid = max(sample.tid for sample in workload.samples)
    with launch_app(tmp_path, workload.recording) as app:
        graph = Graph(app)
        app.click("Timeline", "label")
        app.click(f"templates {tid}", "label")
        x, y, width, height = app.find("Activity over time").box
        app.drag((x + width / length, y + height / 2), (x + 2 * width / length, y + height / 2))

        app.find(f"Remove “Thread: templates {tid}”")
        first, last = map(float, re.findall(r"[\d.]+", app.find(" s”").name))
        assert (first, last) == pytest.approx((1, 2), abs=0.02)
        # The filter's label rounds both times.
        min_count, max_count = (sum(sample.tid == tid and first + margin <= sample.time - start < last - margin
                                    for sample in workload.samples) for margin in (0.006, -0.006))
        assert min_count <= int(re.findall(r"(\d+) samples · 100%", app.find(" · 100%").name)[0]) <= max_count
        graph.find_row_upward(0.5, ", start_thread")


def test_what_got_slower_between_two_recordings(tmp_path: Path, workload: Workload) -> None:
    source = WORKLOAD_SOURCE.read_text()
    assert "i < 60000" in source
    (tmp_path / "templates.cpp").write_text("\n\n" + source.replace("i < 60000", "i < 1200000"))
    run_tool("g++", "-w", "-O2", "-g", "-pthread", "templates.cpp", "-o", "slower", cwd=tmp_path)
    slower = record_command(tmp_path / "slower.data", tmp_path / "slower", 3, flags="--call-graph dwarf -F 199")
    with launch_app(tmp_path, slower) as app:
        Graph(app)
        app.press("ctrl+d")
        app.choose_file("Compare With", workload.recording)

        assert app.title == "perf.data → slower.data"
        texts = app.get_labels()
        name, _, own_change, _, _, _, ratio = texts[texts.index("Growth") + 2:][:7]  # after the last title
        assert re.search("mersenne_twister|normal_distribution|generate_canonical|log", name)
        assert own_change.startswith("+") and ratio.startswith("+")


def test_exporting_an_image_with_the_default_name(tmp_path: Path, workload: Workload) -> None:
    picture = workload.recording.with_suffix(".png")
    with launch_app(tmp_path, workload.recording) as app:
        Graph(app)
        app.press("ctrl+s")
        app.choose_file("Export", None)
        app.find_toast("Saved “perf.png”")
    assert "PNG image data, 1200 x " in subprocess.check_output(["file", picture], text=True)


def test_recording_a_command_shows_its_graph(tmp_path: Path, workload: Workload) -> None:
    with launch_app(tmp_path) as app:
        app.click("Record…", "label")
        app.find("perf record --call-graph dwarf,", "label")
        app.type(f"{workload.binary} 0.5")
        app.press("Return")
        app.wait_for_title("templates-1.data")
        Graph(app).find_row_upward(0.97, ", demo::work(unsigned int, double)")
