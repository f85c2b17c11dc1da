#include "model/analysis/line-weights.h"

#include "base/id-map.h"
#include "model/analysis/node-info.h"
#include "model/view/outermost.h"

typedef struct {
  const EgFlameGraph *graph;
  const char *file;
  guint32 function;
  guint32 node_index;
} LineQuery;

/* The frame of a call node of `calls`, if it is in the subject's file. */
static const EgFrame *get_frame_in_file(const LineQuery *line_query, guint32 call_node_index) {
  const EgFlameGraph *graph = line_query->graph;
  const EgFrame *frame =
      call_node_index ? &graph->profile->frames[graph->calls->items[call_node_index].frame] : NULL;
  return frame && frame->file == line_query->file ? frame : NULL;
}

static bool is_own(const LineQuery *line_query, const EgFrame *frame) {
  return line_query->function == EG_INVALID_INDEX || frame->function == line_query->function;
}

static void add_all_copies(const LineQuery *line_query, GArray *lines) {
  const EgCallTree *calls = line_query->graph->calls;
  g_autofree EgKeyedNode *nodes = g_new(EgKeyedNode, calls->count);
  g_auto(EgIdMap) indices;
  eg_id_map_init(&indices);
  for (guint32 i = 0; i < calls->count; i++) {
    const EgFrame *frame = get_frame_in_file(line_query, i);
    nodes[i] = (EgKeyedNode){calls->items[i].parent, EG_INVALID_INDEX};
    if (!frame || (line_query->node_index != EG_INVALID_INDEX && is_own(line_query, frame)))
      continue;
    EgSourceLine line = {frame->line, frame->function, is_own(line_query, frame)};
    nodes[i].key = eg_id_map_intern(&indices, line.is_own, line.line, lines->len);
    if (nodes[i].key == lines->len)
      g_array_append_val(lines, line);
  }

  g_autofree guint8 *is_outermost = eg_find_outermost_nodes(nodes, calls->count, lines->len);
  g_autofree guint64 *max_weights = g_new0(guint64, lines->len + 1);
  for (guint32 i = 1; i < calls->count; i++) {
    if (nodes[i].key == EG_INVALID_INDEX)
      continue;
    const EgCallNode *call_node = &calls->items[i];
    EgSourceLine *line = &g_array_index(lines, EgSourceLine, nodes[i].key);
    line->self += call_node->self;
    line->total += is_outermost[i] ? call_node->total : 0;
    if (call_node->total > max_weights[nodes[i].key]) {
      max_weights[nodes[i].key] = call_node->total;
      line->function = line_query->graph->profile->frames[call_node->frame].function;
    }
  }
}

static void add_node_lines(const LineQuery *line_query, GArray *lines) {
  g_autoptr(GArray) weights = eg_node_get_line_weights(line_query->graph, line_query->node_index);
  for (guint i = 0; i < weights->len; i++) {
    const EgLineWeight *weight = &g_array_index(weights, EgLineWeight, i);
    const EgFrame *frame = &line_query->graph->profile->frames[weight->frame];
    EgSourceLine line = {frame->line, frame->function, true, weight->self, weight->total};
    if (frame->file == line_query->file)
      g_array_append_val(lines, line);
  }
}

static int compare_lines(gconstpointer a, gconstpointer b) {
  const EgSourceLine *left = a;
  const EgSourceLine *right = b;
  return left->line != right->line ? EG_COMPARE(left->line, right->line) : right->is_own - left->is_own;
}

/* Where the subject shares a line with another function, such as a lambda, the line is the subject's. */
static void keep_one_per_line(GArray *lines) {
  g_array_sort(lines, compare_lines);
  EgSourceLine *items = (EgSourceLine *)lines->data;
  guint count = 0;
  for (guint i = 0; i < lines->len; i++)
    if (count == 0 || items[count - 1].line != items[i].line)
      items[count++] = items[i];
  g_array_set_size(lines, count);
}

/* Flags the call nodes of the subject's bar; NULL if all copies count. */
static guint8 *flag_call_nodes(const LineQuery *line_query) {
  const EgFlameGraph *graph = line_query->graph;
  if (line_query->node_index == EG_INVALID_INDEX || graph->calls != &graph->call_tree)
    return NULL;
  guint8 *is_in_node = g_new0(guint8, graph->call_tree.count);
  const EgNode *graph_node = &graph->nodes[line_query->node_index];
  for (guint32 i = 0; i < graph_node->n_call_nodes; i++)
    is_in_node[graph->grouped_call_nodes[graph_node->first_call_node + i]] = true;
  return is_in_node;
}

static void add_calls(const LineQuery *line_query, EgLineWeights *self) {
  const EgCallTree *calls = line_query->graph->calls;
  g_autofree guint8 *is_in_node = flag_call_nodes(line_query);
  g_autofree EgKeyedNode *nodes = g_new(EgKeyedNode, calls->count);
  g_auto(EgIdMap) indices;
  eg_id_map_init(&indices);
  self->calls_count_all_copies = line_query->node_index != EG_INVALID_INDEX && !is_in_node;
  nodes[0] = (EgKeyedNode){EG_INVALID_INDEX, EG_INVALID_INDEX};
  for (guint32 i = 1; i < calls->count; i++) {
    guint32 parent = calls->items[i].parent;
    const EgFrame *callee = &line_query->graph->profile->frames[calls->items[i].frame];
    const EgFrame *site = callee->status == EG_STATUS_INLINED ? get_frame_in_file(line_query, parent) : NULL;
    const EgSourceLine *line = site ? eg_line_weights_find(self, site->line) : NULL;
    nodes[i] = (EgKeyedNode){parent, EG_INVALID_INDEX};
    if (!line || line->is_own != is_own(line_query, site) ||
        (line->is_own && is_in_node && !is_in_node[parent]))
      continue;
    EgInlinedCall call = {site->line, callee->function};
    nodes[i].key = eg_id_map_intern(&indices, call.function, call.line, self->calls->len);
    if (nodes[i].key == self->calls->len)
      g_array_append_val(self->calls, call);
  }

  g_autofree guint8 *is_outermost = eg_find_outermost_nodes(nodes, calls->count, self->calls->len);
  for (guint32 i = 1; i < calls->count; i++)
    if (is_outermost[i])
      g_array_index(self->calls, EgInlinedCall, nodes[i].key).total += calls->items[i].total;
}

