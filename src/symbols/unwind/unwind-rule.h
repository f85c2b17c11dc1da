#pragma once

#include "symbols/elf/elf-file.h"

#include <elfutils/libdw.h>

typedef enum : uint8_t {
  EG_RULE_UNSET,
  EG_RULE_NO_BINARY, /* for this kind and the next, the unwinder follows the frame pointer */
  EG_RULE_NO_CFI,
  EG_RULE_OUTERMOST,      /* the frame has no caller */
  EG_RULE_OFFSETS,        /* the CFA is a register plus an offset; registers are saved at offsets from it */
  EG_RULE_EXPRESSIONS,    /* any other CFI: `frame` is evaluated at each step */
  EG_RULE_SIGNAL_CONTEXT, /* all registers are at the architecture's `signal_registers_offset` */
} EgRuleKind;

constexpr guint EG_MAX_SAVED_REGISTERS = 12;

/* How to recover the caller's registers at one address: one row of call-frame information (CFI). */
typedef struct {
  EgRuleKind kind;
  bool is_signal_frame;
  bool lacks_frame_record; /* the frame is known not to be in the frame-pointer chain at this address */
  bool saves_return_address;
  bool is_invalid_return_address; /* the address is known not to be the last byte of a call */
  guint8 cfa_register;
  guint8 n_saved;
  guint8 saved_registers[EG_MAX_SAVED_REGISTERS];
  gint32 cfa_offset;
  gint32 saved_offsets[EG_MAX_SAVED_REGISTERS]; /* from the CFA */
  Dwarf_Frame *frame;                           /* owned; NULL unless `kind` is EG_RULE_EXPRESSIONS */
} EgUnwindRule;

/* Initializes `rule` from the row of `cfi` for `address`; `cfi` must outlive `rule`. If `cfi` is NULL or does
 * not cover `address`, returns false, and `rule` is EG_RULE_NO_CFI. */
bool eg_unwind_rule_init_from_cfi(EgUnwindRule *rule, const EgArchitecture *architecture, Dwarf_CFI *cfi,
                                  guint64 address);

/* Initializes `rule` for an `address` without CFI in a PLT stub, a signal trampoline or the entry point of
 * `binary`, whose architecture must be supported. For other code, returns false and leaves `rule` unchanged.
 */
bool eg_unwind_rule_init_from_code(EgUnwindRule *rule, const EgElfFile *binary, guint64 address);

/* Frees the `frame` of `rule`. */
void eg_unwind_rule_clear(EgUnwindRule *rule);
