#include "symbols/unwind/unwinder.h"

#include "symbols/unwind/dwarf-expression.h"

#include <dwarf.h>

/* A frame pointer further than this from the stack pointer is invalid. */
static constexpr guint64 MAX_FRAME_SIZE = 1U << 20;

static bool compute_cfa(const EgUnwindState *state, const EgUnwindRule *rule, guint64 *address) {
  if (G_LIKELY(eg_unwind_state_has_register(state, rule->cfa_register))) {
    *address = state->registers[rule->cfa_register] + (guint64)rule->cfa_offset;
    return true;
  }
  /* After a frame-pointer step on AArch64 the stack pointer is unknown, but the frame record is in the frame.
   */
  guint frame_pointer = state->architecture->frame_pointer;
  const guint8 *saved = memchr(rule->saved_registers, (int)frame_pointer, rule->n_saved);
  if (!saved || rule->cfa_register != state->architecture->stack_pointer ||
      !eg_unwind_state_has_register(state, frame_pointer))
    return false;
  *address = state->registers[frame_pointer] - (guint64)rule->saved_offsets[saved - rule->saved_registers];
  return true;
}

static bool step_by_offsets(EgUnwindState *state, const EgUnwindRule *rule) {
  guint64 cfa;
  if (!compute_cfa(state, rule, &cfa))
    return false;
  for (guint i = 0; i < rule->n_saved; i++) {
    guint number = rule->saved_registers[i];
    guint64 address = cfa + (guint64)rule->saved_offsets[i];
    /* A register saved below the stack pointer was already popped by an epilogue, which CFI omits. */
    if (G_UNLIKELY(address < state->stack_start) && number != state->architecture->program_counter)
      continue;
    if (!eg_unwind_state_read_memory(state, address, &state->registers[number]))
      return false;
    state->valid_registers |= 1ULL << number;
  }
  eg_unwind_state_set_register(state, state->architecture->stack_pointer, cfa);
  return true;
}

static bool recover_register(EgUnwindState *callee, const Dwarf_Op *operations, size_t count, guint64 cfa,
                             guint64 *value) {
  guint last = operations[count - 1].atom;
  return eg_dwarf_evaluate(operations, count, callee, cfa, value) &&
         (last == DW_OP_stack_value || last == DW_OP_regx ||
          eg_unwind_state_read_memory(callee, *value, value));
}

static bool step_by_expressions(EgUnwindState *state, Dwarf_Frame *frame) {
  Dwarf_Op storage[3];
  Dwarf_Op *operations;
  size_t count;
  guint64 cfa;
  if (dwarf_frame_cfa(frame, &operations, &count) != 0 ||
      !eg_dwarf_evaluate(operations, count, state, 0, &cfa))
    return false;
  EgUnwindState callee = *state;
  eg_unwind_state_set_register(state, state->architecture->stack_pointer, cfa);
  for (guint number = 0; number < EG_N_REGISTERS; number++) {
    guint64 value;
    if (dwarf_frame_register(frame, (int)number, storage, &operations, &count) != 0 || count == 0)
      continue;
    if (recover_register(&callee, operations, count, cfa, &value)) {
      eg_unwind_state_set_register(state, number, value);
    } else if (number == state->architecture->return_address) {
      state->stack_exhausted = callee.stack_exhausted;
      return false;
    }
  }
  return true;
}

static bool step_by_frame_pointer(EgUnwindState *state) {
  const EgArchitecture *architecture = state->architecture;
  guint64 record = state->registers[architecture->frame_pointer];
  guint64 word_size = architecture->word_size;
  guint64 return_address;
  if (!eg_unwind_state_has_register(state, architecture->frame_pointer) || (record & (word_size - 1)) != 0 ||
      record - state->registers[architecture->stack_pointer] > MAX_FRAME_SIZE ||
      !eg_unwind_state_read_memory(state, record + word_size, &return_address) ||
      !eg_unwind_state_read_memory(state, record, &state->registers[architecture->frame_pointer]))
    return false;
  state->valid_registers = 1ULL << architecture->frame_pointer;
  eg_unwind_state_set_register(state, architecture->return_address, return_address);
  state->registers[architecture->stack_pointer] = record + 2 * word_size;
  if (architecture->frame_record_ends_frame)
    state->valid_registers |= 1ULL << architecture->stack_pointer;
  return true;
}

static bool step_by_signal_context(EgUnwindState *state) {
  const EgArchitecture *architecture = state->architecture;
  guint64 context = state->registers[architecture->stack_pointer] + architecture->signal_registers_offset;
  if (!eg_unwind_state_has_register(state, architecture->stack_pointer))
    return false;
  for (guint number = 0; number < EG_N_REGISTERS; number++)
    if (!eg_unwind_state_read_memory(state, context + (guint64)architecture->word_size * number,
                                     &state->registers[number]))
      return false;
  state->valid_registers = (1ULL << EG_N_REGISTERS) - 1;
  return true;
}

static bool apply_rule(EgUnwindState *state, const EgUnwindRule *rule) {
  switch (rule->kind) {
  case EG_RULE_OFFSETS:
    return step_by_offsets(state, rule);
  case EG_RULE_EXPRESSIONS:
    return step_by_expressions(state, rule->frame);
  case EG_RULE_SIGNAL_CONTEXT:
    return step_by_signal_context(state);
  default:
    return step_by_frame_pointer(state);
  }
}

EgUnwindResult eg_unwind_step(EgUnwindState *state, const EgUnwindRule *rule) {
  const EgArchitecture *architecture = state->architecture;
  guint64 *registers = state->registers;
  /* Only an activation, which a sample or a signal interrupted, has its scratch registers. */
  bool is_activation = eg_unwind_state_has_register(state, 0);
  /* The ABIs require a null frame pointer in the outermost frame. */
  if (rule->kind == EG_RULE_OUTERMOST ||
      (rule->kind == EG_RULE_NO_CFI && !is_activation && registers[architecture->frame_pointer] == 0))
    return EG_STEP_COMPLETE;

  guint64 callee_stack_pointer = registers[architecture->stack_pointer];
  state->stack_exhausted = false;
  if (!apply_rule(state, rule))
    return state->stack_exhausted ? EG_STEP_TRUNCATED : EG_STEP_FAILED;
  if (rule->kind == EG_RULE_SIGNAL_CONTEXT)
    return EG_STEP_CONTINUES;

  guint64 caller_stack_pointer = registers[architecture->stack_pointer];
  bool has_advanced = caller_stack_pointer > callee_stack_pointer ||
                      (caller_stack_pointer == callee_stack_pointer && is_activation);
  if (!eg_unwind_state_has_register(state, architecture->return_address) ||
      !(has_advanced || rule->is_signal_frame))
    return EG_STEP_FAILED;
  if (!rule->is_signal_frame)
    state->valid_registers &= architecture->callee_saved | 1ULL << architecture->stack_pointer;
  eg_unwind_state_set_register(state, architecture->program_counter,
                               registers[architecture->return_address] & architecture->pac_mask);
  return registers[architecture->program_counter] ? EG_STEP_CONTINUES : EG_STEP_COMPLETE;
}
