"""With --no-inlined, function weights equal the symbol weights of `perf report`."""

import collections
import re
from pathlib import Path

from support import cli, programs
from support.requirements import require_recording

SOURCE = """#include "fault.h"
static __attribute__((cold, noinline)) void rarely(void) { fault(3); }
static CALLED void specialised(int count, int factor) { fault(count * factor); }
CALLED void split(int count) {
  fault(count);
  if (count == 2) { rarely(); fault(count + 3); }
}
CALLED void recursive(int depth) { fault(1); if (depth) recursive(depth - 1); STAY(); }
int main(int argc, char **argv) {
  split(argc + 1);
  specialised(argc, 7);
  specialised(argc + 1, 7);
  recursive(argc + 4);
  return 0;
}
"""


def test_function_totals(tmp_path: Path) -> None:
    require_recording()
    source, path = tmp_path / "parts.c", tmp_path / "perf.data"
    source.write_text(SOURCE)
    binary = programs.build_program(tmp_path, str(source), "-fno-omit-frame-pointer", "-static",
                                    f"-I{programs.PROGRAMS}")
    programs.run_tool(*programs.PERF_RECORD, "-q", "--no-bpf-event", "-e", "page-faults:u", "-c", 1, "-g", "-o", path,
                      binary)
    report = programs.run_tool("perf", "report", "-i", path, "--stdio", "-n", "--children", "-g", "none", "--no-inline",
                               "--sort", "symbol")
    rows = re.findall(r"([\d.]+)% +[\d.]+% +(\d+) +\[\.\] (\S+)", report)
    assert {"split", "split.cold", "specialised.constprop.0"} <= {symbol for _, _, symbol in rows}
    sample_count = sum(int(count) for _, count, _ in rows)
    self_weights: collections.Counter[str] = collections.Counter()
    total: collections.Counter[str] = collections.Counter()
    for percent, count, symbol in rows:
        self_weights[symbol.split(".")[0]] += int(count)
        total[symbol.split(".")[0]] += round(float(percent) * sample_count / 100)
    actual = {
        row["name"]: (row["self"], row["total"]) for row in cli.read_top_functions("--no-inlined", path)
        if row["file"] == str(source)}
    assert actual == {
        name: (self_weights[name], total[name]) for name in ("main", "split", "rarely", "specialised", "recursive")}
