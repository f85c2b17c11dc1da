#include "loader/call-tree/header.h"

#include "loader/call-tree/row-parser.h"

#include <glib/gi18n.h>

constexpr int MAX_LINES_BEFORE_HEADER = 50;

/* In order of preference. Call counts do not measure time, and averages are often rounded to zero. */
static const EgValueColumn value_columns[] = {
    {"exclusivesamples", "samples", EG_UNIT_SAMPLES, 0, .is_integer = true},
    {"elapsedexclusivetime", "elapsed time", EG_UNIT_NANOSECONDS, 6},
    {"elapsedexclusivetime(msec)", "elapsed time", EG_UNIT_NANOSECONDS, 6},
    {"applicationexclusivetime", "application time", EG_UNIT_NANOSECONDS, 6},
    {"elapsedexclusivetime%", "% of elapsed time", EG_UNIT_EVENTS, 2, .is_ungrouped = true},
    {"applicationexclusivetime%", "% of application time", EG_UNIT_EVENTS, 2, .is_ungrouped = true},
    {"exclusivesamples%", "% of samples", EG_UNIT_EVENTS, 2, .is_ungrouped = true},
    {"cputime:self", "CPU time", EG_UNIT_NANOSECONDS, 9, .is_ungrouped = true},
    {"cputime:effectivetime:self", "effective CPU time", EG_UNIT_NANOSECONDS, 9, .is_ungrouped = true},
    {"waittime:self", "wait time", EG_UNIT_NANOSECONDS, 9, .is_ungrouped = true},
    {"clockticks:self", "clockticks", EG_UNIT_EVENTS, 0, .is_integer = true},
};

static bool matches_title(const char *cell, const char *title) {
  for (; *cell; cell++)
    if (!strchr(" _\n", *cell) && g_ascii_tolower(*cell) != *title++)
      return false;
  return !*title;
}

static guint find_column(const GPtrArray *cells, const char *title) {
  for (guint i = 0; i < cells->len; i++)
    if (matches_title(cells->pdata[i], title))
      return i;
  return EG_INVALID_INDEX;
}

static bool identify_columns(const GPtrArray *cells, EgCsvHeader *header) {
  header->n_columns = cells->len;
  header->self_weight = EG_INVALID_INDEX;
  for (gsize i = 0; i < G_N_ELEMENTS(value_columns) && header->self_weight == EG_INVALID_INDEX; i++) {
    header->value_column = &value_columns[i];
    header->self_weight = find_column(cells, value_columns[i].title);
  }
  header->inclusive =
      header->value_column == value_columns ? find_column(cells, "inclusivesamples") : EG_INVALID_INDEX;
  header->module = MIN(find_column(cells, "modulename"), find_column(cells, "module"));
  header->source_file = MIN(find_column(cells, "sourcefilename"), find_column(cells, "sourcefile"));
  header->level = find_column(cells, "level");
  header->name = find_column(cells, "functionname");
  if (header->name != EG_INVALID_INDEX) {
    header->format = "Visual Studio call tree";
    if (header->level == EG_INVALID_INDEX || header->self_weight == EG_INVALID_INDEX)
      header->error_message =
          N_("This export of Visual Studio is no call tree with exclusive weights. Export the "
             "Call Tree view, with the columns Level and Exclusive Samples or Elapsed Exclusive Time.");
    return header->level != EG_INVALID_INDEX || header->self_weight != EG_INVALID_INDEX;
  }
  header->format = "VTune top-down tree";
  header->level = EG_INVALID_INDEX;
  header->name = find_column(cells, "functionstack");
  bool is_hotspots =
      find_column(cells, "function") != EG_INVALID_INDEX && find_column(cells, "cputime") != EG_INVALID_INDEX;
  if (header->name == EG_INVALID_INDEX || header->self_weight == EG_INVALID_INDEX)
    header->error_message =
        N_("This report of VTune is no top-down tree with own times. Write it with “vtune -report "
           "top-down -call-stack-mode all -column \"CPU Time:Self\",Module -format csv”.");
  return header->name != EG_INVALID_INDEX || is_hotspots;
}

static bool mentions_functions(const EgLine *line) {
  EgSpan text = eg_line_get_span(line);
  return line->length < EG_PROBE_SIZE && (eg_span_find(text, "unction") || eg_span_find(text, "UNCTION"));
}

/* Parses the row that starts with `line`. `rest` is the text after that line. */
static bool parse_header(EgLine line, EgSpan rest, char separator, EgCsvHeader *header) {
  g_auto(EgRowParser) row;
  eg_row_parser_init(&row, separator, false);
  EgRowStatus status = eg_row_parser_add_line(&row, &line);
  rest.end = rest.start + MIN(eg_span_get_length(rest), EG_PROBE_SIZE);
  while (status == EG_ROW_INCOMPLETE && eg_lines_read_next_from_memory(&rest.start, rest.end, &line))
    status = eg_row_parser_add_line(&row, &line);
  *header = (EgCsvHeader){.line = line.number, .separator = separator};
  return status == EG_ROW_COMPLETE && row.cells->len > 1 && identify_columns(row.cells, header);
}

/* The lines before the header are not CSV, and can contain unbalanced quotes. */
bool eg_find_csv_header(const char *prefix, gsize length, EgCsvHeader *header) {
  EgSpan rest = {prefix, prefix + length};
  for (EgLine line = {0}; line.number <= MAX_LINES_BEFORE_HEADER &&
                          eg_lines_read_next_from_memory(&rest.start, rest.end, &line);)
    for (const char *separator = ",;\t|"; *separator && mentions_functions(&line); separator++)
      if (parse_header(line, rest, *separator, header))
        return true;
  return false;
}
