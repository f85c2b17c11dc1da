"""A function that GCC's partial inlining split appears as its own caller, but is not recursive."""

from pathlib import Path
from typing import Any

import pytest

from support import cli, elf, faults
from support.programs import build_program
from support.remarks_build import read_inlining_report


@pytest.fixture(scope="module")
def recording(tmp_path_factory: pytest.TempPathFactory) -> Path:
    binary = build_program(tmp_path_factory.mktemp("parts"), "parts.c")
    assert "halved.part.0" in elf.read_symbols(binary)
    return faults.record_faults(binary)


def get_call_sites(report: dict[str, Any]) -> set[tuple[str, ...]]:
    return {(site["caller"], site["status"], *site["traits"]) for site in report["functions"][0]["sites"]}


def test_reinlined_part_is_not_a_call_site(recording: Path) -> None:
    assert faults.fold_stores_from_main(recording)["main", "rejoined", "rejoined"] == 6
    assert get_call_sites(read_inlining_report(recording, "--function", "rejoined")) == {("main", "called", "indirect")}


def test_call_to_a_part_is_marked_as_such(recording: Path) -> None:
    report = read_inlining_report(recording, "--function", "halved")
    assert get_call_sites(report) == {("main", "inlined"), ("halved", "called", "split")}
    assert {(*call["traits"], call["meaning"][:9]) for call in report["not_inlined"]} == {("split", "GCC split")}


def test_samples_in_a_called_part_are_not_inlined(recording: Path) -> None:
    (function,) = read_inlining_report(recording, "--function", "halved")["functions"]
    assert function["total"] > 0 and function["inlined"] == 0
    assert [row["inlined_share"] for row in cli.read_top_functions(recording) if row["name"] == "halved"] == [0]


@pytest.mark.parametrize("name", ["again", "expanded"])
def test_recursion_on_the_first_line_or_in_a_macro_is_still_recursion(recording: Path, name: str) -> None:
    assert (name, "inlined", "recursive") in get_call_sites(read_inlining_report(recording, "--function", name))
