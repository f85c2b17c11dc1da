#pragma once

#include <glib.h>
#include <stdckdint.h>

/* A bounds-checked reader of borrowed binary data. A read past `end` yields zeros and sets `overrun`
 * permanently, so a parser checks it once, after its last field. `swapped` means the opposite of the host's
 * byte order. */
typedef struct {
  const guint8 *at;
  const guint8 *end;
  bool swapped;
  bool overrun;
} EgCursor;

/* Returns a cursor over `length` bytes, which must outlive it. */
static inline EgCursor eg_make_cursor(const void *bytes, gsize length, bool swapped) {
  return (EgCursor){bytes, (const guint8 *)bytes + length, swapped, false};
}

/* Returns the number of unread bytes. */
static inline gsize eg_cursor_get_remaining(const EgCursor *cursor) {
  return (gsize)(cursor->end - cursor->at);
}

/* Skips `count` items of `item_size` bytes. Returns a pointer to the first, or NULL on overrun. */
static inline const guint8 *eg_cursor_consume(EgCursor *cursor, guint64 count, gsize item_size) {
  guint64 length;
  if (G_UNLIKELY(ckd_mul(&length, count, item_size) || length > eg_cursor_get_remaining(cursor))) {
    cursor->at = cursor->end;
    cursor->overrun = true;
    return NULL;
  }
  cursor->at += length;
  return cursor->at - length;
}

/* Returns the possibly unaligned integer at `bytes`, byte-swapped if `swapped`. Checks no bounds. */
static inline guint64 eg_load_u64(const guint8 *bytes, bool swapped) {
  guint64 value;
  memcpy(&value, bytes, sizeof value);
  return swapped ? GUINT64_SWAP_LE_BE(value) : value;
}

/* As eg_load_u64(), for 32 bits. */
static inline guint32 eg_load_u32(const guint8 *bytes, bool swapped) {
  guint32 value;
  memcpy(&value, bytes, sizeof value);
  return swapped ? GUINT32_SWAP_LE_BE(value) : value;
}

/* Consumes and returns a 64-bit integer, or 0 on overrun. */
static inline guint64 eg_cursor_read_u64(EgCursor *cursor) {
  const guint8 *bytes = eg_cursor_consume(cursor, 1, sizeof(guint64));
  return bytes ? eg_load_u64(bytes, cursor->swapped) : 0;
}

/* Consumes `length` bytes and copies them to `to`, which is zeroed on overrun. */
static inline void eg_cursor_read_bytes(EgCursor *cursor, void *to, gsize length) {
  const guint8 *bytes = eg_cursor_consume(cursor, 1, length);
  if (bytes)
    memcpy(to, bytes, length);
  else
    memset(to, 0, length);
}

/* Consumes and returns a 32-bit integer, or 0 on overrun. */
static inline guint32 eg_cursor_read_u32(EgCursor *cursor) {
  const guint8 *bytes = eg_cursor_consume(cursor, 1, sizeof(guint32));
  return bytes ? eg_load_u32(bytes, cursor->swapped) : 0;
}

/* Consumes and returns a 16-bit integer, or 0 on overrun. */
static inline guint16 eg_cursor_read_u16(EgCursor *cursor) {
  guint16 value;
  eg_cursor_read_bytes(cursor, &value, sizeof value);
  return cursor->swapped ? GUINT16_SWAP_LE_BE(value) : value;
}

/* Consumes `length` bytes and returns a cursor over them. On overrun, the result is empty and overrun too. */
static inline EgCursor eg_cursor_read_slice(EgCursor *cursor, guint64 length) {
  const guint8 *bytes = eg_cursor_consume(cursor, length, 1);
  return bytes ? eg_make_cursor(bytes, length, cursor->swapped) : *cursor;
}

/* Consumes a string and its NUL terminator, or all remaining bytes if there is none. Returns a copy, which
 * the caller frees with g_free(). */
static inline char *eg_cursor_dup_string(EgCursor *cursor) {
  gsize length = strnlen((const char *)cursor->at, eg_cursor_get_remaining(cursor));
  char *text = g_strndup((const char *)cursor->at, length);
  cursor->at += MIN(length + 1, eg_cursor_get_remaining(cursor));
  return text;
}
