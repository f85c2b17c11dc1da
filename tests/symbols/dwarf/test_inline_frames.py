"""A program calls one inlined and one real helper, each from two lines."""

from pathlib import Path

import pytest

from support import bars, cli, faults
from support.programs import CLANG, NO_BUILD_ID, PROGRAMS, build_program, find_tagged_line

SOURCE = str(PROGRAMS / "helpers.c")


def get_line(tag: str) -> int:
    return find_tagged_line("helpers.c", tag)


@pytest.fixture(scope="module", params=[("gcc", "dwarf"), (CLANG, "dwarf"), ("gcc", "fp"), (CLANG, "fp")],
                ids="-".join)
def recording(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    compiler, mode = request.param
    flags = ["-fno-omit-frame-pointer"] * (mode == "fp")
    binary = build_program(tmp_path_factory.mktemp("helpers"), "helpers.c", *flags, compiler=compiler)
    return faults.record_faults(binary, flags=f"--call-graph {mode}")


def describe_bar(bar: bars.Bar) -> tuple[object, ...]:
    return bar.name, bar.file, bar.line, bar.inlined


def test_fold_gives_each_call_its_lines_and_status(recording: Path) -> None:
    assert {stack[-2:]: count for stack, count in faults.fold_stores(recording).items()} == {
        (cli.Frame("main", SOURCE, get_line(f"{name} {count}")), cli.Frame(name, SOURCE, get_line(f"in {name}"),
                                                                           mark)): count
        for name, mark, count in [("melted", "i", 3), ("solid", None, 5), ("melted", "i", 7), ("solid", None, 11)]}


def test_by_function_a_helper_has_one_bar_and_main_shows_its_max_weight_line(recording: Path) -> None:
    (main,) = bars.render_bars(recording, "--group", "function").find("main")
    assert describe_bar(main) == ("main", SOURCE, get_line("solid 11"), False)
    assert [(*describe_bar(bar), bar.samples) for bar in main.children] == [
        ("melted", SOURCE, get_line("in melted"), True, 10), ("solid", SOURCE, get_line("in solid"), False, 16)]
    for helper in main.children:
        assert list(map(describe_bar,
                        helper.children)) == [("fault", str(PROGRAMS / "fault.h"), faults.STORE_LINE, True)]


def test_by_line_each_call_has_a_subtree_in_source_order(recording: Path) -> None:
    main_bars = bars.render_bars(recording, "--group", "line").find("main")
    assert [(main.line, helper.name, helper.inlined, helper.samples)
            for main in main_bars for helper in main.children] == [
        (get_line("melted 3"), "melted", True, 3), (get_line("solid 5"), "solid", False, 5),
        (get_line("melted 7"), "melted", True, 7), (get_line("solid 11"), "solid", False, 11)]


def test_no_inlined_gives_their_weight_to_the_concrete_function(recording: Path) -> None:
    self_weights = {
        tuple((frame.name, frame.line) for frame in stack if frame.path == SOURCE): count
        for stack, count in cli.fold_stacks(recording, "--no-inlined").items() if stack[-1].path == SOURCE}
    assert self_weights.items() >= {(("main", get_line("melted 3")),): 3,
                                    (("main", get_line("solid 5")), ("solid", get_line("in solid"))): 5,
                                    (("main", get_line("melted 7")),): 7,
                                    (("main", get_line("solid 11")), ("solid", get_line("in solid"))): 11}.items()
    graph = bars.render_bars(recording, "--no-inlined")
    assert graph.find("solid") and not graph.find("melted") and not graph.find("fault")


@pytest.mark.parametrize("grouping", ["function", "line"])
def test_folded_output_round_trips_to_the_same_bars(recording: Path, grouping: str, tmp_path: Path) -> None:
    folded = tmp_path / "folded.txt"
    folded.write_text(cli.run_command("fold", "--weight", "samples", recording).stdout)
    assert cli.fold_stacks(folded) == cli.fold_stacks(recording)
    original = bars.render_bars(recording, "--group", grouping)
    assert original.find("melted") and bars.render_bars(folded, "--group", grouping) == original


def test_without_a_call_graph_samples_keep_their_inline_chains(tmp_path: Path) -> None:
    recording = faults.record_faults(build_program(tmp_path, "helpers.c"), flags="")
    assert faults.trim_to_frame(faults.fold_stores(recording), "helpers") == {
        ("helpers", "main", "melted"): 10, ("helpers", "solid"): 16}


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", "-O0"), ("gcc", "-gdwarf-2"), ("gcc", "-gdwarf-4"), ("gcc", "-gdwarf64"), ("gcc", "-flto"),
    ("gcc", "-no-pie"), ("gcc", "-static"), ("gcc", "-static-pie"), ("gcc", "-fuse-ld=lld"), ("gcc", "-fuse-ld=mold"),
    ("gcc", "-gz=zlib"), ("gcc", "-gz=zlib-gnu"), ("gcc", "-Wl,--compress-debug-sections=zstd"),
    ("gcc", "-gsplit-dwarf"), ("gcc", "-gsplit-dwarf -gdwarf-4"), ("gcc", "-gsplit-dwarf -gz"),
    ("gcc", "-ffunction-sections -Wl,--gc-sections"), ("gcc", NO_BUILD_ID), ("gcc", "-Wl,--build-id=md5"),
    ("gcc", "-fno-asynchronous-unwind-tables"), (CLANG, "-gline-tables-only"), (CLANG, "-gsplit-dwarf"),
    (CLANG, "-flto=thin -fuse-ld=lld"), (CLANG, "-fno-asynchronous-unwind-tables -fno-unwind-tables"),
])
def test_every_kind_of_build_gives_the_same_stacks(compiler: str, flags: str, tmp_path: Path) -> None:
    stacks = faults.fold_stores(
        faults.record_faults(build_program(tmp_path, "helpers.c", *flags.split(), compiler=compiler)))
    assert {(stack[1].name, stack[-2].line, stack[-1].name, stack[-1].inlined): count
            for stack, count in stacks.items()} == {
        ("_start", get_line(f"{name} {count}"), name, name == "melted"): count
        for name, count in [("melted", 3), ("solid", 5), ("melted", 7), ("solid", 11)]}
