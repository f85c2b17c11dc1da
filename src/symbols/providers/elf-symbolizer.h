#pragma once

#include "symbols/providers/symbolizer.h"

/* Returns a symbolizer that reads the symbols, DWARF and CFI of an ELF file. Takes ownership of `binary`; if
 * it is NULL, the caller sets the result's `lookup_error`. `bias` converts an offset to a link-time address,
 * unless `key` says that offsets are file offsets. `search` must outlive the result. */
EgSymbolizer *eg_elf_symbolizer_new(const EgSymbolSearchContext *search, const EgModuleKey *key,
                                    EgBinary *binary, guint64 bias);
