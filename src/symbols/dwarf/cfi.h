#pragma once

#include "symbols/elf/elf-file.h"

#include <elfutils/libdw.h>

/* The call-frame information (CFI) of an ELF file. */

/* Returns the `.eh_frame` of `file`, or NULL. The caller frees it with dwarf_cfi_end(), before `file`. No
 * other thread may read the bytes of `file` during the call. */
Dwarf_CFI *eg_open_eh_frame(const EgElfFile *file);

/* Returns the start of the function that contains the link-time `address`, or 0 if `eh_frame`, which belongs
 * to `file` and may be NULL, does not cover it or has no index. */
guint64 eg_find_eh_frame_function_start(const EgElfFile *file, Dwarf_CFI *eh_frame, guint64 address);

/* A `.debug_frame` section, inflated independently of the other debug sections. */
typedef struct EgDebugFrame EgDebugFrame;

/* Returns NULL if `file` has no readable `.debug_frame`. */
EgDebugFrame *eg_debug_frame_new(const EgElfFile *file);
void eg_debug_frame_free(EgDebugFrame *self);

/* Returns the CFI, valid as long as `self`, or NULL. */
Dwarf_CFI *eg_debug_frame_get_cfi(EgDebugFrame *self);
