/* Call trees as CSV, from Visual Studio and VTune: a row for each node, below that of its caller. */

#include "base/error.h"
#include "loader/call-tree/header.h"
#include "loader/call-tree/number.h"
#include "loader/call-tree/row-parser.h"
#include "loader/common/line-reader.h"

#include <glib/gi18n.h>

typedef struct {
  guint32 stack;
  guint64 unattributed_weight; /* its inclusive weight minus its self weight and its callees' weights */
} Caller;

typedef struct {
  EgBuilder *builder;
  EgCsvHeader header;
  EgRowParser *row;
  char decimal_separator; /* or 0 */
  guint64 first_level;
  GArray *callers;
  EgInterner *location_keys;
  GArray *locations;
  guint32 marker_location; /* or EG_INVALID_INDEX */
} Reader;

static void init_row_parser(EgRowParser *row, const EgCsvHeader *header) {
  eg_row_parser_init(row, header->separator, header->level == EG_INVALID_INDEX && header->name > 0);
}

/* Returns the decimal separator of the first unambiguous number in `prefix`, or 0. */
static char find_decimal_separator(const EgCsvHeader *header, const char *prefix, gsize length) {
  g_auto(EgRowParser) row;
  init_row_parser(&row, header);
  const char *end = prefix + length;
  EgRowStatus status = EG_ROW_INCOMPLETE;
  for (EgLine line = {0};
       status != EG_ROW_UNCLOSED_QUOTE && eg_lines_read_next_from_memory(&prefix, end, &line);) {
    if (line.number > header->line)
      status = eg_row_parser_add_line(&row, &line);
    for (guint i = 0; status == EG_ROW_COMPLETE && i < row.cells->len; i++) {
      const char *cell = g_strstrip(row.cells->pdata[i]);
      if (strspn(cell, "0123456789.,") == strlen(cell) && i != header->name &&
          eg_detect_decimal_separator(cell))
        return eg_detect_decimal_separator(cell);
    }
  }
  return 0;
}

/* VTune's window writes `15.6ms` where its reports write seconds. */
static bool apply_unit(const EgValueColumn *value_column, const char *unit, guint *decimals) {
  static const char *const durations[] = {"ns", "usec", "ms", "s"};
  for (guint i = 0; i < G_N_ELEMENTS(durations) && value_column->unit == EG_UNIT_NANOSECONDS; i++) {
    if (g_str_equal(unit, durations[i])) {
      *decimals = 3 * i;
      return true;
    }
  }
  *decimals = value_column->decimals;
  return !*unit || (g_str_equal(unit, "%") && strchr(value_column->title, '%'));
}

static EgReadResult parse_weight(const Reader *self, const char *cell, const EgLine *line, guint64 *weight,
                                 GError **error) {
  const EgValueColumn *value_column = self->header.value_column;
  char decimal_separator = value_column->is_integer ? 0 : self->decimal_separator;
  if (!decimal_separator && !value_column->is_integer && eg_number_is_ambiguous(cell)) {
    if (!value_column->is_ungrouped) {
      eg_set_error(error, EG_ERROR_CORRUPT,
                   _("On line %lu, “%s” can be a fraction or thousands. Save the file with two decimals."),
                   (gulong)line->number, cell);
      return EG_READ_FAILED;
    }
    decimal_separator = *strpbrk(cell, ".,");
  }
  EgCount count;
  const char *unit;
  guint decimals;
  if (eg_parse_localized_number(cell, decimal_separator, &count, &unit) &&
      apply_unit(value_column, unit, &decimals) && eg_count_scale(count, decimals, weight))
    return EG_READ_OK;
  *weight = 0;
  return EG_READ_UNREADABLE;
}

static const char *get_known_value(const char *cell) {
  return *cell && g_ascii_strcasecmp(cell, "[Unknown]") != 0 ? cell : NULL;
}

