/* The reports of Julia's `Profile.print`. Each report in the text is an event of its own. */

#include "base/error.h"
#include "base/limits.h"
#include "loader/common/line-reader.h"
#include "loader/julia/section.h"

#include <glib/gi18n.h>

typedef struct {
  EgBuilder *builder;
  EgJuliaFrames *frames;
  GString *buffer;
  GArray *sections;
  guint64 n_rows;

  /* The report that is being read. */
  bool is_flat;
  bool is_grouped; /* the next title continues this report */
  GHashTable *titles;
  const char *outer_label; /* a thread whose tasks have lines of their own, or the reverse */

  /* Its last section. */
  bool is_open;
  bool has_interleaved_text; /* other text occurred between its rows, and may have replaced some */
  guint32 last_row;
} Reader;

static EgJuliaSection *get_last_section(const Reader *self) {
  return &g_array_index(self->sections, EgJuliaSection, self->sections->len - 1);
}

static bool start_report(Reader *self, GError **error) {
  guint32 number = eg_builder_peek_profile(self->builder)->n_events + 1;
  if (number > EG_MAX_EVENTS)
    return eg_set_error(error, EG_ERROR_LIMIT, _("The text has more than the limit of %u reports."),
                        EG_MAX_EVENTS);
  g_autofree char *name = g_strdup_printf("report %u", number);
  eg_builder_add_event(self->builder, name, EG_UNIT_SAMPLES);
  g_hash_table_remove_all(self->titles);
  return true;
}

static void open_section(Reader *self, guint32 stack) {
  EgJuliaSection section = {.event = eg_builder_peek_profile(self->builder)->n_events - 1,
                            .stack = stack,
                            .rows = g_array_new(false, false, sizeof(EgJuliaRow))};
  g_array_append_val(self->sections, section);
  self->is_open = true;
  self->has_interleaved_text = false;
  self->last_row = EG_INVALID_INDEX;
}

static const char *intern_label(const Reader *self, EgSpan label) {
  g_autofree char *name = eg_span_dup(label);
  return *name ? eg_builder_intern_string(self->builder, name) : NULL;
}

static guint32 add_label(const Reader *self, guint32 stack, const char *name) {
  return name ? eg_builder_extend_stack(
                    self->builder, stack,
                    eg_builder_add_label(self->builder, name, EG_CODE_COMMAND, EG_INVALID_INDEX))
              : stack;
}

static bool read_title(Reader *self, const EgJuliaLine *title, GError **error) {
  const char *outer = intern_label(self, title->labels[0]);
  const char *inner = intern_label(self, title->labels[1]);
  if (outer && !inner && self->outer_label && self->outer_label[1] != outer[1]) { /* Thread and Task */
    inner = outer;
    outer = self->outer_label;
  }
  self->outer_label = outer;
  if (outer && title->has_total) {
    char *key = g_strconcat(outer, inner, NULL);
    bool is_started =
        (self->is_grouped && !g_hash_table_contains(self->titles, key)) || start_report(self, error);
    g_hash_table_add(self->titles, key);
    if (!is_started)
      return false;
    open_section(self, add_label(self, add_label(self, 0, outer), inner));
    self->is_grouped = true;
  }
  if (self->is_open && title->has_total && !get_last_section(self)->has_total) {
    get_last_section(self)->has_total = true;
    get_last_section(self)->total = title->count;
  }
  self->is_open &= outer != NULL;
  self->is_flat &= outer != NULL;
  return true;
}

/* A flat report repeats its heading below the title of each group. */
static void read_heading(Reader *self, bool is_flat) {
  self->is_flat = is_flat;
  if (is_flat && self->is_open && self->is_grouped && self->last_row == EG_INVALID_INDEX)
    return;
  self->is_open = self->is_grouped = false;
  self->outer_label = NULL;
}

static guint32 find_parent(const Reader *self, const EgJuliaLine *line) {
  guint32 parent = self->last_row;
  while (parent != EG_INVALID_INDEX) {
    const EgJuliaRow *row = &g_array_index(get_last_section(self)->rows, EgJuliaRow, parent);
    if (row->depth < line->depth &&
        !(self->has_interleaved_text && row->children_total + line->count > row->count))
      break;
    parent = row->parent;
  }
  return parent;
}

