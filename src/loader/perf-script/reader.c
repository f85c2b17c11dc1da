/* The text that `perf script` prints: for each sample a header, then a line for each frame from the leaf. */

#include "base/error.h"
#include "base/id-map.h"
#include "base/limits.h"
#include "loader/common/hybrid-events.h"
#include "loader/common/line-reader.h"
#include "loader/perf-script/frames.h"
#include "loader/perf-script/syntax.h"

#include <glib/gi18n.h>

typedef struct {
  EgBuilder *builder;
  EgScriptFrames *frames;
  EgScriptLayout layout;
  EgInterner *event_ids;
  EgInterner *command_ids;
  GArray *command_labels;
  EgIdMap thread_ids;
  guint64 n_without_chain[EG_MAX_EVENTS];

  /* The sample that is being read. */
  bool is_open;
  EgScriptHeader header; /* its spans are no longer valid */
  guint32 event;
  guint32 label; /* or EG_INVALID_INDEX */
  bool has_chain;
  bool follows_frame;
  bool frame_had_module;
  EgScriptFrame *chain;
  guint32 *locations;
  guint32 depth;
  gsize chain_capacity, locations_capacity;
} Reader;

static EgUnit get_event_unit(const char *event, bool has_period) {
  if (!has_period)
    return EG_UNIT_SAMPLES;
  return g_regex_match_simple("^(cpu-clock|task-clock|offcpu-time)($|[:/])", event, G_REGEX_RAW, 0)
             ? EG_UNIT_NANOSECONDS
             : EG_UNIT_EVENTS;
}

static bool intern_event(Reader *self, const EgScriptHeader *header, GError **error) {
  self->event = eg_interner_add(self->event_ids, header->event.start ? header->event.start : "",
                                eg_span_get_length(header->event));
  if (self->event < eg_builder_peek_profile(self->builder)->n_events)
    return true;
  if (self->event == EG_MAX_EVENTS)
    return eg_set_error(error, EG_ERROR_LIMIT, _("The recording has more than the limit of %u events."),
                        EG_MAX_EVENTS);
  const char *name = eg_interner_get(self->event_ids, self->event, NULL);
  bool has_period = (header->fields & EG_FIELD_PERIOD) != 0;
  const char *default_name = has_period ? "events" : "samples";
  eg_builder_add_event(self->builder, *name ? name : default_name, get_event_unit(name, has_period));
  return true;
}

static guint32 intern_command_label(Reader *self, EgSpan command) {
  if (eg_span_is_empty(command))
    return EG_INVALID_INDEX;
  guint32 id = eg_interner_add(self->command_ids, command.start, eg_span_get_length(command));
  if (id == self->command_labels->len) {
    const char *name = eg_interner_get(self->command_ids, id, NULL);
    g_array_append_vals(
        self->command_labels,
        &(guint32){eg_builder_add_label(self->builder, name, EG_CODE_COMMAND, EG_INVALID_INDEX)}, 1);
  }
  return g_array_index(self->command_labels, guint32, id);
}

/* A thread is named after its last command. */
static guint32 intern_thread(Reader *self) {
  if (!(self->header.fields & EG_FIELD_THREAD))
    return EG_INVALID_INDEX;
  const EgProfile *profile = eg_builder_peek_profile(self->builder);
  guint32 id = eg_id_map_intern(&self->thread_ids, (guint32)self->header.pid, (guint32)self->header.tid,
                                profile->n_threads);
  if (id == profile->n_threads)
    eg_builder_add_thread(self->builder, self->header.pid, self->header.tid, "thread");
  if (self->label != EG_INVALID_INDEX) {
    const EgFrame *frame = &profile->frames[profile->location_frames[profile->locations[self->label].first]];
    eg_builder_set_thread_name(self->builder, id, eg_frame_get_function(profile, frame)->name);
  }
  return id;
}

