#include "loader/common/line-reader.h"

#include "base/error.h"
#include "base/limits.h"

#include <glib/gi18n.h>

constexpr int MAX_REPORTED_LINES = 10;

/* Consuming the input in batches of lines is faster than line by line. */
constexpr guint BATCH_BYTES = 256U << 10;

static void append_line_number(GString *numbers, guint64 ordinal, const EgLine *line) {
  if (ordinal <= MAX_REPORTED_LINES)
    g_string_append_printf(numbers, "%s%lu", ordinal > 1 ? ", " : "", (gulong)line->number);
  else if (ordinal == MAX_REPORTED_LINES + 1)
    g_string_append(numbers, ", …");
}

/* `batch` contains the complete lines that were consumed from the input but not yet returned. */
static bool read_next_line(const EgReaderContext *context, EgSpan *batch, EgLine *line, GError **error) {
  if (eg_span_is_empty(*batch)) {
    eg_progress_report(context->progress, _("Reading stacks…"), eg_input_get_progress(context->input));
    gsize length;
    const char *text = (const char *)eg_input_peek(context->input, BATCH_BYTES, &length);
    const char *last = memrchr(text, '\n', MIN(length, BATCH_BYTES));
    if (!last)
      last = memrchr(text, '\r', MIN(length, BATCH_BYTES) - (length > 0));
    if (!last)
      return eg_lines_read_next(context->input, line, error);
    *batch = (EgSpan){text, last + 1};
    eg_input_skip(context->input, eg_span_get_length(*batch));
  }
  return eg_lines_read_next_from_memory(&batch->start, batch->end, line);
}

bool eg_read_lines(const EgReaderContext *context, EgLineFunc read_line, gpointer reader, GError **error) {
  g_autoptr(GError) failure = NULL;
  g_autoptr(GString) numbers = g_string_new(NULL);
  guint64 n_unreadable = 0;
  guint64 n_content_lines = 0;
  EgSpan batch = {0};
  for (EgLine line = {0}; !failure && read_next_line(context, &batch, &line, &failure);) {
    /* `main;work 12` may be the start of `main;work 1234`. */
    if (!line.is_ended && eg_input_is_truncated(context->input))
      break;
    n_content_lines += line.length > 0 && line.text[0] != '#';
    guint64 line_number = line.number;
    if (read_line(reader, &line, &failure) == EG_READ_UNREADABLE)
      append_line_number(numbers, ++n_unreadable, &line);
    line.number = line_number;
  }
  if (failure) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
  }
  if (n_unreadable > 0)
    eg_builder_add_diagnostic(context->builder,
                              &(EgDiagnostic){.kind = EG_DIAGNOSTIC_UNREADABLE_LINES,
                                              .cause = {EG_CAUSE_LINE_NUMBERS, {numbers->str}, n_unreadable},
                                              .count = n_unreadable,
                                              .denominator = MAX(n_content_lines, n_unreadable)});
  return true;
}

bool eg_check_depth(guint64 depth, const EgLine *line, GError **error) {
  return depth <= EG_MAX_DEPTH ||
         eg_set_error(error, EG_ERROR_LIMIT,
                      _("The stack on line %lu is deeper than the limit of %u frames."), (gulong)line->number,
                      EG_MAX_DEPTH);
}

guint32 eg_extend_stack_with_marker(EgBuilder *builder, guint32 *marker_location, guint32 stack,
                                    EgDiagnosticKind cause) {
  if (*marker_location == EG_INVALID_INDEX)
    *marker_location =
        eg_builder_add_label(builder, "[not listed]", EG_CODE_MARKER,
                             eg_builder_add_diagnostic(builder, &(EgDiagnostic){.kind = cause}));
  return eg_builder_extend_stack(builder, stack, *marker_location);
}
