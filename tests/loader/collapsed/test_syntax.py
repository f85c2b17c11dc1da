"""The syntax of collapsed stacks, and variations in encoding and whitespace."""

import gzip
from collections.abc import Callable

import pytest

from support import cli, perf_file as pf

CANONICAL = """idle 3
main (a.c:3);read_[k] 7
main (a.c:3);work (a.c:10);mix (util.h:42)_[i] 120
main (a.c:4);café 2.5
"""


def fold_text(text: str | bytes, *options: str) -> str:
    result = cli.run_command("fold", *options, "-", stdin=text.encode() if isinstance(text, str) else text)
    assert result.stderr == "" or "--event" in result.stderr
    return result.stdout


def read_top_rows(text: str) -> list[tuple[str, float, float | None]]:
    return [
        (row["name"], row["total"], row["inlined_share"]) for row in cli.read_top_functions("-", stdin=text.encode())]


VARIANTS: dict[str, Callable[[str], str | bytes]] = {
    "as it is": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "joined files with byte-order marks": lambda text: "\ufeff" + text.replace("\n", "\n\ufeff", 2),
    "UTF-16LE": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "comments": lambda text: "# run 2\n#\n#note\n  # a;b 3\n" + text + "#\tend 4\n",
    "long comments": lambda text: "# run 2\n" * 20_000 + text,
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\t\n\n"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "indented": lambda text: "  " + text.replace("\n", "\n\t"),
    "tabs": lambda text: "".join("\t".join(line.rsplit(" ", 1)) for line in text.splitlines(True)),
    "no final newline": lambda text: text[:-1],
    "unsorted and repeated": lambda text: text.replace("idle 3\n", "") + "idle 1\nidle 2\n",
    "gzip": lambda text: gzip.compress(text.encode()),
    "zstd": lambda text: pf.encode_raw_zstd(text.encode()),
    "UTF-16 in gzip": lambda text: gzip.compress(text.encode("utf-16")),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_encoding_and_whitespace_variants_give_the_same_stacks(variant: str) -> None:
    assert fold_text(VARIANTS[variant](CANONICAL)) == CANONICAL


@pytest.mark.parametrize(("frame", "name"), [
    ("operator new(unsigned long)", "operator new(unsigned long)"),
    ("<Vec<T> as Drop>::drop (lib.rs:7)_[i]", "<Vec<T> as Drop>::drop"),
    ("f(int (*)(char)) (/my code (old)/a.cpp:12)", "f(int (*)(char))"),
    ("run (C:\\src\\a.c:3)_[j]", "run"),
    ("* (int.jl:88)_[i]", "*"),
    ("thread (20279): worker 2", "thread (20279): worker 2"),
    ("f (a.py)", "f (a.py)"),
    ("at_[k]_once", "at_[k]_once")])
def test_frame(frame: str, name: str) -> None:
    text = f"main;{frame} 5\n"
    assert read_top_rows(text)[0][:2] == (name, 5)
    assert fold_text(text) == text


def test_name_may_start_with_a_hash() -> None:
    assert fold_text("#12 (a.jl:3);f 4\n# 12;f 8\n#main 2\n#no count\n") == "#12 (a.jl:3);f 4\n#main 2\n"


@pytest.mark.parametrize(("counts", "total"), [
    ("0.1 0.2", "0.3"), ("1 .5 2.", "3.5"), ("1e3 2.5E-3", "1000.0025"), ("0 007", "7"),
    ("9007199254740992 1", "9007199254740993"), ("18446744073709551615", "18446744073709551615"),
    ("0.30000000000000004 1", "1.3"), ("0.000000000001 1e18", "1000000000000000000")])
def test_counts_add_up_exactly(counts: str, total: str) -> None:
    assert fold_text("".join(f"a;b {count}\n" for count in counts.split())) == f"a;b {total}\n"


def test_line_without_frames_keeps_its_count() -> None:
    assert fold_text("a;b 1\n 4\n") == "[no stack] 4\na;b 1\n"


def test_status_is_unknown_without_any_inlined_mark() -> None:
    assert read_top_rows("a;b_[k] 3\n") == [("b", 3, None), ("a", 3, None)]
    assert read_top_rows("a;b 3\na;b_[i] 1\n") == [("b", 4, 0.25), ("a", 4, 0)]


def test_inlined_copy_of_jit_code_is_the_same_function() -> None:
    assert read_top_rows("a_[j];get_[i] 1\nb_[j];get_[j] 3\n")[0] == ("get", 4, 0.25)


def test_functions_with_equal_names_stay_distinct() -> None:
    assert read_top_rows("a;__init__ (a.py:1) 3\na;__init__ (b.py:1) 2\n")[:2] == [
        ("__init__", 3, None), ("__init__", 2, None)]
    assert read_top_rows("a;read 3\na;read;read_[k] 2\n")[:2] == [("read", 5, None), ("read", 2, None)]


def test_two_counts_are_before_and_after() -> None:
    text = "a;b 1 20\na;c 0 30\na;worker 2 4.5 0\n"
    assert [(event["name"], event["weight"]) for event in cli.read_info("-", stdin=text.encode())["events"]] == [
        ("before", 5.5), ("after", 50)]
    assert fold_text(text) == text
    assert fold_text(text, "--event", "before") == "a;b 1\na;worker 2 4.5\n"
    assert fold_text(text, "--event", "after") == "a;b 20\na;c 30\n"


def test_two_counts_with_a_truncated_last_line() -> None:
    report = cli.read_info("-", stdin=b"a;b 1 20\n" * 5 + b"a;c 3")
    assert [event["weight"] for event in report["events"]] == [5, 100]
    assert report["problems"][0]["causes"][0]["detail"] == "line 6"


def test_numeric_name_suffixes_are_not_counts() -> None:
    text = "a;main 3\na;worker 1 5\na;worker 2 7\n"
    assert fold_text(text) == text


def test_bad_lines_are_counted_and_numbered() -> None:
    text = "My profile\r\n\r\n# note\r\n" + "a;b 1\r\n" * 3 + "a;c -2\r\na;d 1,500\r\na;e\r\n" + "a;b 1\r\n" * 9
    diagnostic = cli.read_diagnostics("-", stdin=text.encode())["unreadable-lines"]
    assert (diagnostic["message"], diagnostic["share"]) == ("Unreadable lines: 4 (25.0% of lines)", 0.25)
    assert diagnostic["causes"][0]["detail"] == "lines 1, 7, 8, 9"
    result = cli.run_command("fold", "-", stdin=text.encode())
    assert result.stdout == "a;b 12\n" and "lines 1, 7, 8, 9" in result.stderr


def test_count_truncated_by_compression_is_discarded() -> None:
    result = cli.run_command("fold", "-", stdin=pf.encode_raw_zstd(b"a;b 5\na;c 12", is_terminated=False))
    assert result.stdout == "a;b 5\n" and "The file is incomplete" in result.stderr


NOT_PROFILES = {
    "prose": "It was cold; the clocks struck 13\nand nobody came.\nWe left.\n",
    "JSON": '{\n  "name": "a;b",\n  "samples": 12\n}\n',
    "JSON of numbers": "[\n  1,\n  2\n]\n",
    "CSV": "name,count\nmain,12\nwork,3\n",
    "CSV with spaces": "main, 12\nwork, 3\n",
    "CSV with semicolons": "name;count\nmain;12\nwork;3\n",
    "CSV with semicolons and spaces": "main; work; 12\nmain; idle; 3\n",
    "numbers": "1 2 3\n4 5 6\n",
    "columns": "main\t12\t40\t1\nwork\t3\t10\t2\n",
    "settings": "width = 80\nheight: 24\n",
    "log": "[engine] opt done   id=1   main   |Tier 1\n[engine] opt done   id=2   work   |Tier 2\n",
    "symbols": "0000000000001040 T main\n0000000000001130 T work\n                 U puts\n",
    "disassembly": "0000000000001040 <main>:\n    1040:\t55 \tpush %rbp\n    1041:\tc3 \tret\n",
    "kernel log": "[    0.104000] usb 1-1: new device\n[    0.204000] eth0: link up\n",
    "ftrace": "  bash-123 [000] d... 12.500000: sched_switch: prev_comm=bash\n",
    "C": "for (;;)\n  x = y +\n      1\n  ;\n",
}


@pytest.mark.parametrize("kind", NOT_PROFILES)
def test_other_text_is_rejected(kind: str) -> None:
    assert "Unrecognised" in cli.run_command("info", "-", stdin=NOT_PROFILES[kind].encode(), status=1).stderr


@pytest.mark.parametrize("text", ["main 3\n", "a b 1\noperator= 2\n", "400123;400456 3\n", "a; b 1\n"])
def test_small_and_flat_files_are_detected(text: str) -> None:
    assert fold_text(text) == text.replace("; ", ";")
