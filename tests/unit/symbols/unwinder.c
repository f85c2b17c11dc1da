/* Unwinding with hand-built rules. The expected values follow from DWARF 5, section 6.4, the x86-64 psABI and
 * AAPCS64. */

#include "support.h"
#include "synthetic-stack.h"

static EgUnwindRule make_rule(guint8 cfa_register, gint32 cfa_offset) {
  return (EgUnwindRule){.kind = EG_RULE_OFFSETS, .cfa_register = cfa_register, .cfa_offset = cfa_offset};
}

/* On x86-64, the call pushes the return address, so it is at CFA - 8. */
static EgUnwindRule make_x86_64_rule(guint8 cfa_register, gint32 cfa_offset) {
  EgUnwindRule rule = make_rule(cfa_register, cfa_offset);
  add_saved_register(&rule, RIP, -8);
  return rule;
}

/* Returns the rule after `stp x29, x30, [sp, #-frame_size]!`. */
static EgUnwindRule make_aarch64_rule(gint32 frame_size) {
  EgUnwindRule rule = make_rule(SP, frame_size);
  add_saved_register(&rule, X29, -frame_size);
  add_saved_register(&rule, X30, 8 - frame_size);
  return rule;
}

/* push %r12; push %rbx; sub $24, %rsp */
static void test_x86_64_offsets(gconstpointer is_swapped) {
  SyntheticSample sample;
  init_sample(&sample, &eg_x86_64_architecture, 48);
  sample.state.swapped = GPOINTER_TO_INT(is_swapped);
  store_word(&sample, 24, 0x1122334455667788);
  store_word(&sample, 32, 0x12);
  store_word(&sample, 40, 0x401234);
  EgUnwindRule rule = make_x86_64_rule(RSP, 48);
  add_saved_register(&rule, R12, -16);
  add_saved_register(&rule, RBX, -24);
  ASSERT_STEP(&sample, &rule, EG_STEP_CONTINUES);
  ASSERT_REGISTER(&sample, RIP, 0x401234);
  ASSERT_REGISTER(&sample, RSP, STACK_START + 48);
  ASSERT_REGISTER(&sample, RBX, 0x1122334455667788);
  ASSERT_REGISTER(&sample, R12, 0x12);
  ASSERT_REGISTER(&sample, R15, get_initial_value(R15));
  /* The callee may have overwritten every register that the ABI does not preserve. */
  g_assert_cmphex(sample.state.valid_registers, ==,
                  1 << RBX | 1 << RBP | 1 << RSP | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15 | 1 << RIP);
}

static void test_big_endian_stack(void) {
  SyntheticSample sample;
  init_sample(&sample, &eg_aarch64_architecture, 16);
  sample.state.swapped = G_BYTE_ORDER != G_BIG_ENDIAN;
  memcpy(sample.bytes, (guint8[]){0, 0, 0, 0, 0x7f, 0xfc, 0, 0x40, 0, 0, 0, 0, 0, 0x40, 0x12, 0x34}, 16);
  EgUnwindRule rule = make_aarch64_rule(16);
  ASSERT_STEP(&sample, &rule, EG_STEP_CONTINUES);
  ASSERT_REGISTER(&sample, X29, 0x7ffc0040);
  ASSERT_REGISTER(&sample, PC, 0x401234);
}

/* The callee uses %rbp as a general register, and the caller's CFA is based on it. */
static void test_restored_register_defines_next_cfa(void) {
  SyntheticSample sample;
  init_sample(&sample, &eg_x86_64_architecture, 128);
  store_word(&sample, 0, STACK_START + 96);
  store_word(&sample, 8, 0x401000);
  store_word(&sample, 104, 0x402000);
  EgUnwindRule callee = make_x86_64_rule(RSP, 16);
  add_saved_register(&callee, RBP, -16);
  EgUnwindRule caller = make_x86_64_rule(RBP, 16);
  ASSERT_STEP(&sample, &callee, EG_STEP_CONTINUES);
  ASSERT_STEP(&sample, &caller, EG_STEP_CONTINUES);
  ASSERT_REGISTER(&sample, RIP, 0x402000);
  ASSERT_REGISTER(&sample, RSP, STACK_START + 112);
}

