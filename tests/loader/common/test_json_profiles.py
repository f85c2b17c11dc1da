"""The speedscope, V8 and Firefox Profiler formats: common behavior and format-specific features."""

import collections
import json
import random
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import pytest
from support import cli
from support import json_profiles as jp
from support.requirements import require_sample
from support.programs import run_tool

Stacks = Sequence[Sequence[str]]


def make_processed_writer(version: int) -> Callable[[Stacks], jp.Json]:
    return lambda stacks: jp.make_processed_profile([list(map(jp.FirefoxFrame, stack))
                                                     for stack in stacks], version=version)


WRITERS: dict[str, Callable[[Stacks], jp.Json]] = {
    "sampled": jp.make_speedscope,
    "evented": lambda stacks: jp.make_speedscope(stacks, True),
    "cpuprofile": jp.make_cpuprofile,
    "parents": lambda stacks: jp.make_cpuprofile(stacks, "parent"),
    "nested": lambda stacks: jp.make_cpuprofile(stacks, "head"),
    "gecko": jp.make_gecko_profile,
    "child process": lambda stacks: {**jp.make_gecko_profile([]), "processes": [jp.make_gecko_profile(stacks)]},
    **{f"processed {version}": make_processed_writer(version) for version in (40, 49, 58, 75)}}


def encode_json(document: jp.Json) -> bytes:
    return json.dumps(document).encode()


def fold_document(document: jp.Json) -> list[str]:
    return cli.run_command("fold", "-", stdin=encode_json(document)).stdout.splitlines()


