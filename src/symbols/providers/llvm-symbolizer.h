#pragma once

#include "symbols/locate/lookup-error.h"

#include <gio/gio.h>

/* Runs llvm-symbolizer once on the PDB that is open as `pdb_fd`. Returns a new reference to its output: a
 * JSON object for each line of `addresses`, which are relative to the image base. On failure, returns NULL
 * and sets `lookup_error`, to EG_DIAGNOSTIC_NO_SYMBOLIZER if no supported version can be started. */
GBytes *eg_run_llvm_symbolizer(int pdb_fd, const GString *addresses, GCancellable *cancellable,
                               EgLookupError *lookup_error);
