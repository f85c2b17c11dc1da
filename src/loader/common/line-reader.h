#pragma once

#include "loader/common/format.h"
#include "loader/common/lines.h"

#include <stdint.h>

/* The main loop of the line-oriented readers. */

typedef enum : uint8_t {
  EG_READ_OK,
  EG_READ_UNREADABLE, /* counted, and reported as a diagnostic */
  EG_READ_FAILED,     /* `error` is set */
} EgReadResult;

/* Processes `line`, whose text is valid only during the call. For a record that spans lines, it may set
 * `line->number` to the line that the diagnostic should name. */
typedef EgReadResult (*EgLineFunc)(gpointer reader, EgLine *line, GError **error);

/* Calls `read_line` with `reader` for each line of the input. Omits an unterminated last line of truncated
 * compressed data. Returns false and sets `error` if `read_line` fails or a line exceeds EG_MAX_LINE_BYTES.
 */
bool eg_read_lines(const EgReaderContext *context, EgLineFunc read_line, gpointer reader, GError **error);

/* Returns false and sets `error`, which names `line`, if `depth` exceeds EG_MAX_DEPTH. */
bool eg_check_depth(guint64 depth, const EgLine *line, GError **error);

/* Returns `stack` extended by `[not listed]`, which represents rows omitted from a printed tree for the
 * reason `cause`. `marker_location` caches its location, and is initially EG_INVALID_INDEX. */
guint32 eg_extend_stack_with_marker(EgBuilder *builder, guint32 *marker_location, guint32 stack,
                                    EgDiagnosticKind cause);