static bool read_row(Reader *self, const EgJuliaLine *parsed, const EgLine *line, GError **error) {
  if (!eg_check_depth(parsed->depth + 1, line, error))
    return false;
  if (++self->n_rows > EG_MAX_TREE_ROWS)
    return eg_set_error(error, EG_ERROR_LIMIT, _("The report has more than the limit of %u rows."),
                        EG_MAX_TREE_ROWS);
  bool is_flat = parsed->kind == EG_JULIA_FLAT_ROW;
  if (!self->is_open || (self->last_row != EG_INVALID_INDEX && get_last_section(self)->is_flat != is_flat)) {
    if (!start_report(self, error))
      return false;
    open_section(self, 0);
    self->is_grouped = false;
  }
  EgJuliaSection *section = get_last_section(self);
  EgJuliaRow row = {eg_julia_frames_intern_row(self->frames, parsed, !line->is_ended && !section->has_total),
                    is_flat ? EG_INVALID_INDEX : find_parent(self, parsed), (guint32)parsed->depth,
                    (guint32)parsed->count, (guint32)parsed->overhead};
  if (row.parent != EG_INVALID_INDEX)
    g_array_index(section->rows, EgJuliaRow, row.parent).children_total += row.count;
  section->is_flat = is_flat;
  self->last_row = section->rows->len;
  g_array_append_val(section->rows, row);
  return true;
}

static EgReadResult read_line(gpointer reader, EgLine *line, GError **error) {
  Reader *self = reader;
  EgJuliaLine parsed = eg_julia_parse_line(eg_line_get_span(line), self->buffer);
  bool is_read = true;
  if (parsed.kind == EG_JULIA_TREE_ROW || (parsed.kind == EG_JULIA_FLAT_ROW && self->is_flat))
    is_read = read_row(self, &parsed, line, error);
  else if (parsed.kind == EG_JULIA_TITLE)
    is_read = read_title(self, &parsed, error);
  else if (parsed.kind == EG_JULIA_TREE_HEADING || parsed.kind == EG_JULIA_FLAT_HEADING)
    read_heading(self, parsed.kind == EG_JULIA_FLAT_HEADING);
  else if (parsed.kind == EG_JULIA_UNINDENTED_ROW)
    is_read = eg_set_error(
        error, EG_ERROR_CORRUPT,
        _("Line %lu of this Julia report has lost its indentation, which says who called whom. Copy "
          "it from a terminal, a file or a code block."),
        (gulong)line->number);
  else
    self->has_interleaved_text |= line->length > 0 && self->last_row != EG_INVALID_INDEX;
  if (!is_read)
    return EG_READ_FAILED;
  return parsed.kind == EG_JULIA_MALFORMED_ROW ? EG_READ_UNREADABLE : EG_READ_OK;
}

static bool add_samples(const Reader *self, GError **error) {
  const EgProfile *profile = eg_builder_peek_profile(self->builder);
  eg_julia_frames_resolve_functions(self->frames);
  for (guint i = 0; i < self->sections->len; i++) {
    const EgJuliaSection *section = &g_array_index(self->sections, EgJuliaSection, i);
    eg_julia_section_add_samples(section, self->frames, self->builder);
    if (!section->has_total)
      eg_builder_add_diagnostic(self->builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_FILE_TRUNCATED,
                                                               .cause.code = EG_CAUSE_REPORT_TOTAL_MISSING});
  }
  if (profile->samples.count == 0)
    return eg_set_error(error, EG_ERROR_CORRUPT, _("This Julia report holds no samples."));
  if (!eg_julia_frames_has_c_frames(self->frames))
    eg_builder_add_diagnostic(self->builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_RUNTIME_HIDDEN});
  if (profile->n_events == 1)
    eg_builder_set_event_type(self->builder, 0, "samples", EG_UNIT_SAMPLES);
  eg_builder_set_rows_are_totals(self->builder, true);
  return true;
}

static void section_clear(gpointer section) {
  g_array_unref(((EgJuliaSection *)section)->rows);
}

static bool read_julia(const EgReaderContext *context, GError **error) {
  g_autoptr(EgJuliaFrames) frames = eg_julia_frames_new(context->builder);
  g_autoptr(GString) buffer = g_string_new(NULL);
  g_autoptr(GArray) sections = g_array_new(false, false, sizeof(EgJuliaSection));
  g_array_set_clear_func(sections, section_clear);
  g_autoptr(GHashTable) titles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Reader self = {context->builder, frames, buffer, sections, .titles = titles, .last_row = EG_INVALID_INDEX};
  return eg_read_lines(context, read_line, &self, error) && add_samples(&self, error);
}

const EgFormat eg_julia_format = {"Julia report", eg_julia_probe, read_julia};
