#pragma once

#include "base/input.h"
#include "loader/perf/record.h"
#include "model/profile/cause.h"

/* The records of one file, including the decompressed records of `perf record -z`. `input` is borrowed. */
typedef struct {
  EgInput *input;
  guint64 end; /* G_MAXUINT64 to read until the input ends */
  bool swapped;
  EgInput *compressed;   /* all compressed records form one zstd stream */
  EgInput *decompressed; /* owns `compressed` */
  guint64 trailing_size; /* bytes after the last record that its `size` excludes */
  EgCause parse_error;   /* why the stream ended early, or EG_CAUSE_NONE */
} EgPerfStream;

void eg_perf_stream_clear(EgPerfStream *self);

/* Reads the next record into `record`. Returns the window that contains it, borrowed until the next call, or
 * NULL at the end. */
GBytes *eg_perf_stream_read_next(EgPerfStream *self, EgPerfRecord *record);

/* Returns false and sets `error` for a read error or an exceeded limit. Corruption only sets `parse_error`,
 * since the preceding records are valid. */
[[nodiscard]] bool eg_perf_stream_check_error(const EgPerfStream *self, GError **error);
