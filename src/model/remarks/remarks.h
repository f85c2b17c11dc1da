#pragma once

#include "base/arrays.h"
#include "base/interner.h"
#include "model/profile/side-tables.h"

/* Compiler remarks about inlining. */

typedef enum : uint8_t {
  EG_REMARK_INLINED,
  EG_REMARK_MISSED,
  EG_REMARK_DEFERRED, /* missed by an early pass; a later pass decides */
} EgRemarkKind;

/* One decision about one call. Any string but `reason` may be NULL. */
typedef struct {
  const char *file;      /* as in the log: often relative, and possibly after a prefix such as a timestamp */
  const char *directory; /* the compiler's working directory */
  const char *caller;    /* demangled */
  const char *callee;
  const char *reason; /* verbatim; may be empty */
  guint32 line;
  guint32 column;      /* or 0 */
  guint32 tier;        /* of a JIT compiler, or 0 */
  guint32 depth;       /* in a JIT compiler's decision tree, or 0 */
  guint32 compilation; /* the number of that tree, from 1 in the log's order; or 0 */
  bool is_in_loop;     /* the tree is of one loop of its function */
  EgCompiler compiler;
  EgRemarkKind kind;
  bool matches_by_name; /* it has no position, and its names equal those of the profile's functions */
  guint32 source;       /* an index into `sources`, set by eg_remarks_add() */
} EgRemark;

/* A file or directory that the user named. */
typedef struct {
  const char *path;
  const char *parse_error; /* the message of the first error that left a part of it unread, or NULL */
} EgRemarkSource;

/* Reference-counted, and immutable once the readers have filled it. */
typedef struct {
  GArray *items;   /* EgRemark, in the order of the logs */
  GArray *sources; /* EgRemarkSource */
  EgInterner *strings;
  EgInterner *seen;
  GArray *last_sequence_numbers; /* a guint64 for each item: `remark_count` at its last occurrence */
  guint64 remark_count;          /* duplicates included */
} EgRemarks;

EgRemarks *eg_remarks_new(void);
EgRemarks *eg_remarks_ref(EgRemarks *self);
void eg_remarks_unref(EgRemarks *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgRemarks, eg_remarks_unref)

/* Adds a source for `path`. The next two functions apply to the last source. */
void eg_remarks_begin_source(EgRemarks *self, const char *path);

/* Copies `parse_error`, unless the source has one already. */
void eg_remarks_set_parse_error(EgRemarks *self, const char *parse_error);

/* Copies `remark`, and makes its strings printable. A header's remarks recur in every unit that includes it,
 * so duplicates are dropped, unless they match by name. Returns false and sets `error` if the limit is
 * exceeded. */
[[nodiscard]] bool eg_remarks_add(EgRemarks *self, const EgRemark *remark, GError **error);

static inline const EgRemark *eg_remarks_get_item(const EgRemarks *self, guint32 index) {
  return &g_array_index(self->items, EgRemark, index);
}
