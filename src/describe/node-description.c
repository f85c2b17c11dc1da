#include "describe/node-description.h"

#include "base/text.h"
#include "model/profile/call-counts.h"
#include "model/profile/names.h"

#include <glib/gi18n.h>

const char *eg_flame_graph_get_name(const EgFlameGraph *self, guint32 node) {
  return node ? eg_flame_graph_get_function(self, node)->name : _("all");
}

char *eg_node_get_short_name(const EgFlameGraph *graph, guint32 node) {
  return node ? eg_function_get_short_name(eg_flame_graph_get_function(graph, node), EG_NAME_SHORT)
              : g_strdup(eg_flame_graph_get_name(graph, node));
}

char *eg_node_format_symbols(const EgFlameGraph *graph, guint32 node) {
  g_autoptr(GPtrArray) symbols = g_ptr_array_new_null_terminated(1, NULL, true);
  for (guint32 i = 0; node != 0 && i < graph->nodes[node].n_call_nodes; i++) {
    const char *symbol = graph->profile->frames[eg_node_get_call_node(graph, node, i)->frame].symbol;
    if (symbol && !g_ptr_array_find(symbols, symbol, NULL))
      g_ptr_array_add(symbols, (gpointer)symbol);
  }
  return symbols->len ? g_strjoinv(", ", (char **)symbols->pdata) : NULL;
}

char *eg_node_format_accessible_description(const EgFlameGraph *graph, guint32 node) {
  const EgFrame *frame = eg_flame_graph_get_frame(graph, node);
  g_autofree char *name = eg_node_get_short_name(graph, node);
  g_autofree char *position = frame ? eg_format_short_position(frame->file, frame->line) : NULL;
  g_autofree char *where = g_strjoin(", ", name, position, NULL);
  g_autofree char *total = eg_node_format_total(graph, node);
  g_autofree char *status = eg_node_explain_status(graph, node);
  return g_strdup_printf("%s, %s. %s", where, total, status);
}

static void append_location(GString *text, const EgProfile *profile, const EgFrame *frame) {
  const EgFunction *function = eg_frame_get_function(profile, frame);
  if (frame->line)
    g_string_append_printf(text, "%s:%u, ", frame->file, frame->line);
  else if (function->file &&
           frame->module == EG_INVALID_INDEX) /* V8 gives a caller's definition, but not its line. */
    g_string_append_printf(text, "%s:%u, ", function->file, function->line);
  g_string_append(text, function->name);
  if (frame->status == EG_STATUS_INLINED)
    g_string_append(text, " [inlined]");
}

char *eg_node_format_location(const EgFlameGraph *graph, guint32 node) {
  GString *line = g_string_new(node ? NULL : "all"); /* Programs read this, so it is not translated. */
  if (node)
    append_location(line, graph->profile, eg_flame_graph_get_frame(graph, node));
  return g_string_free(line, false);
}

char *eg_node_format_stack(const EgFlameGraph *graph, guint32 node) {
  GString *text = g_string_new(NULL);
  for (const EgFrame *frame = eg_flame_graph_get_frame(graph, node); frame;
       node = graph->nodes[node].parent) {
    append_location(text, graph->profile, frame);
    g_string_append_c(text, '\n');
    frame = eg_node_get_parent_frame(graph, node);
  }
  return g_string_free(text, false);
}

char *eg_flame_graph_format_amount(const EgFlameGraph *graph, guint64 before, guint64 weight,
                                   guint64 n_samples) {
  EgChange change = eg_compute_change(&graph->call_tree, &graph->options, before, weight);
  return graph->options.is_diff
             ? eg_format_change(&graph->call_tree.scale, &change)
             : eg_format_amount(&graph->call_tree.scale, weight, n_samples, graph->nodes[0].total);
}

char *eg_node_format_total(const EgFlameGraph *graph, guint32 node) {
  const EgNode *graph_node = &graph->nodes[node];
  if (node == 0 && graph->options.is_diff) /* Normalized, the whole would always be 100%. */
    return eg_format_change(&graph->call_tree.scale,
                            &(EgChange){graph_node->total_before, graph_node->total, graph_node->total_before,
                                        graph_node->total});
  return eg_flame_graph_format_amount(graph, graph_node->total_before, graph_node->total,
                                      graph_node->samples);
}

char *eg_node_format_self(const EgFlameGraph *graph, guint32 node) {
  const EgNode *graph_node = &graph->nodes[node];
  guint64 before = 0;
  for (guint32 i = 0; i < graph_node->n_call_nodes; i++)
    before += eg_node_get_call_node(graph, node, i)->self_before;
  return eg_flame_graph_format_amount(
      graph, eg_node_get_self_part(graph, node, before, graph_node->total_before),
      eg_node_get_self_part(graph, node, graph_node->self, graph_node->total),
      eg_node_get_self_part(graph, node, graph_node->self_samples, graph_node->samples));
}

char *eg_node_format_call_counts(const EgFlameGraph *graph, guint32 node) {
  const EgFrame *frame = eg_flame_graph_get_frame(graph, node);
  guint64 total = frame && frame->status != EG_STATUS_INLINED
                      ? eg_count_calls(graph->profile, frame->function, EG_INVALID_INDEX)
                      : 0;
  if (total == 0)
    return NULL;
  guint32 caller = graph->options.is_inverted ? 0 : graph->nodes[node].parent;
  while (caller != 0 && eg_flame_graph_get_frame(graph, caller)->status == EG_STATUS_INLINED)
    caller = graph->nodes[caller].parent;
  guint64 from_caller = caller ? eg_count_calls(graph->profile, frame->function,
                                                eg_flame_graph_get_frame(graph, caller)->function)
                               : 0;
  guint64 recursive = eg_count_calls(graph->profile, frame->function, frame->function);

  GString *text = g_string_new(NULL);
  g_autofree char *name = from_caller ? eg_node_get_short_name(graph, caller) : NULL;
  if (from_caller != total)
    g_string_append_printf(text, _("%'lu in all"), (gulong)total);
  if (from_caller > 0)
    g_string_append_printf(g_string_append(text, text->len ? " · " : ""), _("%'lu from %s"),
                           (gulong)from_caller, name);
  if (recursive > 0)
    g_string_append_printf(g_string_append(text, " · "), _("%'lu recursive"), (gulong)recursive);
  return g_string_free(text, false);
}
