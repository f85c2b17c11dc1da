/* pprof's protocol buffer: each value type is an event, and labels name threads. */

#include "base/error.h"
#include "base/limits.h"
#include "loader/common/node-stacks.h"
#include "loader/pprof/locations.h"

#include <glib/gi18n.h>
#include <stdckdint.h>

typedef struct {
  guint32 event;
  guint64 factor;
  guint32 count_index; /* the index of the value that holds the sample count, or EG_INVALID_INDEX */
} ValueType;

/* The decoded form of one label set. */
typedef struct {
  guint32 thread;
  guint32 root; /* the location with the thread's name, or EG_INVALID_INDEX */
  guint64 time;
} SampleLabels;

typedef struct {
  EgImport import;
  const EgPprofTables *tables;
  EgPprofLocations *locations;
  ValueType *sample_types;
  EgInterner *thread_keys;
  EgIdMap roots; /* by the thread's name */
  GArray *stack_buffer;
} Reader;

static bool is_in_word_list(const char *word, const char *words) {
  g_autofree char *padded_word = g_strconcat(" ", word, " ", NULL);
  return strstr(words, padded_word) != NULL;
}

static void add_event(Reader *self, guint index) {
  static const struct {
    const char *names;
    EgUnit unit;
    guint64 factor;
  } units[] = {
      {" nanoseconds nanosecond ns ", EG_UNIT_NANOSECONDS, 1},
      {" microseconds microsecond us ", EG_UNIT_NANOSECONDS, 1000},
      {" milliseconds millisecond ms ", EG_UNIT_NANOSECONDS, 1000000},
      {" seconds second s ", EG_UNIT_NANOSECONDS, 1000000000},
      {" bytes byte ", EG_UNIT_BYTES, 1},
      {" kilobytes kb ", EG_UNIT_BYTES, 1 << 10},
      {" megabytes mb ", EG_UNIT_BYTES, 1 << 20},
  };
  const Pprof__ValueType *message = self->tables->sample_types->pdata[index];
  const char *name = eg_pprof_tables_get_string(self->tables, message->name);
  g_autofree char *unit_name = g_ascii_strdown(eg_pprof_tables_get_string(self->tables, message->unit), -1);
  EgUnit unit = is_in_word_list(name, " samples sample ") || !*name ? EG_UNIT_SAMPLES : EG_UNIT_EVENTS;
  ValueType *value_type = &self->sample_types[index];
  value_type->factor = 1;
  for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
    if (is_in_word_list(unit_name, units[i].names)) {
      unit = units[i].unit;
      value_type->factor = units[i].factor;
    }
  }
  value_type->event = eg_builder_add_event(self->import.builder, *name ? name : "samples", unit);
  guint64 decimals; /* the pprof exporter writes the unit `1e-N` for fractional counts */
  if (g_str_has_prefix(unit_name, "1e-") &&
      g_ascii_string_to_unsigned(unit_name + 3, 10, 1, 19, &decimals, NULL))
    eg_builder_set_decimals(self->import.builder, value_type->event, (guint)decimals);
}

/* pprof cannot represent a comparison, so export/pprof.c writes one as two sample types with these names. */
static bool is_exported_diff(const EgProfile *profile) {
  const EgEvent *events = profile->events;
  return profile->n_events == 2 && g_str_equal(events[EG_EVENT_BEFORE].name, "before") &&
         g_str_equal(events[EG_EVENT_AFTER].name, "after") && events[0].unit == events[1].unit &&
         events[0].decimals == events[1].decimals;
}

