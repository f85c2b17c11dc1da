#pragma once

#include "base/cursor.h"

/* Machine code that can be read by address, such as the segments of an ELF file. */
typedef struct {
  /* Returns the `length` bytes of `source` at `address`, or NULL if it lacks any of them. */
  const guint8 *(*get_bytes)(const void *source, guint64 address, guint64 length);
  const void *source;
} EgCodeImage;

/* Returns the `length` bytes at `address`, valid as long as the source of `self`, or NULL if any is absent.
 */
static inline const guint8 *eg_code_image_get_bytes(const EgCodeImage *self, guint64 address,
                                                    guint64 length) {
  return self->get_bytes(self->source, address, length);
}

/* Returns the little-endian 32-bit value at `code`. */
static inline guint32 eg_load_code_u32(const guint8 *code) {
  return eg_load_u32(code, G_BYTE_ORDER != G_LITTLE_ENDIAN);
}
