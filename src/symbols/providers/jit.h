#pragma once

#include <glib.h>

/* The symbols of one process's generated code, from its perf map or its jitdump. */
typedef struct EgJitSymbols EgJitSymbols;

/* A function and source position. Its strings are valid as long as the EgJitSymbols. */
typedef struct {
  const char *name;
  const char *file; /* or NULL */
  guint32 line;
} EgJitFrame;

EgJitSymbols *eg_jit_symbols_new(void);
void eg_jit_symbols_free(EgJitSymbols *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgJitSymbols, eg_jit_symbols_free)

/* Adds the valid lines of the perf map `text`, which it overwrites. Returns whether `self` has any function.
 */
bool eg_jit_symbols_add_map(EgJitSymbols *self, char *text);

/* Adds the valid records of the jitdump in the `length` bytes at `bytes`, to which it keeps no pointer.
 * Returns false if it is not a jitdump or `self` has no function. */
bool eg_jit_symbols_add_dump(EgJitSymbols *self, const guint8 *bytes, gsize length);

/* Returns a key for the function and line at `address`. Runtimes reuse addresses, so `time` selects among the
 * functions that were there; G_MAXUINT64 selects the last. */
guint64 eg_jit_symbols_find(const EgJitSymbols *self, guint64 address, guint64 time);

/* Stores the frame for `key`, a result of eg_jit_symbols_find(), in `frame`. Returns false if no function
 * contained the address. */
[[nodiscard]] bool eg_jit_symbols_get_frame(const EgJitSymbols *self, guint64 key, EgJitFrame *frame);
