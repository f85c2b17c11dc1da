#pragma once

#include <adwaita.h>

/* One row of an EgTable. Rows may be created and filled on any thread. */
#define EG_TYPE_TABLE_ROW (eg_table_row_get_type())
G_DECLARE_FINAL_TYPE(EgTableRow, eg_table_row, EG, TABLE_ROW, GObject)

struct _EgTableRow {
  GObject parent_instance;
  guint32 function;
  guint32 line;  /* a line of `function`, or 0 */
  guint32 id;    /* any value of the table's owner */
  char *tooltip; /* of its first cell */
  bool is_inlined;
  GArray *cells;
};

/* Returns a row without cells, for `function` (or EG_INVALID_INDEX) and `line`. Copies `tooltip`. The caller
 * owns the reference. */
EgTableRow *eg_table_row_new(guint32 function, guint32 line, const char *tooltip);

/* Append a cell to `self`, and take ownership of `text`, which may be NULL. `value` is the sort key. */
void eg_table_row_add_text(EgTableRow *self, char *text);
void eg_table_row_add_number(EgTableRow *self, char *text, double value);

/* The columns and rows of a table. It owns its members, and may be built on any thread. */
typedef struct {
  GPtrArray *titles;       /* strings, NULL-terminated */
  guint text_column_count; /* the leading columns; the others are numeric */
  GPtrArray *rows;         /* EgTableRow */
} EgTableData;

/* Returns data without titles or rows. The caller clears the result with eg_table_data_clear(). */
EgTableData eg_table_data_new(guint text_column_count);

/* Appends a column with a copy of `title`. */
void eg_table_data_add_title(EgTableData *self, const char *title);

/* Frees the members of `self`, which may be zero-initialized. */
void eg_table_data_clear(EgTableData *self);

/* A sortable table. It emits "row-chosen", with the EgTableRow, when the user selects or activates a row. */
#define EG_TYPE_TABLE (eg_table_get_type())
G_DECLARE_FINAL_TYPE(EgTable, eg_table, EG, TABLE, AdwBin)

/* Replaces the columns and rows with those of `data`, and takes a reference to each row. Shows the text
 * `placeholder` if there are no rows. */
void eg_table_set_data(EgTable *self, const EgTableData *data, const char *placeholder);

/* Selects the first row of `function` and scrolls to it, without emitting "row-chosen". Clears the selection
 * if there is no such row, or if `function` is EG_INVALID_INDEX. */
void eg_table_select_function(EgTable *self, guint32 function);

/* Makes `self` emit "row-chosen" only for a click or Enter, and not for the arrow keys. This suits a table
 * whose rows depend on the chosen row. */
void eg_table_require_activation(EgTable *self);
