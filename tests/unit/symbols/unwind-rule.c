/* Rules from hand-assembled CFI and machine code, and the steps that they produce. */

#include "support.h"
#include "symbols/dwarf/cfi.h"
#include "synthetic-elf.h"
#include "synthetic-stack.h"

#include <dwarf.h>

static constexpr guint64 FUNCTION_START = 0x1000;
static constexpr guint64 FUNCTION_SIZE = 0x40;

typedef struct {
  EgElfFile *file;
  Dwarf_CFI *cfi;
  EgUnwindRule rule;
} Fixture;

static void clear_fixture(Fixture *fixture) {
  eg_unwind_rule_clear(&fixture->rule);
  g_clear_pointer(&fixture->cfi, dwarf_cfi_end);
  eg_elf_file_free(fixture->file);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fixture, clear_fixture)

static Fixture load_section(guint16 machine, SyntheticSection section) {
  g_autoptr(GBytes) bytes = build_elf(machine, &section, 1);
  EgElfFile *file = eg_elf_file_new("synthetic", bytes, NULL);
  g_assert_nonnull(file);
  return (Fixture){file, eg_open_eh_frame(file)};
}

static Fixture load_cfi(guint16 machine, CfiFormat format, const guint8 *instructions, gsize size) {
  g_autoptr(GByteArray) cfi = build_cfi(machine, format, FUNCTION_START, FUNCTION_SIZE, instructions, size);
  return load_section(machine, (SyntheticSection){".eh_frame", cfi->data, cfi->len, 0x2000});
}

#define LOAD_CFI(machine, format, ...)                                                                       \
  load_cfi((machine), (format), (guint8[]){__VA_ARGS__}, sizeof((guint8[]){__VA_ARGS__}))

/* Returns the rule at `offset` in the function, valid until the next call. */
static const EgUnwindRule *get_rule(Fixture *fixture, guint64 offset) {
  eg_unwind_rule_clear(&fixture->rule);
  g_assert_true(eg_unwind_rule_init_from_cfi(&fixture->rule, fixture->file->architecture, fixture->cfi,
                                             FUNCTION_START + offset));
  return &fixture->rule;
}

/* 0: push %rbp; 1: mov %rsp, %rbp; 4: the body */
static void test_x86_64_prologue(void) {
  g_auto(Fixture) fixture =
      LOAD_CFI(EM_X86_64, CFI_EH_FRAME, DW_CFA_advance_loc + 1, DW_CFA_def_cfa_offset, 16,
               DW_CFA_offset + RBP, 2, DW_CFA_advance_loc + 3, DW_CFA_def_cfa_register, RBP);
  const struct {
    guint64 offset;
    guint64 cfa;
    guint64 caller_rbp;
  } rows[] = {{0, 8, STACK_START + 32}, {1, 16, 0x500}, {3, 16, 0x500}, {4, 48, 0x520}};
  for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
    SyntheticSample sample;
    init_sample(&sample, &eg_x86_64_architecture, 48);
    eg_unwind_state_set_register(&sample.state, RBP, STACK_START + 32);
    for (guint64 offset = 0; offset < 48; offset += 8)
      store_word(&sample, offset, 0x500 + offset);
    const EgUnwindRule *rule = get_rule(&fixture, rows[i].offset);
    g_assert_cmpint(rule->kind, ==, EG_RULE_OFFSETS);
    g_assert_cmpint(rule->lacks_frame_record, ==, rows[i].offset < 4);
    ASSERT_STEP(&sample, rule, EG_STEP_CONTINUES);
    ASSERT_REGISTER(&sample, RSP, STACK_START + rows[i].cfa);
    ASSERT_REGISTER(&sample, RIP, 0x500 + rows[i].cfa - 8);
    ASSERT_REGISTER(&sample, RBP, rows[i].caller_rbp);
  }
  g_assert_false(eg_unwind_rule_init_from_cfi(&fixture.rule, &eg_x86_64_architecture, fixture.cfi,
                                              FUNCTION_START + FUNCTION_SIZE));
  g_assert_cmpint(fixture.rule.kind, ==, EG_RULE_NO_CFI);
}

/* 0: paciasp; 4: stp x29, x30, [sp, #-32]!; 8: the body */
static void test_aarch64_signed_prologue(void) {
  g_auto(Fixture) fixture = LOAD_CFI(
      EM_AARCH64, CFI_EH_FRAME, DW_CFA_advance_loc + 4, DW_CFA_AARCH64_negate_ra_state,
      DW_CFA_advance_loc + 4, DW_CFA_def_cfa_offset, 32, DW_CFA_offset + X29, 4, DW_CFA_offset + X30, 3);
  for (guint64 offset = 0; offset <= 8; offset += 4) {
    SyntheticSample sample;
    init_sample(&sample, &eg_aarch64_architecture, 32);
    eg_unwind_state_set_register(&sample.state, X30, 0x0031000000401000);
    store_word(&sample, 8, 0x0047000000402000);
    const EgUnwindRule *rule = get_rule(&fixture, offset);
    g_assert_cmpint(rule->lacks_frame_record, ==, offset < 8);
    g_assert_cmpint(rule->saves_return_address, ==, offset == 8);
    ASSERT_STEP(&sample, rule, EG_STEP_CONTINUES);
    ASSERT_REGISTER(&sample, PC, offset < 8 ? 0x401000 : 0x402000);
    ASSERT_REGISTER(&sample, SP, STACK_START + (offset < 8 ? 0 : 32));
  }
}

