#pragma once

#include "base/cursor.h"

#include <linux/perf_event.h>

/* Record types that perf adds to the kernel's, or that are newer than our oldest headers. */
enum {
  EG_RECORD_CALLCHAIN_DEFERRED = 22,
  EG_RECORD_ATTR = 64,
  EG_RECORD_EVENT_TYPE = 65,
  EG_RECORD_TRACING_DATA = 66,
  EG_RECORD_BUILD_ID = 67,
  EG_RECORD_FINISHED_ROUND = 68,
  EG_RECORD_AUXTRACE = 71,
  EG_RECORD_EVENT_UPDATE = 78,
  EG_RECORD_FEATURE = 80,
  EG_RECORD_COMPRESSED = 81,
  EG_RECORD_COMPRESSED2 = 83,
  EG_RECORD_IMPLAUSIBLE = 1024, /* this and higher types indicate corruption */
};

constexpr int EG_RECORD_HEADER_SIZE = 8;

/* A perf_event_header, and a cursor over the borrowed bytes that follow it. */
typedef struct {
  guint32 type;
  guint16 misc;
  guint16 size; /* with the header */
  EgCursor body;
} EgPerfRecord;

/* Parses the EG_RECORD_HEADER_SIZE bytes at `bytes`. The caller must check that `size` bytes are available
 * before it reads the body. */
static inline EgPerfRecord eg_perf_record_parse_header(const guint8 *bytes, bool swapped) {
  EgCursor header = eg_make_cursor(bytes, EG_RECORD_HEADER_SIZE, swapped);
  EgPerfRecord record = {.type = eg_cursor_read_u32(&header)};
  record.misc = eg_cursor_read_u16(&header);
  record.size = eg_cursor_read_u16(&header);
  record.body =
      eg_make_cursor(header.end, MAX(record.size, EG_RECORD_HEADER_SIZE) - EG_RECORD_HEADER_SIZE, swapped);
  return record;
}
