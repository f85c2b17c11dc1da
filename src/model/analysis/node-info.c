#include "model/analysis/node-info.h"

#include "base/id-map.h"
#include "model/diff/change.h"

static int compare_by_weight_descending(gconstpointer a, gconstpointer b) {
  return EG_COMPARE(((const EgLineWeight *)b)->total, ((const EgLineWeight *)a)->total);
}

const EgCallNode *eg_node_get_call_node(const EgFlameGraph *graph, guint32 node, guint32 index) {
  return &graph->call_tree.items[graph->grouped_call_nodes[graph->nodes[node].first_call_node + index]];
}

typedef struct {
  const EgFlameGraph *graph;
  GArray *lines;
  EgIdMap indices;
} LineAccumulator;

static LineAccumulator create_tally(const EgFlameGraph *graph) {
  LineAccumulator tally = {graph, g_array_new(false, true, sizeof(EgLineWeight))};
  eg_id_map_init(&tally.indices);
  return tally;
}

static void add_to_tally(LineAccumulator *tally, guint32 frame, guint64 self, guint64 total) {
  if (frame == EG_INVALID_INDEX)
    return;
  guint32 line = tally->graph->profile->frame_ranks[frame].source_line;
  guint32 index = eg_id_map_intern(&tally->indices, 0, line, tally->lines->len);
  if (index == tally->lines->len)
    g_array_append_vals(tally->lines, &(EgLineWeight){.frame = frame}, 1);
  g_array_index(tally->lines, EgLineWeight, index).self += self;
  g_array_index(tally->lines, EgLineWeight, index).total += total;
}

/* Heaviest first. Frames without a line are left out, unless `keeps_one` and there are no others. */
static GArray *finish_tally(LineAccumulator *tally, bool keeps_one) {
  GArray *lines = tally->lines;
  eg_id_map_clear(&tally->indices);
  g_array_sort(lines, compare_by_weight_descending);
  guint n_kept = 0;
  for (guint i = 0; i < lines->len; i++)
    if (tally->graph->profile->frames[g_array_index(lines, EgLineWeight, i).frame].line)
      g_array_index(lines, EgLineWeight, n_kept++) = g_array_index(lines, EgLineWeight, i);
  return g_array_set_size(lines, MAX(n_kept, MIN(lines->len, (guint)keeps_one)));
}

/* In an inverted tree, samples end in the first row. */
guint64 eg_node_get_self_part(const EgFlameGraph *graph, guint32 node, guint64 self, guint64 total) {
  if (!graph->options.is_inverted || node == 0)
    return self;
  return graph->nodes[node].depth == 1 ? total : 0;
}

GArray *eg_node_get_line_weights(const EgFlameGraph *graph, guint32 node) {
  LineAccumulator tally = create_tally(graph);
  for (guint32 i = 0; i < graph->nodes[node].n_call_nodes; i++) {
    const EgCallNode *call_node = eg_node_get_call_node(graph, node, i);
    add_to_tally(&tally, call_node->frame,
                 eg_node_get_self_part(graph, node, call_node->self, call_node->total), call_node->total);
  }
  return finish_tally(&tally, false);
}

static GArray *weigh_parent_lines(const EgFlameGraph *graph, guint32 node) {
  LineAccumulator tally = create_tally(graph);
  for (guint32 i = 0; node != 0 && i < graph->nodes[node].n_call_nodes; i++)
    add_to_tally(&tally, graph->call_tree.items[eg_node_get_call_node(graph, node, i)->parent].frame, 0,
                 eg_node_get_call_node(graph, node, i)->total);
  return finish_tally(&tally, true);
}

GArray *eg_node_get_call_site_weights(const EgFlameGraph *graph, guint32 node) {
  if (!graph->options.is_inverted)
    return weigh_parent_lines(graph, node);
  LineAccumulator tally = create_tally(graph);
  const EgNode *graph_node = &graph->nodes[node];
  for (guint32 caller = graph_node->first_child;
       node != 0 && caller < graph_node->first_child + graph_node->n_children; caller++)
    for (guint32 i = 0; i < graph->nodes[caller].n_call_nodes; i++)
      add_to_tally(&tally, eg_node_get_call_node(graph, caller, i)->frame, 0,
                   eg_node_get_call_node(graph, caller, i)->total);
  return finish_tally(&tally, true);
}

static const EgFrame *get_first_frame(const EgFlameGraph *graph, const GArray *lines) {
  return lines->len ? &graph->profile->frames[g_array_index(lines, EgLineWeight, 0).frame] : NULL;
}

const EgFrame *eg_node_get_parent_frame(const EgFlameGraph *graph, guint32 node) {
  g_autoptr(GArray) lines = weigh_parent_lines(graph, node);
  return get_first_frame(graph, lines);
}

/* Where frames are hidden or folded away, the bar beneath need not be the caller. */
bool eg_flame_graph_shows_real_callers(const EgFlameGraph *graph) {
  for (guint i = 0; i < eg_view_options_count_transforms(&graph->options); i++) {
    EgTransformKind kind = g_array_index(graph->options.transforms, EgTransform, i).kind;
    if (kind == EG_TRANSFORM_HIDE_FUNCTION || kind == EG_TRANSFORM_HIDE_MODULE)
      return false;
  }
  return graph->options.recursion == EG_RECURSION_KEEP;
}

const EgFrame *eg_node_get_call_site(const EgFlameGraph *graph, guint32 node) {
  g_autoptr(GArray) lines = eg_node_get_call_site_weights(graph, node);
  return eg_flame_graph_shows_real_callers(graph) ? get_first_frame(graph, lines) : NULL;
}

bool eg_node_has_mixed_status(const EgFlameGraph *graph, guint32 node) {
  const EgFrame *frames = graph->profile->frames;
  return node != 0 &&
         frames[eg_node_get_call_node(graph, node, 0)->frame].status !=
             frames[eg_node_get_call_node(graph, node, graph->nodes[node].n_call_nodes - 1)->frame].status;
}

EgStatusTally eg_node_tally_statuses(const EgFlameGraph *graph, guint32 node) {
  EgStatusTally tally = {0};
  for (guint32 i = 0; i < graph->nodes[node].n_call_nodes; i++)
    eg_status_tally_add(&tally, graph->profile, eg_node_get_call_node(graph, node, i));
  return tally;
}

EgInliningChange eg_node_get_inlining_change(const EgFlameGraph *graph, guint32 node) {
  if (!graph->options.is_diff || !eg_node_has_mixed_status(graph, node))
    return EG_INLINING_SAME;
  EgStatusTally tally = eg_node_tally_statuses(graph, node);
  return eg_status_tally_get_change(&tally);
}

EgInference eg_node_get_inference(const EgFlameGraph *graph, guint32 node) {
  for (guint32 i = 0; node != 0 && i < graph->nodes[node].n_call_nodes; i++) {
    const EgFrame *frame = &graph->profile->frames[eg_node_get_call_node(graph, node, i)->frame];
    if (frame->inference && frame->status != EG_STATUS_UNKNOWN)
      return frame->inference;
  }
  return EG_INFERENCE_NONE;
}

EgChange eg_node_get_change(const EgFlameGraph *graph, guint32 node) {
  return eg_compute_change(&graph->call_tree, &graph->options, graph->nodes[node].total_before,
                           graph->nodes[node].total);
}
