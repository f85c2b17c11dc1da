"""Fuzzer seeds. `python3 -m support.fuzz_seeds DIRECTORY`, run in tests/, writes a subdirectory for each fuzzer."""

import gzip
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from support import julia_report, perf_file as pf, structured_seeds
from support.jit_dump import JitDump
from support.truffle import Call, format_compilation, format_call_tree, format_sampler_json

KERNEL_TEXT = 0xffffffff81000000


def _add_process(file: pf.PerfFile) -> pf.PerfFile:
    # With this host's name and kernel release, the loader uses the running vdso, so there is real code to unwind.
    file.features |= {3: file.pack_string(os.uname().nodename), 4: file.pack_string(os.uname().release)}
    file.add_build_id("/app", "ab" * 20)
    file.add_comm("app", is_exec=True)
    file.add_mmap("[kernel.kallsyms]_text", KERNEL_TEXT, 0x1000, KERNEL_TEXT, -1, pf.KERNEL)
    file.add_mmap("/ext4.ko", KERNEL_TEXT + 0x2000, 0x1000, 0, -1, pf.KERNEL)
    file.add_record(17, file.pack("QIHH", KERNEL_TEXT + 0x4000, 64, 1, 0) + file.pad_string("bpf_prog"), pf.KERNEL)
    for i, path in enumerate(("/app", "//anon", "[vdso]", "/jit-1.dump")):
        file.add_mmap(path, 0x1000 + 0x2000 * i, 0x2000)
    file.add_fork(1, 2)
    file.finish_round()
    return file


def _generate_recordings() -> Iterator[pf.PerfFile]:
    default_fields = pf.Event().sample_type
    for order, kind in ("<", 0), (">", 0), ("<", 81), ("<", 83):
        file = _add_process(pf.PerfFile(pf.Event("cpu_core/cycles/"), pf.Event("cpu_atom/cycles/", 2), order=order))
        file.add_sample(0x1100, [pf.CONTEXT_USER, 0x1100, 0x3100, 0x5a00], event=1, pid=2)
        file.add_sample(KERNEL_TEXT, [pf.CONTEXT_KERNEL, KERNEL_TEXT + 0x2010, pf.CONTEXT_USER_DEFERRED, 7],
                        misc=pf.KERNEL)
        file.add_deferred_callchain(7, [0x1200, 0x1300])
        file.add_lost(3)
        file.add_lost_samples(2)
        if kind:
            file.compress(kind, 400)
        file.add_auxtrace(bytes(16))
        yield file

    file = _add_process(
        pf.PerfFile(pf.Event(sample_type=default_fields | pf.READ, read_format=4 | 8), pf.Event("other", 2)))
    file.add_sample(0x1100, read=[2, 10, 1, 20, 2])
    file.add_record(78, file.pack_words(2, 2) + file.pad_string("renamed"))
    yield file

    file = _add_process(pf.PerfFile(pf.Event(sample_type=default_fields | pf.BRANCH_STACK, branch_sample_type=1 << 11)))
    file.add_sample(0x1100, branches=[(0x1200, 0x1100), (0x1300, 0x1200)])
    yield file

    for architecture, mask in ("x86_64", 0xff0fff), ("aarch64", 0x1ffffffff):
        event = pf.Event(sample_type=default_fields | pf.REGS_USER | pf.STACK_USER, registers=mask)
        file = _add_process(pf.PerfFile(event, architecture=architecture))
        file.add_sample(0x5a00, registers=[0x5a00] * mask.bit_count(),
                        stack=file.pack_words(0x5a10, 0x5b00, 0x5a20, 0x1100))
        yield file


def make_perf_data_seeds() -> list[bytes]:
    return [form for file in _generate_recordings() for form in (file.as_file(), file.as_pipe())]


def make_collapsed_seeds() -> list[bytes]:
    text = ("# a comment\nmain (a.c:1);mix (dir (x)/a.h:2)_[i] 12\r\n#3;read_[k];é_[j] 0.25\n\n"
            "main;mix_[i];a b 1.5e3\n 4\nbad line\n")
    return [text.encode(), text.encode("utf-8-sig"), text.encode("utf-16"), gzip.compress(text.encode(), mtime=0),
            pf.encode_raw_zstd(text.encode()), b"a;b 1 2\na;c 0 3.5\n", b"a 18446744073709551615\nb 0.000000000001\n"]


def make_perf_script_seeds() -> list[bytes]:
    chain = ("\tffffffff81000010 [unknown] ([kernel.kallsyms])\n\t    11a8 mix+0x38\n  a.c:2 (inlined)\n"
             "\t    11a8 _Z4worki+0x38 (/my app)\n  a.c:3\n\t20 step+0x1 (inlined)\n\t20 step+0x1 (inlined)\n"
             "\t7f00 La;::b->Lc;::d+0x0 (/tmp/perf-1.map)\n\tffffffffffffffff [unknown] ([unknown])\n\n")
    return [text.encode() for text in (
        "# captured on\n# arch : x86_64\nmy app 2 1/2 [000] U 2024-01-01 10:00:00.5  2.5:  100 cpu-clock: 0\n" + chain,
        f"app    12        100 cpu_core/cycles/: \n{chain}app    12        100 cpu_atom/cycles/: \n{chain} insn: 48\n",
        "              dd    12   2.5: e:      55645dc741a8 work (/a) ilen: 3\n  a.c:2\n|2 x\n"
        "              dd    12   2.6: PERF_RECORD_LOST lost 3\n",
        "\n\t            11a8 work\n\n\t            11a9 main\n", "     55645dc741a8 work\n")]


