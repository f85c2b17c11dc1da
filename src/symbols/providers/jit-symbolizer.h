#pragma once

#include "symbols/providers/symbolizer.h"

/* Returns a symbolizer for the generated code of the process in `key`. It reads the jitdump at the path in
 * `key`, or else the process's perf map. */
EgSymbolizer *eg_jit_symbolizer_new(const EgSymbolSearchContext *search, const EgModuleKey *key);
