#pragma once

#include "loader/common/lines.h"
#include "model/profile/profile.h"

/* The header row of a CSV file from Visual Studio or VTune. */

/* A kind of column that contains self weights. */
typedef struct {
  const char *title; /* in lower case, without spaces */
  const char *event;
  EgUnit unit;
  guint decimals;    /* the weight is the cell's value * 10^`decimals` */
  bool is_integer;   /* "." and "," in a cell are thousands separators */
  bool is_ungrouped; /* "." or "," in a cell is the decimal separator */
} EgValueColumn;

typedef struct {
  const char *format;
  const char *error_message; /* untranslated; set if the export is not a call tree with self weights */
  guint64 line;              /* the number of the header's last line */
  char separator;
  guint n_columns;
  const EgValueColumn *value_column;
  /* Column indices, or EG_INVALID_INDEX. Without `level`, the indentation of the name gives the depth. */
  guint level, name, module, source_file, self_weight, inclusive;
} EgCsvHeader;

/* Fills `header` from the first header row in `prefix`, which may follow titles and warnings. Returns false
 * if there is none. */
bool eg_find_csv_header(const char *prefix, gsize length, EgCsvHeader *header);
