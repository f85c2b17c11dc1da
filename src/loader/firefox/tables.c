#include "loader/firefox/tables.h"

#include "base/limits.h"

#include <math.h>

constexpr gsize MAX_ROW_LENGTH = 12;

static const struct {
  const char *table;
  const char *name;
} columns[EG_FIREFOX_N_COLUMNS] = {
    [EG_FIREFOX_SAMPLE_STACK] = {"samples", "stack"},
    [EG_FIREFOX_SAMPLE_TIME] = {"samples", "time"},
    [EG_FIREFOX_SAMPLE_TIME_DELTA] = {"samples", "timeDeltas"},
    [EG_FIREFOX_SAMPLE_WEIGHT] = {"samples", "weight"},
    [EG_FIREFOX_STACK_FRAME] = {"stackTable", "frame"},
    [EG_FIREFOX_STACK_PREFIX] = {"stackTable", "prefix"},
    [EG_FIREFOX_STACK_PREFIX_OFFSET] = {"stackTable", "prefixOffset"},
    [EG_FIREFOX_FRAME_LOCATION] = {"frameTable", "location"},
    [EG_FIREFOX_FRAME_FUNCTION] = {"frameTable", "func"},
    [EG_FIREFOX_FRAME_ADDRESS] = {"frameTable", "address"},
    [EG_FIREFOX_FRAME_LIBRARY] = {"frameTable", "lib"},
    [EG_FIREFOX_FRAME_LINE] = {"frameTable", "line"},
    [EG_FIREFOX_FRAME_COLUMN] = {"frameTable", "column"},
    [EG_FIREFOX_FRAME_INLINE_DEPTH] = {"frameTable", "inlineDepth"},
    [EG_FIREFOX_FRAME_FLAGS] = {"frameTable", "flags"},
    [EG_FIREFOX_FUNCTION_NAME] = {"funcTable", "name"},
    [EG_FIREFOX_FUNCTION_IS_JS] = {"funcTable", "isJS"},
    [EG_FIREFOX_FUNCTION_RESOURCE] = {"funcTable", "resource"},
    [EG_FIREFOX_FUNCTION_FILE] = {"funcTable", "fileName"},
    [EG_FIREFOX_FUNCTION_SOURCE] = {"funcTable", "source"},
    [EG_FIREFOX_FUNCTION_LINE] = {"funcTable", "lineNumber"},
    [EG_FIREFOX_FUNCTION_FLAGS] = {"funcTable", "flags"},
    [EG_FIREFOX_RESOURCE_LIBRARY] = {"resourceTable", "lib"},
    [EG_FIREFOX_SOURCE_FILE] = {"sources", "filename"},
};

EgFirefoxTables *eg_firefox_tables_new(void) {
  return g_new0(EgFirefoxTables, 1);
}

void eg_firefox_tables_free(EgFirefoxTables *self) {
  for (gsize i = 0; i < EG_FIREFOX_N_COLUMNS; i++)
    g_clear_pointer(&self->columns[i], g_array_unref);
  g_clear_pointer(&self->strings, g_ptr_array_unref);
  g_clear_pointer(&self->libraries, g_array_unref);
  g_free(self->name);
  g_free(self->process_name);
  g_free(self->weight_type);
  g_free(self);
}

/* Returns EG_FIREFOX_N_COLUMNS if there is no match. If `name` is NULL, returns the first column of `table`.
 */
static EgFirefoxColumn find_column(const char *table, const char *name) {
  EgFirefoxColumn column = 0;
  while (column < EG_FIREFOX_N_COLUMNS &&
         !(g_str_equal(columns[column].table, table) && (!name || g_str_equal(columns[column].name, name))))
    column++;
  return column;
}

static void replace_string(char **text, EgJson *json) {
  const char *value = eg_json_read_string(json);
  if (value && *value) {
    g_free(*text);
    *text = g_strdup(value);
  }
}

/* A Gecko row omits trailing nulls, so earlier rows of `column` may need padding. */
static bool read_cell(GArray **column, guint32 row, EgJson *json, GError **error) {
  EgJsonType type = eg_json_peek(json);
  double value = eg_json_read_number(json, type == EG_JSON_TRUE ? 1 : type == EG_JSON_FALSE ? 0 : NAN);
  if (!*column)
    *column = g_array_new(false, false, sizeof(double));
  while ((*column)->len < row)
    g_array_append_vals(*column, &(double){NAN}, 1);
  g_array_append_val(*column, value);
  return eg_check_sample_limit((*column)->len, error);
}

static bool read_column(GArray **column, EgJson *json, GError **error) {
  g_clear_pointer(column, g_array_unref);
  for (guint32 row = 0; eg_json_read_next_item(json); row++)
    if (!read_cell(column, row, json, error))
      return false;
  return true;
}

static bool read_rows(GArray **cells, EgJson *json, GError **error) {
  for (guint32 row = cells[0] ? cells[0]->len : 0; eg_json_read_next_item(json); row++) {
    if (!eg_check_sample_limit(row, error))
      return false;
    if (eg_json_enter_array(json))
      for (gsize i = 0; eg_json_read_next_item(json); i++)
        if (i < MAX_ROW_LENGTH && !read_cell(&cells[i], row, json, error))
          return false;
  }
  return true;
}

