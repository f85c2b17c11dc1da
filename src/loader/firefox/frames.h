#pragma once

#include "loader/common/import.h"
#include "loader/firefox/tables.h"

/* Converts the rows of a frame table to builder locations. */
typedef struct EgFirefoxFrames EgFirefoxFrames;

/* `strings` holds the string table that `tables` refers to. `libraries` is an EgFirefoxLibrary array, or
 * NULL. All arguments are borrowed, and must outlive the result. */
EgFirefoxFrames *eg_firefox_frames_new(EgImport *import, const EgFirefoxTables *tables,
                                       const EgFirefoxTables *strings, const GArray *libraries);
void eg_firefox_frames_free(EgFirefoxFrames *self);

/* Sets `*location` to the builder's location for `row` of the frame table, which is added on first use.
 * Unless `is_leaf`, a Gecko address is treated as a return address. Fails if `row` is out of range or has no
 * name. */
[[nodiscard]] bool eg_firefox_frames_get_location(EgFirefoxFrames *self, guint32 row, bool is_leaf,
                                                  guint32 *location, GError **error);
