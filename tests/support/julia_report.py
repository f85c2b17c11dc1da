"""Formats stacks as Julia's Profile.print does."""

import collections
import dataclasses

HEADER = "Overhead ╎ [+additional indent] Count File:Line; Function\n" + "=" * 57 + "\n"


@dataclasses.dataclass(frozen=True, order=True)
class Row:
    file: str
    line: int | str
    function: str


def format_tree_rows(stacks: dict[tuple[Row, ...], int], columns: int = 1000, separator: str = "; ") -> str:
    counts: collections.Counter[tuple[Row, ...]] = collections.Counter()
    for stack, count in stacks.items():
        counts.update({stack[:depth + 1]: count for depth in range(len(stack))})
    text = ""
    for path in sorted(counts, key=lambda path: list(map(str, path))):
        depth, row = len(path) - 1, path[-1]
        extra = max(depth - columns // 2, 0)
        plus = f"+{extra} " if extra else ""
        indent = ("    ╎" * depth)[:depth - extra - len(plus)].removesuffix("╎").ljust(depth - extra - len(plus))
        text += f"{stacks.get(path) or '':>4}╎{indent}{plus}{counts[path]:<4} "
        text += f"{row.file}:{row.line}{separator}{row.function}\n"
    return text


def format_tree(stacks: dict[tuple[Row, ...], int], columns: int = 1000, separator: str = "; ") -> str:
    return f"{HEADER}{format_tree_rows(stacks, columns, separator)}Total snapshots: {sum(stacks.values())}\n"


START = Row("@Base/client.jl", 552, "_start()")
INFERENCE = Row("@Base/compiler/typeinfer.jl", 1078, "typeinf_ext_toplevel(mi::Core.MethodInstance, world::UInt64)")

# One function with an inlined and a called helper, and samples in type inference.
HELPERS = format_tree({
    (START, Row("/demo/inline.jl", 18, "f(n::Int64)"), Row("/demo/inline.jl", 6, "inline_me")): 40,
    (START, Row("/demo/inline.jl", 19, "f(n::Int64)"), Row("/demo/inline.jl", 13, "dont_inline_me(n::Int64)")): 35,
    (START, INFERENCE, Row("@Base/array.jl", 945, "iterate")): 25})

FLAT = """\
 Count  Overhead File                Line Function
 =====  ======== ====                ==== ========
    10         0 @Base/client.jl      552 _start()
     9         2 /my work/a.jl          3 walk(n::Int64)
     7         7 /my work/a.jl          9 mix
Total snapshots: 10
"""
