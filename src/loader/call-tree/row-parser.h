#pragma once

#include "loader/common/lines.h"

#include <csv.h>
#include <stdint.h>

/* Parses a stream of CSV lines into rows. A quoted cell can span lines; it then contains "\n" for each line
 * ending and the white space before it. The members describe the current row. */
typedef struct {
  struct csv_parser csv;
  GPtrArray *cells;    /* strings, without trailing empty cells once the row is complete */
  guint64 line_number; /* of the row's first line */
  gsize indent;        /* the number of spaces that precede the row's first cell */
  gsize length;        /* the row's size in bytes */
  bool is_incomplete;  /* the last line ended inside a quoted cell */
} EgRowParser;

typedef enum : uint8_t {
  EG_ROW_COMPLETE,
  EG_ROW_INCOMPLETE,
  EG_ROW_UNCLOSED_QUOTE, /* the parser accepts no further line */
} EgRowStatus;

/* With `keeps_spaces`, the spaces around an unquoted cell are part of it, except for the row's `indent`. */
void eg_row_parser_init(EgRowParser *self, char separator, bool keeps_spaces);
void eg_row_parser_clear(EgRowParser *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgRowParser, eg_row_parser_clear)

/* Parses `line`, which continues the current row if that is incomplete, and otherwise replaces it. */
[[nodiscard]] EgRowStatus eg_row_parser_add_line(EgRowParser *self, const EgLine *line);

/* Returns the string in `column` of `cells`, or "" if `column` is out of range. */
static inline const char *eg_get_cell(const GPtrArray *cells, guint column) {
  return column < cells->len ? cells->pdata[column] : "";
}