/* Visual Studio's root is the process, and VTune's is `Total`. */
static guint32 add_location(const Reader *self, const GPtrArray *cells, bool is_root) {
  const char *name = eg_get_cell(cells, self->header.name);
  const char *module = get_known_value(eg_get_cell(cells, self->header.module));
  if (is_root)
    return eg_builder_add_label(self->builder, name, EG_CODE_COMMAND, EG_INVALID_INDEX);
  const char *file = get_known_value(eg_get_cell(cells, self->header.source_file));
  EgFrame frame = {.function = eg_builder_intern_function(self->builder, &(EgFunction){.name = name},
                                                          file ? file : module, 0),
                   .module = module ? eg_builder_intern_module(self->builder, &(EgModule){.path = module})
                                    : EG_INVALID_INDEX,
                   .diagnostic = eg_builder_add_diagnostic(
                       self->builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_NO_ADDRESSES})};
  guint32 location = eg_builder_add_location(self->builder);
  eg_builder_set_frames(self->builder, location, &frame, 1);
  return location;
}

static guint32 intern_location(Reader *self, const GPtrArray *cells, guint64 level) {
  const char *name = eg_get_cell(cells, self->header.name);
  bool is_root = level == 0 && (self->header.level != EG_INVALID_INDEX || g_str_equal(name, "Total"));
  /* No cell contains a carriage return. */
  g_autofree char *key = g_strjoin("\r", is_root ? "root" : "", name, eg_get_cell(cells, self->header.module),
                                   eg_get_cell(cells, self->header.source_file), NULL);
  guint32 id = eg_interner_add(self->location_keys, key, strlen(key));
  if (id == self->locations->len)
    g_array_append_vals(self->locations, &(guint32){add_location(self, cells, is_root)}, 1);
  return g_array_index(self->locations, guint32, id);
}

static void add_sample(const Reader *self, guint32 stack, guint64 weight) {
  bool is_counted = self->header.value_column->unit == EG_UNIT_SAMPLES;
  if (weight == 0)
    return;
  eg_builder_add_sample(self->builder,
                        &(EgSample){.weight = weight,
                                    .stack = stack,
                                    .thread = EG_INVALID_INDEX,
                                    .repeats = is_counted ? (guint32)MIN(weight - 1, G_MAXINT32) : 0});
  eg_builder_add_recorded_count(self->builder, is_counted ? weight : 0);
}

/* Visual Studio's noise reduction omits rows, whose weight remains in their callers' inclusive samples. */
static void pop_callers(Reader *self, guint depth) {
  for (; self->callers->len > depth; g_array_set_size(self->callers, self->callers->len - 1)) {
    const Caller *caller = &g_array_index(self->callers, Caller, self->callers->len - 1);
    if (caller->unattributed_weight > 0)
      add_sample(self,
                 eg_extend_stack_with_marker(self->builder, &self->marker_location, caller->stack,
                                             EG_DIAGNOSTIC_ROWS_OMITTED),
                 caller->unattributed_weight);
  }
}

static void add_row(Reader *self, guint32 location, guint64 self_weight, guint64 inclusive) {
  Caller *caller = self->callers->len ? &g_array_index(self->callers, Caller, self->callers->len - 1) : NULL;
  Caller row = {eg_builder_extend_stack(self->builder, caller ? caller->stack : 0, location),
                inclusive - MIN(inclusive, self_weight)};
  if (caller)
    caller->unattributed_weight -= MIN(caller->unattributed_weight, MAX(inclusive, self_weight));
  g_array_append_val(self->callers, row);
  add_sample(self, row.stack, self_weight);
}

static bool check_row(Reader *self, const GPtrArray *cells, guint64 level, const EgLine *line,
                      GError **error) {
  if (cells->len > self->header.n_columns)
    return eg_set_error(
        error, EG_ERROR_CORRUPT,
        _("Line %lu has more cells than the heading. If its decimal mark is the separator too, export "
          "it with semicolons."),
        (gulong)line->number);
  if (self->callers->len == 0 || level < self->first_level)
    self->first_level = level;
  if (level - self->first_level > self->callers->len)
    return eg_set_error(
        error, EG_ERROR_CORRUPT,
        _("The row on line %lu has no caller above it. Export the tree again, and neither sort nor "
          "filter it."),
        (gulong)line->number);
  return eg_check_depth(level - self->first_level + 1, line, error);
}