static guint32 intern_stack(Reader *self) {
  EG_RESERVE(self->locations, self->locations_capacity, (gsize)self->depth + 1);
  guint32 depth = 0;
  if (self->label != EG_INVALID_INDEX) {
    self->locations[depth++] = self->label;
  } else if (self->depth == 0) {
    self->locations[depth++] = eg_builder_get_no_stack_location(self->builder);
  }
  eg_script_frames_get_locations(self->frames, self->chain, self->depth, self->locations + depth);
  return eg_builder_intern_stack(self->builder, self->locations, depth + self->depth);
}

static bool close_sample(Reader *self, GError **error) {
  if (!self->is_open)
    return true;
  const EgProfile *profile = eg_builder_peek_profile(self->builder);
  bool is_weighted = profile->events[self->event].unit != EG_UNIT_SAMPLES;
  EgSample sample = {.time = self->header.fields & EG_FIELD_TIME ? self->header.time : 0,
                     .weight = is_weighted && self->header.fields & EG_FIELD_PERIOD ? self->header.period : 1,
                     .stack = intern_stack(self),
                     .thread = intern_thread(self),
                     .event = self->event};
  eg_builder_add_sample(self->builder, &sample);
  eg_builder_add_recorded_count(self->builder, 1);
  self->n_without_chain[self->event] += !self->has_chain && (self->depth > 0 || !self->layout.has_chains);
  self->is_open = false;
  return eg_builder_check_limits(self->builder, error);
}

static void push_frame(Reader *self, EgSpan text) {
  EG_RESERVE(self->chain, self->chain_capacity, (gsize)self->depth + 1);
  self->chain[self->depth++] =
      (EgScriptFrame){eg_script_frames_add_text(self->frames, text), EG_INVALID_INDEX};
  self->follows_frame = true;
  self->frame_had_module = text.end[-1] == ')';
}

static bool open_sample(Reader *self, const EgScriptHeader *header, GError **error) {
  if (!close_sample(self, error) || !intern_event(self, header, error))
    return false;
  self->is_open = true;
  self->header = *header;
  self->label = intern_command_label(self, header->command);
  self->has_chain = false;
  self->depth = 0;
  if (!eg_span_is_empty(header->frame))
    push_frame(self, header->frame);
  return true;
}

/* Only `--show-lost-events` adds records that matter. */
static void read_record(Reader *self, EgSpan record) {
  guint64 count;
  if (eg_span_starts_with(record, "LOST") && eg_span_strip_number(&record, "lost ", 10, &count))
    eg_builder_add_diagnostic(
        self->builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_LOST_SAMPLES, .count = MIN(count, G_MAXUINT32)});
}

static EgReadResult read_frame(Reader *self, const EgLine *line, GError **error) {
  if (!self->is_open && self->layout.has_headers)
    return EG_READ_UNREADABLE;
  bool is_standalone = !self->layout.has_headers && !self->layout.has_chains;
  if ((!self->is_open || is_standalone) && !open_sample(self, &(EgScriptHeader){0}, error))
    return EG_READ_FAILED;
  if (!self->has_chain) /* The apparent frame in the header was a data address. */
    self->depth = 0;
  self->has_chain = !is_standalone;
  if (!eg_check_depth((guint64)self->depth + 1, line, error))
    return EG_READ_FAILED;
  push_frame(self, eg_line_get_span(line));
  return EG_READ_OK;
}

static void read_comment(Reader *self, EgSpan line) {
  if (eg_span_consume_prefix(&line, "# arch : ")) {
    g_autofree char *architecture = eg_span_dup(line);
    eg_builder_set_architecture(self->builder, architecture);
  }
}

/* Pasted text lacks its last newline too, so a frame must also lack the module that the one before had. */
static bool is_truncated_line(const Reader *self, const EgLine *line, EgScriptLineKind kind) {
  return !line->is_ended && (kind == EG_SCRIPT_FRAME || kind == EG_SCRIPT_HEADER) && self->frame_had_module &&
         line->text[line->length - 1] != ')';
}

