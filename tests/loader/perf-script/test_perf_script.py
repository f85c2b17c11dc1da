"""`perf script` text, compared with other stack collapsers, with perf.data, and with synthetic samples."""

import collections
import random
import re
import zlib
from pathlib import Path

import pytest

from support import cli, programs
from support.requirements import require_sample

NameStacks = collections.Counter[tuple[str, ...]]


def normalize_name(name: str) -> str:
    """Reduces `name` to the part that the other collapsers and Emberglass spell identically."""
    name = re.sub(r"_\[[ijk]\]$|\$(LT|GT|u7.)\$", "", name).replace("(anonymous namespace)", "")
    if name.startswith("["):
        return "?"
    name = re.sub(r"\(.*|@.*|\.(isra|part|constprop)\.\d+|::h[0-9a-f]{16}$", "", name)
    return re.sub(r"[^A-Za-z0-9]", "", name).removeprefix("L")


def normalize_stacks(folded: str) -> NameStacks:
    stacks: NameStacks = collections.Counter()
    for line in folded.splitlines():
        frames, count = line.rsplit(" ", 1)
        stacks[tuple(map(normalize_name, frames.split(";")))] += int(count)
    return stacks


def demangle_text(text: str) -> str:
    symbol = re.compile(r"\b_Z\w+")
    symbols = sorted(set(symbol.findall(text)))
    names = dict(zip(symbols, programs.run_tool("c++filt", "-p", "_", *symbols).splitlines()[1:]))
    return symbol.sub(lambda match: names[match[0]], text)


LAST_SAMPLE_DROPPED = {"dd-stacks-01": 11, "iperf-stacks-pidtid-01": 201, "mirageos-stacks-01": 53,
                       "numa-stacks-01": 200}


@pytest.mark.parametrize("name", ["cycles-instructions-01", "funcab-pid-01", "java-faults-01",
                                  "java-stacks-02", "js-stacks-01", "rust-Yamakaky-dcpu", *LAST_SAMPLE_DROPPED])
def test_stacks_of_stackcollapse(name: str) -> None:
    path = require_sample(f"public/flamegraph/perf-{name}.txt")
    actual = normalize_stacks(cli.run_command("fold", path).stdout)
    expected = normalize_stacks(demangle_text((path.parent / f"results/perf-{name}-collapsed-all.txt").read_text()))
    if name in LAST_SAMPLE_DROPPED:
        assert not expected - actual and len(actual - expected) == 1
        assert cli.read_info(path)["samples"] == LAST_SAMPLE_DROPPED[name]
    else:
        assert actual == expected
    assert "unreadable-lines" not in cli.read_diagnostics(path)


@pytest.mark.parametrize("name", ["cpp-stacks-std-function", "go-stacks", "java-inline", "single-event",
                                  "sourcepawn-jitdump", "versioned-vmlinux"])
def test_stacks_of_inferno(name: str) -> None:
    path = require_sample(f"public/inferno/collapse-perf/{name}.txt")
    (result,) = path.parent.glob(f"results/{name}-collapsed*.txt")
    assert normalize_stacks(cli.run_command("fold", path).stdout) == normalize_stacks(result.read_text())


def test_events_stay_separate() -> None:
    events = cli.read_info(require_sample("public/flamegraph/perf-cycles-instructions-01.txt"))["events"]
    assert [(event["name"], event["samples"]) for event in events] == [("instructions", 333), ("cycles", 111)]
    path = require_sample("public/inferno/collapse-perf/single-line-stacks.txt")
    assert cli.run_command("fold", "--event", "cycles", path).stdout == "false;_dl_start 1\n"
    assert cli.run_command("fold", "--event", "cycles:u", path).stdout == "false;[unknown kernel]_[k] 1\n"


def test_nested_functions_are_not_inlined() -> None:
    path = require_sample("samples/gprof/nested-perf.dwarf.script.txt")
    inlined = {frame.name for stack in cli.fold_stacks(path) for frame in stack if frame.inlined}
    assert inlined and not inlined & {"step", "deeper", "orphan", "__libc_start_main_impl"}
    assert [row["name"] for row in cli.read_top_functions(path)].count("step") == 2


