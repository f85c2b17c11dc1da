#pragma once

#include "symbols/dwarf/dwarf-reader.h"

/* Resolves the `n_addresses` entries of `addresses`, which are sorted by address and covered by the
 * compilation unit at `offset`. The caller frees their `inline_frames` with g_free(). */
void eg_dwarf_resolve_unit(EgDwarfReader *reader, Dwarf_Off offset, EgResolvedAddress *addresses,
                           gsize n_addresses);
