#pragma once

#include "base/json.h"
#include "model/profile/builder.h"

/* The tables of a Firefox Profiler file. The processed format has an array for each column; the Gecko format
 * has rows and a schema. Both are stored as columns of doubles, with NAN for null, and 0 and 1 for booleans.
 */

/* The columns that are read; all others are skipped. */
typedef enum : uint8_t {
  EG_FIREFOX_SAMPLE_STACK,
  EG_FIREFOX_SAMPLE_TIME,
  EG_FIREFOX_SAMPLE_TIME_DELTA,
  EG_FIREFOX_SAMPLE_WEIGHT,
  EG_FIREFOX_STACK_FRAME,
  EG_FIREFOX_STACK_PREFIX,
  EG_FIREFOX_STACK_PREFIX_OFFSET,
  EG_FIREFOX_FRAME_LOCATION, /* Gecko format only */
  EG_FIREFOX_FRAME_FUNCTION,
  EG_FIREFOX_FRAME_ADDRESS,
  EG_FIREFOX_FRAME_LIBRARY,
  EG_FIREFOX_FRAME_LINE,
  EG_FIREFOX_FRAME_COLUMN,
  EG_FIREFOX_FRAME_INLINE_DEPTH,
  EG_FIREFOX_FRAME_FLAGS,
  EG_FIREFOX_FUNCTION_NAME,
  EG_FIREFOX_FUNCTION_IS_JS,
  EG_FIREFOX_FUNCTION_RESOURCE,
  EG_FIREFOX_FUNCTION_FILE,
  EG_FIREFOX_FUNCTION_SOURCE,
  EG_FIREFOX_FUNCTION_LINE,
  EG_FIREFOX_FUNCTION_FLAGS,
  EG_FIREFOX_RESOURCE_LIBRARY,
  EG_FIREFOX_SOURCE_FILE,
  EG_FIREFOX_N_COLUMNS,
} EgFirefoxColumn;

/* An element of `libs`. It owns its strings. */
typedef struct {
  char *path, *debug_path; /* any of these may be NULL */
  char *code_id, *breakpad_id;
  guint64 start, end, offset; /* Gecko format only */
} EgFirefoxLibrary;

/* The tables of one thread, or those shared by the threads of a process. Absent members are NULL. */
typedef struct {
  GArray *columns[EG_FIREFOX_N_COLUMNS];
  GPtrArray *strings;
  GArray *libraries;
  char *name, *process_name, *weight_type;
  gint32 pid, tid;
} EgFirefoxTables;

EgFirefoxTables *eg_firefox_tables_new(void);
void eg_firefox_tables_free(EgFirefoxTables *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgFirefoxTables, eg_firefox_tables_free)

/* Reads the current member of `json` into `self`, and ignores an unknown key. Fails if a limit is exceeded.
 */
[[nodiscard]] bool eg_firefox_tables_read_member(EgFirefoxTables *self, EgJson *json, GError **error);

/* Returns the number of rows in `column`, or 0 if it is absent. */
guint32 eg_firefox_tables_get_length(const EgFirefoxTables *self, EgFirefoxColumn column);

/* Returns the value at `row` of `column`, or NAN if it is null or absent. */
double eg_firefox_tables_get_number(const EgFirefoxTables *self, EgFirefoxColumn column, guint32 row);

/* Returns the value at `row` of `column` as an index, or EG_INVALID_INDEX if it is null, absent or out of
 * range. */
guint32 eg_firefox_tables_get_index(const EgFirefoxTables *self, EgFirefoxColumn column, guint32 row);

/* Returns entry `index` of the string table, owned by `self`, or NULL if it is null or absent. */
const char *eg_firefox_tables_get_string(const EgFirefoxTables *self, guint32 index);
