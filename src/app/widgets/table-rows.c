#include "app/widgets/table-rows.h"

#include "describe/node-description.h"
#include "model/analysis/caller-callee.h"
#include "model/analysis/function-table.h"
#include "model/profile/names.h"
#include "model/view/call-tree-pipeline.h"

#include <glib/gi18n.h>
#include <math.h>

constexpr guint MAX_EXTRA_EVENTS = 8;

static EgTableRow *add_row(EgTableData *data, const EgProfile *profile, guint32 function, guint32 line) {
  EgTableRow *row = eg_table_row_new(function, line, profile->functions[function].name);
  eg_table_row_add_text(row, eg_function_get_short_name(&profile->functions[function], EG_NAME_SHORT));
  g_ptr_array_add(data->rows, row);
  return row;
}

void eg_table_data_add_titles(EgTableData *data, const char *const *titles) {
  for (; *titles; titles++)
    eg_table_data_add_title(data, *titles);
}

void eg_table_row_add_weight(EgTableRow *row, const EgScale *scale, guint64 weight) {
  eg_table_row_add_number(row, weight ? eg_format_weight(scale, weight) : NULL, (double)weight);
}

void eg_table_row_add_percentage(EgTableRow *row, double fraction) {
  eg_table_row_add_number(row, fraction != 0 ? eg_format_percentage(fraction) : NULL, fraction);
}

static void add_difference(EgTableRow *row, const EgFlameGraph *graph, guint64 before, guint64 after,
                           bool sorts_by_magnitude) {
  EgChange change = eg_compute_change(graph->calls, &graph->options, before, after);
  double growth = eg_change_get_growth(&change);
  eg_table_row_add_number(row, growth != 0 ? eg_format_difference(&graph->calls->scale, &change) : NULL,
                          sorts_by_magnitude ? fabs(growth) : growth);
}

static void add_sides(EgTableRow *row, const EgFlameGraph *graph, guint64 before, guint64 after) {
  EgChange change = eg_compute_change(graph->calls, &graph->options, before, after);
  eg_table_row_add_number(row, eg_format_side(&graph->calls->scale, &change, false), (double)before);
  eg_table_row_add_number(row, eg_format_side(&graph->calls->scale, &change, true), (double)after);
  eg_table_row_add_number(row, eg_format_ratio(&change), eg_change_get_strength(&change));
}

static void add_event_column(EgTableData *data, const EgFlameGraph *graph, guint32 event) {
  const EgProfile *profile = graph->profile;
  EgViewOptions options = graph->options;
  options.event = event;
  g_auto(EgCallTree) calls = eg_build_call_tree(profile, &options);
  g_autoptr(GArray) totals = eg_build_function_table(profile, &calls);
  g_autofree guint64 *weights = g_new0(guint64, profile->n_functions + 1);
  for (guint i = 0; i < totals->len; i++)
    weights[g_array_index(totals, EgFunctionTotal, i).function] =
        g_array_index(totals, EgFunctionTotal, i).total;
  g_autofree char *title = g_strdup_printf(_("Total %s"), profile->events[event].name);
  eg_table_data_add_title(data, title);
  for (guint i = 0; i < data->rows->len; i++)
    eg_table_row_add_weight(data->rows->pdata[i], &calls.scale,
                            weights[EG_TABLE_ROW(data->rows->pdata[i])->function]);
}

static void add_function(EgTableData *data, const EgFlameGraph *graph, const EgFunctionTotal *total) {
  const EgFunction *function = &graph->profile->functions[total->function];
  const EgFrame *frame = &graph->profile->frames[total->frame];
  EgTableRow *row = add_row(data, graph->profile, total->function, 0);
  eg_table_row_add_text(row, function->file ? eg_format_short_position(function->file, function->line)
                                            : eg_format_short_position(frame->file, frame->line));
  if (graph->options.is_diff) {
    add_difference(row, graph, total->self_before, total->self, true);
    add_difference(row, graph, total->total_before, total->total, false);
    add_sides(row, graph, total->total_before, total->total);
    eg_table_row_add_number(row, eg_format_function_change_note(total), total->inlining_change);
    return;
  }
  const guint64 weights[] = {total->self, total->total};
  for (gsize i = 0; i < G_N_ELEMENTS(weights); i++) {
    eg_table_row_add_weight(row, &graph->calls->scale, weights[i]);
    eg_table_row_add_percentage(row, eg_compute_fraction(weights[i], graph->calls->items[0].total));
  }
  eg_table_row_add_percentage(row, eg_function_get_inlined_fraction(total));
  row->is_inlined = eg_function_get_inlined_fraction(total) == 1;
}

