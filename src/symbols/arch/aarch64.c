#include "symbols/arch/architecture.h"

#define CAPSTONE_AARCH64_COMPAT_HEADER /* capstone 6 renames ARM64 */
#include <capstone.h>
#include <elf.h>

static constexpr guint INSTRUCTION_SIZE = 4;
static constexpr guint MAX_PROLOGUE_SIZE = 64;
static constexpr guint PLT_STUB_SIZE = 16;

static constexpr guint32 BTI_C = 0xd503245f;
static constexpr guint32 BR_X17 = 0xd61f0220;
static constexpr guint32 PUSH_X16_X30 = 0xa9bf7bf0;     /* stp x16, x30, [sp, #-16]! */
static constexpr guint32 MOV_X8_SIGRETURN = 0xd2801168; /* mov x8, #139 */
static constexpr guint32 SVC_0 = 0xd4000001;

/* X0 to X29, LR, SP, PC */
static const guint8 perf_registers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                                        17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};

static bool matches_perf_recording(const char *name, guint64 register_mask) {
  return name ? g_str_has_prefix(name, "aarch64") || g_str_equal(name, "arm64")
              : (register_mask & 0x3ffffffff) == 0x1ffffffff;
}

/* Returns 0, which encodes `udf`, if `image` has no instruction at `address`. */
static guint32 read_instruction(const EgCodeImage *image, guint64 address) {
  const guint8 *code = eg_code_image_get_bytes(image, address, INSTRUCTION_SIZE);
  return code ? eg_load_code_u32(code) : 0;
}

static bool precedes_frame_link(const EgCodeImage *image, guint64 address) {
  if (address % INSTRUCTION_SIZE != 0)
    return false;
  for (guint offset = 0; offset < MAX_PROLOGUE_SIZE; offset += INSTRUCTION_SIZE) {
    guint32 instruction = read_instruction(image, address + offset);
    if ((instruction >> 26 & 7) == 5) /* branches and system instructions */
      return false;
    if ((instruction & 0xffc003ff) == 0x910003fd) /* add x29, sp, #n */
      return true;
  }
  return false;
}

static bool is_signal_trampoline(const EgCodeImage *image, guint64 address) {
  /* Rounds up, because a return address is looked up one byte earlier. */
  guint64 current = (address + 1) & ~3ULL;
  for (guint offset = 0; offset <= INSTRUCTION_SIZE; offset += INSTRUCTION_SIZE)
    if (read_instruction(image, current - offset) == MOV_X8_SIGRETURN &&
        read_instruction(image, current - offset + INSTRUCTION_SIZE) == SVC_0)
      return true;
  return false;
}

/* Returns the target of the `b` or `bl` at `address`, whose low 26 bits are a signed instruction count. */
static guint64 resolve_branch_offset(guint32 instruction, guint64 address) {
  return address + (guint64)((gint32)(instruction << 6) / 16);
}

static bool decode_call_starting_at(const EgCodeImage *image, guint64 address, EgCallInstruction *call) {
  guint32 instruction = address % INSTRUCTION_SIZE == 0 ? read_instruction(image, address) : 0;
  bool is_bl = instruction >> 26 == 0x25;
  *call = (EgCallInstruction){.target = is_bl ? resolve_branch_offset(instruction, address) : 0};
  return call->target || (instruction & 0xfefff000) == 0xd63f0000; /* blr, with or without authentication */
}

static bool decode_call_ending_at(const EgCodeImage *image, guint64 address, EgCallInstruction *call) {
  return decode_call_starting_at(image, address - INSTRUCTION_SIZE, call);
}

static guint64 decode_jump(const guint8 *code, guint64 address) {
  guint32 instruction = eg_load_code_u32(code);
  return instruction >> 26 == 5 ? resolve_branch_offset(instruction, address) : 0; /* b */
}

static void for_each_jump(const guint8 *code, guint64 size, guint64 address, EgJumpFunc function,
                          gpointer data) {
  eg_scan_jumps(decode_jump, INSTRUCTION_SIZE, code, size, address, function, data);
}

