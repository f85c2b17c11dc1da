#pragma once

#include "loader/perf/events.h"
#include "loader/perf/stack-walker.h"
#include "loader/perf/stream.h"

/* A recording's metadata, from a file's header and feature sections or a pipe's first records. The caller
 * sets the first four members, which are borrowed and receive the results. */
typedef struct {
  EgPerfEvents *events;
  EgModuleTable *module_table;
  EgSymbolSearchContext *search;
  EgPerfHardware *hardware;
  bool has_data_files;    /* the samples are in data.0, data.1, … in the same directory */
  EgCause parse_error;    /* what is missing, or EG_CAUSE_NONE */
  GString *pending_names; /* an event description that preceded its events, or NULL */
} EgPerfHeader;

void eg_perf_header_clear(EgPerfHeader *self);

/* Returns whether `prefix` starts with the magic number of perf.data in either byte order. */
bool eg_perf_has_magic(const char *prefix, gsize length);

/* Reads the header from the input of `stream`, sets the stream's byte order and end, and positions it at the
 * first record. Returns false and sets `error` on failure. */
[[nodiscard]] bool eg_perf_header_read(EgPerfHeader *self, EgPerfStream *stream, GError **error);

/* Applies `record` if it contains metadata. Returns false and sets `error` if it describes an invalid event.
 */
[[nodiscard]] bool eg_perf_header_process_record(EgPerfHeader *self, const EgPerfRecord *record,
                                                 GError **error);
