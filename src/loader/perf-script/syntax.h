#pragma once

#include "loader/perf-script/header.h"

#include <stdint.h>

/* The line syntax of `perf script` output, and its detection. */

typedef enum : uint8_t {
  EG_SCRIPT_BLANK,
  EG_SCRIPT_COMMENT,
  EG_SCRIPT_HEADER,
  EG_SCRIPT_FRAME,
  EG_SCRIPT_SOURCE_LINE, /* the position of the frame above */
  EG_SCRIPT_EXTRA,       /* registers, instructions, source code */
  EG_SCRIPT_UNKNOWN,
} EgScriptLineKind;

/* The layout of a file, as inferred from its prefix. */
typedef struct {
  bool has_headers;
  bool has_chains;
  EgScriptFields required; /* a line without these fields is not a header */
} EgScriptLayout;

/* Returns the kind of `line`. `follows_frame` is whether the previous line belongs to a frame. `header` is
 * valid for EG_SCRIPT_HEADER. */
EgScriptLineKind eg_script_classify_line(const EgScriptLayout *layout, EgSpan line, bool follows_frame,
                                         EgScriptHeader *header);

/* Returns the layout of the file that starts with `prefix`. */
EgScriptLayout eg_script_find_layout(const char *prefix, gsize length);

/* Returns whether `prefix` starts the output of `perf script`. */
bool eg_script_probe(const char *prefix, gsize length);