EgTableData eg_build_functions_table_data(const EgFlameGraph *graph, const EgQuery *query,
                                          GCancellable *cancellable) {
  const EgProfile *profile = graph->profile;
  EgTableData data = eg_table_data_new(2);
  g_autoptr(GArray) totals = eg_build_function_table(profile, graph->calls);
  if (g_cancellable_is_cancelled(cancellable))
    return data;
  g_autofree guint8 *is_listed = query->text ? eg_search_functions(profile, query, NULL) : NULL;
  if (graph->options.is_diff) {
    eg_function_table_sort_by_growth(totals, graph->calls, &graph->options, true);
    EG_ADD_TITLES(&data, _("Function"), _("Location"), _("Self Change"), _("Total Change"), _("Before"),
                  _("After"), _("Growth"), _("Inlining"));
  } else {
    EG_ADD_TITLES(&data, _("Function"), _("Location"), _("Self"), _("Self %"), _("Total"), _("Total %"),
                  _("Inlined"));
  }
  for (guint i = 0; i < totals->len && !g_cancellable_is_cancelled(cancellable); i++)
    if (!is_listed || is_listed[g_array_index(totals, EgFunctionTotal, i).function])
      add_function(&data, graph, &g_array_index(totals, EgFunctionTotal, i));

  guint extra_event_count = 0;
  for (guint32 event = 0;
       !graph->options.is_diff && event < profile->n_events && !g_cancellable_is_cancelled(cancellable);
       event++)
    if (event != graph->options.event && profile->events[event].n_samples &&
        profile->events[event].merged_into == EG_INVALID_INDEX && extra_event_count++ < MAX_EXTRA_EVENTS)
      add_event_column(&data, graph, event);
  return data;
}

static char *describe_call(const EgFrame *call, const EgCallEdge *edge) {
  g_autofree char *position = eg_format_short_position(call->file, call->line);
  const char *annotation = !edge->inlined                  ? _("[by a tail call]")
                           : edge->inlined == edge->weight ? _("[inlined]")
                                                           : _("[partly inlined]");
  return edge->inlined || edge->has_tail_call
             ? g_strjoin(position ? " " : "", position ? position : "", annotation, NULL)
             : g_steal_pointer(&position);
}

EgTableData eg_build_call_edges_table(const EgFlameGraph *graph, guint32 function, bool lists_callers,
                                      GCancellable *cancellable) {
  EgTableData data = eg_table_data_new(2);
  bool is_diff = graph->options.is_diff;
  EG_ADD_TITLES(&data, lists_callers ? _("Caller") : _("Callee"), _("Call Line"),
                is_diff ? _("Change") : _("Weight"));
  g_autoptr(GArray) edges =
      eg_find_call_edges(graph->profile, graph->calls, function, lists_callers, !is_diff);
  for (guint i = 0; i < edges->len && !g_cancellable_is_cancelled(cancellable); i++) {
    const EgCallEdge *edge = &g_array_index(edges, EgCallEdge, i);
    const EgFrame *call = &graph->profile->frames[edge->call_frame];
    EgTableRow *row = add_row(&data, graph->profile, edge->function, lists_callers ? call->line : 0);
    eg_table_row_add_text(row, describe_call(call, edge));
    row->is_inlined = !lists_callers && edge->inlined > 0;
    if (is_diff)
      add_difference(row, graph, edge->weight_before, edge->weight, false);
    else
      eg_table_row_add_weight(row, &graph->calls->scale, edge->weight);
  }
  return data;
}

char *eg_describe_function_total(const EgFlameGraph *graph, guint32 function) {
  g_autoptr(GArray) totals = eg_build_function_table(graph->profile, graph->calls);
  for (guint i = 0; i < totals->len; i++) {
    const EgFunctionTotal *total = &g_array_index(totals, EgFunctionTotal, i);
    g_autofree char *amount =
        total->function == function
            ? eg_flame_graph_format_amount(graph, total->total_before, total->total, total->samples)
            : NULL;
    if (amount)
      return g_strdup_printf(_("All copies: %s"), amount);
  }
  return g_strdup("");
}