@pytest.fixture(scope="module")
def recording(tmp_path_factory: pytest.TempPathFactory) -> Path:
    directory = tmp_path_factory.mktemp("script")
    binary = programs.build_program(directory, "scripted.c", name="my app 2")
    return programs.record_command(directory / "perf.data", binary,
                                   flags="--call-graph dwarf,2048 -F 499 -d --sample-cpu -I")


def run_perf_script(recording: Path, flags: str) -> bytes:
    return programs.run_tool("perf", "script", "-i", recording, *flags.split()).encode()


def trim_to_main(stacks: collections.Counter[cli.Stack], has_lines: bool) -> collections.Counter[object]:
    suffixes: collections.Counter[object] = collections.Counter()
    for stack, count in stacks.items():
        names = [frame.name for frame in stack]
        if "work" in names and "main" in names:
            suffixes[tuple(
                (frame.name, frame.mark, has_lines and frame.line) for frame in stack[names.index("main"):])] += count
    return suffixes


@pytest.mark.parametrize("flags", [
    "", "-F +srcline --header", "-F ip,sym", "-F comm,ip,sym,dso", "-F +pid,+addr,+misc --ns", "-F +iregs,+insn",
    "-F pid,tid,period,ip,sym", "-F comm,tid,event,ip,sym", "--show-mmap-events --show-task-events -F +srccode"])
def test_any_field_selection_matches_the_recording(recording: Path, flags: str) -> None:
    text = run_perf_script(recording, flags)
    expected = trim_to_main(cli.fold_stacks(recording), "srcline" in flags)
    stacks = cli.fold_stacks("-", stdin=text)
    assert expected and trim_to_main(stacks, "srcline" in flags) == expected
    report = cli.read_info("-", stdin=text)
    assert report["format"] == "perf script" and report["samples"] == cli.read_info(recording)["samples"]
    assert "unreadable-lines" not in [diagnostic["kind"] for diagnostic in report["problems"]]
    if not flags.startswith(("-F ip", "-F pid")):
        assert {stack[0].name for stack in stacks} == {"my app 2"}


@pytest.mark.parametrize("flags", ["", "-F ip,sym", "-F +addr,+data_src,+insn", "-F comm,period,ip,sym", "-F +srcline"])
def test_one_line_per_sample(recording: Path, flags: str) -> None:
    report = programs.run_tool("perf", "report", "-i", recording, "--stdio", "-q", "-gnone", "--no-children", "-F",
                               "sample,sym")
    (in_work,) = re.findall(r"(\d+) +\[\.\] work *$", report, re.M)
    text = run_perf_script(recording, "-G " + flags)
    assert sum(count for stack, count in cli.fold_names("-", stdin=text).items() if stack[-1] == "work") == int(in_work)
    assert "no-call-graph" in cli.read_diagnostics("-", stdin=text)


COMMANDS = ["dd", "cc1", "Web Content", "tmux: server", "pool 7", "kworker/0:1", "1234", "a [b] c", ":-1", "#x"]
SYMBOLS = ["main", "add", "f(int, void (*)(char))", "net/http.(*conn).serve", "operator new", "a<b>::c", "face"]


@pytest.mark.parametrize("seed", range(24))
def test_synthetic_samples(seed: int) -> None:
    rng = random.Random(seed)
    fields = {field for field in "tid pid cpu time period event offset module".split() if rng.random() < 0.6}
    expected: NameStacks = collections.Counter()
    text = ""
    for i in range(30):
        command, period = rng.choice(COMMANDS), rng.choice([1, 250000, 10**11])
        tid = rng.choice([7, 4242, 4000000])
        chain = rng.choices(SYMBOLS, k=rng.randint(1, 4))
        text += command + " "
        if "tid" in fields:
            text += f"{tid:5}/{tid:<5} " if "pid" in fields else f"{tid:5} "
        parts = {"cpu": "[003] ", "time": f"{i + 0.5:12.6f}: ", "period": f"{period:10} ", "event": "cycles:u: "}
        text += "".join(part for field, part in parts.items() if field in fields) + "\n"
        for symbol in reversed(chain):
            text += (f"\t{4096 + SYMBOLS.index(symbol):16x} {symbol}" + "+0x1f" * ("offset" in fields)
                     + " (/opt/a (b)/app (deleted))" * ("module" in fields) + "\n")
        text += "\n"
        expected[(command, *chain)] += period if "period" in fields else 1
    assert cli.run_command("fold", "-", stdin=text.encode()).stdout == "".join(
        sorted(f"{';'.join(stack)} {weight}\n" for stack, weight in expected.items()))


