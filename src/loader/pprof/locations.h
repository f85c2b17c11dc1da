#pragma once

#include "loader/common/import.h"
#include "loader/pprof/tables.h"

/* Converts pprof's Location messages to builder locations. Frames come from their lines, or else from
 * symbolizing their addresses. */
typedef struct EgPprofLocations EgPprofLocations;

/* `import` and `tables` are borrowed, and must outlive the result. */
EgPprofLocations *eg_pprof_locations_new(EgImport *import, const EgPprofTables *tables);
void eg_pprof_locations_free(EgPprofLocations *self);

/* Sets `*location` to the builder's location for the Location message with `id`, which is added on first use.
 * Fails if there is no such message, or it has more than EG_MAX_DEPTH lines. */
[[nodiscard]] bool eg_pprof_locations_find(EgPprofLocations *self, guint64 id, guint32 *location,
                                           GError **error);
