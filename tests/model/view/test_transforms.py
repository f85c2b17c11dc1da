"""Every view option, against a naive reference that rewrites one stack at a time."""

import collections
import dataclasses
import json
import random
from collections.abc import Sequence
from pathlib import Path

import pytest

from support import cli, perf_file as pf
from support.cli import Frame, Stack
from support.requirements import require_sample

Stacks = collections.Counter[Stack]
NAMES = "abcdef"
NO_STACK = (Frame("[no stack]"),)


def apply_transform(stack: Stack, option: str, target: str) -> Stack | None:
    matches = [frame.name == (f"[unknown {target}]" if option.endswith("-module") else target) for frame in stack]
    if option == "--focus":
        return stack[matches.index(True):] if any(matches) else None
    if option.startswith("--drop"):
        return None if any(matches) else stack
    return tuple(frame for frame, is_match in zip(stack, matches) if not is_match)


def fold_recursion(stack: Stack, mode: str) -> Stack:
    """Folds recursion in `stack`: a recurring frame replaces its earlier occurrence."""
    retained: list[Frame] = []
    for frame in stack:
        retained.append(frame)
        names = [item.name for item in retained]
        if mode == "all":
            retained[names.index(frame.name):] = [frame]
        for length in range(1, len(retained) // 2 + 1) if mode == "repeats" else ():
            if names[-length:] == names[-2 * length:-length]:
                retained[-length - 1:] = [frame]
                break
    return tuple(retained)


@dataclasses.dataclass
class View:
    transforms: list[tuple[str, str]]
    no_inlined: bool = False
    recursion: str = "keep"
    bottom_up: bool = False

    def get_options(self) -> list[str]:
        return [*(word for pair in self.transforms for word in pair), "--recursion", self.recursion,
                *["--no-inlined"] * self.no_inlined, *["--bottom-up"] * self.bottom_up]

    def filter_stack(self, stack: Stack) -> Stack | None:
        for option, target in self.transforms:
            transformed = apply_transform(stack, option, target)
            if transformed is None:
                return None
            stack = transformed
        return tuple(frame for i, frame in enumerate(stack) if not (self.no_inlined and frame.inlined and i))

    def arrange_stack(self, stack: Stack) -> Stack:
        return fold_recursion(stack, self.recursion)[::-1 if self.bottom_up else 1] or NO_STACK


def make_random_view(rng: random.Random, modules: Sequence[str] = ()) -> View:
    choices = [(option, name) for option in ("--focus", "--hide", "--drop") for name in NAMES]
    choices += [(option, module) for option in ("--hide-module", "--drop-module") for module in modules] * 3
    return View(rng.choices(choices, k=rng.randrange(4)), rng.random() < 0.4, rng.choice(["keep", "repeats", "all"]),
                rng.random() < 0.4)


def make_random_names(rng: random.Random, names: Sequence[str]) -> list[str]:
    stack: list[str] = []
    for _ in range(rng.randint(1, 3)):
        stack += rng.choices(names, k=rng.randint(1, 3)) * rng.choice([1, 1, 2, 3])
    return stack


def check_view(view: View, samples: Sequence[tuple[Stack, int]], *arguments: object) -> None:
    folded: Stacks = collections.Counter()
    self_weights: collections.Counter[str] = collections.Counter()
    total: collections.Counter[str] = collections.Counter()
    for stack, weight in samples:
        calls = view.filter_stack(stack)
        if calls is not None:
            folded[view.arrange_stack(calls)] += weight
            self_weights.update({frame.name: weight for frame in calls[-1:]})
            total.update({frame.name: weight for frame in calls})
    assert cli.parse_folded(cli.run_command("fold", *view.get_options(), *arguments).stdout) == folded
    report = json.loads(cli.run_command("top", "--json", *view.get_options(), *arguments).stdout)
    assert report["total"] == folded.total()
    assert sorted((row["name"], row["self"], row["total"]) for row in report["functions"]) == sorted(
        (name, self_weights[name], total[name]) for name in total
        if self_weights[name] or not name.startswith("thread"))
    assert all(row["total"] <= report["total"] for row in report["functions"])


@pytest.mark.parametrize("seed", range(40))
def test_stacks_with_lines_and_inlining(tmp_path: Path, seed: int) -> None:
    rng = random.Random(seed)
    samples = [(tuple(Frame(name, f"{name}.c", rng.randint(1, 2), rng.choice(["i", None, None])) for name in names),
                rng.randint(1, 10**rng.randrange(12)))
               for names in [list(NAMES), *(make_random_names(rng, NAMES) for _ in range(80))]]
    path = tmp_path / "stacks.folded"
    path.write_text("".join(";".join(f"{frame.name} ({frame.path}:{frame.line})" + "_[i]" * frame.inlined
                                     for frame in stack) + f" {weight}\n" for stack, weight in samples))
    check_view(make_random_view(rng), samples, path)


@pytest.mark.parametrize("seed", range(40))
def test_recordings_with_modules_times_and_threads(tmp_path: Path, seed: int) -> None:
    """A perf map names the functions; binaries that do not exist supply the other modules."""
    rng = random.Random(seed)
    (tmp_path / "perf-1.map").write_text("".join(f"{0x1000 * i:x} 1000 {name}\n" for i, name in enumerate(NAMES, 1)))
    file = pf.PerfFile()
    file.add_mmap("//anon", 0x1000, 0x6000)
    frames = {name: (0x1000 * i + 16, Frame(name, mark="j")) for i, name in enumerate(NAMES, 1)}
    modules = ["libx.so", "liby.so"]
    for i, module in enumerate(modules, 1):
        file.add_mmap(tmp_path / module, 0x10000 * i, 0x1000)
        frames[module] = 0x10000 * i + 16, Frame(f"[unknown {module}]")
    for tid in 1, 2, 3:
        file.add_comm(f"thread{tid}", tid=tid)

    start, end = sorted(rng.sample(range(121), 2)) if rng.random() < 0.5 else (0, 121)
    tids = rng.sample([1, 2, 3], rng.randint(1, 3))
    samples = []
    for i in range(120):
        names = make_random_names(rng, list(frames)) if i else list(frames)
        tid, period = i % 3 + 1, rng.randint(1, 10**6)
        addresses = [frames[name][0] for name in reversed(names)]
        file.add_sample(addresses[0], [pf.CONTEXT_USER, *addresses], tid=tid, period=period, time=10**9 + i * 10**7)
        if start <= i < end and tid in tids:
            samples.append(((Frame(f"thread{tid}"), *(frames[name][1] for name in names)), period))
    filters = ["--time", f"{start / 100},{end / 100}"]
    for tid in tids:
        filters += ["--thread", rng.choice([str(tid), f"thread{tid}"])]
    check_view(make_random_view(rng, modules), samples, *filters, "--symbol-path", tmp_path,
               file.write(tmp_path / "perf.data"))


@pytest.mark.parametrize("mode, stack, expected", [
    ("repeats", "m;a;a;a;z", "m;a;z"), ("repeats", "m;a;b;c;a;b;c;z", "m;a;b;c;z"),
    ("repeats", "a;b;a;c", "a;b;a;c"), ("all", "a;b;c;a;d", "a;d")])
def test_recursion_folding_examples(mode: str, stack: str, expected: str) -> None:
    assert cli.run_command("fold", "--recursion", mode, "-", stdin=f"{stack} 3\n".encode()).stdout == f"{expected} 3\n"


@pytest.mark.parametrize("version", ["v1.6", "v1.10", "v1.12"])
def test_julia_inference_folds(version: str) -> None:
    path = require_sample(f"samples/julia/{version}/unstable.truth.folded")
    unfolded = [line.rsplit(" ", 1) for line in path.read_text().splitlines()]
    depth = max(stack.count(";") + 1 for stack, _ in unfolded)
    repeats, everything = (cli.fold_stacks("--recursion", mode, path) for mode in ("repeats", "all"))
    assert repeats.total() == everything.total() == sum(int(count) for _, count in unfolded)
    assert max(map(len, everything)) < max(map(len, repeats)) < depth
    assert all(len({(frame.name, frame.path) for frame in stack}) == len(stack) for stack in everything)


def test_name_matches_the_function_but_not_its_lambdas() -> None:
    stacks = b"main;ns::run(int);ns::run(int)::{lambda()#1}::operator()() const;ns::step<int>(int) 1\n"
    assert cli.run_command("fold", "--hide", "ns::run", "--hide", "step", "-", stdin=stacks).stdout == \
        "main;ns::run(int)::{lambda()#1}::operator()() const 1\n"


@pytest.mark.parametrize("options", [
    "--focus nobody", "--hide-module nothing", "--time 1,2", "--thread 1", "--recursion some", "--regex --search ("])
def test_invalid_options_are_rejected(options: str) -> None:
    assert cli.run_command("top", *options.split(), "-", stdin=b"main;work 1\n", status=2).stdout == ""
