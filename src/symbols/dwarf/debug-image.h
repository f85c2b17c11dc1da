#pragma once

#include "symbols/elf/elf-file.h"

#include <elfutils/libdw.h>

typedef enum : uint8_t {
  EG_DEBUG_SECTIONS_UNITS, /* the compilation units, with their strings, ranges and line tables */
  EG_DEBUG_SECTIONS_CFI,   /* `.debug_frame` */
} EgDebugSections;

/* Returns a new reference to an ELF image that has the `sections` of `file` uncompressed, for any number of
 * libdw handles to share. If nothing is compressed, the image is `file` itself. On failure, returns NULL and
 * sets `cause`, which may be NULL, with static strings.
 *
 * libdw itself would inflate every debug section, serially, once for each handle, and in 0.188 only zlib. */
GBytes *eg_debug_image_new(const EgElfFile *file, EgDebugSections sections, EgCause *cause);

/* Returns a libdw handle on `image`, which must outlive it, or NULL if it is unreadable. The caller frees the
 * result with dwarf_end(), and then `*elf`, which is always set, with elf_end(). */
Dwarf *eg_debug_image_open(GBytes *image, Elf **elf);
