#include "describe/node-status-text.h"

#include "base/text.h"
#include "describe/category-text.h"
#include "describe/change-text.h"
#include "describe/diagnostic-text.h"
#include "describe/weight-text.h"
#include "model/analysis/node-info.h"
#include "model/inlining/call-index.h"
#include "model/profile/names.h"

#include <glib/gi18n.h>

/* The sentence for each inference, when it led to a known status and when it did not. */
static const struct {
  const char *known;
  const char *unknown;
} inference_texts[EG_N_INFERENCES] = {
    [EG_INFERENCE_JULIA_SIGNATURE] = {.known = N_(
                                          "This is inferred: Julia prints a signature only for real calls.")},
    [EG_INFERENCE_JULIA_NO_SIGNATURE] =
        {.known = N_("This is inferred: Julia prints inlined functions without a signature.")},
    [EG_INFERENCE_TRUFFLE_TIER] =
        {.known = N_("This is inferred: Truffle’s log decides so for the tier that the samples ran in."),
         .unknown = N_("Whether it was inlined is unknown: that depends on its tier, which the sampler gives "
                       "at most for the last frame, or on which of two calls it was.")},
    [EG_INFERENCE_PERF_NO_CONCRETE_FUNCTION] =
        {.unknown = N_("Whether it was inlined is unknown: perf marks it as inlined, but names nothing at "
                       "its address to be inlined into.")},
    [EG_INFERENCE_RESTORED_TAIL_CALLER] = {.known = N_("This is inferred: in one build a jump took it off "
                                                       "the stack, so its frame follows the other’s."),
                                           .unknown = N_(
                                               "Whether it was inlined is unknown: in one build a jump took "
                                               "it off the stack, so its frame follows the other’s.")},
    [EG_INFERENCE_RESTORED_WITHOUT_DEBUG_INFO] =
        {.unknown = N_("Whether it was inlined is unknown: one build has no debug information here, so its "
                       "frame follows the other’s.")},
};

/* The function that the heaviest call site really calls, if that jumped on to this bar's; or NULL. */
static char *find_tail_caller(const EgFlameGraph *graph, guint32 node, const EgFrame *site) {
  for (guint32 i = 0; !graph->options.is_inverted && i < graph->nodes[node].n_call_nodes; i++) {
    guint32 caller = graph->call_tree.items[eg_node_get_call_node(graph, node, i)->parent].frame;
    if (&graph->profile->frames[caller] != site)
      continue;
    EgCall call = eg_resolve_call(graph->profile, caller, eg_node_get_call_node(graph, node, i)->frame);
    return call.flags & EG_CALL_FLAG_TAIL
               ? eg_function_get_short_name(&(EgFunction){.name = call.callee}, EG_NAME_SHORT)
               : NULL;
  }
  return NULL;
}

static bool calls_split_part(const EgFlameGraph *graph, guint32 node) {
  const EgNode *graph_node = &graph->nodes[node];
  for (guint32 i = 0; !graph->options.is_inverted && i < graph_node->n_children; i++)
    if (eg_is_split_call(eg_flame_graph_get_frame(graph, node),
                         eg_flame_graph_get_frame(graph, graph_node->first_child + i)))
      return true;
  return false;
}

static char *explain_known_status(const EgFlameGraph *graph, guint32 node) {
  if (eg_flame_graph_get_frame(graph, node)->is_reinlined_part && eg_flame_graph_shows_real_callers(graph))
    return g_strdup(_("GCC split this function in two and joined it again; there was no call."));
  bool is_inlined = eg_flame_graph_get_frame(graph, node)->status == EG_STATUS_INLINED;
  g_autoptr(GArray) sites = eg_node_get_call_site_weights(graph, node);
  const EgFrame *site = eg_node_get_call_site(graph, node);
  if (!site || !eg_function_is_code(eg_frame_get_function(graph->profile, site)))
    return g_strdup(is_inlined ? _("Inlined; there was no call.") : _("A real call; it was not inlined."));

  g_autofree char *caller =
      eg_function_get_short_name(eg_frame_get_function(graph->profile, site), EG_NAME_SHORT);
  if (!site->line)
    return g_strdup_printf(is_inlined ? _("Inlined into %s; there was no call.") : _("A real call from %s."),
                           caller);
  g_autofree char *position = eg_format_short_position(site->file, site->line);
  guint others = graph->options.is_diff ? 0 : sites->len - 1;
  g_autofree char *where =
      others ? g_strdup_printf(ngettext("%s and %'u other line", "%s and %'u other lines", others), position,
                               others)
             : g_strdup(position);
  g_autofree char *tail_caller = is_inlined ? NULL : find_tail_caller(graph, node, site);
  if (tail_caller)
    return g_strdup_printf(
        _("Reached by a tail call through %s, which left no frame. That was called from %s at %s."),
        tail_caller, caller, where);
  if (is_inlined && calls_split_part(graph, node))
    return g_strdup_printf(
        _("Only its start was inlined into %s at %s. GCC split off the rest, which is a real call."), caller,
        where);
  return g_strdup_printf(is_inlined ? _("Inlined into %s at %s; there was no call.")
                                    : _("A real call from %s at %s."),
                         caller, where);
}

static char *explain_mixed_status(const EgFlameGraph *graph, guint32 node) {
  EgStatusTally tally = eg_node_tally_statuses(graph, node);
  if (graph->nodes[node].total && graph->nodes[node].total_before)
    return eg_status_tally_explain(&tally);
  g_autofree char *fraction =
      eg_format_percentage(eg_compute_inlined_fraction(tally.weights[graph->nodes[node].total > 0]));
  return g_strdup_printf(_("All copies of the function together; %s of this ran inlined."), fraction);
}

static char *explain_status(const EgFlameGraph *graph, guint32 node) {
  const EgFrame *frame = eg_flame_graph_get_frame(graph, node);
  const EgFunction *function = eg_flame_graph_get_function(graph, node);
  if (eg_node_has_mixed_status(graph, node))
    return explain_mixed_status(graph, node);
  if (frame->status != EG_STATUS_UNKNOWN)
    return explain_known_status(graph, node);
  if (inference_texts[frame->inference].unknown)
    return g_strdup(_(inference_texts[frame->inference].unknown));
  if (frame->diagnostic != EG_INVALID_INDEX)
    return eg_diagnostic_explain(&graph->profile->diagnostics[frame->diagnostic]);
  if (function->kind == EG_CODE_COMMAND)
    return g_strdup(_("The name of the process or thread; not a function."));
  if (function->kind == EG_CODE_MARKER)
    return g_strdup(_("Samples for which the file holds no stack."));
  if (frame->module == EG_INVALID_INDEX)
    return g_strdup(_("This file does not say which functions were inlined."));
  if (function->kind == EG_CODE_JIT)
    return g_strdup(_("The JIT compiler does not say which functions it inlined."));
  return g_strdup(_("No debug information covers this code, so what was inlined here is unknown."));
}

char *eg_node_explain_status(const EgFlameGraph *graph, guint32 node) {
  if (node == 0)
    return g_strdup(_("All samples in this view."));
  g_autofree char *status = explain_status(graph, node);
  const char *inference = inference_texts[eg_node_get_inference(graph, node)].known;
  g_autofree char *text = g_strjoin("\n", status, inference ? _(inference) : NULL, NULL);
  EgFrameCategory category = eg_flame_graph_get_frame(graph, node)->category;
  return g_strjoin("\n", text, category ? eg_category_explain(category) : NULL, NULL);
}
