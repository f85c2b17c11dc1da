"""The addresses in samply's and Firefox's files, expanded through DWARF or a PDB."""

import json
import os
import re
import shutil
import uuid
from pathlib import Path

import pytest
from support import cli, elf
from support import json_profiles as jp
from support.requirements import require_tools, require_sample
from support.programs import (BUILD_ID, CLANG, LLVM_SYMBOLIZER, LLVM_VERSION, PROGRAMS, build_program, find_tagged_line,
                              run_tool)


def write_json(path: Path, document: jp.Json) -> Path:
    path.write_text(json.dumps(document))
    return path


@pytest.mark.parametrize("flag, base", [("-pie", 0), ("-no-pie", 0x400000)])
def test_elf_addresses_are_relative_to_the_first_segment(tmp_path: Path, flag: str, base: int) -> None:
    binary = build_program(tmp_path, "counted.c", flag, BUILD_ID)
    code = run_tool("objdump", "--disassemble=often", binary)
    after_call = int(re.findall(r"call.*<shared>\n *(\w+):", code)[0], 16) - base
    build_id = elf.read_build_id(binary)
    lib = {"name": "counted", "path": "/elsewhere/counted", "debugName": "counted", "start": 1 << 40, "end": 1 << 41,
           "breakpadId": uuid.UUID(bytes_le=bytes.fromhex(build_id[:32])).hex.upper() + "0"}
    stack = [jp.FirefoxFrame("given name", after_call - 1), jp.FirefoxFrame("leaf")]
    for document in (jp.make_gecko_profile([(hex((1 << 40) + after_call), "leaf")], [lib]),
                     *(jp.make_processed_profile([stack], [{**lib, "codeId": build_id}], version)
                       for version in (40, 49, 75))):
        (actual,) = cli.fold_stacks(write_json(tmp_path / "profile.json", document))
        assert [(frame.name, frame.line, frame.inlined) for frame in actual] == [
            ("often", find_tagged_line("counted.c", "in often"), False),
            ("wrapper", find_tagged_line("counted.c", "in wrapper"), True), ("leaf", None, False)]

    build_program(tmp_path, "counted.c", flag, BUILD_ID, "-O1")
    assert cli.fold_names(tmp_path / "profile.json") == {("given name", "leaf"): 1}
    assert "build id" in cli.read_diagnostics(tmp_path / "profile.json")["no-debug-info"]["causes"][0]["detail"]


def write_windows_profile(path: Path, name: str, debug_directory: str, addresses: list[int]) -> Path:
    """The sample at addresses[i] has weight i + 1, so that stacks are distinguishable."""
    guid, age = re.findall(r"PDBGUID: \{(.*)\}\s+PDBAge: (\d+)", debug_directory)[0]
    lib = {"name": f"{name}.exe", "path": f"C:\\demo\\{name}.exe", "debugName": f"{name}.pdb",
           "debugPath": f"C:\\demo\\{name}.pdb", "breakpadId": f"{guid.replace('-', '')}{int(age):X}"}
    document = jp.make_processed_profile([[jp.FirefoxFrame(hex(address), address)] for address in addresses], [lib])
    document["threads"][0]["samples"]["weight"] = list(range(1, len(addresses) + 1))
    return write_json(path, document)


def build_for_windows(directory: Path, salt: int) -> Path:
    directory.mkdir()
    run_tool(CLANG, "--target=x86_64-pc-windows-msvc", "-O2", "-g", "-gcodeview", f"-DSALT={salt}", "-c",
             PROGRAMS / "freestanding.cpp", "-o", directory / "app.obj")
    run_tool(f"lld-link-{LLVM_VERSION}", "/nodefaultlib", "/entry:entry", "/subsystem:console", "/debug", "app.obj",
             cwd=directory)
    return directory / "app.exe"


def test_pdb_is_matched_by_id_and_lookup_errors_are_reported(tmp_path: Path) -> None:
    require_tools(LLVM_SYMBOLIZER)
    program = build_for_windows(tmp_path / "right $(x)", 0)
    store = int(re.findall(r"(\w+):.*mov.*rip", run_tool(f"llvm-objdump-{LLVM_VERSION}", "-d", program))[0],
                16) - 0x140000000
    profile = write_windows_profile(tmp_path / "profile.json", "app",
                                    run_tool(f"llvm-readobj-{LLVM_VERSION}", "--coff-debug-directory", program),
                                    [store])
    shutil.copy(build_for_windows(tmp_path / "wrong", 1).with_suffix(".pdb"), tmp_path)
    assert cli.fold_names(profile) == {("[unknown app.exe]",): 1}
    assert "another build" in cli.read_diagnostics(profile)["pdb-missing"]["causes"][0]["detail"]

    stored = tmp_path / "store" / "app.pdb" / json.loads(profile.read_text())["libs"][0]["breakpadId"]
    stored.mkdir(parents=True)
    shutil.copy(program.with_suffix(".pdb"), stored)
    for options in ("--symbol-path", tmp_path / "store"), ("--binary", program):
        (stack,) = cli.fold_stacks(profile, *options)
        assert [(frame.name, frame.line, frame.inlined) for frame in stack] == [
            (name, find_tagged_line("freestanding.cpp", f"in {name}"), name != "entry")
            for name in ("entry", "outer", "inner")]

    def read_symbolizer_error() -> str:
        actual = cli.read_diagnostics(profile, "--binary", program, env={"PATH": str(tmp_path)})
        return str(actual["no-symbolizer"]["causes"][0]["detail"])
    assert "not installed" in read_symbolizer_error()
    (tmp_path / "llvm-symbolizer").write_text("#!/bin/sh\necho Debian LLVM version 14.0.6\n")
    os.chmod(tmp_path / "llvm-symbolizer", 0o755)
    assert "too old" in read_symbolizer_error()


def test_every_sample_address_has_the_reference_inline_frames(tmp_path: Path) -> None:
    require_tools(LLVM_SYMBOLIZER)
    directory = require_sample("samples/pdb")
    responses = [json.loads(line) for line in (directory / "burn.symbolizer.jsonl").read_text().splitlines()]
    addresses = [int(text, 16) - 0x140000000 for text in (directory / "addresses.txt").read_text().split()]
    profile = write_windows_profile(tmp_path / "profile.json", "burn", (directory / "burn.debugdir.txt").read_text(),
                                    addresses)
    expected = cli.parse_folded("")
    for weight, response in enumerate(responses, 1):
        expected[tuple(cli.Frame(frame["FunctionName"], frame["FileName"] if frame["Line"] else None,
                                 frame["Line"] or None, "i" if depth else None)
                       for depth, frame in enumerate(reversed(response["Symbol"])))] += weight
    assert cli.fold_stacks(profile, "--symbol-path", directory) == expected
    assert [
        row["inlined_share"] for row in cli.read_top_functions(profile, "--symbol-path", directory)
        if row["name"] == "burn"] == [1]