static bool read_table(EgFirefoxTables *self, const char *table, EgJson *json, GError **error) {
  GArray *cells[MAX_ROW_LENGTH] = {NULL};
  guint32 cell_indices[EG_FIREFOX_N_COLUMNS + 1]; /* the index of each column within a row */
  memset(cell_indices, 0xff, sizeof cell_indices);
  bool is_read = true;
  while (is_read && eg_json_read_next_member(json)) {
    EgFirefoxColumn column = find_column(table, eg_json_get_key(json));
    if (column < EG_FIREFOX_N_COLUMNS && eg_json_enter_array(json))
      is_read = read_column(&self->columns[column], json, error);
    else if (eg_json_key_equals(json, "data") && eg_json_enter_array(json))
      is_read = read_rows(cells, json, error);
    else if (eg_json_key_equals(json, "weightType"))
      replace_string(&self->weight_type, json);
    else if (eg_json_key_equals(json, "schema") && eg_json_enter_object(json))
      while (eg_json_read_next_member(json))
        cell_indices[find_column(table, eg_json_get_key(json))] = eg_json_read_index(json, EG_INVALID_INDEX);
  }
  for (gsize i = 0; i < EG_FIREFOX_N_COLUMNS; i++)
    if (cell_indices[i] < MAX_ROW_LENGTH && !self->columns[i])
      self->columns[i] = g_steal_pointer(&cells[cell_indices[i]]);
  for (gsize i = 0; i < MAX_ROW_LENGTH; i++)
    g_clear_pointer(&cells[i], g_array_unref);
  return is_read;
}

static bool read_strings(EgFirefoxTables *self, EgJson *json, GError **error) {
  g_clear_pointer(&self->strings, g_ptr_array_unref);
  self->strings = g_ptr_array_new_with_free_func(g_free);
  while (eg_json_read_next_item(json)) {
    g_ptr_array_add(self->strings, g_strdup(eg_json_read_string(json)));
    if (!eg_check_stack_node_limit(self->strings->len, error))
      return false;
  }
  return true;
}

static void library_clear(gpointer data) {
  EgFirefoxLibrary *library = data;
  g_free(library->path);
  g_free(library->debug_path);
  g_free(library->code_id);
  g_free(library->breakpad_id);
}

static EgFirefoxLibrary read_library(EgJson *json) {
  EgFirefoxLibrary library = {0};
  while (eg_json_read_next_member(json))
    if (eg_json_key_equals(json, "path") || (eg_json_key_equals(json, "name") && !library.path))
      replace_string(&library.path, json);
    else if (eg_json_key_equals(json, "debugPath") ||
             (eg_json_key_equals(json, "debugName") && !library.debug_path))
      replace_string(&library.debug_path, json);
    else if (eg_json_key_equals(json, "codeId"))
      replace_string(&library.code_id, json);
    else if (eg_json_key_equals(json, "breakpadId"))
      replace_string(&library.breakpad_id, json);
    else if (eg_json_key_equals(json, "start"))
      library.start = (guint64)eg_json_read_integer(json, 0);
    else if (eg_json_key_equals(json, "end"))
      library.end = (guint64)eg_json_read_integer(json, 0);
    else if (eg_json_key_equals(json, "offset"))
      library.offset = (guint64)eg_json_read_integer(json, 0);
  return library;
}

static bool read_libraries(EgFirefoxTables *self, EgJson *json, GError **error) {
  g_clear_pointer(&self->libraries, g_array_unref);
  self->libraries = g_array_new(false, false, sizeof(EgFirefoxLibrary));
  g_array_set_clear_func(self->libraries, library_clear);
  while (eg_json_read_next_item(json)) {
    EgFirefoxLibrary library = eg_json_enter_object(json) ? read_library(json) : (EgFirefoxLibrary){0};
    g_array_append_val(self->libraries, library);
    if (!eg_check_stack_node_limit(self->libraries->len, error))
      return false;
  }
  return true;
}

/* Reads a number, or a string such as "1234.1", which denotes a reused id. */
static gint32 read_id(EgJson *json) {
  if (eg_json_peek(json) == EG_JSON_STRING)
    return (gint32)g_ascii_strtoll(eg_json_read_string(json), NULL, 10);
  return (gint32)eg_json_read_integer(json, 0);
}

bool eg_firefox_tables_read_member(EgFirefoxTables *self, EgJson *json, GError **error) {
  EgFirefoxColumn first = find_column(eg_json_get_key(json), NULL);
  if (first < EG_FIREFOX_N_COLUMNS)
    return !eg_json_enter_object(json) || read_table(self, columns[first].table, json, error);
  if (eg_json_key_equals(json, "stringArray") || eg_json_key_equals(json, "stringTable"))
    return !eg_json_enter_array(json) || read_strings(self, json, error);
  if (eg_json_key_equals(json, "libs"))
    return !eg_json_enter_array(json) || read_libraries(self, json, error);
  if (eg_json_key_equals(json, "name"))
    replace_string(&self->name, json);
  else if (eg_json_key_equals(json, "processName"))
    replace_string(&self->process_name, json);
  else if (eg_json_key_equals(json, "pid"))
    self->pid = read_id(json);
  else if (eg_json_key_equals(json, "tid"))
    self->tid = read_id(json);
  return true;
}

guint32 eg_firefox_tables_get_length(const EgFirefoxTables *self, EgFirefoxColumn column) {
  return self->columns[column] ? self->columns[column]->len : 0;
}

double eg_firefox_tables_get_number(const EgFirefoxTables *self, EgFirefoxColumn column, guint32 row) {
  return row < eg_firefox_tables_get_length(self, column) ? g_array_index(self->columns[column], double, row)
                                                          : NAN;
}

guint32 eg_firefox_tables_get_index(const EgFirefoxTables *self, EgFirefoxColumn column, guint32 row) {
  double number = eg_firefox_tables_get_number(self, column, row);
  return number >= 0 && number < EG_INVALID_INDEX ? (guint32)number : EG_INVALID_INDEX;
}

const char *eg_firefox_tables_get_string(const EgFirefoxTables *self, guint32 index) {
  return self->strings && index < self->strings->len ? self->strings->pdata[index] : NULL;
}
