#pragma once

#include "app/document/document.h"
#include "symbols/locate/source-lookup.h"

/* Returns a copy of the search paths for the sources of `document`, from its directory, the command line and
 * GSettings. The caller clears the result with eg_source_search_paths_clear(). */
EgSourceSearchPaths eg_get_source_search_paths(const EgDocument *document);

/* Saves in GSettings, with the highest precedence, the mapping from the recorded path `file` to `located`. */
void eg_source_mapping_save(const char *file, const char *located_path);

/* Removes the mapping of the prefix `from` to `to` from GSettings. */
void eg_source_mapping_remove(const char *from, const char *to);
