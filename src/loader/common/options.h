#pragma once

#include "symbols/locate/options.h"

/* The options of eg_load_profile(). eg_load_options_clear() frees the strings. */
typedef struct {
  EgSymbolOptions symbols;
  char *binary;            /* the program, for a format that names none; may be NULL */
  char **remarks;          /* compilers' logs, or directories of them; may be NULL */
  bool describes_calls;    /* see model/inlining/call-index.h; implied by `remarks` */
  bool finds_tail_callers; /* also find tail calls, which only a comparison needs */
} EgLoadOptions;

/* Returns the command-line options of both programs, which write to `self`. The caller frees the array with
 * g_free(). */
GOptionEntry *eg_load_options_get_entries(EgLoadOptions *self);

/* Returns false and sets `error` if the symbol paths, binary or sysroot do not exist or have the wrong file
 * type. */
[[nodiscard]] bool eg_load_options_validate(const EgLoadOptions *self, GError **error);

/* Returns whether any option of eg_load_options_get_entries() is set. */
bool eg_load_options_has_any(const EgLoadOptions *self);

void eg_load_options_clear(EgLoadOptions *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgLoadOptions, eg_load_options_clear)
