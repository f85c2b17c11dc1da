#pragma once

#include "symbols/providers/symbolizer.h"

/* Returns a symbolizer for the Windows module `key` that reads the PDB whose id is the build id in `key`. */
EgSymbolizer *eg_pdb_symbolizer_new(const EgSymbolSearchContext *search, const EgModuleKey *key);
