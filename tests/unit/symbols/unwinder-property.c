/* Simulates random call sequences, and checks that unwinding recovers the registers at each call. */

#include "support.h"
#include "synthetic-stack.h"

static constexpr guint SEED_COUNT = 2000;
static constexpr guint MAX_DEPTH = 24;

/* A function, with the registers that it has when it calls the next one or is sampled. */
typedef struct {
  EgUnwindRule rule;
  guint64 registers[EG_N_REGISTERS];
} Frame;

/* The ABI's facts are restated here, so that the test does not depend on the tables under test. */
typedef struct {
  const EgArchitecture *architecture;
  guint8 stack_pointer;
  guint8 frame_pointer;
  guint8 return_address;
  guint8 program_counter;
  guint8 callee_saved[12]; /* ends with 0 */
  bool signs_return_addresses;
} Abi;

static const Abi x86_64_abi = {&eg_x86_64_architecture, RSP, RBP, RIP, RIP, {RBX, RBP, R12, R13, R14, R15}};
static const Abi aarch64_abi = {
    &eg_aarch64_architecture, SP, X29, X30, PC, {19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29}, true};

static guint64 generate_word(GRand *rng) {
  guint64 high = g_rand_int(rng);
  return high << 32 | g_rand_int(rng);
}

/* Saves `value` as the register `number` of `callee`, in the next word below those that it has saved. */
static void push_register(SyntheticSample *sample, Frame *callee, guint64 cfa, guint8 number, guint64 value) {
  gint32 offset = -8 * (callee->rule.n_saved + 1);
  add_saved_register(&callee->rule, number, offset);
  store_word(sample, cfa + (guint64)offset - STACK_START, value);
}

/* Returns a function called by `caller` that saves and overwrites a random subset of the callee-saved
 * registers. */
static Frame simulate_call(GRand *rng, const Abi *abi, SyntheticSample *sample, const Frame *caller) {
  Frame callee = *caller;
  callee.rule = (EgUnwindRule){.kind = EG_RULE_OFFSETS, .cfa_register = abi->stack_pointer};
  guint64 cfa = caller->registers[abi->stack_pointer];
  guint64 signature = abi->signs_return_addresses ? (guint64)g_rand_int_range(rng, 0, 128) << 48 : 0;
  push_register(sample, &callee, cfa, abi->return_address,
                caller->registers[abi->program_counter] | signature);
  bool has_frame_pointer = g_rand_boolean(rng);
  for (const guint8 *number = abi->callee_saved; *number; number++) {
    if (g_rand_boolean(rng) || (has_frame_pointer && *number == abi->frame_pointer)) {
      push_register(sample, &callee, cfa, *number, caller->registers[*number]);
      callee.registers[*number] = generate_word(rng);
    }
  }
  gint32 frame_size = 8 * (callee.rule.n_saved + g_rand_int_range(rng, 0, 20));
  callee.rule.cfa_offset = frame_size;
  if (has_frame_pointer) {
    callee.rule.cfa_register = abi->frame_pointer;
    callee.rule.cfa_offset = 16;
    callee.registers[abi->frame_pointer] = cfa - 16;
  }
  callee.registers[abi->stack_pointer] = cfa - (guint64)frame_size;
  callee.registers[abi->program_counter] = 0x400000 + (guint64)g_rand_int(rng);
  return callee;
}

