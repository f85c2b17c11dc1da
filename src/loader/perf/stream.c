#include "loader/perf/stream.h"

#include "base/error.h"
#include "base/zstd-decompressor.h"

#include <glib/gi18n.h>

constexpr int PREFETCH_RECORDS = 8;

void eg_perf_stream_clear(EgPerfStream *self) {
  g_clear_pointer(&self->decompressed, eg_input_free);
}

/* Consumes the next record if it is complete. Sets `available` to the number of bytes that were available. */
static bool consume_record(EgInput *input, bool swapped, EgPerfRecord *record, gsize *available) {
  record->size = EG_RECORD_HEADER_SIZE;
  for (gsize requested = 0; requested < record->size;) {
    requested = record->size;
    const guint8 *bytes = eg_input_peek(input, requested, available);
    if (*available < requested)
      return false;
    *record = eg_perf_record_parse_header(bytes, swapped);
    /* Each header is a cache miss that depends on the previous one. The prefetch assumes records of equal
     * size. */
    if ((gsize)record->size * PREFETCH_RECORDS < *available)
      __builtin_prefetch(bytes + (gsize)record->size * PREFETCH_RECORDS);
    if (record->size <= *available)
      return record->size >= EG_RECORD_HEADER_SIZE && eg_input_skip(input, record->size);
  }
  return false;
}

/* A pipe captured with `2>&1` ends in perf's messages. */
static bool is_trailing_text(EgInput *input) {
  gsize length;
  const char *text = (const char *)eg_input_peek(input, G_MAXUINT16 + 1, &length);
  /* A single newline byte is not a message: it is also the first byte of an MMAP2 record. */
  return length > 1 && length <= G_MAXUINT16 && g_utf8_validate_len(text, length, NULL) &&
         text[length - 1] == '\n';
}

static GBytes *stop_with_error(EgPerfStream *self, EgCauseCode code) {
  if (!self->parse_error.code)
    self->parse_error = (EgCause){code, .number = eg_input_get_position(self->input)};
  return NULL;
}

static GBytes *finish_stream(EgPerfStream *self) {
  gsize available = 0;
  if (self->decompressed)
    eg_input_peek(self->decompressed, 1, &available);
  return available > 0 ? stop_with_error(self, EG_CAUSE_COMPRESSED_RECORDS_TRUNCATED) : NULL;
}

static void append_compressed_record(EgPerfStream *self, EgPerfRecord *record) {
  if (!self->decompressed) {
    self->compressed = eg_input_new_buffer();
    self->decompressed = eg_input_new_converted(self->compressed, eg_zstd_decompressor_new());
  }
  guint64 length = record->type == EG_RECORD_COMPRESSED2 ? eg_cursor_read_u64(&record->body) : G_MAXUINT64;
  eg_input_append(self->compressed, record->body.at, MIN(length, eg_cursor_get_remaining(&record->body)));
}

static guint64 get_trailing_size(const EgPerfRecord *record) {
  EgCursor body = record->body;
  if (record->type == EG_RECORD_TRACING_DATA)
    return ((guint64)eg_cursor_read_u32(&body) + 7) / 8 * 8;
  return record->type == EG_RECORD_AUXTRACE ? eg_cursor_read_u64(&body) : 0;
}

GBytes *eg_perf_stream_read_next(EgPerfStream *self, EgPerfRecord *record) {
  for (;;) {
    gsize available;
    if (self->decompressed && consume_record(self->decompressed, self->swapped, record, &available))
      return eg_input_get_window(self->decompressed);
    if (self->decompressed &&
        (record->size < EG_RECORD_HEADER_SIZE || !eg_input_check_error(self->decompressed, NULL)))
      return stop_with_error(self, EG_CAUSE_COMPRESSED_RECORDS_CORRUPT);

    if (self->trailing_size && !eg_input_skip(self->input, self->trailing_size))
      return stop_with_error(self, EG_CAUSE_RECORD_TRUNCATED);
    if (eg_input_get_position(self->input) >= self->end)
      return finish_stream(self);
    if (!consume_record(self->input, self->swapped, record, &available)) {
      if (self->end == G_MAXUINT64 && (available == 0 || is_trailing_text(self->input)))
        return finish_stream(self);
      return stop_with_error(self, record->size < EG_RECORD_HEADER_SIZE ? EG_CAUSE_RECORD_CORRUPT
                                                                        : EG_CAUSE_DATA_SECTION_TRUNCATED);
    }
    if (eg_input_get_position(self->input) > self->end)
      return stop_with_error(self, EG_CAUSE_RECORD_OVERRUNS_SECTION);
    self->trailing_size = get_trailing_size(record);
    if (record->type != EG_RECORD_COMPRESSED && record->type != EG_RECORD_COMPRESSED2)
      return eg_input_get_window(self->input);
    append_compressed_record(self, record);
  }
}

bool eg_perf_stream_check_error(const EgPerfStream *self, GError **error) {
  g_autoptr(GError) failure = NULL;
  if (self->decompressed && !eg_input_check_error(self->decompressed, &failure) &&
      g_error_matches(failure, EG_ERROR, EG_ERROR_LIMIT)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
  }
  return eg_input_check_error(self->input, error);
}
