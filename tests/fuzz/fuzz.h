#pragma once

#include "symbols/providers/jit.h"

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length);

/* Loads the bytes as a profile, with no other file in reach, and checks what the views rely on. */
void eg_fuzz_load(const guint8 *bytes, gsize length);

/* Seeks functions where the seeds have them, and at the ends of the address space. */
void eg_fuzz_jit_lookups(const EgJitSymbols *symbols);

#define EG_FUZZ_FIRST_ADDRESS 0x1000U
#define EG_FUZZ_LAST_ADDRESS 0x1400U
