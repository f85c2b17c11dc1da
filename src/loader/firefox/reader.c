/* The Firefox Profiler's JSON: the processed form, which samply writes too, and Gecko's own. */

#include "base/error.h"
#include "loader/common/node-stacks.h"
#include "loader/firefox/frames.h"

#include <glib/gi18n.h>
#include <math.h>

constexpr int NEWEST_KNOWN_VERSION = 75;
constexpr guint MAX_NESTED_PROCESSES = 16;

/* JSON members come in any order, so threads are buffered until the end of their process. */
typedef struct {
  EgFirefoxTables *shared;
  GPtrArray *threads;
  double start; /* milliseconds */
} Process;

/* The stack table of one thread, or the one that all threads share. */
typedef struct {
  const EgFirefoxTables *tables;
  EgFirefoxFrames *frames;
  EgNodeStacks stacks;
} StackTable;

static guint32 get_parent_row(const EgFirefoxTables *tables, guint32 row) {
  if (!tables->columns[EG_FIREFOX_STACK_PREFIX_OFFSET])
    return eg_firefox_tables_get_index(tables, EG_FIREFOX_STACK_PREFIX, row);
  guint32 offset = eg_firefox_tables_get_index(tables, EG_FIREFOX_STACK_PREFIX_OFFSET, row);
  return offset == 0 ? EG_INVALID_INDEX : offset <= row ? row - offset : EG_INVALID_INDEX - 1;
}

static bool describe_node(gpointer data, guint32 row, EgStack *description, GError **error) {
  StackTable *self = data;
  description->parent = get_parent_row(self->tables, row);
  return eg_firefox_frames_get_location(
      self->frames, eg_firefox_tables_get_index(self->tables, EG_FIREFOX_STACK_FRAME, row), false,
      &description->location, error);
}

static void stack_table_clear(StackTable *self) {
  g_clear_pointer(&self->frames, eg_firefox_frames_free);
  eg_node_stacks_clear(&self->stacks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StackTable, stack_table_clear)

/* Successive format versions moved the libraries, the strings and then the other tables from threads to the
 * process. */
static void select_tables(StackTable *self, EgImport *import, const EgFirefoxTables *thread,
                          const EgFirefoxTables *shared) {
  const EgFirefoxTables *tables = thread->columns[EG_FIREFOX_STACK_FRAME] ? thread : shared;
  if (tables == self->tables)
    return;
  stack_table_clear(self);
  *self = (StackTable){
      tables,
      eg_firefox_frames_new(import, tables, tables->strings ? tables : shared,
                            tables->libraries ? tables->libraries : shared->libraries),
      {import->builder, eg_firefox_tables_get_length(tables, EG_FIREFOX_STACK_FRAME), describe_node, self}};
}

static bool find_stack(StackTable *self, guint32 row, guint32 *stack, GError **error) {
  if (row >= self->stacks.n_nodes)
    return eg_node_stacks_find(&self->stacks, row, stack, error);
  guint32 leaf;
  if (!eg_node_stacks_find(&self->stacks, get_parent_row(self->tables, row), stack, error) ||
      !eg_firefox_frames_get_location(self->frames,
                                      eg_firefox_tables_get_index(self->tables, EG_FIREFOX_STACK_FRAME, row),
                                      true, &leaf, error))
    return false;
  *stack = eg_builder_extend_stack(self->stacks.builder, *stack, leaf);
  return true;
}

static guint32 intern_event(EgImport *import, const EgFirefoxTables *thread, double *factor) {
  bool is_time = g_strcmp0(thread->weight_type, "tracing-ms") == 0;
  *factor = is_time ? 1e6 : 1;
  if (!is_time && g_strcmp0(thread->weight_type, "bytes") != 0)
    return eg_import_intern_event(import, "samples", EG_UNIT_SAMPLES);
  guint32 event = eg_import_intern_event(import, is_time ? "time" : "bytes",
                                         is_time ? EG_UNIT_NANOSECONDS : EG_UNIT_BYTES);
  eg_builder_mark_event_uncounted(import->builder, event);
  return event;
}

static bool add_thread(EgImport *import, const Process *process, const EgFirefoxTables *thread,
                       StackTable *stacks, GError **error) {
  select_tables(stacks, import, thread, process->shared);
  bool uses_process_name = thread->process_name && (!thread->name || g_str_equal(thread->name, "GeckoMain"));
  double factor;
  EgSample sample = {.event = intern_event(import, thread, &factor),
                     .thread =
                         eg_import_add_thread(import, uses_process_name ? thread->process_name : thread->name,
                                              thread->pid, thread->tid)};
  guint64 start = eg_import_convert_timestamp(1e6 * process->start);
  double time = 0;
  for (guint32 i = 0; i < eg_firefox_tables_get_length(thread, EG_FIREFOX_SAMPLE_STACK); i++) {
    time = thread->columns[EG_FIREFOX_SAMPLE_TIME]
               ? eg_firefox_tables_get_number(thread, EG_FIREFOX_SAMPLE_TIME, i)
               : time + eg_firefox_tables_get_number(thread, EG_FIREFOX_SAMPLE_TIME_DELTA, i);
    double weight = eg_firefox_tables_get_number(thread, EG_FIREFOX_SAMPLE_WEIGHT, i);
    sample.time = isnan(time) ? 0 : start + eg_import_convert_timestamp(1e6 * time);
    if (!find_stack(stacks, eg_firefox_tables_get_index(thread, EG_FIREFOX_SAMPLE_STACK, i), &sample.stack,
                    error) ||
        !eg_import_add_weighted_sample(import, sample, isnan(weight) ? factor : factor * weight, error))
      return false;
  }
  return true;
}

static void read_meta(EgImport *import, Process *process, EgJson *json) {
  while (eg_json_read_next_member(json))
    if (eg_json_key_equals(json, "startTime"))
      process->start = eg_json_read_number(json, 0);
    else if (eg_json_key_equals(json, "preprocessedProfileVersion") &&
             eg_json_read_integer(json, 0) > NEWEST_KNOWN_VERSION)
      eg_builder_add_diagnostic(import->builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_NEWER_FORMAT});
}

