#include "loader/perf/stack-walker.h"

#include "symbols/unwind/unwinder.h"

#include <stdint.h>

constexpr guint64 CONTEXT_USER_DEFERRED = (guint64)-640;
constexpr int DEFAULT_MAX_STACK = 127;
constexpr int DEFAULT_MAX_BRANCHES = 32;

/* A stack copy has at most 64 KiB, so only a cycle through signal frames can exceed this. */
constexpr int MAX_UNWOUND_FRAMES = 8192;

/* The record queue prefetches the start of each stack. The rest is prefetched this far ahead of the current
 * frame. */
constexpr int PREFETCHED_BYTES = 2048;

typedef enum : uint8_t {
  MARK_UNMAPPED,
  MARK_GUEST,
  MARK_STACK_TRUNCATED,
  MARK_STACK_NOT_COPIED,
  MARK_CHAIN_TRUNCATED,
  MARK_CALLER_SKIPPED,
  MARK_CHAIN_BROKEN,
  MARK_UNWINDING_FAILED,
  MARK_OTHER_ARCHITECTURE,
  MARK_NEVER_DELIVERED,
  N_MARKERS,
} Marker;

static const struct {
  const char *name;
  EgDiagnosticKind diagnostic;
  EgCauseCode cause;
} markers[N_MARKERS] = {
    [MARK_UNMAPPED] = {"[unknown]", EG_DIAGNOSTIC_UNMAPPED_CODE},
    [MARK_GUEST] = {"[unknown guest]", EG_DIAGNOSTIC_UNMAPPED_CODE, EG_CAUSE_GUEST_CODE},
    [MARK_STACK_TRUNCATED] = {"[truncated]", EG_DIAGNOSTIC_STACK_TRUNCATED},
    [MARK_STACK_NOT_COPIED] = {"[truncated]", EG_DIAGNOSTIC_UNWINDING_FAILED, EG_CAUSE_STACK_NOT_COPIED},
    [MARK_CHAIN_TRUNCATED] = {"[truncated]", EG_DIAGNOSTIC_CHAIN_TRUNCATED},
    [MARK_CALLER_SKIPPED] = {"[caller not recorded]", EG_DIAGNOSTIC_CALLER_SKIPPED},
    [MARK_CHAIN_BROKEN] = {"[caller not recorded]", EG_DIAGNOSTIC_CHAIN_BROKEN},
    [MARK_UNWINDING_FAILED] = {"[callers unknown]", EG_DIAGNOSTIC_UNWINDING_FAILED, EG_CAUSE_NO_UNWIND_INFO},
    [MARK_OTHER_ARCHITECTURE] = {"[callers unknown]", EG_DIAGNOSTIC_UNWINDING_FAILED,
                                 EG_CAUSE_UNSUPPORTED_ARCHITECTURE},
    [MARK_NEVER_DELIVERED] = {"[callers unknown]", EG_DIAGNOSTIC_UNWINDING_FAILED,
                              EG_CAUSE_DEFERRED_CALLCHAIN_MISSING},
};

struct EgStackWalker {
  EgBuilder *builder;
  EgModuleTable *module_table;
  EgMachine *machine;
  const EgPerfHardware *hardware;
  guint32 marker_locations[N_MARKERS];
  guint64 max_chain_length;
};

/* One sample's walk. */
typedef struct {
  EgStackWalker *walker;
  EgProcess *process;
  guint64 time;
  EgCallchain *callchain;
} Walk;

EgStackWalker *eg_stack_walker_new(EgBuilder *builder, EgModuleTable *module_table, EgMachine *machine,
                                   const EgPerfHardware *hardware) {
  EgStackWalker *self = g_new(EgStackWalker, 1);
  *self = (EgStackWalker){
      .builder = builder, .module_table = module_table, .machine = machine, .hardware = hardware};
  memset(self->marker_locations, 0xff, sizeof self->marker_locations);
  return self;
}

void eg_stack_walker_free(EgStackWalker *self) {
  g_free(self);
}