def format_sample(*frames: str, header: str = "app  4242    12.500000:     250000 cpu-clock: ") -> str:
    return "".join([header, "\n", *(f"\t{frame.split()[0]:>16} {frame.split(' ', 1)[1]}\n" for frame in frames), "\n"])


def fold_text(text: str) -> str:
    return cli.run_command("fold", "--weight", "samples", "-", stdin=text.encode()).stdout


def test_recursion_through_a_clone_is_not_inlining() -> None:
    copy = ["20 mix (inlined)", "20 walk (inlined)"]
    assert fold_text(format_sample(*copy * 3, "30 main (/app)")) == "app;main" + ";walk;mix_[i]" * 3 + " 1\n"


def test_status_is_unknown_where_perf_marked_nothing() -> None:
    text = format_sample("10 memcpy@plt (/lib.so)", "20 mix (inlined)", "20 _Z4worki (/app)").encode()
    assert {row["name"]: row["inlined_share"] for row in cli.read_top_functions("-", stdin=text)} == {
        "memcpy@plt": None, "mix": 1, "work(int)": 0}
    (cause,) = cli.read_diagnostics("-", stdin=text)["inlining-not-printed"]["causes"]
    assert cause["subject"] == "/lib.so" and cli.run_command("fold", "-", stdin=text).stderr == ""


CANONICAL = format_sample("10 work+0x1 (/app)", "20 main+0x2 (/app)") * 2


@pytest.mark.parametrize("text", [
    CANONICAL.replace("\n", "\r\n"),
    CANONICAL.rstrip(),
    CANONICAL.replace("\t", "    "),
    CANONICAL.replace("\n", "\n\n"),
    CANONICAL.replace("\n\n", "\n"),
    re.sub(r"(?m)^ | (?= )", "", re.sub(r"[ \t]+", " ", CANONICAL)), "\ufeff" + CANONICAL])
def test_whitespace_variants(text: str) -> None:
    result = cli.run_command("fold", "-", stdin=text.encode())
    assert (result.stdout, result.stderr) == ("app;main;work 500000\n", "")


def test_warnings_are_counted_and_lost_samples_reported() -> None:
    text = ("Warning:\nProcessed 12 events and lost 1 chunks!\n" + CANONICAL
            + "app  4242    13.0: PERF_RECORD_LOST lost 9\n")
    diagnostics = cli.read_diagnostics("-", stdin=text.encode())
    assert fold_text(text) == "app;main;work 2\n"
    assert diagnostics["unreadable-lines"]["count"] == 2 and diagnostics["lost-samples"]["count"] == 9


def test_truncated_stack_is_discarded() -> None:
    compressor = zlib.compressobj(wbits=31)
    for data in CANONICAL[:-9].encode(), compressor.compress(CANONICAL[:-9].encode()) + compressor.flush(
            zlib.Z_SYNC_FLUSH):
        result = cli.run_command("fold", "-", stdin=data)
        assert result.stdout == "app;main;work 250000\n" and "incomplete" in result.stderr


def test_hybrid_core_events_are_merged() -> None:
    text = "".join(format_sample("10 main (/app)", header=f"app     1     1.0:          5 cpu_{core}/cycles/: ")
                   for core in ("core", "atom"))
    assert cli.run_command("fold", "-", stdin=text.encode()).stdout == "app;main 10\n"


def test_limits() -> None:
    deep = format_sample("10 f (/app)")[:-1] + "\t10 f (/app)\n" * 1_000_000
    assert "deeper than the limit" in cli.run_command("info", "-", stdin=deep.encode(), status=1).stderr
    events = "".join(f"app     1     1.0: event{i}:\n" for i in range(4097))
    assert "limit of 4096 events" in cli.run_command("info", "-", stdin=events.encode(), status=1).stderr
