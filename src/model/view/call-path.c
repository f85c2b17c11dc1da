#include "model/view/call-path.h"

typedef struct {
  const char *name;
  const char *symbol; /* or NULL; it stays the same when debug information renames a function */
  guint32 line;
  bool is_inlined;
} Step;

struct EgCallPath {
  GStringChunk *strings;
  Step *steps;
  guint32 n_steps;
  bool is_inverted;
};

/* A bar that fits the steps so far. */
typedef struct {
  guint32 node;
  guint32 mismatch_count; /* other lines, and inlined bars passed over */
} Candidate;

EgCallPath *eg_call_path_new(const EgFlameGraph *graph, guint32 node) {
  if (node == EG_INVALID_INDEX)
    return NULL;
  EgCallPath *self = g_new(EgCallPath, 1);
  guint32 depth = graph->nodes[node].depth;
  *self = (EgCallPath){g_string_chunk_new(1024), g_new(Step, depth), depth, graph->options.is_inverted};
  for (; node != 0; node = graph->nodes[node].parent) {
    const EgFrame *frame = eg_flame_graph_get_frame(graph, node);
    self->steps[--depth] =
        (Step){g_string_chunk_insert_const(self->strings, eg_flame_graph_get_function(graph, node)->name),
               frame->symbol ? g_string_chunk_insert_const(self->strings, frame->symbol) : NULL, frame->line,
               frame->status == EG_STATUS_INLINED};
  }
  return self;
}

void eg_call_path_free(EgCallPath *self) {
  g_string_chunk_free(self->strings);
  g_free(self->steps);
  g_free(self);
}

static bool matches_step(const Step *step, const EgFlameGraph *graph, guint32 node) {
  const EgFrame *frame = eg_flame_graph_get_frame(graph, node);
  return (graph->options.is_diff || step->is_inlined == (frame->status == EG_STATUS_INLINED)) &&
         (g_str_equal(step->name, eg_flame_graph_get_function(graph, node)->name) ||
          (step->symbol && g_strcmp0(step->symbol, frame->symbol) == 0));
}

static GArray *advance_candidates(const Step *step, const EgFlameGraph *graph, GArray *candidates) {
  g_autoptr(GArray) pending = g_array_copy(candidates);
  GArray *found = g_array_new(false, false, sizeof(Candidate));
  for (guint i = 0; i < pending->len; i++) {
    const Candidate candidate = g_array_index(pending, Candidate, i);
    const EgNode *node = &graph->nodes[candidate.node];
    for (guint32 child = node->first_child; child < node->first_child + node->n_children; child++) {
      const EgFrame *frame = eg_flame_graph_get_frame(graph, child);
      bool is_other_line =
          graph->options.grouping == EG_GROUP_BY_LINE && step->line && frame->line != step->line;
      if (matches_step(step, graph, child))
        g_array_append_vals(found, &(Candidate){child, candidate.mismatch_count + (guint32)is_other_line}, 1);
      else if (frame->status == EG_STATUS_INLINED)
        g_array_append_vals(pending, &(Candidate){child, candidate.mismatch_count + 1}, 1);
    }
  }
  return found;
}

static guint32 select_best_candidate(const EgFlameGraph *graph, GArray *candidates) {
  const Candidate *best = &g_array_index(candidates, Candidate, 0);
  for (guint i = 1; i < candidates->len; i++) {
    const Candidate *other = &g_array_index(candidates, Candidate, i);
    /* Where no bar is the very same, the heaviest matters more than the nearest. */
    if (!other->mismatch_count != !best->mismatch_count
            ? !other->mismatch_count
            : graph->nodes[other->node].span > graph->nodes[best->node].span)
      best = other;
  }
  return best->node;
}

guint32 eg_call_path_find_node(const EgCallPath *self, const EgFlameGraph *graph) {
  if (!self || (self->n_steps > 0 && self->is_inverted != graph->options.is_inverted))
    return EG_INVALID_INDEX;
  g_autoptr(GArray) candidates = g_array_set_size(g_array_new(false, true, sizeof(Candidate)), 1);
  for (guint32 i = 0; i < self->n_steps; i++) {
    g_autoptr(GArray) found = advance_candidates(&self->steps[i], graph, candidates);
    if (found->len > 0) {
      g_array_unref(candidates);
      candidates = g_steal_pointer(&found);
    } else if (!self->steps[i].is_inlined || graph->options.inlined == EG_INLINED_ALL) {
      return EG_INVALID_INDEX;
    }
  }
  return select_best_candidate(graph, candidates);
}
