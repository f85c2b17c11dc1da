#pragma once

#include "symbols/providers/binary.h"

/* The kallsyms of the recorded kernel and its modules, from a source that is known to match. One thread may
 * use it at a time. */
typedef struct EgKernel EgKernel;

/* The recorded kernel. Its base address is randomized, so addresses are relative to `ref_reloc_address`. */
typedef struct {
  const char *build_id;         /* or NULL */
  const char *ref_reloc_symbol; /* usually _text; or NULL */
  guint64 ref_reloc_address;    /* the address of that symbol; 0 if it was hidden from the recorder */
  guint64 end;
} EgRecordedKernel;

/* Starts to load the symbols of `recorded` in the background. It keeps no pointer to either argument. */
EgKernel *eg_kernel_new(const EgSymbolSearchContext *search, const EgRecordedKernel *recorded);
void eg_kernel_free(EgKernel *self);

/* Returns whether `recorded` is the kernel that this machine runs. */
bool eg_kernel_is_running(const EgSymbolSearchContext *search, const EgRecordedKernel *recorded);

/* Returns the vmlinux of `recorded`, or NULL, and stores in `bias` what converts a recorded address to a
 * link-time address. The caller frees the result with eg_binary_free(), before `search`. */
EgBinary *eg_kernel_open_image(const EgSymbolSearchContext *search, const EgRecordedKernel *recorded,
                               guint64 *bias);

/* These wait for the symbols, and return the one at the recorded `address`, valid as long as `self`, or NULL.
 * The first searches the kernel image, the second `module`, which was loaded at `start`. */
const char *eg_kernel_find(EgKernel *self, guint64 address);
const char *eg_kernel_find_in_module(EgKernel *self, const EgRecordedFile *module, guint64 start,
                                     guint64 address);

/* Waits for the symbols, and returns why there are none, or EG_CAUSE_NONE. */
EgCause eg_kernel_get_missing_reason(EgKernel *self);
