#pragma once

#include "symbols/dwarf/dwarf-reader.h"

/* Returns the function of which `die`, a subprogram or an inlined subroutine, is an instance, or NULL if it
 * has no name. `reader` owns the result. */
EgSourceFunction *eg_dwarf_get_function(EgDwarfReader *reader, Dwarf_Die *die);
