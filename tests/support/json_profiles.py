"""Writes the same stacks in each of the JSON formats."""

import dataclasses
from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

Json = dict[str, Any]
Key = TypeVar("Key", bound=Hashable)


def intern_key(table: dict[Key, int], key: Key) -> int:
    return table.setdefault(key, len(table))


def build_prefix_tree(stacks: Sequence[Sequence[Key]]) -> tuple[list[tuple[int | None, Key]], list[int | None]]:
    """Returns the nodes as (parent index, key), and the index of each stack's leaf node."""
    nodes: dict[tuple[int | None, Key], int] = {}
    leaves: list[int | None] = []
    for stack in stacks:
        node = None
        for frame in stack:
            node = intern_key(nodes, (node, frame))
        leaves.append(node)
    return list(nodes), leaves


def make_speedscope(stacks: Sequence[Sequence[str]], evented: bool = False, unit: str = "none") -> Json:
    frames: dict[str, int] = {}
    samples = [[intern_key(frames, name) for name in stack] for stack in stacks]
    part: Json = {"type": "sampled", "samples": samples, "weights": [1] * len(stacks)}
    if evented:
        part = {"type": "evented", "events": [
            event for time, stack in enumerate(samples)
            for event in [{"type": "O", "frame": frame, "at": time} for frame in stack]
            + [{"type": "C", "frame": frame, "at": time + 1} for frame in reversed(stack)]]}
    return {"profiles": [{**part, "name": "main", "unit": unit, "startValue": 0, "endValue": len(stacks)}],
            "shared": {"frames": [{"name": name} for name in frames]}}


def make_cpuprofile(stacks: Sequence[Sequence[str]], links: str = "children") -> Json:
    """Returns a profile with one sample per millisecond. `links` is "children", "parent" or, to nest nodes, "head"."""
    tree, leaves = build_prefix_tree([("(root)", *stack) for stack in stacks])
    nodes: list[Json] = [{"id": 10 + i, "callFrame": {"functionName": name, "url": "", "lineNumber": -1}}
                         for i, (_, name) in enumerate(tree)]
    for node, (parent, _) in zip(nodes, tree):
        if parent is not None and links == "parent":
            node["parent"] = 10 + parent
        elif parent is not None:
            nodes[parent].setdefault("children", []).append(node if links == "head" else node["id"])
    return {"head" if links == "head" else "nodes": nodes[0] if links == "head" else nodes, "startTime": 5000,
            "endTime": 6000 + 1000 * len(stacks), "samples": [10 + (leaf or 0) for leaf in leaves],
            "timeDeltas": [1000] * len(stacks)}


def make_gecko_profile(stacks: Sequence[Sequence[str]], libs: Sequence[Json] = ()) -> Json:
    strings: dict[str, int] = {}
    tree, leaves = build_prefix_tree([[intern_key(strings, name) for name in stack] for stack in stacks])
    return {"libs": libs, "meta": {"version": 24, "interval": 1, "startTime": 1e12}, "processes": [], "threads": [{
        "name": "GeckoMain", "pid": 5, "tid": 6, "stringTable": list(strings),
        "samples": {"schema": {"stack": 0, "time": 1}, "data": [[leaf, i] for i, leaf in enumerate(leaves)]},
        "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": tree},
        "frameTable": {"schema": {"location": 0, "line": 1}, "data": [[i] for i in range(len(strings))]}}]}


@dataclasses.dataclass(frozen=True)
class FirefoxFrame:
    """A frame with an `address` belongs to the first library."""
    name: str
    address: int = -1
    file: str | None = None
    line: int | None = None
    depth: int = 0


def make_processed_profile(stacks: Sequence[Sequence[FirefoxFrame]], libs: Sequence[Json] = (),
                           version: int = 49) -> Json:
    numbered: dict[FirefoxFrame, int] = {}
    tree, leaves = build_prefix_tree([[intern_key(numbered, frame) for frame in stack] for stack in stacks])
    frames, strings = list(numbered), dict[str, int]()
    files = [frame.file and intern_key(strings, frame.file) for frame in frames]
    rows: Json = {"func": list(range(len(frames))), "address": [frame.address for frame in frames],
                  "line": [frame.line for frame in frames], "inlineDepth": [frame.depth for frame in frames]}
    functions: Json = {"name": [intern_key(strings, frame.name) for frame in frames], "fileName": files,
                       "resource": [0 if frame.address >= 0 else -1 for frame in frames]}
    tables: Json = {"frameTable": rows, "funcTable": functions, "resourceTable": {"lib": [0]},
                    "stackTable": {"frame": [frame for _, frame in tree], "prefix": [parent for parent, _ in tree]}}
    samples: Json = {"stack": leaves, "time": list(range(len(stacks))), "weight": None, "weightType": "samples"}
    thread: Json = {"name": "worker", "pid": "5", "tid": "6.1", "samples": samples}
    shared: Json = {}
    profile: Json = {"meta": {"interval": 1, "preprocessedProfileVersion": version}, "threads": [thread]}
    (profile if version >= 41 else thread)["libs"] = libs
    (shared if version >= 56 else thread)["stringArray"] = list(strings)
    if version >= 58:
        shared["sources"] = {"filename": [file or 0 for file in functions.pop("fileName")]}
        functions["source"] = [None if file is None else i for i, file in enumerate(files)]
    if version >= 66:
        samples["timeDeltas"] = [1 for _ in samples.pop("time")]
        tables["stackTable"]["prefixOffset"] = [0 if parent is None else i - parent
                                                for i, parent in enumerate(tables["stackTable"].pop("prefix"))]
    if version >= 75:
        del rows["inlineDepth"], tables["resourceTable"]["lib"]
        rows |= {"flags": [bool(f.depth) | 2 * (f.address >= 0) | 16 * bool(f.line) for f in frames],
                 "lib": [0] * len(frames), "address": [max(f.address, 0) for f in frames],
                 "line": [f.line or 99 for f in frames]}
        functions |= {"flags": [8 * bool(f.file) for f in frames], "source": [i or 0 for i in functions["source"]]}
    (shared if version >= 60 else thread).update(tables)
    return {**profile, "shared": shared} if shared else profile
