#pragma once

#include "symbols/unwind/unwind-state.h"

#include <elfutils/libdw.h>

/* Evaluates the `count` entries of `operations` on `state`, with `cfa` as DW_OP_call_frame_cfa, and stores
 * the top of the stack in `result`. Returns false for an operation that CFI does not use, an unknown
 * register, or memory outside the copy of the stack. */
[[nodiscard]] bool eg_dwarf_evaluate(const Dwarf_Op *operations, size_t count, EgUnwindState *state,
                                     guint64 cfa, guint64 *result);
