#pragma once

#include "loader/perf/events.h"

/* The fields of a PERF_RECORD_SAMPLE that the reader uses. Absent fields are zero or empty, and `pid` and
 * `tid` -1. */
typedef struct {
  const EgPerfEvent *event;
  guint16 cpu_mode;
  guint64 ip;
  gint32 pid;
  gint32 tid;
  guint64 time;
  guint64 period;
  EgCursor counters; /* n_counters entries; see eg_perf_sample_read_next_counter() */
  guint64 n_counters;
  EgCursor call_chain;
  EgCursor branches; /* from, to and flags, newest first */
  guint64 register_abi;
  EgCursor registers;
  EgCursor stack;
  bool is_stack_full; /* the kernel copied as much as it was asked to */
} EgPerfSample;

/* Parses `record` with the layout of `event` into `self`, whose cursors borrow the record's bytes. Returns
 * false if `record` is too short. */
[[nodiscard]] bool eg_perf_sample_parse(EgPerfSample *self, const EgPerfRecord *record,
                                        const EgPerfEvent *event);

/* Consumes the next counter into `id` and `value`; `id` is 0 without PERF_FORMAT_ID. Returns false after the
 * last. */
bool eg_perf_sample_read_next_counter(EgPerfSample *self, guint64 *id, guint64 *value);
