#include "model/view/flame-graph.h"

#include "model/view/call-tree-pipeline.h"
#include "model/view/inlining-change.h"

typedef struct {
  EgFlameGraph *graph;
  gsize node_capacity;
  guint32 n_grouped_call_nodes;
  guint64 factors[2]; /* from the weights before and after to a span */
  bool merges_first_row;
  guint32 *first_child; /* the children of each call node, as linked lists */
  guint32 *next_sibling;
  guint64 *child_keys; /* line rank << 32 | call node */
  gsize child_key_capacity;
} Grouper;

static const EgFrameRank *get_rank(const EgFlameGraph *graph, guint32 call_node_index) {
  return &graph->profile->frame_ranks[graph->call_tree.items[call_node_index].frame];
}

/* The child call nodes of all of a node's call nodes, sorted by line. */
static guint32 gather_children(Grouper *grouper, const EgNode *node) {
  const EgFlameGraph *graph = grouper->graph;
  guint32 count = 0;
  for (guint32 i = 0; i < node->n_call_nodes; i++) {
    guint32 parent = graph->grouped_call_nodes[node->first_call_node + i];
    for (guint32 call_node_index = grouper->first_child[parent]; call_node_index != 0;
         call_node_index = grouper->next_sibling[call_node_index]) {
      if (graph->call_tree.items[call_node_index].samples == 0)
        continue;
      EG_RESERVE(grouper->child_keys, grouper->child_key_capacity, (gsize)count + 1);
      grouper->child_keys[count++] =
          (guint64)get_rank(graph, call_node_index)->by[EG_GROUP_BY_LINE] << 32 | call_node_index;
    }
  }
  if (count > 1)
    qsort(grouper->child_keys, count, sizeof *grouper->child_keys, eg_compare_leading_u64);
  return count;
}

static void sum_call_nodes(const EgFlameGraph *graph, EgNode *node) {
  guint32 line_rank = EG_INVALID_INDEX;
  guint64 line_total = 0;
  guint64 max_weight = 0;
  for (guint32 i = 0; i < node->n_call_nodes; i++) {
    guint32 index = graph->grouped_call_nodes[node->first_call_node + i];
    const EgCallNode *call_node = &graph->call_tree.items[index];
    node->total += call_node->total;
    node->total_before += call_node->total_before;
    node->self += call_node->self;
    node->samples += call_node->samples;
    node->self_samples += call_node->self_samples;

    if (call_node->total > 0 &&
        call_node->total == node->total) { /* A comparison shows the later side, if it can. */
      line_rank = EG_INVALID_INDEX;
      max_weight = 0;
    }
    guint32 rank = get_rank(graph, index)->by[EG_GROUP_BY_LINE];
    line_total = (node->total_before && !node->total ? call_node->total_before : call_node->total) +
                 (rank == line_rank ? line_total : 0);
    line_rank = rank;
    if (i == 0 || line_total > max_weight) {
      node->frame = call_node->frame;
      max_weight =
          graph->profile->frames[call_node->frame].line ? line_total : 0; /* any known line is better */
    }
  }
}

static void append_node(Grouper *grouper, const EgNode *node) {
  EgFlameGraph *graph = grouper->graph;
  EG_RESERVE(graph->nodes, grouper->node_capacity, (gsize)graph->n_nodes + 1);
  graph->nodes[graph->n_nodes] = *node;
  graph->nodes[graph->n_nodes++].span =
      node->total_before * grouper->factors[0] + node->total * grouper->factors[1];
}

static guint32 get_group_key(const Grouper *grouper, guint32 parent, guint64 child_keys) {
  const EgFlameGraph *graph = grouper->graph;
  if (parent == 0 && grouper->merges_first_row)
    return graph->profile->frames[graph->call_tree.items[(guint32)child_keys].frame].function;
  return get_rank(graph, (guint32)child_keys)
      ->by[graph->options.is_diff ? EG_GROUP_BY_FUNCTION : graph->options.grouping];
}

/* In a comparison, a function whose inlining changed is one bar. Returns where its call nodes end if it is,
 * which is never before `start`. */
static guint32 find_changed_function_end(const Grouper *grouper, guint32 start, guint32 n_child_keys) {
  const EgFlameGraph *graph = grouper->graph;
  const EgFrame *frames = graph->profile->frames;
  guint32 function = frames[graph->call_tree.items[(guint32)grouper->child_keys[start]].frame].function;
  EgStatusTally tally = {0};
  guint32 end = start;
  for (; end < n_child_keys; end++) {
    const EgCallNode *call_node = &graph->call_tree.items[(guint32)grouper->child_keys[end]];
    if (frames[call_node->frame].function != function)
      break;
    eg_status_tally_add(&tally, graph->profile, call_node);
  }
  return eg_status_tally_needs_merge(&tally) ? end : start;
}