static void test_undefined_return_address(void) {
  g_auto(Fixture) x86_64 = LOAD_CFI(EM_X86_64, CFI_EH_FRAME, DW_CFA_undefined, RIP);
  g_auto(Fixture) aarch64 = LOAD_CFI(EM_AARCH64, CFI_EH_FRAME, DW_CFA_undefined, X30);
  g_assert_cmpint(get_rule(&x86_64, 0)->kind, ==, EG_RULE_OUTERMOST);
  g_assert_cmpint(get_rule(&aarch64, 0)->kind, ==, EG_RULE_OUTERMOST);
}

/* GNU ld's rule for a PLT: CFA = rsp + 8 + (((rip & 15) >= 11) << 3). */
static void test_cfa_expression(void) {
  g_auto(Fixture) fixture =
      LOAD_CFI(EM_X86_64, CFI_EH_FRAME, DW_CFA_def_cfa_expression, 11, DW_OP_breg7, 8, DW_OP_breg16, 0,
               DW_OP_lit15, DW_OP_and, DW_OP_lit11, DW_OP_ge, DW_OP_lit3, DW_OP_shl, DW_OP_plus);
  for (guint64 offset = 0; offset < 16; offset++) {
    SyntheticSample sample;
    init_sample(&sample, &eg_x86_64_architecture, 16);
    eg_unwind_state_set_register(&sample.state, RIP, FUNCTION_START + offset);
    store_word(&sample, 0, 0x401000);
    store_word(&sample, 8, 0x402000);
    ASSERT_STEP(&sample, get_rule(&fixture, offset), EG_STEP_CONTINUES);
    ASSERT_REGISTER(&sample, RIP, offset < 11 ? 0x401000 : 0x402000);
    ASSERT_REGISTER(&sample, RSP, STACK_START + (offset < 11 ? 8 : 16));
  }
}

/* GCC's rule for a realigned stack: CFA = *(rbp - 8), and the caller's %rbp is at rbp. */
static void test_realigned_stack(void) {
  g_auto(Fixture) fixture = LOAD_CFI(EM_X86_64, CFI_EH_FRAME, DW_CFA_def_cfa_expression, 3, DW_OP_breg6, 0x78,
                                     DW_OP_deref, DW_CFA_expression, RBP, 2, DW_OP_breg6, 0);
  /* The copy ends before the saved CFA, before the return address, and after it. */
  for (guint64 stack_size = 16; stack_size <= 96; stack_size += 40) {
    SyntheticSample sample;
    init_sample(&sample, &eg_x86_64_architecture, stack_size);
    eg_unwind_state_set_register(&sample.state, RBP, STACK_START + 32);
    store_word(&sample, 24, STACK_START + 96);
    store_word(&sample, 32, 0xb0b0);
    store_word(&sample, 88, 0x401234);
    ASSERT_STEP(&sample, get_rule(&fixture, 0), stack_size < 96 ? EG_STEP_TRUNCATED : EG_STEP_CONTINUES);
    if (stack_size < 96)
      continue;
    ASSERT_REGISTER(&sample, RSP, STACK_START + 96);
    ASSERT_REGISTER(&sample, RBP, 0xb0b0);
    ASSERT_REGISTER(&sample, RIP, 0x401234);
  }
}

/* The rules register(R), val_offset(N) and val_expression(E), all on the callee's values. */
static void test_value_rules(void) {
  g_auto(Fixture) fixture =
      LOAD_CFI(EM_X86_64, CFI_EH_FRAME, DW_CFA_register, RBX, R12, DW_CFA_register, R12, RBX,
               DW_CFA_val_offset, R13, 2, DW_CFA_val_expression, R14, 2, DW_OP_breg0, 5);
  SyntheticSample sample;
  init_sample(&sample, &eg_x86_64_architecture, 8);
  store_word(&sample, 0, 0x401234);
  ASSERT_STEP(&sample, get_rule(&fixture, 0), EG_STEP_CONTINUES);
  ASSERT_REGISTER(&sample, RBX, get_initial_value(R12));
  ASSERT_REGISTER(&sample, R12, get_initial_value(RBX));
  ASSERT_REGISTER(&sample, R13, STACK_START + 8 - 16);
  ASSERT_REGISTER(&sample, R14, get_initial_value(RAX) + 5);
}

static void test_expression_stack_underflow(void) {
  g_auto(Fixture) fixture =
      LOAD_CFI(EM_X86_64, CFI_EH_FRAME, DW_CFA_def_cfa_expression, 3, DW_OP_breg7, 8, DW_OP_plus);
  SyntheticSample sample;
  init_sample(&sample, &eg_x86_64_architecture, 64);
  ASSERT_STEP(&sample, get_rule(&fixture, 0), EG_STEP_FAILED);
}