/* After `pop %rbx`, GCC's CFI still has %rbx at CFA - 16, which is below the stack pointer. */
static void test_epilogue_keeps_popped_register(void) {
  SyntheticSample sample;
  init_sample(&sample, &eg_x86_64_architecture, 8);
  store_word(&sample, 0, 0x401000);
  EgUnwindRule rule = make_x86_64_rule(RSP, 8);
  add_saved_register(&rule, RBX, -16);
  ASSERT_STEP(&sample, &rule, EG_STEP_CONTINUES);
  ASSERT_REGISTER(&sample, RBX, get_initial_value(RBX));
}

static void test_cfa_in_scratch_register_fails_after_call(void) {
  SyntheticSample sample;
  init_sample(&sample, &eg_x86_64_architecture, 64);
  eg_unwind_state_set_register(&sample.state, R11, STACK_START + 16);
  store_word(&sample, 8, 0x401000);
  store_word(&sample, 24, 0x402000);
  EgUnwindRule callee = make_x86_64_rule(R11, 0);
  EgUnwindRule caller = make_x86_64_rule(R11, 16);
  ASSERT_STEP(&sample, &callee, EG_STEP_CONTINUES);
  ASSERT_STEP(&sample, &caller, EG_STEP_FAILED);
}

static void test_aarch64_offsets(void) {
  SyntheticSample sample;
  init_sample(&sample, &eg_aarch64_architecture, 32);
  store_word(&sample, 0, STACK_START + 64);
  store_word(&sample, 8, 0x401234);
  store_word(&sample, 16, 0x19);
  EgUnwindRule rule = make_aarch64_rule(32);
  add_saved_register(&rule, X19, -16);
  ASSERT_STEP(&sample, &rule, EG_STEP_CONTINUES);
  ASSERT_REGISTER(&sample, PC, 0x401234);
  ASSERT_REGISTER(&sample, SP, STACK_START + 32);
  ASSERT_REGISTER(&sample, X29, STACK_START + 64);
  ASSERT_REGISTER(&sample, X19, 0x19);
  ASSERT_REGISTER(&sample, X20, get_initial_value(X20));
  for (guint number = X0; number <= X30; number++)
    g_assert_cmpint(eg_unwind_state_has_register(&sample.state, number), ==, number >= X19 && number <= X29);
}

/* Only an activation can be a leaf, whose return address is still in the link register. */
static void test_aarch64_leaf(void) {
  SyntheticSample sample;
  init_sample(&sample, &eg_aarch64_architecture, 0);
  EgUnwindRule leaf = make_rule(SP, 0);
  ASSERT_STEP(&sample, &leaf, EG_STEP_CONTINUES);
  ASSERT_REGISTER(&sample, PC, get_initial_value(X30));
  ASSERT_REGISTER(&sample, SP, STACK_START);
  EgUnwindRule leaf_with_locals = make_rule(SP, 16);
  ASSERT_STEP(&sample, &leaf_with_locals, EG_STEP_FAILED);
}

static void test_pointer_authentication(void) {
  const EgUnwindRule rules[] = {make_aarch64_rule(16), make_rule(SP, 0), {.kind = EG_RULE_NO_CFI}};
  for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
    SyntheticSample sample;
    init_sample(&sample, &eg_aarch64_architecture, 16);
    eg_unwind_state_set_register(&sample.state, X29, STACK_START);
    eg_unwind_state_set_register(&sample.state, X30, 0x005baaaa00401234);
    store_word(&sample, 8, 0x005baaaa00401234);
    ASSERT_STEP(&sample, &rules[i], EG_STEP_CONTINUES);
    ASSERT_REGISTER(&sample, PC, 0xaaaa00401234);
  }
}

