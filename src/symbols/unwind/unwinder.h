#pragma once

#include "symbols/unwind/unwind-rule.h"
#include "symbols/unwind/unwind-state.h"

typedef enum : uint8_t {
  EG_STEP_CONTINUES,
  EG_STEP_COMPLETE,  /* the frame was the outermost */
  EG_STEP_TRUNCATED, /* the caller's registers are outside the copy of the stack */
  EG_STEP_FAILED,    /* a required register is unknown, or the stack pointer did not advance */
} EgUnwindResult;

/* Replaces the registers in `state` with the caller's, by the `rule` for the current program counter. They
 * are meaningful only if the result is EG_STEP_CONTINUES. */
[[nodiscard]] EgUnwindResult eg_unwind_step(EgUnwindState *state, const EgUnwindRule *rule);
