#pragma once

#include <glib.h>

/* Returns the id by which programs and symbol servers refer to the PDB in the `length` bytes at `bytes`: its
 * GUID and age, in lower-case hexadecimal. Returns NULL if it is not a PDB. The caller frees the result with
 * g_free(). */
char *eg_pdb_read_id(const guint8 *bytes, gsize length);
