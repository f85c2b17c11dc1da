#pragma once

#include "loader/common/format.h"
#include "symbols/resolve/module-table.h"

#define EG_ANONYMOUS_NAME "(anonymous)"

/* State shared by the readers of structured formats (pprof and JSON). */
typedef struct {
  EgBuilder *builder;
  const char *binary; /* from --binary, or NULL */
  EgSymbolSearchContext search;
  EgModuleTable *code;
} EgImport;

/* Initializes `self`, which must not move afterwards. Release it with eg_import_clear(). */
void eg_import_init(EgImport *self, const EgReaderContext *context);
void eg_import_clear(EgImport *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgImport, eg_import_clear)

/* Returns `text` in lowercase, or NULL if it is NULL, empty or not hexadecimal. The caller frees the result
 * with g_free(). */
char *eg_import_parse_build_id(const char *text);

/* Returns the path of a file: URL, a copy of any other `url`, or NULL if `url` is NULL or empty. The caller
 * frees the result with g_free(). */
char *eg_import_convert_url_to_path(const char *url);

/* Returns a module key that borrows `path` and `build_id`. `path` is NULL for code outside any known module.
 */
EgModuleKey eg_import_make_module_key(const char *path, const char *build_id, EgAddressing addressing);

/* Returns the location of `offset` in `module`, to be symbolized if the binary is found. `name` is the
 * function name that the profile gives, or NULL. */
guint32 eg_import_intern_address(EgImport *self, const EgModuleKey *module, guint64 offset, const char *name);

/* Interns `function` and `module`, and returns a frame with the function's file and no line. The name is
 * demangled, and may be NULL. */
EgFrame eg_import_make_named_frame(EgImport *self, const EgModuleKey *module, const EgFunction *function);

/* Adds a location that consists of `frame`, and returns its index. */
guint32 eg_import_add_frame(EgImport *self, EgFrame frame);

/* Returns the index of the event `name`, which is added with `unit` if it is new. */
guint32 eg_import_intern_event(EgImport *self, const char *name, EgUnit unit);

/* Adds a thread and returns its index. `name` may be NULL or empty. */
guint32 eg_import_add_thread(EgImport *self, const char *name, gint32 pid, gint32 tid);

/* Adds `sample`. An empty stack becomes `[no stack]`. */
void eg_import_add_sample(EgImport *self, EgSample sample);

/* Adds `sample` with `weight`, which is in its event's unit and may be fractional. Returns false and sets
 * `error` if `weight` is negative or a limit is exceeded. */
bool eg_import_add_weighted_sample(EgImport *self, EgSample sample, double weight, GError **error);

/* Returns the sample time for `nanoseconds` since the start, or 0 (no time) if that is out of range or NAN.
 */
guint64 eg_import_convert_timestamp(double nanoseconds);

/* Each sets `error` to the message for its condition, and returns false. */
bool eg_set_negative_weight_error(GError **error);
bool eg_set_missing_frame_error(GError **error);
bool eg_set_depth_limit_error(GError **error);

/* Symbolizes the addresses. Returns false and sets `error` if there is no sample or symbolization fails. */
bool eg_import_finish(EgImport *self, GError **error);
