"""Recordings from other machines and perf versions, compared with perf and with an independent record parser."""

import csv
import re

import pytest

from support import cli
from support.requirements import require_sample

FILE_COUNT = 32


@pytest.mark.parametrize("index", range(FILE_COUNT))
def test_counts_and_names(index: int) -> None:
    rows = list(csv.DictReader(
        require_sample("public/perf-data-expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) == FILE_COUNT
    row = rows[index]
    report = cli.read_info(require_sample("public/" + row["file"]))
    report["events"] = [event for event in report["events"] if event["name"] != "off-cpu"]  # derived, not recorded

    assert report["samples"] == int(row["walk_samples"])
    assert (report["architecture"] or "-") == row["walk_arch"]
    if row["walk_event_names"] != "-":
        assert [event["name"] for event in report["events"]] == row["walk_event_names"].split("; ")
    if row["perf61_samples_by_event"] != "-":
        # In pipe mode, perf generates the event name, with an H modifier that the recorded name lacks.
        by_event = re.sub(r":uH=", ":u=", row["perf61_samples_by_event"]) if row["mode"] == "pipe" else \
            row["perf61_samples_by_event"]
        assert "; ".join(f"{event['name']}={event['samples']}" for event in report["events"]
                         if event["samples"]) == by_event
    assert not {"cut-short", "unreadable-records"} & {diagnostic["kind"] for diagnostic in report["problems"]}


def test_hardware_trace_is_reported() -> None:
    assert "hardware-trace" in cli.read_diagnostics(require_sample("public/quipper/perf.data.intel_pt-4.14"))


def test_hybrid_recording_opens_merged() -> None:
    path = require_sample("public/perfparser/cpp-inlining.perf.data")
    assert [(event["name"], event["samples"]) for event in cli.read_info(path)["merged_events"]] == [("cycles:Pu", 539)]
    assert cli.fold_stacks(path).total() == 539