static int compare_by_span_descending(gconstpointer a, gconstpointer b, gpointer) {
  return EG_COMPARE(((const EgNode *)b)->span, ((const EgNode *)a)->span);
}

/* Bottom-up, the question is which is heaviest; otherwise a fixed order makes profiles look alike. */
static void position_children(EgFlameGraph *graph, const EgNode *parent) {
  EgNode *children = graph->nodes + parent->first_child;
  if (graph->options.is_inverted && parent->n_children > 1)
    g_qsort_with_data(children, (int)parent->n_children, sizeof *children, compare_by_span_descending, NULL);
  for (guint32 i = 0; i < parent->n_children; i++)
    children[i].start = i ? children[i - 1].start + children[i - 1].span : parent->start;
}

static void add_children(Grouper *grouper, guint32 parent) {
  EgFlameGraph *graph = grouper->graph;

  guint32 n_child_keys = gather_children(grouper, &graph->nodes[parent]);

  graph->nodes[parent].first_child = graph->n_nodes;
  for (guint32 i = 0; i < n_child_keys;) {
    EgNode child = {.parent = parent,
                    .depth = graph->nodes[parent].depth + 1,
                    .first_call_node = grouper->n_grouped_call_nodes};
    guint32 key = get_group_key(grouper, parent, grouper->child_keys[i]);
    guint32 merged = graph->options.is_diff ? find_changed_function_end(grouper, i, n_child_keys) : 0;
    for (; i < n_child_keys && (i < merged || get_group_key(grouper, parent, grouper->child_keys[i]) == key);
         i++)
      graph->grouped_call_nodes[grouper->n_grouped_call_nodes++] = (guint32)grouper->child_keys[i];
    child.n_call_nodes = grouper->n_grouped_call_nodes - child.first_call_node;
    sum_call_nodes(graph, &child);
    append_node(grouper, &child);
    graph->nodes[parent].n_children++;
  }
  position_children(graph, &graph->nodes[parent]);
}

/* A focused function is one bar, however its copies were called. */
static bool has_one_root(const EgViewOptions *options) {
  for (guint i = 0; i < eg_view_options_count_transforms(options); i++)
    if (g_array_index(options->transforms, EgTransform, i).kind == EG_TRANSFORM_FOCUS)
      return !options->is_inverted && (options->grouping == EG_GROUP_BY_FUNCTION || options->is_diff);
  return false;
}

/* Normalized, each side of a comparison takes half the width. */
static guint64 compute_span_factor(const EgViewOptions *options, guint64 total_weight) {
  return options->is_diff && options->is_normalized && total_weight ? MAX((1ULL << 52) / total_weight, 1) : 1;
}

static void group_call_nodes(EgFlameGraph *graph, GCancellable *cancellable) {
  g_autofree guint32 *first_child = g_new0(guint32, graph->call_tree.count);
  g_autofree guint32 *next_sibling = g_new(guint32, graph->call_tree.count);
  for (guint32 i = 1; i < graph->call_tree.count; i++) {
    next_sibling[i] = first_child[graph->call_tree.items[i].parent];
    first_child[graph->call_tree.items[i].parent] = i;
  }

  Grouper grouper = {
      .graph = graph, .n_grouped_call_nodes = 1, .first_child = first_child, .next_sibling = next_sibling};
  const EgCallNode *root = graph->call_tree.items;
  grouper.factors[0] = compute_span_factor(&graph->options, root->total_before);
  grouper.factors[1] = compute_span_factor(&graph->options, root->total);
  grouper.merges_first_row = has_one_root(&graph->options);
  graph->grouped_call_nodes = g_new0(guint32, graph->call_tree.count);
  append_node(&grouper, &(EgNode){.total = root->total,
                                  .total_before = root->total_before,
                                  .self = root->self,
                                  .samples = root->samples,
                                  .self_samples = root->self_samples,
                                  .parent = EG_INVALID_INDEX,
                                  .frame = EG_INVALID_INDEX,
                                  .n_call_nodes = 1});
  for (guint32 node = 0; node < graph->n_nodes; node++) {
    if (node % 4096 == 0 && g_cancellable_is_cancelled(cancellable))
      break;
    add_children(&grouper, node);
  }
  g_free(grouper.child_keys);
}

static void index_rows(EgFlameGraph *graph) {
  graph->n_rows = graph->nodes[graph->n_nodes - 1].depth + 1;
  graph->row_starts = g_new0(guint32, graph->n_rows + 1);
  for (guint32 node = 0; node < graph->n_nodes; node++)
    graph->row_starts[graph->nodes[node].depth + 1] = node + 1;
}

