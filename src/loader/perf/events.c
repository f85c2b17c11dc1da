#include "loader/perf/events.h"

#include "base/error.h"
#include "base/limits.h"
#include "loader/common/hybrid-events.h"

#include <glib/gi18n.h>

enum { FLAG_INHERIT = 1, FLAG_FREQUENCY = 10, FLAG_SAMPLE_ID_ALL = 18, FLAG_USE_CLOCKID = 25 };

static void free_event(gpointer event) {
  g_free(((EgPerfEvent *)event)->name);
  g_free(event);
}

void eg_perf_events_init(EgPerfEvents *self, EgBuilder *builder) {
  self->builder = builder;
  self->events = g_ptr_array_new_with_free_func(free_event);
  eg_id_map_init(&self->by_id);
}

void eg_perf_events_clear(EgPerfEvents *self) {
  g_ptr_array_unref(self->events);
  eg_id_map_clear(&self->by_id);
}

/* Big-endian compilers fill a bit field from the top of each byte. */
static bool has_flag(const guint8 flags[8], guint flag, bool swapped) {
  bool is_big_endian = swapped != (G_BYTE_ORDER == G_BIG_ENDIAN);
  return flags[flag / 8] >> (is_big_endian ? 7 - flag % 8 : flag % 8) & 1;
}

/* Older attrs are shorter; the cursor gives zeros for the rest. */
static void parse_attr(EgCursor attr, EgPerfEvent *event) {
  guint8 flags[8];
  event->type = eg_cursor_read_u32(&attr);
  eg_cursor_read_u32(&attr);
  event->config = eg_cursor_read_u64(&attr);
  event->period = eg_cursor_read_u64(&attr);
  event->sample_type = eg_cursor_read_u64(&attr);
  event->read_format = eg_cursor_read_u64(&attr);
  eg_cursor_read_bytes(&attr, flags, sizeof flags);
  eg_cursor_consume(&attr, 3, 8); /* wake-up and breakpoint type, config1, config2 */
  event->branch_sample_type = eg_cursor_read_u64(&attr);
  event->user_registers = eg_cursor_read_u64(&attr);
  eg_cursor_consume(&attr, 5, 4); /* stack size, clock, interrupt registers, watermark */
  event->max_stack = eg_cursor_read_u16(&attr);

  if (has_flag(flags, FLAG_FREQUENCY, attr.swapped))
    event->period = 0;
  event->is_inherited = has_flag(flags, FLAG_INHERIT, attr.swapped);
  event->has_sample_id = has_flag(flags, FLAG_SAMPLE_ID_ALL, attr.swapped);
  event->has_clock = has_flag(flags, FLAG_USE_CLOCKID, attr.swapped);
  event->samples_switches =
      event->type == PERF_TYPE_SOFTWARE && event->config == PERF_COUNT_SW_CONTEXT_SWITCHES;
}

bool eg_perf_events_add(EgPerfEvents *self, EgCursor attr, EgCursor ids, GError **error) {
  if (eg_cursor_get_remaining(&attr) < PERF_ATTR_SIZE_VER0)
    return eg_set_error(error, EG_ERROR_CORRUPT,
                        _("The recording’s event attributes are truncated or corrupt."));
  if (self->events->len == EG_MAX_EVENTS)
    return eg_set_error(error, EG_ERROR_LIMIT, _("The recording has more than the limit of %u events."),
                        EG_MAX_EVENTS);
  EgPerfEvent *event = g_new0(EgPerfEvent, 1);
  event->index = eg_builder_add_event(self->builder, "", EG_UNIT_EVENTS);
  parse_attr(attr, event);
  g_ptr_array_add(self->events, event);
  while (eg_cursor_get_remaining(&ids) >= 8)
    eg_id_map_intern(&self->by_id, 0, eg_cursor_read_u64(&ids), event->index);
  return true;
}

EgPerfEvent *eg_perf_events_find_by_id(const EgPerfEvents *self, guint64 id) {
  guint32 index = id == 0 || self->events->len == 1 ? 0 : eg_id_map_lookup(&self->by_id, 0, id);
  return index < self->events->len ? self->events->pdata[index] : NULL;
}

static gsize count_fields(const EgPerfEvent *event, guint64 fields) {
  return (gsize)__builtin_popcountll(event->sample_type & fields);
}

/* Returns a 64-bit word of a sample, indexed from its start, or of another record's trailer, indexed from its
 * end. */
static guint64 load_record_word(const EgPerfRecord *record, gsize n_before_in_sample,
                                gsize n_after_in_trailer) {
  gsize size = eg_cursor_get_remaining(&record->body);
  gsize offset =
      record->type == PERF_RECORD_SAMPLE ? 8 * n_before_in_sample : size - 8 * (n_after_in_trailer + 1);
  return size >= 8 && offset <= size - 8 ? eg_load_u64(record->body.at + offset, record->body.swapped) : 0;
}

