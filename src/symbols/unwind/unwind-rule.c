#include "symbols/unwind/unwind-rule.h"

#include "symbols/elf/plt.h"

#include <dwarf.h>

/* The maximum distance from an entry point to its first call. */
static constexpr guint MAX_ENTRY_POINT_SIZE = 72;

static void add_saved_register(EgUnwindRule *rule, guint number, gint32 offset) {
  rule->saved_registers[rule->n_saved] = (guint8)number;
  rule->saved_offsets[rule->n_saved++] = offset;
}

static bool fits_offset(Dwarf_Word value) {
  return (gint64)value == (gint32)value;
}

/* Adds the register `number` to `rule`. Returns false unless its rule is same_value, undefined or offset(N).
 */
static bool reduce_register(EgUnwindRule *rule, const EgArchitecture *architecture, guint number) {
  Dwarf_Op storage[3];
  Dwarf_Op *operations;
  size_t count;
  if (dwarf_frame_register(rule->frame, (int)number, storage, &operations, &count) != 0)
    return false;
  /* libdw reports some unmodified registers as undefined, so only the return address is tested for that. */
  if (count == 0 && operations && number == architecture->return_address)
    rule->kind = EG_RULE_OUTERMOST;
  if (count == 0)
    return true;
  rule->saves_return_address |= number == architecture->return_address;
  bool has_offset =
      count == 2 && operations[1].atom == DW_OP_plus_uconst && fits_offset(operations[1].number);
  if (operations[0].atom != DW_OP_call_frame_cfa || (count > 1 && !has_offset))
    return false;
  add_saved_register(rule, number, has_offset ? (gint32)operations[1].number : 0);
  return true;
}

static bool reduce_cfa(EgUnwindRule *rule) {
  Dwarf_Op *operations;
  size_t count;
  if (dwarf_frame_cfa(rule->frame, &operations, &count) != 0 || count == 0)
    return false;
  guint atom = operations[0].atom;
  Dwarf_Word base = atom == DW_OP_bregx ? operations[0].number : atom - DW_OP_breg0;
  rule->cfa_register = (guint8)MIN(base, EG_N_REGISTERS);
  rule->cfa_offset = (gint32)operations[0].number2;
  return count == 1 && atom == DW_OP_bregx && base < EG_N_REGISTERS && fits_offset(operations[0].number2);
}

static bool has_default_rule(Dwarf_Frame *frame, guint number) {
  Dwarf_Op storage[3];
  Dwarf_Op *operations;
  size_t count;
  return dwarf_frame_register(frame, (int)number, storage, &operations, &count) == 0 &&
         (count == 0 || (count == 2 && operations[0].atom == DW_OP_call_frame_cfa &&
                         operations[1].atom == DW_OP_stack_value));
}

static bool lacks_frame_record(const EgUnwindRule *rule, const EgArchitecture *architecture) {
  if (rule->kind == EG_RULE_OUTERMOST || rule->cfa_register == architecture->frame_pointer)
    return false;
  /* On AArch64, GCC bases the CFA on the stack pointer even in a function with a frame record. */
  if (!architecture->frame_record_ends_frame)
    return !rule->saves_return_address ||
           !memchr(rule->saved_registers, architecture->frame_pointer, rule->n_saved);
  return true;
}

bool eg_unwind_rule_init_from_cfi(EgUnwindRule *rule, const EgArchitecture *architecture, Dwarf_CFI *cfi,
                                  guint64 address) {
  *rule = (EgUnwindRule){.kind = EG_RULE_NO_CFI};
  if (!cfi || dwarf_cfi_addrframe(cfi, address, &rule->frame) != 0) {
    rule->frame = NULL;
    return false;
  }
  bool is_signal_frame = false;
  dwarf_frame_info(rule->frame, NULL, NULL, &is_signal_frame);
  rule->is_signal_frame = is_signal_frame;
  rule->kind = EG_RULE_OFFSETS;
  bool is_reduced =
      reduce_cfa(rule) && !is_signal_frame && has_default_rule(rule->frame, architecture->stack_pointer);
  guint64 tracked_registers = architecture->callee_saved | 1ULL << architecture->return_address;
  for (guint number = 0; number < EG_N_REGISTERS; number++)
    if (tracked_registers >> number & 1)
      is_reduced &= reduce_register(rule, architecture, number);
  rule->lacks_frame_record = lacks_frame_record(rule, architecture);
  if (is_reduced || rule->kind == EG_RULE_OUTERMOST)
    eg_unwind_rule_clear(rule);
  else
    rule->kind = EG_RULE_EXPRESSIONS;
  return true;
}

static void init_plt_rule(EgUnwindRule *rule, const EgElfFile *binary, const EgPltStub *stub) {
  const EgArchitecture *architecture = binary->architecture;
  *rule = (EgUnwindRule){.kind = EG_RULE_OFFSETS,
                         .cfa_register = architecture->stack_pointer,
                         .cfa_offset = (gint32)architecture->get_plt_pushed_size(&binary->code, stub),
                         .lacks_frame_record = true};
  if (!architecture->has_link_register) {
    rule->cfa_offset += architecture->word_size;
    rule->saves_return_address = true;
    add_saved_register(rule, architecture->return_address, -architecture->word_size);
  }
}

bool eg_unwind_rule_init_from_code(EgUnwindRule *rule, const EgElfFile *binary, guint64 address) {
  const EgArchitecture *architecture = binary->architecture;
  EgPltStub stub;
  if (eg_plt_find_stub(binary, address, &stub)) {
    init_plt_rule(rule, binary, &stub);
  } else if (architecture->is_signal_trampoline &&
             architecture->is_signal_trampoline(&binary->code, address)) {
    *rule = (EgUnwindRule){.kind = EG_RULE_SIGNAL_CONTEXT,
                           .is_signal_frame = true,
                           .lacks_frame_record = true,
                           .saves_return_address = true};
  } else if (binary->header.e_entry && address - binary->header.e_entry < MAX_ENTRY_POINT_SIZE) {
    *rule = (EgUnwindRule){.kind = EG_RULE_OUTERMOST};
  } else {
    return false;
  }
  return true;
}

void eg_unwind_rule_clear(EgUnwindRule *rule) {
  g_clear_pointer(&rule->frame, free);
}