static void test_x86_64_frame_pointer(void) {
  SyntheticSample sample;
  init_sample(&sample, &eg_x86_64_architecture, 48);
  eg_unwind_state_set_register(&sample.state, RBP, STACK_START + 32);
  store_word(&sample, 32, STACK_START + 80);
  store_word(&sample, 40, 0x401234);
  ASSERT_STEP(&sample, &(EgUnwindRule){EG_RULE_NO_BINARY}, EG_STEP_CONTINUES);
  ASSERT_REGISTER(&sample, RIP, 0x401234);
  ASSERT_REGISTER(&sample, RBP, STACK_START + 80);
  ASSERT_REGISTER(&sample, RSP, STACK_START + 48);
  g_assert_false(eg_unwind_state_has_register(&sample.state, RBX));
}

static void test_invalid_frame_pointer(void) {
  const guint64 values[] = {STACK_START + 4, STACK_START - 16, STACK_START + (2 << 20), 0};
  for (gsize i = 0; i < G_N_ELEMENTS(values); i++) {
    SyntheticSample sample;
    init_sample(&sample, &eg_x86_64_architecture, 64);
    eg_unwind_state_set_register(&sample.state, RBP, values[i]);
    ASSERT_STEP(&sample, &(EgUnwindRule){EG_RULE_NO_CFI}, EG_STEP_FAILED);
  }
}

/* AAPCS64 does not fix the frame record's position in its frame, so it does not determine the stack pointer.
 */
static void test_aarch64_cfi_after_frame_pointer(void) {
  SyntheticSample sample;
  init_sample(&sample, &eg_aarch64_architecture, 128);
  eg_unwind_state_set_register(&sample.state, X29, STACK_START);
  store_word(&sample, 0, STACK_START + 64);
  store_word(&sample, 8, 0x401000);
  store_word(&sample, 72, 0x402000);
  ASSERT_STEP(&sample, &(EgUnwindRule){EG_RULE_NO_CFI}, EG_STEP_CONTINUES);
  g_assert_false(eg_unwind_state_has_register(&sample.state, SP));
  EgUnwindRule caller = make_aarch64_rule(48);
  ASSERT_STEP(&sample, &caller, EG_STEP_CONTINUES);
  ASSERT_REGISTER(&sample, PC, 0x402000);
  ASSERT_REGISTER(&sample, SP, STACK_START + 112);
}

/* Linux's rt_sigframe: a 128-byte siginfo_t, then a ucontext_t with uc_mcontext at 176, which consists of
 * fault_address, regs[31], sp and pc. */
static void test_aarch64_signal_frame(void) {
  constexpr guint64 registers_offset = 312;
  const EgUnwindRule rule = {EG_RULE_SIGNAL_CONTEXT, .is_signal_frame = true};
  SyntheticSample sample;
  init_sample(&sample, &eg_aarch64_architecture, registers_offset + 8ULL * 33 - 1);
  ASSERT_STEP(&sample, &rule, EG_STEP_TRUNCATED);

  init_sample(&sample, &eg_aarch64_architecture, registers_offset + 8ULL * 33);
  for (guint number = X0; number <= PC; number++)
    store_word(&sample, registers_offset + 8ULL * number, 0x5000 + number);
  ASSERT_STEP(&sample, &rule, EG_STEP_CONTINUES);
  for (guint number = X0; number <= PC; number++)
    ASSERT_REGISTER(&sample, number, 0x5000 + number);
  EgUnwindRule interrupted_leaf = make_rule(SP, 0);
  ASSERT_STEP(&sample, &interrupted_leaf, EG_STEP_CONTINUES);
  ASSERT_REGISTER(&sample, PC, 0x5000 + X30);
}