static EgPltLayout get_plt_layout(const EgCodeImage *image, guint64 start, bool may_have_header) {
  /* The PLT of a static executable has no header. Branch protection makes stubs longer. */
  bool has_header = may_have_header && (read_instruction(image, start) == PUSH_X16_X30 ||
                                        read_instruction(image, start + 4) == PUSH_X16_X30);
  guint header_size = has_header ? 32 : 0;
  bool is_protected = read_instruction(image, start + header_size + 16) == BR_X17 ||
                      read_instruction(image, start + header_size + 20) == BR_X17;
  return (EgPltLayout){header_size, is_protected ? 24 : PLT_STUB_SIZE};
}

static guint get_landing_pad_size(const EgCodeImage *image, guint64 address) {
  return read_instruction(image, address) == BTI_C ? INSTRUCTION_SIZE : 0;
}

static guint get_plt_pushed_size(const EgCodeImage *image, const EgPltStub *stub) {
  return stub->is_header && stub->offset > get_landing_pad_size(image, stub->start) ? 16 : 0;
}

static guint64 get_plt_got_entry(const EgCodeImage *image, const EgPltStub *stub) {
  /* adrp x16, page; ldr x17, [x16, #offset] */
  guint64 address = stub->start + get_landing_pad_size(image, stub->start);
  guint32 adrp = read_instruction(image, address);
  guint32 load = read_instruction(image, address + INSTRUCTION_SIZE);
  if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
    return 0;
  gint64 page_count = (gint32)(((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3)) << 11) / 2048;
  return (address & ~0xfffULL) + (guint64)page_count * 4096 + (guint64)(load >> 10 & 0xfff) * 8;
}

static guint get_instruction_size(const guint8 *, guint) {
  return INSTRUCTION_SIZE;
}

/* Capstone 4 classifies calls as jumps. */
static bool is_ungrouped_call(const cs_insn *instruction) {
  return instruction->id == ARM64_INS_BL || instruction->id == ARM64_INS_BLR;
}

static EgCallInstruction get_branch_target(const cs_insn *instruction) {
  const cs_arm64 *detail = &instruction->detail->arm64;
  const cs_arm64_op *last = detail->op_count > 0 ? &detail->operands[detail->op_count - 1] : NULL;
  return (EgCallInstruction){.target = last && last->type == ARM64_OP_IMM ? (guint64)last->imm : 0};
}

const EgArchitecture eg_aarch64_architecture = {
    .machine = EM_AARCH64,
    .word_size = 8,
    .irelative_relocation = R_AARCH64_IRELATIVE,
    .stack_pointer = 31,
    .frame_pointer = 29,
    .return_address = 30,
    .program_counter = 32,
    .callee_saved = 0x7ffULL << 19,
    .pac_mask = (1ULL << 48) - 1,
    .has_link_register = true,
    .n_perf_registers = G_N_ELEMENTS(perf_registers),
    .perf_registers = perf_registers,
    .matches_perf_recording = matches_perf_recording,
    .precedes_frame_link = precedes_frame_link,
    .is_signal_trampoline = is_signal_trampoline,
    .signal_registers_offset = 128 + 176 + 8, /* siginfo_t, ucontext_t up to uc_mcontext, fault_address */
    .direct_call_size = INSTRUCTION_SIZE,
    .landing_pad = BTI_C,
    .decode_call_starting_at = decode_call_starting_at,
    .decode_call_ending_at = decode_call_ending_at,
    .decode_jump = decode_jump,
    .for_each_jump = for_each_jump,
    .get_plt_layout = get_plt_layout,
    .get_plt_pushed_size = get_plt_pushed_size,
    .get_plt_got_entry = get_plt_got_entry,
    .decoder = {CS_ARCH_ARM64, CS_MODE_ARM, get_instruction_size, is_ungrouped_call, get_branch_target},
};
