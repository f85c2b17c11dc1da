/* The perf.data reader, which connects the modules of this directory. */

#include "base/error.h"
#include "describe/cause-text.h"
#include "loader/common/format.h"
#include "loader/perf/header.h"
#include "loader/perf/ordered-events.h"
#include "loader/perf/sample-processor.h"

#include <glib/gi18n.h>

constexpr int RECORDS_PER_ITERATION = 256;
constexpr int LOST_TO_FILTER = 1 << 15;

typedef struct {
  EgPerfStream stream;
  guint64 time; /* the timestamp of the last record read */
  bool is_finished;
} Source;

typedef struct {
  const EgReaderContext *context;
  EgSymbolSearchContext search;
  EgPerfHardware hardware;
  EgPerfEvents events;
  EgPerfHeader header;
  EgModuleTable *module_table;
  EgMachine *machine;
  EgStackWalker *walker;
  EgOffCpuTracker *off_cpu_tracker;
  EgSampleProcessor *sample_processor;
  EgOrderedEvents *ordered_events;
  GArray *sources;
  GPtrArray *data_files;

  guint64 n_corrupt; /* counted by on_record(), as `n_implausible` is by the reading thread */
  guint64 n_implausible;
  gint is_limit_exceeded; /* atomic */
  guint64 n_lost_records;
  guint64 n_lost_samples;
  bool has_hardware_trace;
} Reader;

/* Returns false if `record` is corrupt. */
static bool apply_record(const Reader *self, const EgPerfRecord *record, const EgPerfEvent *event) {
  if (record->type == PERF_RECORD_SAMPLE)
    return eg_sample_processor_add(self->sample_processor, record, event);
  if (record->type == EG_RECORD_CALLCHAIN_DEFERRED)
    return eg_sample_processor_add_deferred_chain(self->sample_processor, record, event);
  return (!eg_machine_handles_record_type(record->type) ||
          eg_machine_process_record(self->machine, record)) &&
         (!eg_off_cpu_tracker_handles_record_type(self->off_cpu_tracker, record->type) ||
          eg_off_cpu_tracker_process_record(self->off_cpu_tracker, record, event));
}

static void on_record(const EgPerfRecord *record, const EgPerfEvent *event, gpointer data) {
  Reader *self = data;
  if (G_UNLIKELY(!apply_record(self, record, event)))
    self->n_corrupt++;
  if (G_UNLIKELY(!eg_builder_check_limits(self->context->builder, NULL)))
    g_atomic_int_set(&self->is_limit_exceeded, true);
}

static void clear_source(gpointer source) {
  eg_perf_stream_clear(&((Source *)source)->stream);
}

static void init_reader(Reader *self, const EgReaderContext *context) {
  *self = (Reader){.context = context};
  self->search = eg_reader_context_get_search_context(context);
  eg_perf_events_init(&self->events, context->builder);
  self->module_table = eg_module_table_new(context->builder, &self->search);
  self->header = (EgPerfHeader){.events = &self->events,
                                .module_table = self->module_table,
                                .search = &self->search,
                                .hardware = &self->hardware};
  self->machine = eg_machine_new(context->builder, self->module_table);
  self->walker = eg_stack_walker_new(context->builder, self->module_table, self->machine, &self->hardware);
  self->off_cpu_tracker = eg_off_cpu_tracker_new(&self->events, self->machine);
  self->sample_processor =
      eg_sample_processor_new(&self->events, self->machine, self->walker, self->off_cpu_tracker);
  self->ordered_events = eg_ordered_events_new(&self->events, on_record, self);
  self->data_files = g_ptr_array_new_with_free_func((GDestroyNotify)eg_input_free);
  self->sources = g_array_new(false, false, sizeof(Source));
  g_array_set_clear_func(self->sources, clear_source);
}

