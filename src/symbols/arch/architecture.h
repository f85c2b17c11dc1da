#pragma once

#include "symbols/arch/code-image.h"

/* Everything that depends on the instruction set or its ABI. To add an architecture, define an EgArchitecture
 * in a new file and list it in architecture.c. Registers are identified by their DWARF numbers. */

/* The number of registers that the unwinder tracks. As a register number, it denotes an ignored register. */
constexpr guint EG_N_REGISTERS = 33;

/* A decoded call. If `target` and `pointer_address` are 0, it calls a register or a computed address. */
typedef struct {
  guint64 target;          /* of a direct call, or 0 */
  guint64 pointer_address; /* the fixed address from which an indirect call loads its target, or 0 */
  guint target_register;   /* the encoding of the callee-saved register that holds the target, or 0 */
} EgCallInstruction;

/* The sizes of the entries of a PLT section, in bytes. */
typedef struct {
  guint header_size; /* of the entry that calls the dynamic linker; 0 if there is none */
  guint stub_size;
} EgPltLayout;

/* The PLT entry that contains an address. */
typedef struct {
  guint64 start;
  guint64 offset; /* of the address from `start` */
  bool is_header;
} EgPltStub;

/* The number of bytes that `decode_jump` may read. */
constexpr guint EG_MAX_JUMP_SIZE = 5;

/* Receives the `address` of a jump instruction and its `target`. */
typedef void (*EgJumpFunc)(guint64 address, guint64 target, gpointer data);

struct cs_insn;

/* How disasm/decoder.h configures capstone and interprets its results. */
typedef struct {
  int capstone_architecture; /* a cs_arch */
  int capstone_mode;         /* a cs_mode */

  /* Returns the size of the instruction at `code`, of which `available` bytes are readable, even if capstone
   * does not know it; or 0 if only capstone can determine the size. */
  guint (*get_instruction_size)(const guint8 *code, guint available);

  /* Optional. Returns whether `instruction` is a call that capstone does not put in CS_GRP_CALL. */
  bool (*is_ungrouped_call)(const struct cs_insn *instruction);

  /* Returns the `target` or `pointer_address` of `instruction`, which is a call or a jump. */
  EgCallInstruction (*get_branch_target)(const struct cs_insn *instruction);
} EgDecoderSettings;

/* The constants and operations of one architecture. An operation may be NULL only if it is marked optional.
 */
typedef struct {
  guint16 machine;              /* the ELF header's e_machine */
  guint8 word_size;             /* of an address and of a saved register, in bytes */
  guint32 irelative_relocation; /* the relocation type whose addend is an ifunc resolver */

  /* Registers. */

  guint8 stack_pointer;
  guint8 frame_pointer;
  guint8 return_address;
  guint8 program_counter;
  guint64 callee_saved;   /* a bit for each register */
  guint64 pac_mask;       /* clears the pointer authentication code of a return address */
  bool has_link_register; /* if false, a call pushes the return address */

  /* perf's numbering of the registers. */

  guint8 n_perf_registers;
  const guint8 *perf_registers; /* the DWARF number, or EG_N_REGISTERS, for each of perf's numbers */

  /* Returns whether a recording is of this architecture, by `name`, which is uname's machine, or, if that is
   * NULL, by the sampled registers in `register_mask`. */
  bool (*matches_perf_recording)(const char *name, guint64 register_mask);

  /* Frame records: the saved frame pointer, followed by the return address. */

  /* If true, the record is at the top of its frame, so it determines the caller's stack pointer, and CFI is
   * based on the frame pointer wherever a record exists. If false, neither holds. */
  bool frame_record_ends_frame;

  /* Optional. Returns whether the prologue at `address` has yet to set the frame pointer, which CFI omits. */
  bool (*precedes_frame_link)(const EgCodeImage *image, guint64 address);

  /* Signal frames that have no CFI. */

  /* Optional. Returns whether `address` is in the sigreturn trampoline, or is the byte before it. */
  bool (*is_signal_trampoline)(const EgCodeImage *image, guint64 address);
  guint signal_registers_offset; /* from the trampoline's stack pointer to the registers, in DWARF order */

  /* Calls and jumps. These read a few bytes, whereas a disassembler must start at the function's entry. */

  guint8 direct_call_size;
  guint32 landing_pad; /* the 4-byte instruction that branch protection puts at a function's entry */

  /* These return whether a call starts at `address` or ends just before it, and store it in `call`. */
  bool (*decode_call_starting_at)(const EgCodeImage *image, guint64 address, EgCallInstruction *call);
  bool (*decode_call_ending_at)(const EgCodeImage *image, guint64 address, EgCallInstruction *call);

  /* Returns the target of the unconditional direct jump at `code`, which is loaded at `address`, or 0. */
  guint64 (*decode_jump)(const guint8 *code, guint64 address);

  /* Calls `function` for each possible instruction address in the `size` bytes of `code`, which is loaded at
   * `address`, where `decode_jump` succeeds. */
  void (*for_each_jump)(const guint8 *code, guint64 size, guint64 address, EgJumpFunc function,
                        gpointer data);

  /* Optional, and heuristic. Returns the fixed address from which `target_register` was last loaded between
   * `function_start` and `address`, or 0. */
  guint64 (*guess_pointer_address)(const EgCodeImage *image, guint64 function_start, guint64 address,
                                   guint target_register);

  /* PLT stubs. */

  /* Returns the layout of the PLT section at `start`. Only `.plt` itself `may_have_header`. */
  EgPltLayout (*get_plt_layout)(const EgCodeImage *image, guint64 start, bool may_have_header);

  /* Returns the number of bytes that the PLT has pushed since the call, when execution is at `stub`. */
  guint (*get_plt_pushed_size)(const EgCodeImage *image, const EgPltStub *stub);

  /* Returns the address of the GOT entry through which `stub` jumps, or 0. */
  guint64 (*get_plt_got_entry)(const EgCodeImage *image, const EgPltStub *stub);

  EgDecoderSettings decoder;
} EgArchitecture;

extern const EgArchitecture eg_x86_64_architecture;
extern const EgArchitecture eg_aarch64_architecture;

/* Returns the architecture whose ELF number is `machine`, or NULL if it is unsupported. */
const EgArchitecture *eg_architecture_lookup(guint16 machine);

/* Returns the architecture of a recording's 64-bit samples, or NULL if it is unsupported. `name` is the
 * recording's architecture name; if it is NULL, `register_mask` (perf's sample_regs_user) decides. */
const EgArchitecture *eg_architecture_lookup_perf(const char *name, guint64 register_mask);

/* Calls `get_plt_layout` of `self`. If `self` is NULL, assumes x86's layout, which most ABIs share. */
EgPltLayout eg_architecture_get_plt_layout(const EgArchitecture *self, const EgCodeImage *image,
                                           guint64 start, bool may_have_header);

/* Returns the mask that converts the value of a function symbol to its address. `machine` is any e_machine.
 */
guint64 eg_get_symbol_address_mask(guint16 machine);

/* Implements `for_each_jump` for instructions at multiples of `alignment`. It is inline so that
 * `decode_jump`, which runs on every byte of a binary, is too. */
static inline void eg_scan_jumps(guint64 (*decode_jump)(const guint8 *code, guint64 address), guint alignment,
                                 const guint8 *code, guint64 size, guint64 address, EgJumpFunc function,
                                 gpointer data) {
  for (guint64 offset = 0; offset < size; offset += alignment) {
    guint64 target = decode_jump(code + offset, address + offset);
    if (target)
      function(address + offset, target, data);
  }
}