static bool read_tables(EgFirefoxTables *tables, EgJson *json, GError **error) {
  while (eg_json_read_next_member(json))
    if (!eg_firefox_tables_read_member(tables, json, error))
      return false;
  return true;
}

static bool read_threads(Process *process, EgJson *json, GError **error) {
  while (eg_json_read_next_item(json)) {
    g_autoptr(EgFirefoxTables) thread = eg_firefox_tables_new();
    if (eg_json_enter_object(json) && !read_tables(thread, json, error))
      return false;
    if (eg_firefox_tables_get_length(thread, EG_FIREFOX_SAMPLE_STACK) > 0)
      g_ptr_array_add(process->threads, g_steal_pointer(&thread));
  }
  return true;
}

/* Gecko nests the profiles of child processes, and Firefox's old performance tool wraps the root in
 * `profile`. */
static bool read_process(EgImport *import, EgJson *json, guint depth, GError **error) {
  if (depth > MAX_NESTED_PROCESSES)
    return eg_set_error(error, EG_ERROR_LIMIT, _("Processes are nested deeper than the limit of %u."),
                        MAX_NESTED_PROCESSES);
  g_autoptr(EgFirefoxTables) shared = eg_firefox_tables_new();
  g_autoptr(GPtrArray) threads = g_ptr_array_new_with_free_func((GDestroyNotify)eg_firefox_tables_free);
  Process process = {shared, threads};
  bool is_read = true;
  while (is_read && eg_json_read_next_member(json))
    if (eg_json_key_equals(json, "meta") && eg_json_enter_object(json))
      read_meta(import, &process, json);
    else if (eg_json_key_equals(json, "shared") && eg_json_enter_object(json))
      is_read = read_tables(shared, json, error);
    else if (eg_json_key_equals(json, "threads") && eg_json_enter_array(json))
      is_read = read_threads(&process, json, error);
    else if (eg_json_key_equals(json, "profile") && eg_json_enter_object(json))
      is_read = read_process(import, json, depth + 1, error);
    else if (eg_json_key_equals(json, "processes") && eg_json_enter_array(json))
      while (is_read && eg_json_read_next_item(json))
        is_read = !eg_json_enter_object(json) || read_process(import, json, depth + 1, error);
    else if (eg_json_key_equals(json, "libs"))
      is_read = eg_firefox_tables_read_member(shared, json, error);

  g_auto(StackTable) stacks = {0};
  for (guint i = 0; is_read && i < threads->len; i++)
    is_read = add_thread(import, &process, threads->pdata[i], &stacks, error);
  return is_read;
}

static bool read_firefox(const EgReaderContext *context, GError **error) {
  g_autoptr(EgJson) json = eg_json_new(context->input, context->progress);
  g_auto(EgImport) import;
  eg_import_init(&import, context);
  GError *read_error = NULL;
  eg_json_enter_object(json);
  read_process(&import, json, 0, &read_error);
  return eg_json_finish_with_error(json, read_error, error) && eg_import_finish(&import, error);
}

static bool probe(const char *prefix, gsize length) {
  static const char *const signatures[][6] = {
      {"meta", "preprocessedProfileVersion", "interval", "stackwalk", "markerSchema", NULL},
      {"libs", "debugName", "breakpadId", NULL},
      {"threads", "frameTable", "stackTable", "stringTable", "stringArray", NULL},
      {"shared", "frameTable", "stackTable", "stringArray", NULL},
      {"counters", "mainThreadIndex", "category", NULL},
      {"profile", "libs", "meta", NULL},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(signatures); i++)
    if (eg_json_prefix_has_nested_member(prefix, length, signatures[i][0], signatures[i] + 1))
      return true;
  /* The old performance tool puts its markers, which can be many, before the profile. */
  return eg_json_prefix_has_member(prefix, length, (const char *const[]){"label", NULL}) &&
         eg_json_prefix_has_member(prefix, length, (const char *const[]){"markers", NULL});
}

const EgFormat eg_firefox_format = {"Firefox Profiler", probe, read_firefox};
