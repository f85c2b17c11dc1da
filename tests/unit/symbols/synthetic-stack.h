#pragma once

#include "symbols/unwind/unwinder.h"

/* DWARF register numbers, from the x86-64 psABI and from AADWARF64. */
enum : uint8_t {
  RAX = 0,
  RBX = 3,
  RBP = 6,
  RSP = 7,
  R11 = 11,
  R12 = 12,
  R13 = 13,
  R14 = 14,
  R15 = 15,
  RIP = 16
};
enum : uint8_t { X0 = 0, X19 = 19, X20 = 20, X29 = 29, X30 = 30, SP = 31, PC = 32 };

constexpr guint64 STACK_START = 0x7ffc0000;

/* A sample whose `state` refers to `bytes`, so it must not be moved. */
typedef struct {
  EgUnwindState state;
  guint8 bytes[8192];
} SyntheticSample;

/* Returns the value that init_sample() gives the register `number`. */
static inline guint64 get_initial_value(guint number) {
  return 0xa000 + number;
}

/* Initializes an activation with all registers known, and `stack_size` zeros at its stack pointer,
 * STACK_START. */
static inline void init_sample(SyntheticSample *sample, const EgArchitecture *architecture,
                               guint64 stack_size) {
  *sample = (SyntheticSample){
      .state = {architecture, .stack = sample->bytes, .stack_start = STACK_START, .stack_size = stack_size}};
  for (guint number = 0; number <= architecture->program_counter; number++)
    eg_unwind_state_set_register(&sample->state, number, get_initial_value(number));
  eg_unwind_state_set_register(&sample->state, architecture->stack_pointer, STACK_START);
}

/* Stores `value` at `offset` from STACK_START, in the sample's byte order. */
static inline void store_word(SyntheticSample *sample, guint64 offset, guint64 value) {
  g_assert_cmpuint(offset + sizeof value, <=, sizeof sample->bytes);
  value = sample->state.swapped ? GUINT64_SWAP_LE_BE(value) : value;
  memcpy(sample->bytes + offset, &value, sizeof value);
}

/* Adds to `rule` that the register `number` is saved at `offset` from the CFA. */
static inline void add_saved_register(EgUnwindRule *rule, guint8 number, gint32 offset) {
  g_assert_cmpuint(rule->n_saved, <, EG_MAX_SAVED_REGISTERS);
  rule->saved_registers[rule->n_saved] = number;
  rule->saved_offsets[rule->n_saved++] = offset;
}

#define ASSERT_STEP(sample, rule, expected)                                                                  \
  g_assert_cmpint(eg_unwind_step(&(sample)->state, (rule)), ==, (expected))

#define ASSERT_REGISTER(sample, number, expected)                                                            \
  do {                                                                                                       \
    g_assert_true(eg_unwind_state_has_register(&(sample)->state, (number)));                                 \
    g_assert_cmphex((sample)->state.registers[number], ==, (expected));                                      \
  } while (false)