static void clear_reader(Reader *self) {
  eg_ordered_events_free(self->ordered_events);
  g_array_unref(self->sources);
  g_ptr_array_unref(self->data_files);
  eg_sample_processor_free(self->sample_processor);
  eg_off_cpu_tracker_free(self->off_cpu_tracker);
  eg_stack_walker_free(self->walker);
  eg_machine_free(self->machine);
  eg_module_table_free(self->module_table);
  eg_perf_header_clear(&self->header);
  eg_perf_events_clear(&self->events);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, clear_reader)

/* One more than the highest N of the files data.N, which perf numbers from 0. */
static guint count_data_files(const char *directory) {
  g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
  guint count = 0;
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    guint64 number;
    if (g_str_has_prefix(name, "data.") &&
        g_ascii_string_to_unsigned(name + strlen("data."), 10, 0, G_MAXUINT16, &number, NULL))
      count = MAX(count, (guint)number + 1);
  }
  return count;
}

static bool open_data_files(Reader *self, bool swapped, GError **error) {
  g_autofree char *directory = self->context->path ? g_path_get_dirname(self->context->path) : NULL;
  guint count = directory ? count_data_files(directory) : 0;
  for (guint i = 0; i < count; i++) {
    g_autofree char *path = g_strdup_printf("%s/data.%u", directory, i);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
      self->header.parse_error = (EgCause){EG_CAUSE_DATA_FILE_MISSING, .number = i};
      continue;
    }
    EgInput *input = eg_input_open(path, self->context->progress->cancellable, error);
    if (!input) {
      g_prefix_error(error, "data.%u: ", i);
      return false;
    }
    g_ptr_array_add(self->data_files, input);
    g_array_append_vals(self->sources,
                        &(Source){.stream = {.input = input, .end = G_MAXUINT64, .swapped = swapped}}, 1);
  }
  if (count == 0)
    self->header.parse_error = (EgCause){EG_CAUSE_ALL_DATA_FILES_MISSING};
  eg_ordered_events_set_file_count(self->ordered_events, self->data_files->len);
  return true;
}

static bool open_sources(Reader *self, GError **error) {
  Source first = {.stream.input = self->context->input};
  if (!eg_perf_header_read(&self->header, &first.stream, error))
    return false;
  g_array_append_val(self->sources, first);
  return !self->header.has_data_files || open_data_files(self, first.stream.swapped, error);
}

static void add_lost_count(guint64 *total, EgCursor body, guint n_words_before) {
  eg_cursor_consume(&body, n_words_before, 8);
  guint64 count = eg_cursor_read_u64(&body);
  *total += MIN(count, G_MAXUINT32);
}

static bool handle_record(Reader *self, const EgPerfRecord *record, GBytes *window, GError **error) {
  guint32 type = record->type;
  if (type == PERF_RECORD_SAMPLE || type == EG_RECORD_CALLCHAIN_DEFERRED ||
      eg_machine_handles_record_type(type) ||
      eg_off_cpu_tracker_handles_record_type(self->off_cpu_tracker, type))
    eg_ordered_events_add(self->ordered_events, record, window);
  else if (type == EG_RECORD_FINISHED_ROUND && self->sources->len == 1)
    eg_ordered_events_finish_round(self->ordered_events);
  else if (type == PERF_RECORD_LOST)
    add_lost_count(&self->n_lost_records, record->body, 1);
  else if (type == PERF_RECORD_LOST_SAMPLES && !(record->misc & LOST_TO_FILTER))
    add_lost_count(&self->n_lost_samples, record->body, 0);
  else if (type == EG_RECORD_AUXTRACE)
    self->has_hardware_trace = true;
  else if (type == 0 || type >= EG_RECORD_IMPLAUSIBLE)
    self->n_implausible++;
  else if (type >= EG_RECORD_ATTR && type != EG_RECORD_FINISHED_ROUND) {
    eg_ordered_events_wait_for_batch(self->ordered_events);
    return eg_perf_header_process_record(&self->header, record, error);
  }
  return true;
}

/* The files of a directory are read interleaved by time, which keeps the queue small. */
static Source *find_oldest_source(Reader *self) {
  Source *oldest = NULL;
  for (guint i = 0; i < self->sources->len; i++) {
    Source *source = &g_array_index(self->sources, Source, i);
    if (!source->is_finished && (!oldest || source->time < oldest->time))
      oldest = source;
  }
  return oldest;
}

