#include "loader/perf/sample.h"

/* Newer than our oldest headers. */
constexpr guint FORMAT_LOST = 1U << 4;
constexpr guint BRANCH_COUNTERS = 1U << 19;

constexpr int BRANCH_SIZE = 24;

static guint64 count_bits(guint64 bits) {
  return (guint64)__builtin_popcountll(bits);
}

static EgCursor take_items(EgCursor *body, guint64 count, gsize item_size) {
  const guint8 *items = eg_cursor_consume(body, count, item_size);
  return items ? eg_make_cursor(items, count * item_size, body->swapped) : *body;
}

static guint64 count_times(guint64 format) {
  return count_bits(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
}

static void parse_counters(EgPerfSample *self, EgCursor *body) {
  guint64 format = self->event->read_format;
  guint64 n_words = 1 + count_bits(format & (PERF_FORMAT_ID | FORMAT_LOST));
  if (format & PERF_FORMAT_GROUP) {
    self->n_counters = eg_cursor_read_u64(body);
    eg_cursor_consume(body, count_times(format), 8);
  } else {
    self->n_counters = 1;
    n_words += count_times(format);
  }
  self->counters = take_items(body, self->n_counters, 8 * n_words);
}

bool eg_perf_sample_read_next_counter(EgPerfSample *self, guint64 *id, guint64 *value) {
  guint64 format = self->event->read_format;
  if (self->n_counters == 0)
    return false;
  self->n_counters--;
  *value = eg_cursor_read_u64(&self->counters);
  eg_cursor_consume(&self->counters, format & PERF_FORMAT_GROUP ? 0 : count_times(format), 8);
  *id = format & PERF_FORMAT_ID ? eg_cursor_read_u64(&self->counters) : 0;
  eg_cursor_consume(&self->counters, count_bits(format & FORMAT_LOST), 8);
  return true;
}

static void parse_branches(EgPerfSample *self, EgCursor *body) {
  guint64 count = eg_cursor_read_u64(body);
  if (self->event->branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX)
    eg_cursor_read_u64(body);
  self->branches = take_items(body, count, BRANCH_SIZE);
  if (self->event->branch_sample_type & BRANCH_COUNTERS)
    eg_cursor_consume(body, count, 8);
}

static void parse_stack(EgPerfSample *self, EgCursor *body) {
  guint64 size = eg_cursor_read_u64(body);
  EgCursor copy = eg_cursor_read_slice(body, size);
  guint64 n_valid = size ? eg_cursor_read_u64(body) : 0;
  self->stack = eg_cursor_read_slice(&copy, MIN(n_valid, eg_cursor_get_remaining(&copy)));
  self->is_stack_full = n_valid >= size;
}

/* The outer sample belongs to the thread that was switched out, not to the one that waited. */
static bool parse_embedded(EgPerfSample *self, EgCursor raw) {
  self->pid = (gint32)eg_cursor_read_u32(&raw);
  self->tid = (gint32)eg_cursor_read_u32(&raw);
  self->period = eg_cursor_read_u64(&raw);
  self->call_chain = take_items(&raw, eg_cursor_read_u64(&raw), 8);
  self->cpu_mode = PERF_RECORD_MISC_USER;
  self->ip = self->register_abi = self->n_counters = 0;
  self->branches = eg_make_cursor(raw.at, 0, raw.swapped);
  return !raw.overrun;
}

bool eg_perf_sample_parse(EgPerfSample *self, const EgPerfRecord *record, const EgPerfEvent *event) {
  EgCursor body = record->body;
  guint64 fields = event->sample_type;
  self->event = event;
  self->cpu_mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
  self->n_counters = 0;
  self->call_chain = self->branches = self->registers = self->stack =
      eg_make_cursor(body.at, 0, body.swapped);
  self->is_stack_full = false;

  eg_cursor_consume(&body, !!(fields & PERF_SAMPLE_IDENTIFIER), 8);
  self->ip = fields & PERF_SAMPLE_IP ? eg_cursor_read_u64(&body) : 0;
  self->pid = fields & PERF_SAMPLE_TID ? (gint32)eg_cursor_read_u32(&body) : -1;
  self->tid = fields & PERF_SAMPLE_TID ? (gint32)eg_cursor_read_u32(&body) : -1;
  self->time = fields & PERF_SAMPLE_TIME ? eg_cursor_read_u64(&body) : 0;
  eg_cursor_consume(
      &body,
      count_bits(fields & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)), 8);
  self->period = fields & PERF_SAMPLE_PERIOD ? eg_cursor_read_u64(&body) : MAX(event->period, 1);
  if (fields & PERF_SAMPLE_READ)
    parse_counters(self, &body);
  if (fields & PERF_SAMPLE_CALLCHAIN)
    self->call_chain = take_items(&body, eg_cursor_read_u64(&body), 8);
  EgCursor raw = take_items(&body, fields & PERF_SAMPLE_RAW ? eg_cursor_read_u32(&body) : 0, 1);
  if (fields & PERF_SAMPLE_BRANCH_STACK)
    parse_branches(self, &body);
  self->register_abi = fields & PERF_SAMPLE_REGS_USER ? eg_cursor_read_u64(&body) : 0;
  if (self->register_abi)
    self->registers = take_items(&body, count_bits(event->user_registers), 8);
  if (fields & PERF_SAMPLE_STACK_USER)
    parse_stack(self, &body);
  return !body.overrun && (!event->embeds_sample || parse_embedded(self, raw));
}
