#pragma once

#include "base/span.h"

#include <stdint.h>

/* The first line of a sample: `COMM PID/TID [CPU] MISC DATE TIME: PERIOD EVENT: …`. `-F` can omit any field,
 * and a command name can contain spaces, digits and colons, so fields are also identified by their widths. */

typedef enum : uint8_t {
  EG_FIELD_THREAD = 1 << 0,
  EG_FIELD_TIME = 1 << 1,
  EG_FIELD_PERIOD = 1 << 2,
  EG_FIELD_EVENT = 1 << 3,
  EG_FIELD_PADDED_COMMAND = 1 << 4, /* as it is when there are no call chains */
} EgScriptFields;

typedef struct {
  EgScriptFields fields;
  gint32 pid; /* or -1 */
  gint32 tid;
  guint64 time;
  guint64 period;
  /* Each of these can be empty. */
  EgSpan command;
  EgSpan event;
  EgSpan frame;  /* the sampled address, on the same line if there is no call chain */
  EgSpan record; /* the text after `PERF_RECORD_`, if the line is not a sample */
} EgScriptHeader;

/* Returns the fields found in `line`. The spans of the result point into `line`. */
EgScriptHeader eg_script_parse_header(EgSpan line);