/* The default sample type becomes event 0, as views expect. A sample count applies to the values after it. */
static void add_events(Reader *self) {
  const GPtrArray *messages = self->tables->sample_types;
  guint default_index = messages->len - 1;
  for (guint i = 0; self->tables->default_sample_type && i < messages->len; i++)
    if (g_str_equal(eg_pprof_tables_get_string(self->tables, ((Pprof__ValueType *)messages->pdata[i])->name),
                    eg_pprof_tables_get_string(self->tables, self->tables->default_sample_type)))
      default_index = i;
  add_event(self, default_index);
  guint32 count_index = EG_INVALID_INDEX;
  for (guint i = 0; i < messages->len; i++) {
    if (i != default_index)
      add_event(self, i);
    const EgEvent *event =
        &eg_builder_peek_profile(self->import.builder)->events[self->sample_types[i].event];
    if (event->unit == EG_UNIT_SAMPLES)
      count_index = event->decimals == 0 ? i : EG_INVALID_INDEX;
    self->sample_types[i].count_index = count_index;
    if (count_index == EG_INVALID_INDEX)
      eg_builder_mark_event_uncounted(self->import.builder, self->sample_types[i].event);
  }
  if (is_exported_diff(eg_builder_peek_profile(self->import.builder)))
    eg_builder_set_diff(self->import.builder, (EgDiffInfo){0});
}

static SampleLabels read_labels(Reader *self, guint32 set) {
  gsize size;
  const char *bytes = eg_interner_get(self->tables->label_sets, set, &size);
  struct {
    const char *name;
    gint64 pid, tid;
  } thread = {0};
  SampleLabels labels = {EG_INVALID_INDEX, EG_INVALID_INDEX};
  for (gsize offset = 0; offset < size; offset += sizeof(EgPprofLabel)) {
    EgPprofLabel label;
    memcpy(&label, bytes + offset, sizeof label);
    g_autofree char *key =
        g_strdelimit(g_ascii_strdown(eg_pprof_tables_get_string(self->tables, label.key), -1), " .-", '_');
    const char *text = eg_pprof_tables_get_string(self->tables, label.text);
    gint64 number = *text ? g_ascii_strtoll(text, NULL, 10) : label.number;
    if (*text && (is_in_word_list(key, " thread thread_name threadname thread_comm ") ||
                  (is_in_word_list(key, " comm ") && !thread.name)))
      thread.name = eg_builder_intern_string(self->import.builder, text);
    else if (is_in_word_list(key, " tid thread thread_id threadid "))
      thread.tid = number;
    else if (is_in_word_list(key, " pid process_id process_pid "))
      thread.pid = number;
    else if (is_in_word_list(key, " timestamp_ns end_timestamp_ns "))
      labels.time = (guint64)number;
  }
  if (!thread.name && !thread.pid && !thread.tid)
    return labels;
  const EgProfile *profile = eg_builder_peek_profile(self->import.builder);
  labels.thread = eg_interner_add(self->thread_keys, &thread, sizeof thread);
  if (labels.thread == profile->n_threads)
    eg_import_add_thread(&self->import, thread.name, (gint32)thread.pid, (gint32)thread.tid);
  if (thread.name && (labels.root = eg_id_map_intern(&self->roots, 0, (gsize)thread.name,
                                                     profile->n_locations)) == profile->n_locations)
    eg_builder_add_label(self->import.builder, thread.name, EG_CODE_COMMAND, EG_INVALID_INDEX);
  return labels;
}

static bool describe_node(gpointer data, guint32 index, EgStack *description, GError **error) {
  Reader *self = data;
  const EgPprofNode *node = &g_array_index(self->tables->nodes, EgPprofNode, index);
  description->parent = node->parent;
  return eg_pprof_locations_find(self->locations, node->location_id, &description->location, error);
}

static guint32 prepend_root(Reader *self, guint32 root, guint32 stack) {
  g_array_set_size(self->stack_buffer, 0);
  for (const EgStack *stacks = eg_builder_peek_profile(self->import.builder)->stacks; stack != 0;
       stack = stacks[stack].parent)
    g_array_append_val(self->stack_buffer, stacks[stack].location);
  stack = eg_builder_extend_stack(self->import.builder, 0, root);
  for (guint i = self->stack_buffer->len; i-- > 0;)
    stack =
        eg_builder_extend_stack(self->import.builder, stack, g_array_index(self->stack_buffer, guint32, i));
  return stack;
}

