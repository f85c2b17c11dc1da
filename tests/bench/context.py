"""The state of one benchmark run: its recordings and its results."""

import dataclasses
import subprocess
from pathlib import Path

WORKLOAD_DIRECTORY = Path(__file__).with_name("workloads")
BIG_DEBUG_INFO = "big-debug-info"
WORKLOADS = ["small", "gcc-dwarf", "clang-dwarf", "rust-dwarf", "python-dwarf", "gcc-fp", "many-processes",
             BIG_DEBUG_INFO]


@dataclasses.dataclass
class Context:
    recording_directory: Path
    workloads: list[str]  # for the benchmarks that run once for each workload
    missed_count: int = 0

    def ensure_recording(self, workload: str) -> Path:
        """Records `workload` unless its recording exists, and returns the recording's path."""
        subprocess.run([WORKLOAD_DIRECTORY / "record", self.recording_directory, workload], check=True)
        return self.recording_directory / f"{workload}.data"

    def ensure_recordings(self) -> dict[str, Path]:
        """Returns the recording of each selected workload, by name."""
        return {workload: self.ensure_recording(workload) for workload in self.workloads}

    def report_result(self, label: str, measurement: str, target: str, is_met: bool) -> None:
        print(f"{label:44} {measurement:46} {target:16} {'met' if is_met else 'MISSED'}", flush=True)
        self.missed_count += not is_met
