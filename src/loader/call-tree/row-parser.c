#include "loader/call-tree/row-parser.h"

#include "base/limits.h"

static void on_cell(void *text, size_t length, void *parser) {
  g_ptr_array_add(((EgRowParser *)parser)->cells, g_strndup(text ? text : "", length));
}

static void on_row_end(int, void *parser) {
  EgRowParser *self = parser;
  self->is_incomplete = false;
  while (self->cells->len > 0 && !*eg_get_cell(self->cells, self->cells->len - 1))
    g_ptr_array_remove_index(self->cells, self->cells->len - 1);
}

static int is_never_space(unsigned char) {
  return false;
}

void eg_row_parser_init(EgRowParser *self, char separator, bool keeps_spaces) {
  *self = (EgRowParser){.cells = g_ptr_array_new_with_free_func(g_free)};
  csv_init(&self->csv, 0);
  csv_set_delim(&self->csv, (unsigned char)separator);
  csv_set_space_func(&self->csv, keeps_spaces ? is_never_space : NULL);
}

void eg_row_parser_clear(EgRowParser *self) {
  csv_free(&self->csv);
  g_clear_pointer(&self->cells, g_ptr_array_unref);
}

EgRowStatus eg_row_parser_add_line(EgRowParser *self, const EgLine *line) {
  EgSpan text = eg_line_get_span(line);
  bool is_continuation = self->is_incomplete;
  if (!is_continuation) {
    g_ptr_array_set_size(self->cells, 0);
    self->line_number = line->number;
    self->length = self->indent = 0;
    while (eg_span_consume_prefix(&text, " "))
      self->indent++;
  }
  self->is_incomplete = true;
  self->length += line->length + is_continuation;
  /* Continuation lines are strict, or a missing closing quote would pair with a quote of the next row. */
  csv_set_opts(&self->csv, CSV_REPALL_NL | (is_continuation ? CSV_STRICT : 0));
  csv_set_blk_size(&self->csv, self->length + 2); /* libcsv grows its buffer by this increment. */
  gsize length = eg_span_get_length(text);
  if (self->length > EG_MAX_LINE_BYTES ||
      csv_parse(&self->csv, text.start, length, on_cell, on_row_end, self) < length)
    return EG_ROW_UNCLOSED_QUOTE;
  /* A row that starts on an unterminated last line may be truncated, and needs no closing quote. */
  if (!line->is_ended && !is_continuation)
    csv_fini(&self->csv, on_cell, NULL, self);
  csv_parse(&self->csv, "\n", 1, on_cell, on_row_end, self);
  return self->is_incomplete ? EG_ROW_INCOMPLETE : EG_ROW_COMPLETE;
}