EgFlameGraph *eg_flame_graph_new(EgProfile *profile, const EgViewOptions *options) {
  return eg_flame_graph_new_cancellable(profile, options, NULL);
}

EgFlameGraph *eg_flame_graph_new_cancellable(EgProfile *profile, const EgViewOptions *options,
                                             GCancellable *cancellable) {
  g_autoptr(EgFlameGraph) self = g_atomic_rc_box_new0(EgFlameGraph);
  self->profile = eg_profile_ref(profile);
  self->options = eg_view_options_copy(options);
  EgCallTree calls = eg_build_call_tree(profile, options);
  EgCallTree *destination = !g_cancellable_is_cancelled(cancellable) &&
                                    eg_call_tree_fold_and_invert(&calls, profile, options, &self->call_tree)
                                ? &self->calls_storage
                                : &self->call_tree;
  *destination = calls;
  self->calls = destination;
  group_call_nodes(self, cancellable);
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;
  index_rows(self);
  return g_steal_pointer(&self);
}

EgFlameGraph *eg_flame_graph_ref(EgFlameGraph *self) {
  return g_atomic_rc_box_acquire(self);
}

static void flame_graph_clear(gpointer data) {
  EgFlameGraph *self = data;
  eg_profile_unref(self->profile);
  eg_view_options_clear(&self->options);
  eg_call_tree_clear(&self->calls_storage);
  eg_call_tree_clear(&self->call_tree);
  g_free(self->nodes);
  g_free(self->grouped_call_nodes);
  g_free(self->row_starts);
}

void eg_flame_graph_unref(EgFlameGraph *self) {
  g_atomic_rc_box_release_full(self, flame_graph_clear);
}

const EgFrame *eg_flame_graph_get_frame(const EgFlameGraph *self, guint32 node) {
  return node ? &self->profile->frames[self->nodes[node].frame] : NULL;
}

const EgFunction *eg_flame_graph_get_function(const EgFlameGraph *self, guint32 node) {
  return node ? eg_frame_get_function(self->profile, eg_flame_graph_get_frame(self, node)) : NULL;
}

guint32 eg_flame_graph_find_node_in_row(const EgFlameGraph *self, guint32 row, guint64 offset) {
  return eg_flame_graph_find_next_node(self, self->row_starts[row], offset);
}

/* Strides double, since the answer is mostly near and each far node is a cache miss. */
guint32 eg_flame_graph_find_next_node(const EgFlameGraph *self, guint32 first, guint64 offset) {
  guint32 end = self->row_starts[self->nodes[first].depth + 1];
  guint32 stride = 1;
  for (; stride < end - first && self->nodes[first + stride].start <= offset; stride *= 2)
    first += stride;
  guint32 node =
      first + (guint32)EG_UPPER_BOUND(self->nodes + first, MIN(stride, end - first), start, offset);
  return node > first && self->nodes[node - 1].start + self->nodes[node - 1].span > offset ? node - 1 : node;
}

bool eg_flame_graph_is_ancestor(const EgFlameGraph *self, guint32 ancestor, guint32 node) {
  while (self->nodes[node].depth > self->nodes[ancestor].depth)
    node = self->nodes[node].parent;
  return node == ancestor;
}

guint32 eg_flame_graph_find_function(const EgFlameGraph *self, guint32 function, guint32 line) {
  guint32 best = EG_INVALID_INDEX;
  guint64 best_on_line = 0;
  for (guint32 index = 1; index < self->n_nodes; index++) {
    const EgNode *node = &self->nodes[index];
    if (self->profile->frames[node->frame].function != function)
      continue;
    guint64 on_line = 0;
    for (guint32 i = 0; line && i < node->n_call_nodes; i++) {
      const EgCallNode *call_node =
          &self->call_tree.items[self->grouped_call_nodes[node->first_call_node + i]];
      on_line += self->profile->frames[call_node->frame].line == line ? call_node->total : 0;
    }
    if (best == EG_INVALID_INDEX || on_line > best_on_line ||
        (on_line == best_on_line && node->span > self->nodes[best].span)) {
      best = index;
      best_on_line = on_line;
    }
  }
  return best;
}

guint32 eg_flame_graph_find_max_weight_child(const EgFlameGraph *self, guint32 node) {
  guint32 best = EG_INVALID_INDEX;
  const EgNode *parent = &self->nodes[node];
  for (guint32 child = parent->first_child; child < parent->first_child + parent->n_children; child++)
    if (best == EG_INVALID_INDEX || self->nodes[child].span > self->nodes[best].span)
      best = child;
  return best;
}
