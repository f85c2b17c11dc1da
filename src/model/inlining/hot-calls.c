#include "model/inlining/inlining-private.h"

#include "base/id-map.h"
#include "model/profile/library-code.h"

/* The call node that stands for a row. */
typedef struct {
  guint32 caller_node;
  guint64 weight;
  bool shows_callee; /* itself, and not a stub or the function that it jumped on to */
} Representative;

typedef struct {
  EgInlining *inlining;
  guint32 *origins; /* for each call node; see EgHotCall */
  EgIdMap step_ids; /* (caller's frame, callee's frame) */
  GArray *steps;    /* EgCall */
  EgInterner *row_ids;
  GArray *representatives;
} HotCallCollector;

static guint32 *find_origins(const EgInlining *self, const guint8 *is_library) {
  guint32 *origins = g_new(guint32, self->call_tree.count);
  origins[0] = EG_INVALID_INDEX;
  for (guint32 i = 1; i < self->call_tree.count; i++) {
    const EgCallNode *call_node = &self->call_tree.items[i];
    bool is_inlined = self->profile->frames[call_node->frame].status == EG_STATUS_INLINED;
    origins[i] = !is_library[call_node->frame] ? call_node->frame
                 : is_inlined                  ? origins[call_node->parent]
                                               : EG_INVALID_INDEX;
  }
  return origins;
}

static EgCall resolve_call_cached(HotCallCollector *self, guint32 caller_node, guint32 callee) {
  guint32 caller = self->inlining->call_tree.items[caller_node].frame;
  guint32 id = eg_id_map_intern(&self->step_ids, caller, callee, self->steps->len);
  if (id == self->steps->len)
    g_array_append_vals(self->steps, (EgCall[]){eg_resolve_call(self->inlining->profile, caller, callee)}, 1);
  return g_array_index(self->steps, EgCall, id);
}

/* A stub and the function behind it are one call. */
static guint32 intern_row(HotCallCollector *self, guint32 caller_node, const EgCall *call) {
  const EgFrame *frames = self->inlining->profile->frames;
  const EgFrame *caller = &frames[self->inlining->call_tree.items[caller_node].frame];
  const EgFrame *origin =
      self->origins[caller_node] == EG_INVALID_INDEX ? caller : &frames[self->origins[caller_node]];
  guint64 key[] = {(guint64)caller->function << 32 | origin->function,
                   (gsize)caller->file,
                   (guint64)caller->line << 32 | caller->column,
                   (guint64)origin->line << 32 | origin->column,
                   (gsize)call->identity,
                   (gsize)call->through};
  guint32 row = eg_interner_add(self->row_ids, key, sizeof key);
  if (row == self->representatives->len) {
    g_array_set_size(self->representatives, row + 1);
    g_array_set_size(self->inlining->hot_calls, row + 1);
  }
  return row;
}

/* Returns the row of a step, or EG_INVALID_INDEX if it is no call. */
static guint32 add_step(HotCallCollector *self, guint32 caller_node, guint32 callee, EgCall call,
                        guint64 weight) {
  if (!call.is_real)
    return EG_INVALID_INDEX;
  guint32 row = intern_row(self, caller_node, &call);
  Representative *best = &g_array_index(self->representatives, Representative, row);
  Representative candidate = {caller_node, weight,
                              callee != EG_INVALID_INDEX && call.size && !(call.flags & EG_CALL_FLAG_TAIL)};
  if (best->caller_node &&
      (candidate.shows_callee == best->shows_callee ? weight <= best->weight : best->shows_callee))
    return row;
  *best = candidate;
  g_array_index(self->inlining->hot_calls, EgHotCall, row) =
      (EgHotCall){.caller = self->inlining->call_tree.items[caller_node].frame,
                  .callee = callee,
                  .origin = self->origins[caller_node],
                  .call = call};
  return row;
}

/* For each call node, the weight in its last frame and in all that was inlined there. */
static guint64 *compute_concrete_self_weights(const EgInlining *self) {
  guint64 *own = g_new0(guint64, self->call_tree.count);
  for (guint32 i = self->call_tree.count - 1; i > 0; i--) {
    const EgCallNode *call_node = &self->call_tree.items[i];
    own[i] += call_node->self;
    if (self->profile->frames[call_node->frame].status == EG_STATUS_INLINED)
      own[call_node->parent] += own[i];
  }
  return own;
}