/* Adds one sample for each nonzero value, but increments the sample counts only once. */
static bool add_values(Reader *self, EgSample sample, const gint64 *values, GError **error) {
  const EgProfile *profile = eg_builder_peek_profile(self->import.builder);
  guint64 thread_sample_count =
      sample.thread == EG_INVALID_INDEX ? 0 : profile->threads[sample.thread].n_samples;
  guint64 n_samples = 0;
  for (gsize i = 0; i < self->tables->n_values; i++) {
    const ValueType *value_type = &self->sample_types[i];
    if (values[i] < 0)
      return eg_set_negative_weight_error(error);
    if (ckd_mul(&sample.weight, (guint64)values[i], value_type->factor))
      return eg_set_weight_overflow_error(error);
    gint64 count = value_type->count_index == EG_INVALID_INDEX ? 0 : values[value_type->count_index];
    n_samples += value_type->count_index == i ? (guint64)count : 0;
    sample.event = value_type->event;
    sample.repeats = (guint32)CLAMP(count - 1, 0, G_MAXINT32);
    if (sample.weight > 0)
      eg_import_add_sample(&self->import, sample);
  }
  eg_builder_add_recorded_count(self->import.builder, n_samples);
  if (sample.thread != EG_INVALID_INDEX)
    eg_builder_set_thread_sample_count(self->import.builder, sample.thread,
                                       thread_sample_count + MAX(n_samples, 1));
  return eg_builder_check_limits(self->import.builder, error);
}

static bool add_rows(Reader *self, GError **error) {
  const EgPprofTables *tables = self->tables;
  guint32 n_label_sets = eg_interner_get_count(tables->label_sets);
  g_autofree SampleLabels *label_sets = g_new(SampleLabels, n_label_sets);
  for (guint32 i = 0; i < n_label_sets; i++)
    label_sets[i] = read_labels(self, i);
  g_auto(EgNodeStacks) stacks = {self->import.builder, tables->nodes->len, describe_node, self};
  for (guint i = 0; i < tables->rows->len; i++) {
    const EgPprofRow *row = &g_array_index(tables->rows, EgPprofRow, i);
    const SampleLabels *labels = &label_sets[row->labels];
    EgSample sample = {.time = labels->time, .thread = labels->thread};
    if (!eg_node_stacks_find(&stacks, row->node, &sample.stack, error))
      return false;
    if (labels->root != EG_INVALID_INDEX)
      sample.stack = prepend_root(self, labels->root, sample.stack);
    if (!add_values(self, sample, &g_array_index(tables->values, gint64, i * tables->n_values), error))
      return false;
  }
  return true;
}

static bool read_pprof(const EgReaderContext *context, GError **error) {
  g_auto(EgPprofTables) tables;
  if (!eg_pprof_tables_read(&tables, context->input, context->progress, error))
    return false;
  /* The string table usually comes last, so a truncated file is unusable. */
  if (eg_input_is_truncated(context->input) || tables.string_table->len == 0)
    return eg_set_error(error, EG_ERROR_CORRUPT, _("The file is cut short before the end of its names."));
  if (tables.sample_types->len == 0 || (tables.rows->len > 0 && tables.n_values != tables.sample_types->len))
    return eg_set_error(error, EG_ERROR_CORRUPT,
                        _("The file is damaged: its samples have %u values, of %u types."),
                        (guint)tables.n_values, tables.sample_types->len);

  g_autofree ValueType *sample_types = g_new(ValueType, tables.sample_types->len);
  g_autoptr(EgInterner) thread_keys = eg_interner_new();
  g_autoptr(GArray) stack_buffer = g_array_new(false, false, sizeof(guint32));
  Reader self = {.tables = &tables,
                 .sample_types = sample_types,
                 .thread_keys = thread_keys,
                 .stack_buffer = stack_buffer};
  eg_import_init(&self.import, context);
  eg_id_map_init(&self.roots);
  self.locations = eg_pprof_locations_new(&self.import, &tables);
  add_events(&self);
  bool is_read = add_rows(&self, error) && eg_import_finish(&self.import, error);
  eg_pprof_locations_free(self.locations);
  eg_id_map_clear(&self.roots);
  eg_import_clear(&self.import);
  return is_read;
}

const EgFormat eg_pprof_format = {"pprof", eg_pprof_probe, read_pprof};
