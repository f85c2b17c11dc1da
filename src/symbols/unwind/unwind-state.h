#pragma once

#include "base/cursor.h"
#include "symbols/arch/architecture.h"

/* The registers of one frame, and a sample's copy of the stack, which it does not own. */
typedef struct {
  const EgArchitecture *architecture;
  guint64 registers[EG_N_REGISTERS + 1]; /* by DWARF number; the last one receives ignored registers */
  guint64 valid_registers;               /* a bit for each register whose value is known */
  const guint8 *stack;
  guint64 stack_start; /* the address of `stack[0]` in the sampled process */
  guint64 stack_size;
  bool swapped;         /* `stack` has the opposite byte order to the host's */
  bool stack_exhausted; /* a read was outside `stack` */
} EgUnwindState;

/* Returns whether the value of the register `number`, which may be out of range, is known. */
static inline bool eg_unwind_state_has_register(const EgUnwindState *self, guint64 number) {
  return number < EG_N_REGISTERS && (self->valid_registers >> number & 1);
}

/* Sets the register `number`, which is at most EG_N_REGISTERS, to `value`. */
static inline void eg_unwind_state_set_register(EgUnwindState *self, guint number, guint64 value) {
  self->registers[number] = value;
  self->valid_registers |= 1ULL << number;
}

/* Reads the word at `address` into `value`. If it is outside `stack`, sets `stack_exhausted` and returns
 * false.
 */
[[nodiscard]] static inline bool eg_unwind_state_read_memory(EgUnwindState *self, guint64 address,
                                                             guint64 *value) {
  guint64 offset = address - self->stack_start;
  constexpr guint size = sizeof *value; /* All supported architectures have 64-bit words. */
  if (G_UNLIKELY(self->stack_size < size || offset > self->stack_size - size)) {
    self->stack_exhausted = true;
    return false;
  }
  *value = eg_load_u64(self->stack + offset, self->swapped);
  return true;
}
