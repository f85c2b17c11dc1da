#include "loader/gprof/estimate.h"

#include <math.h>

/* The number of paths grows exponentially with depth. Each function keeps this many, by descending fraction;
 * the rest are merged under OTHER_CALLERS. */
constexpr guint MAX_PATHS = 100;
static constexpr char OTHER_CALLERS[] = "[other callers]";

typedef struct {
  guint32 stack;    /* of the callers; it includes `location` only after finalize_paths() */
  guint32 location; /* of the last call */
  double fraction;  /* of the function's calls */
} Path;

typedef enum : uint8_t { UNVISITED, IN_PROGRESS, FINISHED } VisitState;

typedef struct {
  guint first_call, next_call, end_call;
  guint first_time, end_time;
  VisitState visit_state;
  bool is_called;
  bool reaches_self_time;
  double n_calls; /* without recursive ones */
  GArray *paths;  /* or NULL */
  double other_fraction;
} Node;

typedef struct {
  EgBuilder *builder;
  EgCountedCall *calls;
  const EgSelfTime *times;
  Node *nodes;
  GArray *postorder; /* callees before their callers */
  guint32 other_callers;
} Estimator;

static int compare_calls(gconstpointer a, gconstpointer b) {
  const EgCountedCall *first = a;
  const EgCountedCall *second = b;
  int order = EG_COMPARE(first->caller, second->caller);
  return order ? order : EG_COMPARE(second->count, first->count);
}

static int compare_times(gconstpointer a, gconstpointer b) {
  return EG_COMPARE(((const EgSelfTime *)a)->function, ((const EgSelfTime *)b)->function);
}

static int compare_by_fraction_descending(gconstpointer a, gconstpointer b) {
  return EG_COMPARE(((const Path *)b)->fraction, ((const Path *)a)->fraction);
}

/* Call counts do not give the depth of a recursion, so a call that closes a cycle is dropped. */
static void visit_depth_first(Estimator *self, guint32 root) {
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(guint32));
  g_array_append_val(pending, root);
  while (pending->len > 0) {
    guint32 function = g_array_index(pending, guint32, pending->len - 1);
    Node *node = &self->nodes[function];
    node->visit_state = IN_PROGRESS;
    if (node->next_call == node->end_call) {
      node->visit_state = FINISHED;
      g_array_append_val(self->postorder, function);
      g_array_set_size(pending, pending->len - 1);
      continue;
    }
    EgCountedCall *call = &self->calls[node->next_call];
    Node *callee = &self->nodes[call->callee];
    if (callee->visit_state == UNVISITED) {
      g_array_append_val(pending, call->callee);
      continue;
    }
    if (callee->visit_state == IN_PROGRESS)
      call->count = 0;
    else
      node->reaches_self_time |= callee->reaches_self_time;
    callee->n_calls += call->count;
    node->next_call++;
  }
}

static void prune_paths(Node *node) {
  g_array_sort(node->paths, compare_by_fraction_descending);
  for (guint i = MAX_PATHS; i < node->paths->len; i++)
    node->other_fraction += g_array_index(node->paths, Path, i).fraction;
  g_array_set_size(node->paths, MIN(node->paths->len, MAX_PATHS));
}

static void finalize_paths(Estimator *self, Node *node) {
  if (!node->paths) {
    node->paths = g_array_append_vals(g_array_new(false, false, sizeof(Path)), &(Path){.fraction = 1}, 1);
    return;
  }
  prune_paths(node);
  if (node->other_fraction > 0 && self->other_callers == EG_INVALID_INDEX)
    self->other_callers = eg_builder_add_label(
        self->builder, OTHER_CALLERS, EG_CODE_MARKER,
        eg_builder_add_diagnostic(self->builder, &(EgDiagnostic){.kind = EG_DIAGNOSTIC_CALLERS_ESTIMATED}));
  if (node->other_fraction > 0)
    g_array_append_vals(node->paths, &(Path){0, self->other_callers, node->other_fraction}, 1);
  for (guint i = 0; i < node->paths->len; i++) {
    Path *path = &g_array_index(node->paths, Path, i);
    path->stack = eg_builder_extend_stack(self->builder, path->stack, path->location);
  }
}