static void push_marker(const Walk *walk, Marker marker) {
  EgStackWalker *self = walk->walker;
  if (self->marker_locations[marker] == EG_INVALID_INDEX) {
    EgDiagnostic diagnostic = {.kind = markers[marker].diagnostic, .cause.code = markers[marker].cause};
    self->marker_locations[marker] =
        eg_builder_add_label(self->builder, markers[marker].name, EG_CODE_MARKER,
                             eg_builder_add_diagnostic(self->builder, &diagnostic));
  }
  if (walk->callchain->depth == 0 ||
      walk->callchain->locations[walk->callchain->depth - 1] != self->marker_locations[marker])
    eg_callchain_push(walk->callchain, self->marker_locations[marker]);
}

static guint32 resolve_address(const Walk *walk, guint64 address) {
  return eg_machine_resolve_address(walk->walker->machine, walk->process, address, walk->time);
}

static void push_user_address(const Walk *walk, guint64 address) {
  guint32 location = resolve_address(walk, address);
  if (location == EG_INVALID_INDEX)
    push_marker(walk, MARK_UNMAPPED);
  else
    eg_callchain_push(walk->callchain, location);
}

/* A return address is looked up one byte earlier, inside its call: after a call that never returns, the next
 * instruction is another function's. The return from a signal handler was never a call. */
static guint32 resolve_frame(const Walk *walk, guint64 address, bool is_activation, bool use_debug_frame,
                             const EgUnwindRule **rule) {
  guint32 location = resolve_address(walk, address - !is_activation);
  if (location == EG_INVALID_INDEX)
    return EG_INVALID_INDEX;
  *rule = eg_module_table_get_unwind_rule(walk->walker->module_table, location, use_debug_frame);
  guint32 trampoline =
      G_UNLIKELY((*rule)->is_signal_frame) ? resolve_address(walk, address) : EG_INVALID_INDEX;
  if (trampoline == EG_INVALID_INDEX)
    return location;
  *rule = eg_module_table_get_unwind_rule(walk->walker->module_table, location, use_debug_frame);
  return trampoline;
}

/* Killed recordings and old pipes name no architecture, but each has its own set of registers. */
static const EgArchitecture *find_architecture(const EgStackWalker *self, const EgPerfSample *sample) {
  if (sample->register_abi != PERF_SAMPLE_REGS_ABI_64)
    return NULL;
  return eg_architecture_lookup_perf(self->hardware->architecture, sample->event->user_registers);
}

static bool load_registers(const EgStackWalker *self, const EgPerfSample *sample, EgUnwindState *state) {
  const EgArchitecture *architecture = find_architecture(self, sample);
  if (!architecture)
    return false;
  *state = (EgUnwindState){.architecture = architecture,
                           .stack = sample->stack.at,
                           .stack_size = eg_cursor_get_remaining(&sample->stack),
                           .swapped = sample->stack.swapped};
  EgCursor values = sample->registers;
  for (guint bit = 0; bit < architecture->n_perf_registers; bit++)
    if (sample->event->user_registers >> bit & 1)
      eg_unwind_state_set_register(state, architecture->perf_registers[bit], eg_cursor_read_u64(&values));
  state->stack_start = state->registers[architecture->stack_pointer];
  return true;
}

static void unwind_stack(const Walk *walk, const EgPerfSample *sample, EgUnwindState *state) {
  EgUnwindResult step = EG_STEP_CONTINUES;
  bool is_activation = true;
  bool is_heuristic =
      false; /* Without unwind information, the frame pointer register may contain any value. */
  guint64 prefetched_offset = PREFETCHED_BYTES / 2;
  for (guint depth = 0; step == EG_STEP_CONTINUES && depth < MAX_UNWOUND_FRAMES; depth++) {
    guint64 stack_offset = state->registers[state->architecture->stack_pointer] - state->stack_start;
    for (prefetched_offset = MAX(prefetched_offset, stack_offset);
         prefetched_offset < MIN(stack_offset + PREFETCHED_BYTES, state->stack_size); prefetched_offset += 64)
      __builtin_prefetch(state->stack + prefetched_offset);
    const EgUnwindRule *rule = NULL;
    guint32 location = resolve_frame(walk, state->registers[state->architecture->program_counter],
                                     is_activation, true, &rule);
    if (location == EG_INVALID_INDEX || (is_heuristic && rule->is_invalid_return_address)) {
      push_marker(walk, depth == 0 ? MARK_UNMAPPED : MARK_UNWINDING_FAILED);
      return;
    }
    eg_callchain_push(walk->callchain, location);
    step = eg_unwind_step(state, rule);
    is_activation = rule->is_signal_frame;
    is_heuristic = rule->kind == EG_RULE_NO_BINARY || rule->kind == EG_RULE_NO_CFI;
  }
  if (step == EG_STEP_TRUNCATED)
    push_marker(walk, sample->is_stack_full ? MARK_STACK_TRUNCATED : MARK_STACK_NOT_COPIED);
  else if (step != EG_STEP_COMPLETE)
    push_marker(walk, MARK_UNWINDING_FAILED);
}