@pytest.mark.parametrize("form", WRITERS)
def test_random_stacks_round_trip_in_any_encoding(form: str) -> None:
    rng = random.Random(form)
    stacks = [tuple(rng.choices(["a", "b", 'é "<c>"'], k=rng.randint(1, 6))) for _ in range(200)]
    document = WRITERS[form](stacks)
    formatted = json.dumps(document, sort_keys=True, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    for data in encode_json(document), formatted.encode("utf-8-sig"), formatted.encode("utf-16"):
        assert cli.fold_names("-", stdin=data) == collections.Counter(stacks)
    assert "truncated" in cli.run_command("top", "-", stdin=encode_json(document)[:-40], status=1).stderr


def test_syntax_error_before_the_identifying_member_is_reported() -> None:
    assert "damaged at byte" in cli.run_command("top", "-", stdin=b'{"duration": NaN, "profile": {}}', status=1).stderr


def test_nesting_needs_no_recursion() -> None:
    depth = 50_000
    text = '{"head":' + '{"functionName":"f","children":[' * depth + '{"functionName":"g","hitCount":3}' + "]}" * depth
    assert cli.run_command("fold", "-", stdin=f"{text}}}".encode()).stdout == "f;" * depth + "g 3\n"


def test_invalid_references_are_rejected() -> None:
    stacks = [("a", "b")]
    documents = [
        jp.make_speedscope(stacks),
        jp.make_speedscope(stacks),
        jp.make_speedscope(stacks, True),
        jp.make_cpuprofile(stacks),
        jp.make_cpuprofile(stacks, "parent"),
        jp.make_gecko_profile(stacks),
        make_processed_writer(49)(stacks),
        make_processed_writer(75)(stacks)]
    documents[0]["shared"]["frames"].pop()
    documents[1]["profiles"][0]["weights"] = [-1]
    documents[2]["profiles"][0]["events"][2]["frame"] = 0
    documents[3]["samples"] = [99]
    documents[4]["nodes"][0]["parent"] = 12
    documents[5]["threads"][0]["stringTable"].pop()
    documents[6]["threads"][0]["stackTable"]["prefix"] = [1, 0]
    documents[7]["shared"]["stackTable"]["prefixOffset"] = [0, 5]
    for document, message in zip(documents, [
            "frame that it lacks", "negative", "not the innermost", "node that", "cycle", "frame that it lacks",
            "cycle", "stack that it lacks"]):
        assert message in cli.run_command("top", "-", stdin=encode_json(document), status=1).stderr


def test_speedscope_units_fractions_and_lines() -> None:
    document = jp.make_speedscope([("f",), ("g",), ()])
    document["shared"]["frames"] = [{"name": "f", "file": "a.py", "line": line, "col": None} for line in (3, 4)]
    document["profiles"][0]["weights"] = [2, 0.125, 1]
    assert fold_document(document) == ["[no stack] 1", "f (a.py:3) 2", "f (a.py:4) 0.125"]
    assert [row["name"] for row in cli.read_top_functions("-", stdin=encode_json(document))] == ["f", "[no stack]"]
    document["profiles"][0]["unit"] = "milliseconds"
    assert fold_document(document)[1:] == ["f (a.py:3) 2000000", "f (a.py:4) 125000"]
    assert cli.read_info("-", stdin=encode_json(jp.make_speedscope([("f",)], True, "seconds")))["samples"] is None


def test_v8_sample_lasts_until_the_next_and_lines_follow_the_ticks() -> None:
    document = jp.make_cpuprofile([("main", "hot")] * 8 + [("(garbage collector)",), ("main",)])
    document["nodes"][2] |= {"callFrame": {"functionName": "hot", "url": "file:///a%20b/w.js", "lineNumber": 1},
                             "positionTicks": [{"line": 3, "ticks": 30}, {"line": 5, "ticks": 10}]}
    document["timeDeltas"][9] = 1500
    assert fold_document(document) == [
        "(garbage collector) 1500000", "main 500000", "main;hot (/a b/w.js:3) 6000000",
        "main;hot (/a b/w.js:5) 2000000"]
    row = cli.read_top_functions("-", stdin=encode_json(document))[0]
    assert (row["file"], row["line"], row["inlined_share"]) == ("/a b/w.js", 2, None)


def test_profiles_of_the_installed_node(tmp_path: Path) -> None:
    (tmp_path / "w.js").write_text("globalThis.kept = [];\n"
                                   "function busy() { for (let i = 0; i < 3e5; i++) kept.push({i}); }\nbusy();")
    run_tool("node", "--cpu-prof", "--cpu-prof-name=cpu", "--heap-prof", "--heap-prof-name=heap", "w.js", cwd=tmp_path)
    assert cli.read_info(tmp_path / "cpu")["samples"] == len(json.loads((tmp_path / "cpu").read_text())["samples"])
    assert ("busy", str(tmp_path / "w.js"), 2) in [(row["name"], row["file"], row["line"])
                                                   for row in cli.read_top_functions(tmp_path / "cpu")]
    sizes = re.findall(r'"selfSize":(\d+)', (tmp_path / "heap").read_text())
    assert cli.fold_stacks(tmp_path / "heap").total() == sum(map(int, sizes)) > 0


@pytest.mark.parametrize("version", [49, 58, 75])
def test_symbolicated_firefox_profile_keeps_its_own_inlined_frames(version: int) -> None:
    stack = [jp.FirefoxFrame("(root)"), jp.FirefoxFrame("f", 32, "f.c", 3), jp.FirefoxFrame("g", 32, "g.h", 4, 1)]
    document = jp.make_processed_profile([stack, stack], [{"name": "a.so", "debugName": "a.so"}], version)
    document["threads"][0]["samples"]["weight"] = [2, 5]
    assert fold_document(document) == ["(root);f (f.c:3);g (g.h:4)_[i] 7"]
    report = cli.read_info("-", stdin=encode_json(document))
    assert report["threads"] == [{"name": "worker", "pid": 5, "tid": 6, "samples": 7}] and not report["problems"]
    document["meta"]["preprocessedProfileVersion"] = 999
    assert "newer-format" in cli.read_diagnostics("-", stdin=encode_json(document))


def test_gecko_text_frames() -> None:
    document = jp.make_gecko_profile([("XRE_main (in libxul.so) + 12", "draw (a.js -> http://host:80/b.js:7:2)[3]")])
    document["threads"][0]["frameTable"]["data"] = [[0, 99], [1, 9]]
    assert fold_document(document) == ["XRE_main;draw (http://host:80/b.js:9) 1"]


@pytest.mark.parametrize("name", [
    "samply/ls-profile.json", "speedscope/Firefox/59/simple-firefox.json", "speedscope/Firefox/61/recursion.json",
    "speedscope/Firefox/63/simple-firefox.json", "speedscope/Chrome/65/sucrase.cpuprofile",
    "speedscope/node/10.11.0/example.cpuprofile", "speedscope/speedscope/0.1.2/simple-sampled.speedscope.json",
    "speedscope/speedscope/0.6.0/two-sampled.speedscope.json", "../samples/misc/py-spy.speedscope.json"])
def test_public_files_lose_no_sample(name: str) -> None:
    document = json.loads(require_sample(f"public/{name}").read_text())
    document = document.get("profile", document)
    lists = [part["samples"] for part in document.get("threads") or document.get("profiles") or [document]]
    expected = sum(len(rows) if isinstance(rows, list) else len(rows.get("data", [])) + sum(rows.get("weight", []))
                   for rows in lists)
    assert cli.fold_stacks(require_sample(f"public/{name}")).total() == expected


def test_speedscope_events_match_their_source_stacks() -> None:
    directory = require_sample("public/speedscope")
    expected = cli.parse_folded((directory / "stackcollapse/simple.txt").read_text())
    assert cli.fold_stacks(directory / "speedscope/0.0.1/simple.speedscope.json") == expected
