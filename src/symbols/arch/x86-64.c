#include "symbols/arch/architecture.h"

#include <capstone.h>
#include <elf.h>

enum : uint8_t {
  OPCODE_PUSH_IMMEDIATE = 0x68,
  OPCODE_CALL = 0xe8,
  OPCODE_JUMP = 0xe9,
  OPCODE_SHORT_JUMP = 0xeb,
  OPCODE_INDIRECT = 0xff,
};

static constexpr guint32 ENDBR64 = 0xfa1e0ff3;
static constexpr guint DIRECT_CALL_SIZE = 5;
static constexpr guint MAX_CALL_SIZE = 7; /* without prefixes */
static constexpr guint MAX_BACKWARD_SCAN_SIZE = 8192;
static constexpr guint PLT_STUB_SIZE = 16;
static constexpr guint8 IGNORED = EG_N_REGISTERS;

/* AX BX CX DX SI DI BP SP IP, flags and six segments, R8 to R15 */
static const guint8 perf_registers[] = {0,  3,       2,       1,       4,       5,       6,       7,
                                        16, IGNORED, IGNORED, IGNORED, IGNORED, IGNORED, IGNORED, IGNORED,
                                        8,  9,       10,      11,      12,      13,      14,      15};

static bool matches_perf_recording(const char *name, guint64 register_mask) {
  return name ? g_str_equal(name, "x86_64") : (register_mask & 0xffffffff) == 0xff0fff;
}

/* Returns the size of the ModRM byte at `code` with its SIB byte and displacement. */
static guint get_operand_size(const guint8 *code, guint available) {
  guint mode = code[0] >> 6;
  guint base = code[0] & 7;
  guint has_index = mode != 3 && base == 4;
  if (has_index && available > 1)
    base = code[1] & 7;
  guint displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
  return 1 + has_index + displacement;
}

/* Returns the size of the call at `code`, or 0 if it is another instruction. */
static guint get_call_size(const guint8 *code, guint available) {
  if (code[0] == OPCODE_CALL)
    return DIRECT_CALL_SIZE;
  if (code[0] != OPCODE_INDIRECT || (code[1] >> 3 & 7) != 2)
    return 0;
  return 1 + get_operand_size(code + 1, available - 1);
}

/* Returns the address to which the 32-bit displacement before `end` refers. */
static guint64 resolve_displacement(const guint8 *end, guint64 end_address) {
  return end_address + (guint64)(gint32)eg_load_code_u32(end - 4);
}

static void read_call_operand(const guint8 *code, guint size, guint64 address, EgCallInstruction *call) {
  if (code[0] == OPCODE_CALL)
    call->target = resolve_displacement(code + size, address + size);
  else if (code[1] == 0x15) /* call *disp(%rip) */
    call->pointer_address = resolve_displacement(code + size, address + size);
}

static bool decode_call_starting_at(const EgCodeImage *image, guint64 address, EgCallInstruction *call) {
  *call = (EgCallInstruction){};
  const guint8 *code = eg_code_image_get_bytes(image, address, MAX_CALL_SIZE);
  guint size = code ? get_call_size(code, MAX_CALL_SIZE) : 0;
  if (size)
    read_call_operand(code, size, address, call);
  return size > 0;
}

/* Returns the register of a call such as `call *%r12` that ends at `end`, or 0 unless it is callee-saved. */
static guint get_callee_saved_operand(const guint8 *end) {
  if (end[-2] != OPCODE_INDIRECT || end[-1] >> 3 != 0x1a)
    return 0;
  guint number = (end[-3] == 0x41 ? 8U : 0U) | (end[-1] & 7U);
  return number == 3 || number == 5 || number >= 12 ? number : 0;
}

static bool decode_call_ending_at(const EgCodeImage *image, guint64 address, EgCallInstruction *call) {
  guint available = MAX_CALL_SIZE + 1;
  const guint8 *code = NULL;
  while (!code && --available >= 2)
    code = eg_code_image_get_bytes(image, address - available, available);
  *call = (EgCallInstruction){.target_register =
                                  code && available > 2 ? get_callee_saved_operand(code + available) : 0};
  /* Backward decoding is ambiguous, so every size is tried. */
  bool is_found = false;
  for (guint size = 2; code && size <= available; size++) {
    if (get_call_size(code + available - size, size) != size)
      continue;
    is_found = true;
    read_call_operand(code + available - size, size, address - size, call);
  }
  return is_found;
}

static guint64 decode_jump(const guint8 *code, guint64 address) {
  if (code[0] == OPCODE_JUMP)
    return resolve_displacement(code + 5, address + 5);
  return code[0] == OPCODE_SHORT_JUMP ? address + 2 + (guint64)(gint8)code[1] : 0;
}

static void for_each_jump(const guint8 *code, guint64 size, guint64 address, EgJumpFunc function,
                          gpointer data) {
  eg_scan_jumps(decode_jump, 1, code, size, address, function, data);
}