/* The kernel follows frame pointers, so it passes over the caller of any function that has set up no frame.
 * `link_register` is that caller for a leaf on AArch64, or 0. `is_full` if the kernel stopped at its limit.
 */
static void push_user_chain(const Walk *walk, EgCursor chain, guint64 link_register, bool is_full) {
  bool skips_caller = false;
  guint32 last = EG_INVALID_INDEX;
  guint32 callee = EG_INVALID_INDEX;
  guint64 pending_address = 0;
  for (bool is_leaf = true; pending_address || eg_cursor_get_remaining(&chain) >= 8; is_leaf = false) {
    guint64 address = pending_address ? pending_address : eg_cursor_read_u64(&chain);
    const EgUnwindRule *rule = NULL;
    guint32 location = resolve_frame(walk, address, is_leaf, false, &rule);
    pending_address = 0;
    /* Above a function without a frame record, the register may contain any value, such as an object whose
     * second word points to a function. Entries that are not return addresses are dropped. */
    if (location == EG_INVALID_INDEX || (skips_caller && rule->is_invalid_return_address)) {
      if (!skips_caller && (address != 0 || is_leaf))
        push_marker(walk, MARK_UNMAPPED);
      is_full = false;
      continue;
    }
    if (skips_caller)
      push_marker(walk, MARK_CALLER_SKIPPED);
    eg_callchain_push(walk->callchain, location);
    if (rule->kind == EG_RULE_OUTERMOST)
      return;
    callee = last;
    last = location;
    skips_caller = rule->lacks_frame_record;
    if (is_leaf && link_register && skips_caller && !rule->saves_return_address) {
      pending_address = link_register;
      skips_caller = false;
    }
  }
  if (skips_caller && eg_module_table_is_thread_entry(walk->walker->module_table, last, callee))
    return;
  if (is_full || skips_caller)
    push_marker(walk, is_full ? MARK_CHAIN_TRUNCATED : MARK_CHAIN_BROKEN);
}

static void push_branch_stack(const Walk *walk, const EgPerfSample *sample, guint64 leaf) {
  guint32 count = 0;
  for (EgCursor branches = sample->branches; eg_cursor_get_remaining(&branches) > 0; count++) {
    guint64 call = eg_cursor_read_u64(&branches);
    guint64 callee = eg_cursor_read_u64(&branches);
    eg_cursor_read_u64(&branches);
    if (count == 0)
      push_user_address(walk, leaf ? leaf : callee);
    push_user_address(walk, call);
  }
  guint32 limit = walk->walker->hardware->max_branches;
  if (count >= (limit ? limit : DEFAULT_MAX_BRANCHES))
    push_marker(walk, MARK_CHAIN_TRUNCATED);
}

static guint64 get_callchain_context(guint16 cpu_mode) {
  if (cpu_mode == PERF_RECORD_MISC_KERNEL)
    return PERF_CONTEXT_KERNEL;
  return cpu_mode == PERF_RECORD_MISC_USER || cpu_mode == PERF_RECORD_MISC_CPUMODE_UNKNOWN
             ? PERF_CONTEXT_USER
             : PERF_CONTEXT_GUEST;
}

static void push_privileged_address(const Walk *walk, guint64 context, guint64 address) {
  if (context == PERF_CONTEXT_KERNEL)
    eg_callchain_push(walk->callchain,
                      eg_machine_resolve_address(walk->walker->machine, NULL, address, walk->time));
  else
    push_marker(walk, MARK_GUEST);
}

