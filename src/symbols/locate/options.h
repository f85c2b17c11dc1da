#pragma once

#include <glib.h>

/* The user's options for the search for binaries and debug information. It owns its strings. */
typedef struct {
  char **symbol_paths;     /* directories or files; may be NULL */
  char *sysroot;           /* a copy of the recording machine's root directory; may be NULL */
  gboolean use_debuginfod; /* the target of a GOptionEntry */
} EgSymbolOptions;

/* Returns `first`, unless it is NULL, followed by the `symbol_paths` of `self`. The caller frees the result
 * with g_strfreev(). */
char **eg_symbol_options_prepend_path(const char *first, const EgSymbolOptions *self);

/* Frees the strings of `self`. */
void eg_symbol_options_clear(EgSymbolOptions *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgSymbolOptions, eg_symbol_options_clear)
