#pragma once

#include "model/profile/profile.h"
#include "symbols/elf/elf-file.h"
#include "symbols/locate/lookup-error.h"
#include "symbols/locate/search-context.h"

/* Finds the files that a recording was made with; identity.h decides which are acceptable. Each function
 * returns a file that the caller frees with eg_elf_file_free(), or NULL. */

/* Returns the `recorded` binary, or NULL and sets `lookup_error`. `cache_entry` is its file name in perf's
 * build-id cache: "elf" or "vdso". */
EgElfFile *eg_locate_binary(const EgSymbolSearchContext *search, const EgRecordedFile *recorded,
                            const char *cache_entry, EgLookupError *lookup_error);

/* Returns the binary from which `module` of a loaded profile was read. If there was none or it has changed,
 * returns NULL and sets `cause`. */
EgElfFile *eg_reopen_binary(const EgModule *module, EgCause *cause);

/* Returns the separate debug file of `binary`, which the recording knows as `recorded_path`. It may have only
 * a `.symtab`. Sets the cause of `lookup_error` if a download fails. */
EgElfFile *eg_locate_debug_file(const EgSymbolSearchContext *search, const EgElfFile *binary,
                                const char *recorded_path, EgLookupError *lookup_error);

/* Returns the file that the `.gnu_debugaltlink` of `debug_file` names, to which dwz moved shared DWARF. Sets
 * `lookup_error` if it is missing. */
EgElfFile *eg_locate_alt_debug_file(const EgSymbolSearchContext *search, const EgElfFile *debug_file,
                                    EgLookupError *lookup_error);

/* Returns the first file of `candidate_paths` that has `build_id` and a section called `section`. */
EgElfFile *eg_locate_in_candidates(GPtrArray *candidate_paths, const char *build_id, const char *section);