/* glibc's __restore_rt. In ucontext_t, %rax is at 144, %rsp at 160 and %rip at 168; each offset is two bytes
 * of SLEB128. The handler ran on an alternate stack, so the stack pointer decreases. */
static void test_x86_64_signal_frame(void) {
  g_auto(Fixture) fixture =
      LOAD_CFI(EM_X86_64, CFI_EH_FRAME_SIGNAL, DW_CFA_def_cfa_expression, 4, DW_OP_breg7, 160, 1, DW_OP_deref,
               DW_CFA_expression, RAX, 3, DW_OP_breg7, 144, 1, DW_CFA_expression, RSP, 3, DW_OP_breg7, 160, 1,
               DW_CFA_expression, RIP, 3, DW_OP_breg7, 168, 1);
  SyntheticSample sample;
  init_sample(&sample, &eg_x86_64_architecture, 176);
  sample.state.valid_registers = 1 << RSP | 1 << RIP;
  store_word(&sample, 144, 0xaaaa);
  store_word(&sample, 160, STACK_START - 0x10000);
  store_word(&sample, 168, 0x401234);
  const EgUnwindRule *rule = get_rule(&fixture, 0);
  g_assert_true(rule->is_signal_frame);
  ASSERT_STEP(&sample, rule, EG_STEP_CONTINUES);
  ASSERT_REGISTER(&sample, RAX, 0xaaaa);
  ASSERT_REGISTER(&sample, RSP, STACK_START - 0x10000);
  ASSERT_REGISTER(&sample, RIP, 0x401234);
}

/* The psABI's lazy PLT, as lld writes it without CFI. */
static void test_x86_64_plt(void) {
  static const char code[] = "\xff\x35\0\0\0\0"               /* 0: push GOT+8(%rip) */
                             "\xff\x25\0\0\0\0\x0f\x1f\x40\0" /* 6: jmp *GOT+16(%rip); nop */
                             "\xff\x25\0\0\0\0"               /* 16: jmp *entry(%rip) */
                             "\x68\0\0\0\0"                   /* 22: push $index */
                             "\xe9\xe0\xff\xff\xff";          /* 27: jmp 0 */
  g_auto(Fixture) fixture = load_section(EM_X86_64, (SyntheticSection){".plt", code, 32, 0x1000, true});
  const guint64 cfa_offsets[][2] = {{16, 8}, {22, 8}, {27, 16}, {0, 16}, {6, 24}};
  for (gsize i = 0; i < G_N_ELEMENTS(cfa_offsets); i++) {
    SyntheticSample sample;
    init_sample(&sample, &eg_x86_64_architecture, 24);
    store_word(&sample, cfa_offsets[i][1] - 8, 0x401234);
    g_assert_true(eg_unwind_rule_init_from_code(&fixture.rule, fixture.file, 0x1000 + cfa_offsets[i][0]));
    ASSERT_STEP(&sample, &fixture.rule, EG_STEP_CONTINUES);
    ASSERT_REGISTER(&sample, RIP, 0x401234);
    ASSERT_REGISTER(&sample, RSP, STACK_START + cfa_offsets[i][1]);
  }
  g_assert_false(eg_unwind_rule_init_from_code(&fixture.rule, fixture.file, 0x1020));
}

static void test_aarch64_signal_trampoline(void) {
  static const char code[] = "\x1f\x20\x03\xd5" /* nop */
                             "\x68\x11\x80\xd2" /* mov x8, #139 */
                             "\x01\x00\x00\xd4" /* svc #0 */
                             "\x1f\x20\x03\xd5";
  g_auto(Fixture) fixture = load_section(EM_AARCH64, (SyntheticSection){".text", code, 16, 0x1000, true});
  /* Offset 3 is the handler's return address minus 1. */
  for (guint64 offset = 0; offset < 16; offset++) {
    EgUnwindRule rule = {};
    g_assert_cmpint(eg_unwind_rule_init_from_code(&rule, fixture.file, 0x1000 + offset), ==,
                    offset >= 3 && offset < 11);
    g_assert_cmpint(rule.kind == EG_RULE_SIGNAL_CONTEXT, ==, offset >= 3 && offset < 11);
  }
}

void add_tests(void) {
  g_test_add_func("/unwind-rule/x86-64-prologue", test_x86_64_prologue);
  g_test_add_func("/unwind-rule/aarch64-signed-prologue", test_aarch64_signed_prologue);
  g_test_add_func("/unwind-rule/undefined-return-address", test_undefined_return_address);
  g_test_add_func("/unwind-rule/cfa-expression", test_cfa_expression);
  g_test_add_func("/unwind-rule/realigned-stack", test_realigned_stack);
  g_test_add_func("/unwind-rule/value-rules", test_value_rules);
  g_test_add_func("/unwind-rule/expression-stack-underflow", test_expression_stack_underflow);
  g_test_add_func("/unwind-rule/x86-64-signal-frame", test_x86_64_signal_frame);
  g_test_add_func("/unwind-rule/x86-64-plt", test_x86_64_plt);
  g_test_add_func("/unwind-rule/aarch64-signal-trampoline", test_aarch64_signal_trampoline);
}