static EgReadResult read_line(gpointer reader, EgLine *line, GError **error) {
  Reader *self = reader;
  EgSpan text = eg_line_get_span(line);
  EgScriptHeader header;
  EgScriptLineKind kind = eg_script_classify_line(&self->layout, text, self->follows_frame, &header);
  self->follows_frame = false;
  if (is_truncated_line(self, line, kind)) {
    self->is_open &= kind != EG_SCRIPT_FRAME;
    eg_builder_add_diagnostic(self->builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_FILE_TRUNCATED,
                                                             .cause.code = EG_CAUSE_LAST_LINE_TRUNCATED});
    return EG_READ_OK;
  }
  bool is_read = true;
  switch (kind) {
  case EG_SCRIPT_FRAME:
    return read_frame(self, line, error);
  case EG_SCRIPT_UNKNOWN:
    return EG_READ_UNREADABLE;
  case EG_SCRIPT_SOURCE_LINE:
    self->chain[self->depth - 1].source_line = eg_script_frames_add_source_line(self->frames, text);
    self->follows_frame = true;
    break;
  case EG_SCRIPT_COMMENT:
    read_comment(self, text);
    break;
  case EG_SCRIPT_HEADER:
    read_record(self, header.record);
    is_read = eg_span_is_empty(header.record) ? open_sample(self, &header, error) : close_sample(self, error);
    break;
  default: /* If samples have headers, a blank line inserted by an editor does not end the stack. */
    is_read = (kind == EG_SCRIPT_BLANK && self->layout.has_headers) || close_sample(self, error);
  }
  return is_read ? EG_READ_OK : EG_READ_FAILED;
}

static bool read_samples(Reader *self, const EgReaderContext *context, GError **error) {
  gsize length;
  const char *prefix = eg_lines_peek_prefix(context->input, &length, error);
  if (!prefix)
    return false;
  self->layout = eg_script_find_layout(prefix, length);
  if (!eg_read_lines(context, read_line, self, error))
    return false;
  /* The frames that are missing from the last stack are those of its root. */
  self->is_open &= !eg_input_is_truncated(context->input);
  if (!close_sample(self, error))
    return false;
  const EgProfile *profile = eg_builder_peek_profile(self->builder);
  if (profile->samples.count == 0)
    return eg_set_error(error, EG_ERROR_CORRUPT, _("This output of “perf script” holds no samples."));
  eg_script_frames_finish(self->frames);
  for (guint32 i = 0; i < profile->n_events; i++)
    if (self->n_without_chain[i] > 0)
      eg_builder_add_diagnostic(self->builder, &(EgDiagnostic){EG_DIAGNOSTIC_NO_CALL_GRAPH,
                                                               .subject = profile->events[i].name,
                                                               .count = self->n_without_chain[i]});
  eg_merge_hybrid_events(self->builder);
  return true;
}

static bool read_perf_script(const EgReaderContext *context, GError **error) {
  g_autoptr(EgScriptFrames) frames = eg_script_frames_new(context->builder);
  g_autoptr(EgInterner) event_ids = eg_interner_new();
  g_autoptr(EgInterner) command_ids = eg_interner_new();
  g_autoptr(GArray) command_labels = g_array_new(false, false, sizeof(guint32));
  Reader self = {.builder = context->builder,
                 .frames = frames,
                 .event_ids = event_ids,
                 .command_ids = command_ids,
                 .command_labels = command_labels};
  eg_id_map_init(&self.thread_ids);
  bool is_read = read_samples(&self, context, error);
  eg_id_map_clear(&self.thread_ids);
  g_free(self.chain);
  g_free(self.locations);
  return is_read;
}

const EgFormat eg_perf_script_format = {"perf script", eg_script_probe, read_perf_script};