def make_julia_seeds() -> list[bytes]:
    row = julia_report.Row
    rows = julia_report.format_tree_rows({
        (row("@Base/…y.jl", 1, "0x0000000000000001 f(x::…"), row("...b.jl", 2, "g..."), row("a/b.jl", 2, "go")) * 3: 2,
        (row("gf.c", 9, "ijl_apply_generic"), row("libLLVM.so", "?", "_ZN4llvm1fEv"), row("libc.so", "?", "")): 1}, 12)
    return [text.encode() for text in (
        julia_report.HELPERS, "Thread 1 Total snapshots: 9\n" + julia_report.FLAT,
        f"> Thread 1 (default)\n Task 0x1f Total snapshots: 4.\n{rows}⋮\n\x1b[90m ╎  1 \x1b]8;;x\x1b\\a.jl:1  f")]


def make_call_tree_seeds() -> list[bytes]:
    return [text.encode() for text in (
        'Level,Function Name,Inclusive Samples,Exclusive Samples,Module Name,\n0,"a","1,000",0,"",\n1,f,9,4,a,\n',
        "Level;Function Name;Elapsed Exclusive Time\n0;a;1.234,5\n1;b;1 000\n",
        'war: x\nFunction Stack,CPU Time:Self,Module\nTotal,0.0,[Unknown]\n "f<a, b>",1.5ms,a\n  g,1e-3,a\n')]


def make_jitdump_seeds() -> list[bytes]:
    dumps = [JitDump(order) for order in "<>"]
    for dump in dumps:
        dump.add_debug_info(0x1000, [(0x1040, b"a.js", 3), (0x1060, b"\xff", 4)], 9)
        dump.add_code_load("first", 0x1000, 0x80, 1, 10)
        dump.add_code_load("second", 0x1020, 0x40, 2, 20)
        dump.add_code_move(0x1000, 0x1200, 0x80, 1, 30)
    return [dump.data for dump in dumps]


def make_perf_map_seeds() -> list[bytes]:
    return [b"1000 100 JS:*work a.js:3\n0x1080 0x200 void Main::run(int)\r\n1300 ffffffffffffffff last"]


def make_kallsyms_seeds() -> list[bytes]:
    return [b"ffffffff81000000 T _text\nffffffff81000000 T __entry_text_start\nffffffff81000200 t read\t[ext4]\n"
            b"ffffffff81000100 W idle\nffffffff81000300 T _etext\n0000000000000000 A hidden\n"]


def make_names_seeds() -> list[bytes]:
    return [name.encode() for name in (
        "void std::vector<int, std::allocator<int> >::push_back[abi:cxx11](int const&) const",
        "(anonymous namespace)::run()::{lambda(int)#1}::operator()(int) const",
        "bool a::operator<< <é>(b->c)", "main::$_0::operator()", "net/http.(*conn).serve",
        "<alloc::vec::Vec<T> as core::ops::Drop>::drop::h0123456789abcdef",
        "core::ptr::<impl Trait for a::Type>::read::<u8>")]


def make_truffle_seeds() -> list[bytes]:
    root = Call("f", [1], [Call("g", [2, 3, 5], [Call("f", [0, 1])]), Call("h", [0, 0, 1])])
    log = "".join(
        format_compilation("f", 1, (1, "Cutoff", "g"))
        + format_compilation("f", 2, (1, "Inlined", "g"), (2, "Expanded", "f"))
        + format_compilation("g", 2, (1, "Indirect", "h"), outcome="failed"))
    two_line_log = "[engine] Inlined: g\n  Reason: forced\nNot inlined: h\n  Reason: TooLarge\n"
    return [
        text.encode() for text in (format_sampler_json(root), log + format_call_tree(root, 3),
                                   two_line_log + format_call_tree(root), log)]


def make_remarks_seeds() -> list[bytes]:
    return [b"make[1]: Entering directory '/p'\n"
            b"a.c:7:9: missed:   not inlinable: int run(int)/1 -> int _Z4stepi.part.0(int)/2, function not inlinable\n"
            b"a.c:7:9: optimized:  Inlining step/2 into run/1 (always_inline).\nmake[1]: Leaving directory '/p'\n",
            b"\x1b[1ma.c:7:9: remark: \x1b[0m'_Z4stepi' not inlined into '_Z3runi' because costly [-Rpass=inline]\n",
            b"note: ../a.c:7:9 inline (missed): _RNvC1a4step will not be inlined into _RNvC1a3run because recursive\n",
            b"--- !Missed\nPass: inline\nDebugLoc: { File: a.c, Line: 7, Column: 9 }\nArgs:\n  - Callee: step\n"
            b"  - String: ' not inlined into run because noinline'\n...\n",
            b'[{"generator": {}}, [], [{"kind": "failure", "location": {"file": "a.c", "line": 7, "column": 9}, '
            b'"message": ["not inlinable: ", {"symtab_node": "run/1"}, " -> step/2, mismatch"]}]]']


SEEDS: dict[str, Callable[[], list[bytes]]] = {
    "perf-data": make_perf_data_seeds, "collapsed": make_collapsed_seeds, "jitdump": make_jitdump_seeds, "perf-map":
    make_perf_map_seeds, "kallsyms": make_kallsyms_seeds, "perf-script": make_perf_script_seeds, "julia":
    make_julia_seeds, "call-tree": make_call_tree_seeds, "names": make_names_seeds, "remarks": make_remarks_seeds,
    "truffle": make_truffle_seeds, **structured_seeds.SEEDS}


def write_seeds(fuzzer: str, directory: Path) -> Path:
    directory.mkdir(parents=True, exist_ok=True)
    for i, seed in enumerate(SEEDS[fuzzer]()):
        (directory / f"seed-{i}").write_bytes(seed)
    return directory


if __name__ == "__main__":
    for name in SEEDS:
        write_seeds(name, Path(sys.argv[1]) / name)
