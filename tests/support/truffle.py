"""Formats the output of Truffle's CPU sampler and of its TraceInlining option."""

import dataclasses
import json
from collections.abc import Iterator, Sequence
from typing import Any


@dataclasses.dataclass
class Call:
    name: str
    tiers: Sequence[int] = (0,)  # self samples in each tier
    callees: Sequence["Call"] = ()

    @property
    def total(self) -> int:
        return sum(self.tiers) + sum(callee.total for callee in self.callees)

    def as_json(self) -> dict[str, Any]:
        return {"self_tier_count": self.tiers, "children": [callee.as_json() for callee in self.callees],
                "self_hit_count": sum(self.tiers), "hit_count": self.total, "root_name": self.name,
                "source_section": {"path": "/src/app.py", "source_name": "app.py", "start_line": len(self.name)}}

    def format_rows(self, depth: int = 0) -> Iterator[str]:
        self_count = sum(self.tiers)
        percentages = "".join(f"| {100 * count / max(self_count, 1):5.1f}% " for count in [*self.tiers, 0, 0][:3])
        yield (f" {' ' * depth + self.name:30} || {self.total * 10:>12}ms 100.0% | 100.0% |   0.0% |   0.0% "
               f"|| {self_count * 10:>12}ms   1.0% {percentages}|| app.py~{len(self.name)}-90:0-99")
        for callee in self.callees:
            yield from callee.format_rows(depth + 1)


def format_sampler_json(root: Call) -> str:
    thread = {"thread": "Thread[main,5,main]", "samples": [root.as_json()]}
    return json.dumps({"contexts": [{"profile": [thread], "period": 10}], "tool": "cpusampler"})


def format_call_tree(root: Call, missed: int = 0) -> str:
    rule = "-" * 100
    tiers = "|   T0   |   T1   |   T2   "
    return "\n".join([
        rule, f"Sampling Call Tree. Recorded {root.total} samples with period 10ms. Missed {missed} samples.", rule,
        f" Name    ||   Total Time    {tiers}||   Self Time    {tiers}|| Location", rule, *root.format_rows(), rule,
        ""])


def format_compilation(root: str, tier: int, *rows: tuple[int, str, str], outcome: str = "done") -> list[str]:
    """Returns the log lines of one compilation. Each of `rows` is a depth, a state and a callee."""
    def format_line(word: str, depth: int, name: str) -> str:
        fields = "call diff  0.00|" * (tier > 1) + f"Recursion Depth  0|IR Nodes  9|Forced false|Depth  {depth}"
        return f"[engine] {word:12} {'  ' * depth}<bytecode {name} at 5f8de91c>  |{fields}\n"

    lines = [format_line("Inline start", 0, root), *(format_line(state, depth, name) for depth, state, name in rows),
             format_line("Inline done", 0, root)]
    return [*lines, f"[engine] opt {outcome}   id=7  <bytecode {root} at 5f8de91c> |Tier {tier}|Src n/a\n"]
