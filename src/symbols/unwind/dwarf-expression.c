#include "symbols/unwind/dwarf-expression.h"

#include <dwarf.h>

static constexpr guint MAX_DEPTH = 16;

static bool evaluate_binary(guint atom, guint64 *left, guint64 right) {
  switch (atom) {
  case DW_OP_plus:
    *left += right;
    return true;
  case DW_OP_minus:
    *left -= right;
    return true;
  case DW_OP_mul:
    *left *= right;
    return true;
  case DW_OP_and:
    *left &= right;
    return true;
  case DW_OP_or:
    *left |= right;
    return true;
  case DW_OP_shl:
    *left <<= right % 64;
    return true;
  case DW_OP_shr:
    *left >>= right % 64;
    return true;
  case DW_OP_ge:
    *left = (gint64)*left >= (gint64)right;
    return true;
  case DW_OP_lt:
    *left = (gint64)*left < (gint64)right;
    return true;
  case DW_OP_drop:
    return true;
  default:
    return false;
  }
}

static bool read_register(const EgUnwindState *state, guint64 number, guint64 offset, guint64 *value) {
  if (!eg_unwind_state_has_register(state, number))
    return false;
  *value = state->registers[number] + offset;
  return true;
}

/* Stores in `value` what `operation` pushes. Returns false if it pops operands, or its register is unknown.
 */
static bool evaluate_nullary(const Dwarf_Op *operation, const EgUnwindState *state, guint64 cfa,
                             guint64 *value) {
  guint atom = operation->atom;
  if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
    return read_register(state, atom - DW_OP_breg0, operation->number, value);
  if (atom == DW_OP_bregx || atom == DW_OP_regx)
    return read_register(state, operation->number, atom == DW_OP_bregx ? operation->number2 : 0, value);
  if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
    *value = atom - DW_OP_lit0;
  else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
    *value = operation->number;
  else if (atom == DW_OP_call_frame_cfa)
    *value = cfa;
  else
    return false;
  return true;
}

bool eg_dwarf_evaluate(const Dwarf_Op *operations, size_t count, EgUnwindState *state, guint64 cfa,
                       guint64 *result) {
  guint64 stack[MAX_DEPTH];
  guint depth = 0;
  for (size_t i = 0; i < count; i++) {
    guint atom = operations[i].atom;
    if (depth < MAX_DEPTH && evaluate_nullary(&operations[i], state, cfa, &stack[depth])) {
      depth++;
    } else if (depth > 0 && atom == DW_OP_plus_uconst) {
      stack[depth - 1] += operations[i].number;
    } else if (depth > 0 && atom == DW_OP_deref) {
      if (!eg_unwind_state_read_memory(state, stack[depth - 1], &stack[depth - 1]))
        return false;
    } else if (depth > 1 && evaluate_binary(atom, &stack[depth - 2], stack[depth - 1])) {
      depth--;
    } else if (atom != DW_OP_stack_value) {
      return false;
    }
  }
  if (depth > 0)
    *result = stack[depth - 1];
  return depth > 0;
}