static void propagate_paths(Estimator *self, const Node *node, const EgCountedCall *call) {
  Node *callee = &self->nodes[call->callee];
  if (call->count == 0 || !callee->reaches_self_time)
    return;
  if (!callee->paths)
    callee->paths = g_array_new(false, false, sizeof(Path));
  for (guint i = 0; i < node->paths->len; i++) {
    const Path *path = &g_array_index(node->paths, Path, i);
    g_array_append_vals(callee->paths,
                        &(Path){path->stack, call->location, path->fraction * call->count / callee->n_calls},
                        1);
  }
  if (callee->paths->len > 4 * MAX_PATHS)
    prune_paths(callee);
}

/* Rounds the cumulative weight, so that the parts sum exactly to `time->weight`. */
static void distribute_time(Estimator *self, const GArray *paths, const EgSelfTime *time) {
  double fraction = 0;
  guint64 assigned_weight = 0;
  for (guint i = 0; i < paths->len; i++) {
    const Path *path = &g_array_index(paths, Path, i);
    fraction += path->fraction;
    guint64 cumulative_weight = i + 1 < paths->len
                                    ? MIN((guint64)round(fraction * (double)time->weight), time->weight)
                                    : time->weight;
    if (cumulative_weight > assigned_weight)
      eg_builder_add_sample(self->builder, &(EgSample){.weight = cumulative_weight - assigned_weight,
                                                       .stack = eg_builder_extend_stack(
                                                           self->builder, path->stack, time->location),
                                                       .thread = EG_INVALID_INDEX});
    assigned_weight = cumulative_weight;
  }
}

static void index_by_function(Estimator *self, const GArray *calls, const GArray *times) {
  for (guint i = calls->len; i-- > 0;) {
    Node *caller = &self->nodes[self->calls[i].caller];
    caller->first_call = caller->next_call = i;
    caller->end_call = MAX(caller->end_call, i + 1);
    self->nodes[self->calls[i].callee].is_called |= self->calls[i].callee != self->calls[i].caller;
  }
  for (guint i = times->len; i-- > 0;) {
    Node *node = &self->nodes[self->times[i].function];
    node->first_time = i;
    node->end_time = MAX(node->end_time, i + 1);
    node->reaches_self_time = true;
  }
}

void eg_estimate_stacks(EgBuilder *builder, GArray *calls, GArray *times) {
  guint32 n_functions = eg_builder_peek_profile(builder)->n_functions;
  g_array_sort(calls, compare_calls);
  g_array_sort(times, compare_times);
  g_autofree Node *nodes = g_new0(Node, n_functions);
  g_autoptr(GArray) postorder = g_array_new(false, false, sizeof(guint32));
  Estimator self = {
      builder, (EgCountedCall *)calls->data, (EgSelfTime *)times->data, nodes, postorder, EG_INVALID_INDEX};
  index_by_function(&self, calls, times);
  /* Pass 0 starts at functions without a counted caller; pass 1 at cycles entered from uninstrumented code.
   */
  for (int pass = 0; pass < 2; pass++)
    for (guint32 i = 0; i < n_functions; i++)
      if (nodes[i].visit_state == UNVISITED && (pass == 1 || !nodes[i].is_called))
        visit_depth_first(&self, i);

  for (guint i = postorder->len; i-- > 0;) {
    Node *node = &nodes[g_array_index(postorder, guint32, i)];
    if (node->reaches_self_time && eg_builder_check_limits(builder, NULL)) {
      finalize_paths(&self, node);
      for (guint j = node->first_time; j < node->end_time; j++)
        distribute_time(&self, node->paths, &self.times[j]);
      for (guint j = node->first_call; j < node->end_call; j++)
        propagate_paths(&self, node, &self.calls[j]);
    }
    g_clear_pointer(&node->paths, g_array_unref);
  }
}
