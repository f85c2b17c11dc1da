#pragma once

#include <elf.h>
#include <glib.h>

/* A section of a synthetic ELF file. */
typedef struct {
  const char *name;
  const void *bytes;
  gsize size;
  guint64 address; /* also its file offset; 0 if the section is not loaded */
  bool is_code;
} SyntheticSection;

/* Returns a 64-bit executable for `machine`, in the host's byte order, with the `count` entries of
 * `sections`. Loaded sections come first, by ascending address from 0x1000. The caller owns the reference. */
GBytes *build_elf(guint16 machine, const SyntheticSection *sections, gsize count);

typedef enum : uint8_t { CFI_EH_FRAME, CFI_EH_FRAME_SIGNAL, CFI_DEBUG_FRAME } CfiFormat;

/* Returns a CFI section for `machine` with one FDE, which covers `length` bytes from `start` and has the
 * `size` bytes of `instructions`. Its CIE has a code alignment factor of 1, a data alignment factor of -8,
 * and the ABI's rules for a function's entry. The caller owns the reference. */
GByteArray *build_cfi(guint16 machine, CfiFormat format, guint64 start, guint64 length,
                      const guint8 *instructions, gsize size);
