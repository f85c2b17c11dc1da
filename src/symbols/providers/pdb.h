#pragma once

#include "symbols/dwarf/resolved-address.h"
#include "symbols/locate/lookup-error.h"
#include "symbols/locate/search-context.h"

/* The open PDB file of a Windows program. */
typedef struct EgPdb EgPdb;

/* Returns the PDB that was recorded as `pdb_path` and whose id is the `build_id` of `program`, or NULL and
 * sets `lookup_error`. The caller frees the result with eg_pdb_free(). */
EgPdb *eg_pdb_locate(const EgSymbolSearchContext *search, const EgRecordedFile *program, const char *pdb_path,
                     EgLookupError *lookup_error);
void eg_pdb_free(EgPdb *self);

/* Returns the path at which `self` was found, valid as long as `self`. */
const char *eg_pdb_get_path(const EgPdb *self);

/* Gives each of the `n_addresses` entries of `addresses`, which are relative to the image base, at least one
 * inline frame. A function without lines has no `scope`. On failure, returns false and sets `lookup_error`.
 */
[[nodiscard]] bool eg_pdb_resolve(EgPdb *self, EgResolvedAddress *addresses, gsize n_addresses,
                                  GCancellable *cancellable, EgLookupError *lookup_error);
