#pragma once

#include "cli/command.h"
#include "export/exporter.h"

/* Writes the output of `exporter` for `request` to `path`. "-" streams it to standard output; a file
 * is replaced atomically, and must not be an input of `context`. */
[[nodiscard]] bool eg_write_output(const EgCommandContext *context, const EgExporter *exporter,
                                   const EgExportRequest *request, const char *path, GError **error);

/* Builds the call tree of `context`, and writes it to `path` as eg_write_output() does, with the exporter
 * whose name is `exporter_name`. That exporter must exist and must not need a flame graph. */
[[nodiscard]] bool eg_write_call_tree(const EgCommandContext *context, const char *exporter_name,
                                      const char *path, GError **error);
