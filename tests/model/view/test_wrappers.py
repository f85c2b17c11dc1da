"""--fold-wrappers collapses chains of inlined standard-library frames."""

import collections
import random
from pathlib import Path

import pytest
from support import cli, elf
from support.perf_file import PerfFile
from support.programs import CLANGXX, PROGRAMS, run_tool

VECTOR = "(/usr/include/c++/12/bits/stl_vector.h:9)"
ITERATOR = "(/rustc/0123abc/library/core/src/iter/traits/iterator.rs:9)"


def fold_wrappers(tmp_path: Path, *frames: str) -> list[str]:
    path = tmp_path / "stack.folded"
    path.write_text(";".join(frames) + " 1\n")
    (stack,) = cli.fold_names(path, "--fold-wrappers")
    return list(stack)


def test_library_chain_folds_to_its_first_frame_and_a_lambda_starts_another(tmp_path: Path) -> None:
    assert fold_wrappers(tmp_path, "main (/src/m.cpp:1)", "helper (/src/m.cpp:2)_[i]", f"sort {VECTOR}_[i]",
                         f"inner {VECTOR}_[i]", f"real {VECTOR}", f"wrapper {VECTOR}_[i]", "lambda (/src/m.cpp:3)_[i]",
                         f"at {VECTOR}_[i]",
                         f"check {VECTOR}_[i]") == ["main", "helper", "sort", "real", "lambda", "at"]


def test_file_path_takes_precedence_over_name(tmp_path: Path) -> None:
    assert fold_wrappers(tmp_path, "main (/src/m.rs:1)", f"sum {ITERATOR}_[i]",
                         "std::hash<Key>::hash (/src/key.h:2)_[i]", f"fold {ITERATOR}_[i]",
                         f"<usize as Step>::forward {ITERATOR}_[i]") == ["main", "sum", "std::hash<Key>::hash", "fold"]


def test_name_decides_without_a_directory_and_core_is_a_library_only_in_rust(tmp_path: Path) -> None:
    assert fold_wrappers(tmp_path, "main", "std::a_[i]", "std::b (b.h:1)_[i]", "core::Engine::run_[i]") == [
        "main", "std::a", "core::Engine::run"]
    assert fold_wrappers(tmp_path, "main", "core::iter::a_[i]", "<alloc::Vec as core::Drop>::drop_[i]",
                         "app::f_[i]") == ["main", "core::iter::a", "app::f"]


def test_random_stacks_keep_their_weight_their_real_calls_and_the_users_frames(tmp_path: Path) -> None:
    rng = random.Random(5)
    lines, expected = [], collections.Counter[tuple[str, ...]]()
    for _ in range(300):
        frames = [(rng.choice(["mine", "theirs"]) + str(rng.randrange(3)), rng.random() < 0.7)
                  for _ in range(rng.randrange(1, 9))]
        weight = rng.randrange(1, 50)
        lines.append(";".join(f"{name} {VECTOR if 'theirs' in name else '(/src/m.cpp:1)'}" + "_[i]" * inlined
                              for name, inlined in frames) + f" {weight}\n")
        callers = ["", *(name for name, _ in frames)]
        expected[tuple(name for (name, inlined), caller in zip(frames, callers)
                       if not (inlined and "theirs" in name and "theirs" in caller))] += weight
    (tmp_path / "stacks.folded").write_text("".join(lines))
    assert cli.fold_names(tmp_path / "stacks.folded", "--fold-wrappers") == expected


@pytest.mark.parametrize("source, compiler, flags", [
    ("wrappers.cpp", "g++", ["-O2", "-g"]), ("wrappers.cpp", CLANGXX, ["-O2", "-g"]),
    ("wrappers.rs", "rustc", ["-O", "-g"])])
def test_real_library_chains_fold_to_one_frame(tmp_path: Path, source: str, compiler: str, flags: list[str]) -> None:
    binary = tmp_path / "wrappers"
    run_tool(compiler, *flags, PROGRAMS / source, "-o", binary)
    recording = PerfFile()
    elf.map_binary(recording, binary)
    for instruction in elf.read_instructions(binary, "process_values"):
        elf.add_callchain_samples(recording, elf.BASE + instruction.address)
    path = recording.write(tmp_path / "perf.data")

    def read_patterns(*options: str) -> set[str]:
        """Returns each stack as a string with `u` for a user frame and `l` for a library frame."""
        # rustc 1.63 attributes one instruction of the user's closure to a line of the library.
        return {"".join("lu"[frame.path == str(PROGRAMS / source) or frame.name.startswith("wrappers::")]
                        for frame in stack if frame.path) for stack in cli.fold_stacks(path, *options)}

    assert any("ll" in pattern for pattern in read_patterns())
    assert not any("ll" in pattern for pattern in read_patterns("--fold-wrappers"))
    assert any(pattern.startswith("uluu") for pattern in read_patterns("--fold-wrappers"))
    user_totals = [{row["name"]: row["total"] for row in rows if row["file"] == str(PROGRAMS / source)}
                   for rows in (cli.read_top_functions(path), cli.read_top_functions(path, "--fold-wrappers"))]
    assert user_totals[0] == user_totals[1] and len(user_totals[0]) == 3