static void add_weights(HotCallCollector *self, const guint32 *rows, const EgCallNodeInfo *info) {
  const EgInlining *inlining = self->inlining;
  const EgCallTree *call_tree = &inlining->call_tree;
  g_autofree guint8 *is_first = eg_find_outermost_call_nodes(call_tree, rows, inlining->hot_calls->len);
  g_autofree guint64 *own = compute_concrete_self_weights(inlining);
  for (guint32 i = 1; i < call_tree->count; i++) {
    if (rows[i] == EG_INVALID_INDEX)
      continue;
    const EgCallNode *call_node = &call_tree->items[i];
    EgHotCall *hot = &g_array_index(inlining->hot_calls, EgHotCall, rows[i]);
    hot->total += is_first[i] ? call_node->total : 0;
    if (!hot->call.through &&
        resolve_call_cached(self, call_node->parent, call_node->frame).flags & EG_CALL_FLAG_TAIL)
      continue;
    hot->callee_self_weight += own[i];
    hot->call.flags |=
        info->is_outermost[i] || hot->call.flags & EG_CALL_FLAG_SPLIT ? 0 : EG_CALL_FLAG_RECURSIVE;
  }
}

/* Nobody can change how the system's C library calls itself. */
static bool is_within_system(const EgProfile *profile, const EgFrame *from, const EgFrame *to) {
  return from->module == to->module && eg_is_system_module(profile, from->module);
}

static void add_steps(HotCallCollector *self, const EgCallNodeInfo *info) {
  const EgProfile *profile = self->inlining->profile;
  const EgCallTree *call_tree = &self->inlining->call_tree;
  g_autofree guint32 *rows = g_new0(guint32, call_tree->count);
  g_autofree guint32 *jump_rows = g_new0(guint32, call_tree->count);
  for (guint32 i = 1; i < call_tree->count; i++) {
    const EgCallNode *call_node = &call_tree->items[i];
    const EgFrame *frame = &profile->frames[call_node->frame];
    guint32 caller = call_tree->items[call_node->parent].frame;
    bool may_be_call =
        call_node->parent && call_node->total && !info->is_startup[i] && frame->status != EG_STATUS_INLINED &&
        !(info->is_library[caller] && is_within_system(profile, &profile->frames[caller], frame));
    EgCall call = may_be_call ? resolve_call_cached(self, call_node->parent, call_node->frame) : (EgCall){0};
    EgCall jump = call.flags & EG_CALL_FLAG_TAIL ? eg_resolve_tail_call(profile, caller, call_node->frame)
                                                 : (EgCall){0};
    rows[i] = add_step(self, call_node->parent, call_node->frame, call, call_node->total);
    jump_rows[i] = add_step(self, call_node->parent, call_node->frame, jump, call_node->total);
    /* A callee can be too light to have samples, while the instruction that calls it has some. */
    if (call_node->self && !eg_is_system_module(profile, frame->module))
      add_step(self, i, EG_INVALID_INDEX, resolve_call_cached(self, i, EG_INVALID_INDEX), 0);
  }
  add_weights(self, rows, info);
  add_weights(self, jump_rows, info);
}

static int compare_hot_calls(gconstpointer a, gconstpointer b) {
  const EgHotCall *first = a;
  const EgHotCall *second = b;
  int order = EG_COMPARE(second->callee_self_weight, first->callee_self_weight);
  return order ? order : EG_COMPARE(second->total, first->total);
}

void eg_inlining_find_hot_calls(EgInlining *self, const EgCallNodeInfo *info) {
  const EgCallTree *call_tree = &self->call_tree;
  self->hot_calls = g_array_new(false, false, sizeof(EgHotCall));
  g_autofree guint32 *origins = find_origins(self, info->is_library);
  g_autoptr(GArray) steps = g_array_new(false, false, sizeof(EgCall));
  g_autoptr(EgInterner) row_ids = eg_interner_new();
  g_autoptr(GArray) representatives = g_array_new(false, true, sizeof(Representative));
  HotCallCollector collector = {self, origins, .steps = steps, .row_ids = row_ids,
                                .representatives = representatives};
  eg_id_map_init(&collector.step_ids);
  add_steps(&collector, info);
  eg_id_map_clear(&collector.step_ids);

  for (guint32 i = 0; i < representatives->len; i++) {
    EgHotCall *hot = &g_array_index(self->hot_calls, EgHotCall, i);
    guint32 call_node_index = g_array_index(representatives, Representative, i).caller_node;
    hot->concrete_function = info->concrete_functions[call_node_index];
    hot->origin = hot->origin == EG_INVALID_INDEX ? hot->caller : hot->origin;
    hot->reason = eg_find_reason(self->profile, call_tree, call_node_index, &hot->call, false);
  }
  g_array_sort(self->hot_calls, compare_hot_calls);
}