EgPerfEvent *eg_perf_events_find_for_record(const EgPerfEvents *self, const EgPerfRecord *record) {
  EgPerfEvent *first = self->events->len ? self->events->pdata[0] : NULL;
  if (self->events->len <= 1 || (record->type != PERF_RECORD_SAMPLE && !first->has_sample_id))
    return first;
  if (first->sample_type & PERF_SAMPLE_IDENTIFIER)
    return eg_perf_events_find_by_id(self, load_record_word(record, 0, 0));
  if (!(first->sample_type & PERF_SAMPLE_ID))
    return first;
  return eg_perf_events_find_by_id(
      self,
      load_record_word(
          record, count_fields(first, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR),
          count_fields(first, PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)));
}

guint64 eg_perf_record_get_time(const EgPerfRecord *record, const EgPerfEvent *event) {
  if (!event || !event->has_sample_id || !(event->sample_type & PERF_SAMPLE_TIME))
    return 0;
  guint64 time = load_record_word(
      record, count_fields(event, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID),
      count_fields(event, PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER));
  return time == G_MAXUINT64 ? 0 : time;
}

bool eg_perf_record_get_thread(const EgPerfRecord *record, const EgPerfEvent *event, gint32 *pid,
                               gint32 *tid) {
  if (!event || !event->has_sample_id || !(event->sample_type & PERF_SAMPLE_TID))
    return false;
  gsize size = 8 * count_fields(event, PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
                                           PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
  if (eg_cursor_get_remaining(&record->body) < size)
    return false;
  EgCursor trailer = eg_make_cursor(record->body.end - size, size, record->body.swapped);
  *pid = (gint32)eg_cursor_read_u32(&trailer);
  *tid = (gint32)eg_cursor_read_u32(&trailer);
  return true;
}

bool eg_perf_event_has_callers(const EgPerfEvent *event) {
  return (event->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER)) ||
         (event->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK) || event->embeds_sample;
}

/* With or without modifiers and terms, as in `sched:sched_switch/period=1/k`. */
static bool has_event_name(const EgPerfEvent *event, const char *name) {
  return g_str_has_prefix(event->name, name) && strchr(":/", event->name[strlen(name)]);
}

void eg_perf_event_set_name(EgPerfEvent *event, char *name) {
  g_autofree char *unused = name;
  if (event && *name) {
    unused = event->name;
    event->name = name;
    event->samples_switches |= has_event_name(event, "sched:sched_switch");
    event->embeds_sample = has_event_name(event, "offcpu-time") && (event->sample_type & PERF_SAMPLE_RAW);
  }
}

static char *format_default_name(const EgPerfEvent *event) {
  static const char *const hardware[] = {
      "cycles",        "instructions", "cache-references",        "cache-misses",           "branches",
      "branch-misses", "bus-cycles",   "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"};
  static const char *const software[] = {
      "cpu-clock",    "task-clock",   "page-faults",      "context-switches", "cpu-migrations",
      "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"};
  if (event->type == PERF_TYPE_HARDWARE && (guint32)event->config < G_N_ELEMENTS(hardware))
    return g_strdup(hardware[(guint32)event->config]);
  if (event->type == PERF_TYPE_SOFTWARE && event->config < G_N_ELEMENTS(software))
    return g_strdup(software[event->config]);
  if (event->type == PERF_TYPE_TRACEPOINT)
    return g_strdup_printf("tracepoint-%" G_GUINT64_FORMAT, event->config);
  return g_strdup_printf("event-%u-0x%" G_GINT64_MODIFIER "x", event->type, event->config);
}

static EgUnit get_event_unit(const EgPerfEvent *event) {
  if (has_event_name(event, "offcpu-time"))
    return EG_UNIT_NANOSECONDS;
  if (!event->period && !(event->sample_type & (PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ)))
    return EG_UNIT_SAMPLES;
  bool is_clock = event->type == PERF_TYPE_SOFTWARE &&
                  (event->config == PERF_COUNT_SW_CPU_CLOCK || event->config == PERF_COUNT_SW_TASK_CLOCK);
  return is_clock ? EG_UNIT_NANOSECONDS : EG_UNIT_EVENTS;
}

void eg_perf_events_finish(EgPerfEvents *self) {
  for (guint i = 0; i < self->events->len; i++) {
    EgPerfEvent *event = self->events->pdata[i];
    if (!event->name)
      event->name = format_default_name(event);
    eg_builder_set_event_type(self->builder, i, event->name, get_event_unit(event));
  }
  eg_merge_hybrid_events(self->builder);
}