static bool read_records(Reader *self, GError **error) {
  const EgProgress *progress = self->context->progress;
  const char *stage = _("Reading samples…");
  for (Source *source; !g_atomic_int_get(&self->is_limit_exceeded) && (source = find_oldest_source(self));) {
    eg_progress_report(progress, stage, eg_input_get_progress(source->stream.input));
    for (guint i = 0; i < RECORDS_PER_ITERATION && !source->is_finished; i++) {
      EgPerfRecord record;
      GBytes *window = eg_perf_stream_read_next(&source->stream, &record);
      source->is_finished = !window;
      if (window ? !handle_record(self, &record, window, error)
                 : !eg_perf_stream_check_error(&source->stream, error))
        return false;
    }
    source->time = eg_ordered_events_get_last_time(self->ordered_events);
    if (g_cancellable_set_error_if_cancelled(progress->cancellable, error))
      return false;
  }
  eg_ordered_events_flush(self->ordered_events);
  self->n_corrupt += self->n_implausible;
  return eg_builder_check_limits(self->context->builder, error);
}

static EgCause find_parse_error(const Reader *self) {
  for (guint i = 0; i < self->sources->len; i++) {
    const EgPerfStream *stream = &g_array_index(self->sources, Source, i).stream;
    if (stream->parse_error.code && (stream->end != G_MAXUINT64 || !self->header.parse_error.code))
      return stream->parse_error;
  }
  return self->header.parse_error;
}

static void add_diagnostics(const Reader *self) {
  EgBuilder *builder = self->context->builder;
  /* The two kinds of record can report the same loss. */
  guint64 n_lost = MAX(self->n_lost_records, self->n_lost_samples);
  if (find_parse_error(self).code)
    eg_builder_add_diagnostic(
        builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_FILE_TRUNCATED, .cause = find_parse_error(self)});
  if (self->n_corrupt > 0)
    eg_builder_add_diagnostic(
        builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_UNREADABLE_RECORDS, .count = self->n_corrupt});
  if (n_lost > 0)
    eg_builder_add_diagnostic(builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_LOST_SAMPLES, .count = n_lost});
  if (self->has_hardware_trace)
    eg_builder_add_diagnostic(builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_HARDWARE_TRACE});
}

static bool set_no_samples_error(const Reader *self, GError **error) {
  g_autofree char *cause = eg_cause_describe((EgCause[]){find_parse_error(self)});
  if (cause)
    return eg_set_error(error, EG_ERROR_CORRUPT, _("The recording contains no complete sample: %s."), cause);
  if (self->n_corrupt > 0)
    return eg_set_error(error, EG_ERROR_CORRUPT,
                        _("The recording is damaged: none of its samples can be read."));
  if (self->has_hardware_trace)
    return eg_set_error(
        error, EG_ERROR_UNRECOGNIZED,
        _("The recording holds only a processor trace. Turn that into samples with “perf inject --itrace”."));
  return eg_set_error(error, EG_ERROR_CORRUPT,
                      _("The recording holds no samples. Record for longer, or at a higher frequency (-F)."));
}

static bool read_perf(const EgReaderContext *context, GError **error) {
  g_auto(Reader) self;
  init_reader(&self, context);
  if (!open_sources(&self, error) || !read_records(&self, error))
    return false;
  if (eg_builder_peek_profile(context->builder)->metadata.n_recorded == 0)
    return set_no_samples_error(&self, error);
  eg_builder_set_architecture(context->builder, self.hardware.architecture);
  eg_perf_events_finish(&self.events);
  eg_sample_processor_finish(self.sample_processor);
  eg_off_cpu_tracker_finish(self.off_cpu_tracker);
  add_diagnostics(&self);
  return eg_module_table_symbolize(self.module_table, error);
}

const EgFormat eg_perf_format = {"perf.data", eg_perf_has_magic, read_perf};
