#pragma once

#include "symbols/dwarf/resolved-address.h"
#include "symbols/elf/symbol-table.h"
#include "symbols/locate/search-context.h"
#include "symbols/unwind/unwind-rule.h"

/* An ELF executable or library with its debug files. The separate debug file, the symbol table, the DWARF
 * units and `.debug_frame` are each loaded by the first call that requires them. One thread may use it at a
 * time, and it owns everything that it returns. Addresses are link-time addresses. */
typedef struct EgBinary EgBinary;

/* Takes ownership of `file`, which the recording knows as `recorded_path`. `search` and `recorded_path` must
 * outlive the result. Returns NULL if `file` was truncated since it was opened. */
EgBinary *eg_binary_new(const EgSymbolSearchContext *search, EgElfFile *file, const char *recorded_path);
void eg_binary_free(EgBinary *self);

/* Returns the file that has the machine code. */
const EgElfFile *eg_binary_get_file(const EgBinary *self);

/* Starts to load the symbols and the DWARF in the background, unless `address` is in a PLT stub, which
 * neither describes. */
void eg_binary_prefetch(EgBinary *self, guint64 address);

/* Returns the symbol table, and waits for it if necessary. It may open the debug file, but not its DWARF. */
EgSymbolTable *eg_binary_get_symbols(EgBinary *self);

/* Returns the symbol whose address the dynamic linker stores at `got_entry`, or NULL. Only an ifunc requires
 * the symbol table. */
const char *eg_binary_find_got_entry_target(EgBinary *self, guint64 got_entry);

/* Returns the start of the function that contains `address` according to `.eh_frame_hdr`, or 0. */
guint64 eg_binary_find_function_start(const EgBinary *self, guint64 address);

/* Initializes `rule` for `address` from `.eh_frame`, else from `.debug_frame` if `use_debug_frame`, else from
 * the machine code. Pass false to check a frame-pointer chain, because Go's `.debug_frame` omits its frame
 * pointers. The caller clears `rule` with eg_unwind_rule_clear(). */
void eg_binary_get_unwind_rule(EgBinary *self, guint64 address, bool use_debug_frame, EgUnwindRule *rule);

/* Resolves the `n_addresses` entries of `addresses` with the DWARF, as eg_debug_info_resolve() does. */
void eg_binary_resolve(EgBinary *self, EgResolvedAddress *addresses, gsize n_addresses,
                       GCancellable *cancellable);

/* Returns the size of the file whose DWARF is loading or loaded, or 0 if there is none. It does not wait. */
gsize eg_binary_get_dwarf_size(const EgBinary *self);

/* Returns the path of the file whose DWARF was loaded, or NULL if it is missing or no address has required
 * it. Waits for a load in progress. */
const char *eg_binary_get_dwarf_path(EgBinary *self);

/* Returns why the DWARF could not be loaded, or EG_CAUSE_NONE if it was or there simply is none. Waits for a
 * load in progress. */
EgCause eg_binary_get_dwarf_missing_reason(EgBinary *self);

/* Returns whether the binary or its debug file was modified since it was opened. */
bool eg_binary_has_changed(const EgBinary *self);
