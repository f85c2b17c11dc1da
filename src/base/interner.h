#pragma once

#include <glib.h>

/* Assigns consecutive ids from 0 to distinct byte strings, and owns a NUL-terminated copy of each. */
typedef struct EgInterner EgInterner;

EgInterner *eg_interner_new(void);
void eg_interner_free(EgInterner *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgInterner, eg_interner_free)

/* Returns the id of the `length` bytes at `bytes`. A new string's id equals the previous count. */
guint32 eg_interner_add(EgInterner *self, const void *bytes, gsize length);

/* Interns the printable form of `text` (see eg_text_make_printable()) and returns that copy, which is valid
 * until `self` is freed. Returns NULL if `text` is NULL. */
const char *eg_interner_add_text(EgInterner *self, const char *text);

/* Returns the number of distinct strings. */
guint32 eg_interner_get_count(const EgInterner *self);

/* Returns the string `id`, valid until `self` is freed, and sets `length` unless it is NULL. */
const char *eg_interner_get(const EgInterner *self, guint32 id, gsize *length);