static EgReadResult read_row(Reader *self, const EgLine *line, GError **error) {
  const GPtrArray *cells = self->row->cells;
  /* A spreadsheet moves the indentation inside the quotes. */
  guint64 level =
      (self->header.name == 0 ? self->row->indent : 0) + strspn(eg_get_cell(cells, self->header.name), " ");
  for (guint i = 0; i < cells->len; i++)
    g_strstrip(cells->pdata[i]);
  const char *cell = eg_get_cell(cells, self->header.level);
  EgCount count;
  if (self->header.level != EG_INVALID_INDEX &&
      !(eg_parse_localized_number(cell, 0, &count, &cell) && !*cell && eg_count_scale(count, 0, &level)))
    return EG_READ_UNREADABLE;
  if (cells->len < 2 || !*eg_get_cell(cells, self->header.name))
    return EG_READ_UNREADABLE;
  if (!check_row(self, cells, level, line, error))
    return EG_READ_FAILED;

  /* A row with an unreadable weight is still the caller of the rows below it. */
  guint64 self_weight = 0;
  guint64 inclusive = 0;
  EgReadResult result =
      parse_weight(self, eg_get_cell(cells, self->header.self_weight), line, &self_weight, error);
  if (self->header.inclusive != EG_INVALID_INDEX)
    parse_weight(self, eg_get_cell(cells, self->header.inclusive), line, &inclusive, NULL);
  pop_callers(self, (guint)(level - self->first_level));
  add_row(self, intern_location(self, cells, level), self_weight, inclusive);
  return result == EG_READ_FAILED || !eg_builder_check_limits(self->builder, error) ? EG_READ_FAILED : result;
}

static bool set_unclosed_quote_error(const EgRowParser *row, GError **error) {
  return eg_set_error(error, EG_ERROR_CORRUPT, _("A cell of the row on line %lu has no closing quote."),
                      (gulong)row->line_number);
}

static EgReadResult read_line(gpointer reader, EgLine *line, GError **error) {
  Reader *self = reader;
  if (line->number <= self->header.line)
    return EG_READ_OK;
  EgRowStatus status = eg_row_parser_add_line(self->row, line);
  if (status == EG_ROW_UNCLOSED_QUOTE) {
    set_unclosed_quote_error(self->row, error);
    return EG_READ_FAILED;
  }
  line->number = self->row->line_number;
  return status == EG_ROW_COMPLETE && self->row->cells->len > 0 ? read_row(self, line, error) : EG_READ_OK;
}

static bool read_call_tree(const EgReaderContext *context, GError **error) {
  g_autoptr(GArray) callers = g_array_new(false, false, sizeof(Caller));
  g_autoptr(GArray) locations = g_array_new(false, false, sizeof(guint32));
  g_autoptr(EgInterner) location_keys = eg_interner_new();
  Reader self = {context->builder, .callers = callers, .location_keys = location_keys, .locations = locations,
                 .marker_location = EG_INVALID_INDEX};
  gsize length;
  const char *prefix = eg_lines_peek_prefix(context->input, &length, error);
  if (!prefix || !eg_find_csv_header(prefix, length, &self.header))
    return false;
  if (self.header.error_message)
    return eg_set_error(error, EG_ERROR_UNRECOGNIZED, "%s", _(self.header.error_message));
  self.decimal_separator = find_decimal_separator(&self.header, prefix, length);
  g_auto(EgRowParser) row;
  init_row_parser(&row, &self.header);
  self.row = &row;

  const EgValueColumn *value_column = self.header.value_column;
  const EgProfile *profile = eg_builder_peek_profile(self.builder);
  eg_builder_set_format(self.builder, self.header.format);
  eg_builder_add_event(self.builder, value_column->event, value_column->unit);
  eg_builder_set_decimals(self.builder, 0,
                          value_column->unit == EG_UNIT_NANOSECONDS ? 0 : value_column->decimals);
  if (value_column->unit != EG_UNIT_SAMPLES)
    eg_builder_mark_event_uncounted(self.builder, 0);
  if (!eg_read_lines(context, read_line, &self, error))
    return false;
  if (row.is_incomplete && !eg_input_is_truncated(context->input))
    return set_unclosed_quote_error(&row, error);
  pop_callers(&self, 0);
  return profile->samples.count > 0 ||
         eg_set_error(error, EG_ERROR_CORRUPT, _("The call tree is empty: no row has a weight above zero."));
}

static bool probe(const char *prefix, gsize length) {
  return eg_find_csv_header(prefix, length, &(EgCsvHeader){0});
}

const EgFormat eg_call_tree_format = {"call tree", probe, read_call_tree};
