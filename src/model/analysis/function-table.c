#include "model/analysis/function-table.h"

#include "model/diff/change.h"
#include "model/inlining/call-index.h"
#include "model/view/outermost.h"

#include <math.h>

static int compare_rows(gconstpointer a, gconstpointer b, gpointer data) {
  const EgFunctionTotal *first = a;
  const EgFunctionTotal *second = b;
  const EgFunction *functions = data;
  int order = EG_COMPARE(second->self, first->self);
  order = order ? order : EG_COMPARE(second->total, first->total);
  return order ? order : strcmp(functions[first->function].name, functions[second->function].name);
}

static void move_to_called(guint64 by_status[EG_N_STATUSES], guint64 weight) {
  by_status[EG_STATUS_INLINED] -= weight;
  by_status[EG_STATUS_CALLED] += weight;
}

GArray *eg_build_function_table(const EgProfile *profile, const EgCallTree *call_tree) {
  g_autofree EgKeyedNode *nodes = g_new(EgKeyedNode, call_tree->count);
  nodes[0] = (EgKeyedNode){EG_INVALID_INDEX, EG_INVALID_INDEX};
  for (guint32 i = 1; i < call_tree->count; i++)
    nodes[i] = (EgKeyedNode){call_tree->items[i].parent, profile->frames[call_tree->items[i].frame].function};
  g_autofree guint8 *is_outermost = eg_find_outermost_nodes(nodes, call_tree->count, profile->n_functions);

  g_autofree guint64 *max_weight = g_new0(guint64, profile->n_functions + 1);
  g_autofree EgFunctionTotal *totals = g_new0(EgFunctionTotal, profile->n_functions + 1);
  for (guint32 i = 1; i < call_tree->count; i++) {
    const EgCallNode *call_node = &call_tree->items[i];
    const EgFrame *frame = &profile->frames[call_node->frame];
    EgFunctionTotal *row = &totals[frame->function];
    if (call_node->total + call_node->total_before >= max_weight[frame->function]) {
      max_weight[frame->function] = call_node->total + call_node->total_before;
      row->function = frame->function;
      row->frame = call_node->frame;
      row->module = frame->module;
    }
    row->self += call_node->self;
    row->self_before += call_node->self_before;
    row->self_samples += call_node->self_samples;
    if (is_outermost[i]) {
      guint64 total = eg_call_node_get_inclusive_weight(profile, call_node);
      row->total += total;
      row->total_before += call_node->total_before;
      row->samples += call_node->samples;
      row->is_total_inferred |= frame->is_restored;
      row->by_status[frame->status] += total;
      row->by_status_before[frame->status] += call_node->total_before;
    } else if (is_outermost[call_node->parent] && eg_call_node_calls_split_part(profile, call_tree, i)) {
      move_to_called(row->by_status, call_node->total);
      move_to_called(row->by_status_before, call_node->total_before);
    }
  }

  g_autofree guint8 *changes =
      call_tree->items[0].total_before ? eg_find_inlining_changes(profile, call_tree) : NULL;
  GArray *rows = g_array_new(false, false, sizeof(EgFunctionTotal));
  for (guint32 i = 0; i < profile->n_functions; i++) {
    const EgFunction *function = &profile->functions[i];
    totals[i].inlining_change = changes ? changes[i] : EG_INLINING_SAME;
    if (totals[i].samples > 0 && (eg_function_is_code(function) || totals[i].self_samples > 0))
      g_array_append_val(rows, totals[i]);
  }
  g_array_sort_with_data(rows, compare_rows, (gpointer)profile->functions);
  return rows;
}

double eg_function_get_inlined_fraction(const EgFunctionTotal *row) {
  return eg_compute_inlined_fraction(row->by_status);
}

static double compute_growth(EgChange totals, guint64 before, guint64 after) {
  totals.before = before;
  totals.after = after;
  return eg_change_get_growth(&totals);
}

typedef struct {
  EgChange totals;
  bool ignores_sign;
} SortOptions;

static int compare_growth(const SortOptions *sort_options, double first, double second) {
  int order = sort_options->ignores_sign ? EG_COMPARE(fabs(second), fabs(first)) : 0;
  return order ? order : EG_COMPARE(second, first);
}

/* A function's own change comes first: its callers' totals only repeat it. */
static int compare_changes(gconstpointer a, gconstpointer b, gpointer data) {
  const EgFunctionTotal *first = a;
  const EgFunctionTotal *second = b;
  const SortOptions *sort_options = data;
  int order =
      compare_growth(sort_options, compute_growth(sort_options->totals, first->self_before, first->self),
                     compute_growth(sort_options->totals, second->self_before, second->self));
  return order ? order
               : compare_growth(sort_options,
                                compute_growth(sort_options->totals, first->total_before, first->total),
                                compute_growth(sort_options->totals, second->total_before, second->total));
}

void eg_function_table_sort_by_growth(GArray *rows, const EgCallTree *call_tree, const EgViewOptions *options,
                                      bool ignores_sign) {
  g_array_sort_with_data(rows, compare_changes,
                         &(SortOptions){eg_compute_change(call_tree, options, 0, 0), ignores_sign});
}