static void test_exhausted_stack(void) {
  const EgUnwindRule rules[] = {make_x86_64_rule(RSP, 32), {.kind = EG_RULE_NO_CFI}};
  for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
    for (guint64 stack_size = 0; stack_size <= 32; stack_size++) {
      SyntheticSample sample;
      init_sample(&sample, &eg_x86_64_architecture, stack_size);
      eg_unwind_state_set_register(&sample.state, RBP, STACK_START + 16);
      store_word(&sample, 24, 0x401234);
      ASSERT_STEP(&sample, &rules[i], stack_size == 32 ? EG_STEP_CONTINUES : EG_STEP_TRUNCATED);
    }
  }
}

/* A caller's CFA that is not above the stack pointer would repeat for ever. */
static void test_no_progress(void) {
  for (gint32 cfa_offset = -8; cfa_offset <= 0; cfa_offset += 8) {
    SyntheticSample sample;
    init_sample(&sample, &eg_x86_64_architecture, 64);
    store_word(&sample, 0, 0x402000);
    store_word(&sample, 8, 0x401000);
    EgUnwindRule callee = make_x86_64_rule(RSP, 16);
    EgUnwindRule caller = make_x86_64_rule(RSP, cfa_offset);
    ASSERT_STEP(&sample, &callee, EG_STEP_CONTINUES);
    ASSERT_STEP(&sample, &caller, EG_STEP_FAILED);
  }
}

static void test_outermost_frame(void) {
  SyntheticSample sample;
  init_sample(&sample, &eg_x86_64_architecture, 0);
  ASSERT_STEP(&sample, &(EgUnwindRule){EG_RULE_OUTERMOST}, EG_STEP_COMPLETE);

  /* A null return address. */
  EgUnwindRule rule = make_x86_64_rule(RSP, 8);
  init_sample(&sample, &eg_x86_64_architecture, 8);
  ASSERT_STEP(&sample, &rule, EG_STEP_COMPLETE);

  /* A null frame pointer in a caller that has no CFI. */
  init_sample(&sample, &eg_x86_64_architecture, 8);
  eg_unwind_state_set_register(&sample.state, RBP, 0);
  store_word(&sample, 0, 0x401000);
  ASSERT_STEP(&sample, &rule, EG_STEP_CONTINUES);
  ASSERT_STEP(&sample, &(EgUnwindRule){EG_RULE_NO_CFI}, EG_STEP_COMPLETE);
}

void add_tests(void) {
  g_test_add_data_func("/unwinder/x86-64/offsets", GINT_TO_POINTER(false), test_x86_64_offsets);
  g_test_add_data_func("/unwinder/x86-64/opposite-byte-order", GINT_TO_POINTER(true), test_x86_64_offsets);
  g_test_add_func("/unwinder/big-endian-stack", test_big_endian_stack);
  g_test_add_func("/unwinder/restored-register-defines-next-cfa", test_restored_register_defines_next_cfa);
  g_test_add_func("/unwinder/epilogue-keeps-popped-register", test_epilogue_keeps_popped_register);
  g_test_add_func("/unwinder/cfa-in-scratch-register-fails-after-call",
                  test_cfa_in_scratch_register_fails_after_call);
  g_test_add_func("/unwinder/aarch64-offsets", test_aarch64_offsets);
  g_test_add_func("/unwinder/aarch64-leaf", test_aarch64_leaf);
  g_test_add_func("/unwinder/pointer-authentication", test_pointer_authentication);
  g_test_add_func("/unwinder/x86-64-frame-pointer", test_x86_64_frame_pointer);
  g_test_add_func("/unwinder/invalid-frame-pointer", test_invalid_frame_pointer);
  g_test_add_func("/unwinder/aarch64-cfi-after-frame-pointer", test_aarch64_cfi_after_frame_pointer);
  g_test_add_func("/unwinder/aarch64-signal-frame", test_aarch64_signal_frame);
  g_test_add_func("/unwinder/exhausted-stack", test_exhausted_stack);
  g_test_add_func("/unwinder/no-progress", test_no_progress);
  g_test_add_func("/unwinder/outermost-frame", test_outermost_frame);
}