/* Walks a chain up to its user part, and returns the context that it stopped in. */
static guint64 push_kernel_chain(const Walk *walk, EgCursor *chain, guint64 context) {
  for (bool is_first = true; eg_cursor_get_remaining(chain) >= 8; eg_cursor_read_u64(chain)) {
    guint64 entry = eg_load_u64(chain->at, chain->swapped);
    if (context == CONTEXT_USER_DEFERRED || (context == PERF_CONTEXT_USER && entry < PERF_CONTEXT_MAX))
      break;
    if (entry >= PERF_CONTEXT_MAX)
      context = entry;
    else
      push_privileged_address(walk, context, entry - !is_first);
    is_first = entry >= PERF_CONTEXT_MAX;
  }
  return context;
}

/* The depth limit is seldom recorded. A longer chain shows that it was raised. */
static bool is_at_depth_limit(EgStackWalker *self, const EgPerfEvent *event, guint64 length) {
  self->max_chain_length = MAX(self->max_chain_length, length);
  return length == (event->max_stack ? event->max_stack : DEFAULT_MAX_STACK) &&
         length == self->max_chain_length;
}

static void push_user_part(const Walk *walk, const EgPerfSample *sample, EgCursor chain, bool is_user_mode) {
  const EgPerfEvent *event = sample->event;
  guint64 length = walk->callchain->depth + eg_cursor_get_remaining(&chain) / 8;
  bool has_user_stack = sample->register_abi && (event->sample_type & PERF_SAMPLE_STACK_USER);
  EgUnwindState state;
  bool has_registers = sample->register_abi && load_registers(walk->walker, sample, &state);

  if ((event->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK) &&
      eg_cursor_get_remaining(&sample->branches) > 0) {
    push_branch_stack(walk, sample, is_user_mode ? sample->ip : eg_cursor_read_u64(&chain));
  } else if (has_user_stack && has_registers &&
             eg_unwind_state_has_register(&state, state.architecture->program_counter)) {
    /* The kernel's helper threads have registers, all zero. */
    if (state.registers[state.architecture->program_counter])
      unwind_stack(walk, sample, &state);
  } else if (eg_cursor_get_remaining(&chain) >= 8) {
    bool has_link = has_registers && state.architecture->has_link_register;
    guint64 link_register =
        has_link ? state.registers[state.architecture->return_address] & state.architecture->pac_mask : 0;
    push_user_chain(walk, chain, link_register, is_at_depth_limit(walk->walker, event, length));
  } else {
    if (is_user_mode && (event->sample_type & PERF_SAMPLE_IP))
      push_user_address(walk, sample->ip);
    if (has_user_stack)
      push_marker(walk, MARK_OTHER_ARCHITECTURE);
  }
}

bool eg_stack_walker_walk(EgStackWalker *self, const EgPerfSample *sample, EgProcess *process,
                          EgCallchain *callchain, guint64 *cookie) {
  Walk walk = {self, process, sample->event->has_clock ? sample->time : G_MAXUINT64, callchain};
  guint64 context = get_callchain_context(sample->cpu_mode);
  bool is_user_mode = context == PERF_CONTEXT_USER;
  if (is_user_mode)
    eg_perf_process_mark_user_mode(process);

  EgCursor chain = sample->call_chain;
  bool is_deferred = push_kernel_chain(&walk, &chain, context) == CONTEXT_USER_DEFERRED;
  if (callchain->depth == 0 && !is_user_mode && (sample->event->sample_type & PERF_SAMPLE_IP))
    push_privileged_address(&walk, context, sample->ip);
  if (is_deferred) {
    *cookie = eg_cursor_read_u64(&chain);
    return true;
  }
  push_user_part(&walk, sample, chain, is_user_mode);
  return false;
}

void eg_stack_walker_add_deferred(EgStackWalker *self, const EgCursor *chain, EgProcess *process,
                                  guint64 time, EgCallchain *callchain) {
  Walk walk = {self, process, time, callchain};
  if (!chain) {
    push_marker(&walk, MARK_NEVER_DELIVERED);
    return;
  }
  EgCursor user_part = *chain;
  push_kernel_chain(&walk, &user_part, PERF_CONTEXT_USER);
  push_user_chain(&walk, user_part, 0, false);
}