static int by_line_heaviest_first(gconstpointer a, gconstpointer b) {
  const EgInlinedCall *left = a;
  const EgInlinedCall *right = b;
  return left->line != right->line ? EG_COMPARE(left->line, right->line)
                                   : EG_COMPARE(right->total, left->total);
}

static void index_lines(EgLineWeights *self) {
  g_array_sort(self->calls, by_line_heaviest_first);
  guint32 call = 0;
  for (guint i = 0; i < self->lines->len; i++) {
    EgSourceLine *line = &g_array_index(self->lines, EgSourceLine, i);
    line->first_call = call;
    while (call < self->calls->len && g_array_index(self->calls, EgInlinedCall, call).line == line->line)
      call++;
    line->n_calls = call - line->first_call;
    if (line->is_own)
      self->max_own_weight = MAX(self->max_own_weight, line->total);
  }
}

EgLineWeights *eg_line_weights_new(EgFlameGraph *graph, const char *file, guint32 function,
                                   guint32 node_index) {
  const LineQuery line_query = {graph, file, function, node_index};
  EgLineWeights *self = g_new0(EgLineWeights, 1);
  self->graph = eg_flame_graph_ref(graph);
  self->lines = g_array_new(false, false, sizeof(EgSourceLine));
  self->calls = g_array_new(false, false, sizeof(EgInlinedCall));
  self->is_for_node = line_query.node_index != EG_INVALID_INDEX;
  add_all_copies(&line_query, self->lines);
  if (node_index != EG_INVALID_INDEX)
    add_node_lines(&line_query, self->lines);
  keep_one_per_line(self->lines);
  add_calls(&line_query, self);
  index_lines(self);
  return self;
}

void eg_line_weights_add_real_calls(EgLineWeights *self, EgInlining *inlining, const char *file) {
  self->inlining = eg_inlining_ref(inlining);
  self->real_calls = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  const EgFrame *frames = inlining->profile->frames;
  for (guint i = 0; i < inlining->hot_calls->len; i++) {
    EgHotCall *hot = &g_array_index(inlining->hot_calls, EgHotCall, i);
    const EgFrame *frame = &frames[frames[hot->caller].file == file ? hot->caller : hot->origin];
    if (frame->file != file)
      continue;
    GPtrArray *calls = g_hash_table_lookup(self->real_calls, GUINT_TO_POINTER(frame->line));
    if (!calls)
      g_hash_table_insert(self->real_calls, GUINT_TO_POINTER(frame->line), calls = g_ptr_array_new());
    g_ptr_array_add(calls, hot);
  }
}

const GPtrArray *eg_line_weights_get_real_calls(const EgLineWeights *self, guint32 line) {
  return self->real_calls ? g_hash_table_lookup(self->real_calls, GUINT_TO_POINTER(line)) : NULL;
}

void eg_line_weights_free(EgLineWeights *self) {
  g_clear_pointer(&self->real_calls, g_hash_table_unref);
  g_clear_pointer(&self->inlining, eg_inlining_unref);
  eg_flame_graph_unref(self->graph);
  g_array_unref(self->lines);
  g_array_unref(self->calls);
  g_free(self);
}

static int by_line(gconstpointer a, gconstpointer b) {
  return EG_COMPARE(((const EgSourceLine *)a)->line, ((const EgSourceLine *)b)->line);
}

const EgSourceLine *eg_line_weights_find(const EgLineWeights *self, guint32 line) {
  const EgSourceLine key = {line};
  return self->lines->len ? bsearch(&key, self->lines->data, self->lines->len, sizeof key, by_line) : NULL;
}

static int most_self_first(gconstpointer a, gconstpointer b) {
  return EG_COMPARE(((const EgLineWeight *)b)->self, ((const EgLineWeight *)a)->self);
}

GArray *eg_find_hottest_lines(const EgFlameGraph *graph) {
  GArray *lines = g_array_new(false, false, sizeof(EgLineWeight));
  g_auto(EgIdMap) indices;
  eg_id_map_init(&indices);
  for (guint32 i = 1; i < graph->calls->count; i++) {
    const EgCallNode *call_node = &graph->calls->items[i];
    const EgFrame *frame = &graph->profile->frames[call_node->frame];
    if (!call_node->self || !frame->file)
      continue;
    guint32 index = eg_id_map_intern(&indices, frame->line, GPOINTER_TO_SIZE(frame->file), lines->len);
    if (index == lines->len)
      g_array_append_vals(lines, &(EgLineWeight){.frame = call_node->frame}, 1);
    g_array_index(lines, EgLineWeight, index).self += call_node->self;
  }
  g_array_sort(lines, most_self_first);
  return lines;
}
