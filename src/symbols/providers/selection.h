#pragma once

#include "symbols/providers/kernel.h"
#include "symbols/providers/symbolizer.h"

/* Selects the provider of a module. The caller frees each result with eg_symbolizer_free(). */

/* What the symbolizers of one recording share. It must outlive them. */
typedef struct {
  const EgSymbolSearchContext *search;
  EgRecordedKernel recorded_kernel;
  EgKernel *kernel; /* owned; NULL until a module requires kallsyms */
} EgSymbolizerContext;

/* Frees the `kernel` of `self`. */
void eg_symbolizer_context_clear(EgSymbolizerContext *self);

/* Searches for the files of the module `key`, and returns its symbolizer. Never returns NULL. */
EgSymbolizer *eg_symbolizer_open(EgSymbolizerContext *context, const EgModuleKey *key);

/* Returns a symbolizer, with a binary, for the link-time addresses of `module` of a loaded profile. `search`
 * and `module` must outlive it. If the binary is missing or has changed, returns NULL and sets `cause`. */
EgSymbolizer *eg_symbolizer_reopen(const EgSymbolSearchContext *search, const EgModule *module,
                                   EgCause *cause);