static guint64 guess_pointer_address(const EgCodeImage *image, guint64 function_start, guint64 address,
                                     guint target_register) {
  guint64 length = MIN(address - function_start, MAX_BACKWARD_SCAN_SIZE);
  const guint8 *code = eg_code_image_get_bytes(image, address - length, length);
  /* mov disp(%rip), %target_register */
  const guint8 load[] = {target_register & 8 ? 0x4c : 0x48, 0x8b, (guint8)((target_register & 7) << 3 | 5)};
  for (guint64 end = length; code && end >= sizeof load + 4; end--)
    if (memcmp(code + end - 4 - sizeof load, load, sizeof load) == 0)
      return resolve_displacement(code + end, address - length + end);
  return 0;
}

static bool is_rip_relative_jump(const guint8 *code) {
  return code[0] == OPCODE_INDIRECT && code[1] == 0x25;
}

static EgPltLayout get_plt_layout(const EgCodeImage *image, guint64 start, bool may_have_header) {
  /* GNU ld packs stubs that consist of a jump and a 2-byte nop. */
  const guint8 *code = eg_code_image_get_bytes(image, start, 8);
  if (code && is_rip_relative_jump(code) && code[6] == 0x66 && code[7] == 0x90)
    return (EgPltLayout){.stub_size = 8};
  return (EgPltLayout){may_have_header ? PLT_STUB_SIZE : 0, PLT_STUB_SIZE};
}

static guint get_plt_pushed_size(const EgCodeImage *image, const EgPltStub *stub) {
  const guint8 *code = eg_code_image_get_bytes(image, stub->start, PLT_STUB_SIZE);
  if (!code)
    return 0;
  guint push_offset = eg_load_code_u32(code) == ENDBR64 ? 4 : stub->is_header ? 0 : 6;
  guint pushed_size = stub->offset > push_offset ? 8 : 0;
  if (!stub->is_header)
    return code[push_offset] == OPCODE_PUSH_IMMEDIATE ? pushed_size : 0;
  /* The calling stub has pushed its index, except with mold, whose header does that: push %r11. */
  if (memcmp(code + push_offset, "\x41\x53", 2) == 0)
    return pushed_size + (stub->offset > push_offset + 2 ? 8 : 0);
  return 8 + pushed_size;
}

static guint64 get_plt_got_entry(const EgCodeImage *image, const EgPltStub *stub) {
  const guint8 *code = eg_code_image_get_bytes(image, stub->start, PLT_STUB_SIZE);
  for (guint end = 6; code && end <= PLT_STUB_SIZE; end++)
    if (is_rip_relative_jump(code + end - 6))
      return resolve_displacement(code + end, stub->start + end);
  return 0;
}

/* VEX and EVEX instructions have a regular encoding, and many are newer than capstone. */
static guint get_vector_instruction_size(const guint8 *code, guint available) {
  guint prefix_size = code[0] == 0xc5 ? 2 : code[0] == 0xc4 ? 3 : code[0] == 0x62 ? 4 : 0;
  if (prefix_size == 0 || available < prefix_size + 2)
    return 0;
  guint map = prefix_size == 2 ? 1 : code[1] & 7;
  guint opcode = code[prefix_size];
  if (map == 1 && opcode == 0x77) /* vzeroupper and vzeroall have no operands */
    return prefix_size + 1;
  bool has_immediate =
      map == 3 || (map == 1 && (opcode >> 2 == 0x1c || opcode == 0xc2 || (opcode >= 0xc4 && opcode <= 0xc6)));
  return prefix_size + 1 + get_operand_size(code + prefix_size + 1, available - prefix_size - 1) +
         (guint)has_immediate;
}

static EgCallInstruction get_branch_target(const cs_insn *instruction) {
  const cs_x86 *detail = &instruction->detail->x86;
  const cs_x86_op *operand = &detail->operands[0];
  EgCallInstruction branch = {};
  if (detail->op_count == 1 && operand->type == X86_OP_IMM)
    branch.target = (guint64)operand->imm;
  else if (detail->op_count == 1 && operand->type == X86_OP_MEM && operand->mem.base == X86_REG_RIP)
    branch.pointer_address = instruction->address + instruction->size + (guint64)operand->mem.disp;
  return branch;
}

const EgArchitecture eg_x86_64_architecture = {
    .machine = EM_X86_64,
    .word_size = 8,
    .irelative_relocation = R_X86_64_IRELATIVE,
    .stack_pointer = 7,
    .frame_pointer = 6,
    .return_address = 16,
    .program_counter = 16,
    .callee_saved = 1 << 3 | 1 << 6 | 0xf << 12,
    .pac_mask = G_MAXUINT64,
    .n_perf_registers = G_N_ELEMENTS(perf_registers),
    .perf_registers = perf_registers,
    .matches_perf_recording = matches_perf_recording,
    .frame_record_ends_frame = true,
    .direct_call_size = DIRECT_CALL_SIZE,
    .landing_pad = ENDBR64,
    .decode_call_starting_at = decode_call_starting_at,
    .decode_call_ending_at = decode_call_ending_at,
    .decode_jump = decode_jump,
    .for_each_jump = for_each_jump,
    .guess_pointer_address = guess_pointer_address,
    .get_plt_layout = get_plt_layout,
    .get_plt_pushed_size = get_plt_pushed_size,
    .get_plt_got_entry = get_plt_got_entry,
    .decoder = {CS_ARCH_X86, CS_MODE_64, get_vector_instruction_size, .get_branch_target = get_branch_target},
};
