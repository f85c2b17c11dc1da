#pragma once

#include "base/id-map.h"
#include "base/input.h"
#include "base/interner.h"
#include "base/progress.h"
#include "loader/pprof/pprof.pb-c.h"

/* The decoded records of a pprof file. A record can refer to later ones, so all are read before any is used.
 */

/* A node of the prefix tree of stacks. */
typedef struct {
  guint64 location_id;
  guint32 parent; /* a node index, or EG_INVALID_INDEX */
} EgPprofNode;

/* One Sample message, without its values. */
typedef struct {
  guint32 node;   /* the index of the leaf node, or EG_INVALID_INDEX for an empty stack */
  guint32 labels; /* an id in `label_sets` */
} EgPprofRow;

/* A Label message. `key` and `text` are indices into the string table. */
typedef struct {
  gint64 key, text, number;
} EgPprofLabel;

/* The contents of one file. */
typedef struct {
  GPtrArray *sample_types, *mappings, *locations, *functions; /* unpacked protobuf-c messages */
  EgIdMap indices; /* from (EgPprofKind, id) to an index in those arrays */
  GStringChunk *string_storage;
  GPtrArray *string_table;
  gint64 default_sample_type;

  GArray *nodes; /* the samples' stacks, as a prefix tree */
  EgIdMap node_ids;
  EgInterner *label_sets; /* arrays of EgPprofLabel */
  GArray *rows;           /* EgPprofRow */
  GArray *values;         /* gint64, `n_values` for each row */
  gsize n_values;
} EgPprofTables;

/* The message types that have ids. */
typedef enum : uint8_t { EG_PPROF_MAPPING, EG_PPROF_LOCATION, EG_PPROF_FUNCTION } EgPprofKind;

/* Returns whether the `length` bytes at `prefix` start an uncompressed pprof profile. */
bool eg_pprof_probe(const char *prefix, gsize length);

/* Initializes `self` and reads all of `input` into it, reporting to `progress`. Fails if a record is corrupt
 * or truncated, or a limit is exceeded. The caller clears `self`, also on failure. */
[[nodiscard]] bool eg_pprof_tables_read(EgPprofTables *self, EgInput *input, const EgProgress *progress,
                                        GError **error);
void eg_pprof_tables_clear(EgPprofTables *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgPprofTables, eg_pprof_tables_clear)

/* Returns entry `index` of the string table, or "" if it is out of range. Valid until `self` is cleared. */
const char *eg_pprof_tables_get_string(const EgPprofTables *self, gint64 index);

/* Returns the index of the message with `id` in the array for `kind`, or EG_INVALID_INDEX. */
static inline guint32 eg_pprof_tables_find_index(const EgPprofTables *self, EgPprofKind kind, guint64 id) {
  return id ? eg_id_map_lookup(&self->indices, kind, id) : EG_INVALID_INDEX;
}
