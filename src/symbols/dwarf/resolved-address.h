#pragma once

#include "model/profile/profile.h"
#include "model/remarks/remarks.h"

/* What debug information says about addresses, before it enters a profile. Functions, strings and causes
 * belong to the object that resolved the address, and are valid as long as it is. */

/* A function as debug information defines it. */
typedef struct {
  EgFunction function;
  const char *scope; /* see eg_builder_intern_function() */
  guint32 scope_line;
  guint32 id; /* its index in the profile; EG_INVALID_INDEX until it is interned */
} EgSourceFunction;

/* A function, and the source position at which it is executing. */
typedef struct {
  EgSourceFunction *function; /* NULL if only the symbol table can name it */
  const char *file;
  guint32 line;
  guint32 column;
  bool is_reinlined_part; /* see EgFrame */
} EgSourceFrame;

/* One address of a module. The caller sets `address`, `location` and `recorded_name`; resolving sets the
 * rest.
 */
typedef struct {
  guint64 address;
  guint64 unit_offset; /* of the compilation unit that covers `address`, or 0 */
  guint32 location;
  guint32 n_inline_frames;      /* 0 if no debug information covers `address` */
  EgSourceFrame *inline_frames; /* owned: the concrete function, then those inlined into it */
  EgCompiler compiler;
  const EgCause *missing_reason; /* why `inline_frames` lacks the inlined functions, or NULL */
  const char *recorded_name;     /* the profile's name for the concrete function, or NULL */
} EgResolvedAddress;

/* Returns an empty array of EgResolvedAddress that frees the `inline_frames` of its elements. */
GArray *eg_resolved_address_array_new(void);
