"""Formats the same generated stacks in each input format."""

import json
from collections.abc import Callable, Iterator

from bench.inputs import format_function_name, generate_stacks
from support import json_profiles, julia_report, truffle


def _generate_name_stacks(count: int) -> list[list[str]]:
    return [list(map(format_function_name, stack)) for stack, _ in generate_stacks(count)]


def _build_tree(count: int) -> truffle.Call:
    nodes, leaves = json_profiles.build_prefix_tree(_generate_name_stacks(count))
    calls = [truffle.Call(function, [0], []) for _, function in nodes]
    for call, (parent, _) in zip(calls, nodes):
        if parent is not None:
            calls[parent].callees += [call]
    for leaf in leaves:
        calls[leaf or 0].tiers = [calls[leaf or 0].tiers[0] + 1]
    return calls[0]


def _walk_tree(call: truffle.Call, depth: int = 0) -> Iterator[tuple[int, truffle.Call]]:
    yield depth, call
    for callee in call.callees:
        yield from _walk_tree(callee, depth + 1)


def format_perf_script(count: int) -> str:
    return "".join(f"app 7 {index / 1000:.6f}: {weight} cycles:\n"
                   + "".join(f"\t{0x400000 + 16 * f:x} {format_function_name(f)}+0x4 (/app)\n"
                             for f in reversed(stack)) + "\n"
                   for index, (stack, weight) in enumerate(generate_stacks(count), 1))


def format_julia(count: int) -> str:
    return julia_report.format_tree({
        tuple(julia_report.Row("/a.jl", f % 900 + 1, f"f{f}(n::Int64)") for f in stack): weight
        for stack, weight in generate_stacks(count)})


def format_visual_studio(count: int) -> str:
    return "Level,Function Name,Inclusive Samples,Exclusive Samples,Module Name,\n" + "".join(
        f'{depth},"{call.name}",{call.total},{call.tiers[0]},"app.exe",\n'
        for depth, call in _walk_tree(_build_tree(count)))


def format_vtune(count: int) -> str:
    return "Function Stack,CPU Time:Self,Module\nTotal,0.0,[Unknown]\n" + "".join(
        f"{' ' * (depth + 1)}{call.name},{call.tiers[0] / 100},app.exe\n"
        for depth, call in _walk_tree(_build_tree(count)))


def format_gcc_remarks(count: int) -> str:
    return "".join(
        f"src/file{index % 500}.cpp:{index // 500 + 1}:9: missed:   not inlinable: int f{index}(int)/{index} -> "
        f"int g{index}(int)/2, --param max-inline-insns-auto limit reached\n" for index in range(5 * count))


def format_clang_remarks(count: int) -> str:
    return "".join(
        f"--- !Missed\nPass: inline\nName: NeverInline\n"
        f"DebugLoc: {{ File: src/file{index % 500}.cpp, Line: {index // 500 + 1}, Column: 9 }}\nFunction: f{index}\n"
        f"Args:\n  - Callee: g{index}\n  - String: ' not inlined into '\n  - Caller: f{index}\n...\n"
        for index in range(2 * count))


def format_firefox(count: int) -> str:
    frames = [list(map(json_profiles.FirefoxFrame, stack)) for stack in _generate_name_stacks(count)]
    return json.dumps(json_profiles.make_processed_profile(frames))


PROFILES: dict[str, Callable[[int], str]] = {
    "perf script": format_perf_script,
    "Julia": format_julia,
    "Visual Studio": format_visual_studio,
    "VTune": format_vtune,
    "speedscope": lambda count: json.dumps(json_profiles.make_speedscope(_generate_name_stacks(count))),
    "V8": lambda count: json.dumps(json_profiles.make_cpuprofile(_generate_name_stacks(count))),
    "Firefox": format_firefox,
    "Truffle JSON": lambda count: truffle.format_sampler_json(_build_tree(count)),
    "Truffle text": lambda count: truffle.format_call_tree(_build_tree(count)),
}
REMARKS = {"GCC remarks": format_gcc_remarks, "clang remarks": format_clang_remarks}
