#pragma once

#include "symbols/dwarf/resolved-address.h"
#include "symbols/elf/elf-file.h"

#include <gio/gio.h>

/* The compilation units of a module's DWARF, indexed by address. */
typedef struct EgDebugInfo EgDebugInfo;

/* Inflates and indexes the DWARF of `file`. `alt_debug_file` may be NULL; both must outlive the result. On
 * failure, returns NULL and sets `cause`, with static strings. */
EgDebugInfo *eg_debug_info_new(const EgElfFile *file, const EgElfFile *alt_debug_file, EgCause *cause);
void eg_debug_info_free(EgDebugInfo *self);

/* Resolves the `n_addresses` entries of `addresses`, and sorts them by unit and address. Only the units that
 * contain them are read, in parallel. `cancellable` may be NULL; cancelling leaves entries unresolved. */
void eg_debug_info_resolve(EgDebugInfo *self, EgResolvedAddress *addresses, gsize n_addresses,
                           GCancellable *cancellable);
