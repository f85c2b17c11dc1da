"""fold and top on random profiles, against a naive reference."""

import collections
import random
from fractions import Fraction
from pathlib import Path

import pytest

from support import cli
from support.cli import Frame, Stack

# Some names are prefixes of others, and continue with characters that sort before or after space and semicolon.
NAMES = ["f", "f g", "f!", "f1", "f::g", "f<int, 2>", "fé", "#9", "operator()", "main"]
Profile = list[tuple[Stack, Fraction]]


def make_profile(seed: int) -> Profile:
    rng = random.Random(seed)
    marks = {name: rng.choice([None, None, "k", "j"]) for name in NAMES}
    paths = {name: rng.choice([None, "a.c", "my dir/b.h"]) for name in NAMES}

    def make_frame(depth: int) -> Frame:
        name = rng.choice(NAMES)
        mark = "i" if depth > 0 and rng.random() < 0.3 else marks[name]
        return Frame(name, paths[name], rng.randint(9, 11) if paths[name] else None, mark)

    return [(tuple(make_frame(depth) for depth in range(rng.randint(1, 7))),
             Fraction(rng.randint(1, 2000), 8 if seed % 2 else 1)) for _ in range(300)]


def format_profile(profile: Profile) -> str:
    def format_frame(frame: Frame) -> str:
        return frame.name + (f" ({frame.path}:{frame.line})" if frame.path else "") + (
            f"_[{frame.mark}]" if frame.mark else "")

    return "".join(f"{';'.join(map(format_frame, stack))} {float(weight)}\n" for stack, weight in profile)


def remove_inlined(profile: Profile) -> Profile:
    return [(tuple(frame for frame in stack if not frame.inlined), weight) for stack, weight in profile]


@pytest.mark.parametrize("options", [(), ("--no-inlined",)])
@pytest.mark.parametrize("seed", range(12))
def test_fold_and_top(tmp_path: Path, seed: int, options: tuple[str, ...]) -> None:
    profile = make_profile(seed)
    (path := tmp_path / "random.folded").write_text(format_profile(profile))
    stacks: dict[Stack, Fraction] = collections.defaultdict(Fraction)
    self_weights, total, inlined = (collections.defaultdict[str, Fraction](Fraction) for _ in range(3))
    for stack, weight in remove_inlined(profile) if options else profile:
        stacks[stack] += weight
        self_weights[stack[-1].name] += weight
        for name, outermost in {frame.name: frame for frame in reversed(stack)}.items():
            total[name] += weight
            inlined[name] += weight * outermost.inlined

    folded = cli.run_command("fold", *options, path).stdout
    lines = folded.encode().splitlines()
    assert dict(cli.parse_folded(folded)) == stacks
    assert lines == sorted(lines) and len(lines) == len(stacks)
    assert cli.run_command("fold", "-", stdin=folded.encode()).stdout == folded

    rows = cli.read_top_functions(*options, path)
    assert sorted((row["name"], row["self"], row["total"]) for row in rows) == sorted(
        (name, self_weights[name], total[name]) for name in total)
    assert [row["self"] for row in rows] == sorted((self_weights[name] for name in total), reverse=True)
    assert {row["name"]: row["inlined_share"] for row in rows} == pytest.approx(
        {name: float(inlined[name] / total[name]) for name in total}, abs=1e-4)