/* Unwinds from `frames[depth]` with a copy of the stack that ends at the address `stack_end`. */
static void check_unwinding(const Abi *abi, SyntheticSample *sample, const Frame *frames, guint depth,
                            guint64 stack_end) {
  EgUnwindState *state = &sample->state;
  for (guint number = 0; number <= abi->program_counter; number++)
    eg_unwind_state_set_register(state, number, frames[depth].registers[number]);
  state->stack_start = frames[depth].registers[abi->stack_pointer];
  state->stack = sample->bytes + (state->stack_start - STACK_START);
  state->stack_size = stack_end - state->stack_start;
  for (; depth > 0; depth--) {
    const guint64 *expected = frames[depth - 1].registers;
    /* The return address is the last word below the CFA. */
    bool is_copied = expected[abi->stack_pointer] <= stack_end;
    ASSERT_STEP(sample, &frames[depth].rule, is_copied ? EG_STEP_CONTINUES : EG_STEP_TRUNCATED);
    if (!is_copied)
      return;
    ASSERT_REGISTER(sample, abi->program_counter, expected[abi->program_counter]);
    ASSERT_REGISTER(sample, abi->stack_pointer, expected[abi->stack_pointer]);
    for (const guint8 *number = abi->callee_saved; *number; number++)
      ASSERT_REGISTER(sample, *number, expected[*number]);
  }
  ASSERT_STEP(sample, &frames[0].rule, EG_STEP_COMPLETE);
}

static void test_recovers_every_frame(gconstpointer data) {
  const Abi *abi = data;
  for (guint32 seed = 0; seed < SEED_COUNT; seed++) {
    g_autoptr(GRand) rng = g_rand_new_with_seed(seed);
    SyntheticSample sample;
    init_sample(&sample, abi->architecture, 0);
    sample.state.swapped = g_rand_boolean(rng);
    memset(sample.bytes, 0xcc, sizeof sample.bytes);
    guint64 stack_end = STACK_START + sizeof sample.bytes;
    Frame frames[MAX_DEPTH + 1] = {{.rule.kind = EG_RULE_OUTERMOST}};
    memcpy(frames[0].registers, sample.state.registers, sizeof frames[0].registers);
    frames[0].registers[abi->stack_pointer] = stack_end;
    guint depth = (guint)g_rand_int_range(rng, 1, MAX_DEPTH + 1);
    for (guint i = 1; i <= depth; i++)
      frames[i] = simulate_call(rng, abi, &sample, &frames[i - 1]);

    check_unwinding(abi, &sample, frames, depth, stack_end);
    gint32 used_size = (gint32)(stack_end - frames[depth].registers[abi->stack_pointer]);
    check_unwinding(abi, &sample, frames, depth,
                    stack_end - (guint64)g_rand_int_range(rng, 1, used_size + 1));
  }
}

/* Frame records that point at random words, including cycles, must not make the unwinder loop. */
static void test_terminates_on_corrupt_stacks(gconstpointer data) {
  const Abi *abi = data;
  constexpr gint32 word_count = 32;
  for (guint32 seed = 0; seed < SEED_COUNT; seed++) {
    g_autoptr(GRand) rng = g_rand_new_with_seed(seed);
    SyntheticSample sample;
    init_sample(&sample, abi->architecture, 8ULL * word_count);
    eg_unwind_state_set_register(&sample.state, abi->frame_pointer, STACK_START);
    for (guint64 i = 0; i < word_count; i++)
      store_word(&sample, 8 * i, STACK_START + 8 * (guint64)g_rand_int_range(rng, -1, word_count + 1));
    for (gint32 step_count = 0;
         eg_unwind_step(&sample.state, &(EgUnwindRule){EG_RULE_NO_CFI}) == EG_STEP_CONTINUES; step_count++)
      g_assert_cmpint(step_count, <, word_count / 2);
  }
}

void add_tests(void) {
  g_test_add_data_func("/unwinder/x86-64/recovers-every-frame", &x86_64_abi, test_recovers_every_frame);
  g_test_add_data_func("/unwinder/aarch64/recovers-every-frame", &aarch64_abi, test_recovers_every_frame);
  g_test_add_data_func("/unwinder/x86-64/terminates", &x86_64_abi, test_terminates_on_corrupt_stacks);
  g_test_add_data_func("/unwinder/aarch64/terminates", &aarch64_abi, test_terminates_on_corrupt_stacks);
}
