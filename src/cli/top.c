#include "cli/listing.h"

#include "base/options.h"
#include "cli/text-table.h"
#include "describe/category-text.h"
#include "describe/weight-text.h"
#include "model/analysis/categories.h"
#include "model/view/call-tree-pipeline.h"

#include <glib/gi18n.h>
#include <stdio.h>

static gboolean sorts_by_total;

static const GOptionEntry options[] = {
    EG_SWITCH_OPTION("total", &sorts_by_total, N_("Sort by total weight rather than self weight")),
    G_OPTION_ENTRY_NULL,
};

static void print_header(const EgCommandContext *context, const EgCallTree *call_tree, int width) {
  g_autofree char *total = eg_format_weight(&call_tree->scale, call_tree->items[0].total);
  EgCategoryTotals category_totals = eg_compute_category_totals(context->profile, call_tree);
  fputs(total, stdout);
  for (EgFrameCategory category = EG_CATEGORY_NONE + 1; category < EG_N_CATEGORIES; category++) {
    g_autofree char *percentage =
        eg_category_format_percentage(category, category_totals.weights[category], call_tree->items[0].total);
    if (category_totals.weights[category] > 0)
      printf(" · %s", percentage);
  }
  fputs("\n\n", stdout);
  eg_print_cell(_("Self"), width + 2 + EG_PERCENTAGE_WIDTH);
  eg_print_cell(_("Total"), width + 2 + EG_PERCENTAGE_WIDTH);
  eg_print_cell(_("Inlined"), EG_PERCENTAGE_WIDTH + 1);
}

static void print_cells(const EgCommandContext *, const EgCallTree *call_tree, const EgFunctionTotal *row,
                        int width) {
  g_autofree char *inlined = eg_format_percentage(eg_function_get_inlined_fraction(row));
  eg_print_weight_cells(call_tree, row->self, width);
  eg_print_weight_cells(call_tree, row->total, width);
  eg_print_cell(inlined, EG_PERCENTAGE_WIDTH + 1);
}

static void write_json_totals(EgJsonWriter *json, const EgProfile *profile, const EgCallTree *call_tree) {
  eg_json_write_weight(json, "total", &call_tree->scale, call_tree->items[0].total);
  if (!profile->has_categories)
    return;
  EgCategoryTotals category_totals = eg_compute_category_totals(profile, call_tree);
  eg_json_begin_object(json, "runtime");
  for (EgFrameCategory category = EG_CATEGORY_NONE + 1; category < EG_N_CATEGORIES; category++)
    if (category_totals.weights[category] > 0)
      eg_json_write_weight(json, eg_category_get_id(category), &call_tree->scale,
                           category_totals.weights[category]);
  eg_json_end_object(json);
}

static void write_json_weights(EgJsonWriter *json, const EgCallTree *call_tree, const EgFunctionTotal *row) {
  eg_json_write_weight(json, "self", &call_tree->scale, row->self);
  eg_json_write_weight(json, "total", &call_tree->scale, row->total);
  eg_json_write_fraction(json, "inlined_share", eg_function_get_inlined_fraction(row));
}

static int compare_by_total_descending(gconstpointer a, gconstpointer b) {
  return EG_COMPARE(((const EgFunctionTotal *)b)->total, ((const EgFunctionTotal *)a)->total);
}

static bool run_top(const EgCommandContext *context, GError **error) {
  static const EgListingOperations operations = {print_header, print_cells, write_json_totals,
                                                 write_json_weights};
  g_auto(EgCallTree) call_tree = eg_build_call_tree(context->profile, &context->view);
  g_autoptr(GArray) rows = eg_build_function_table(context->profile, &call_tree);
  if (sorts_by_total)
    g_array_sort(rows, compare_by_total_descending);
  return eg_print_listing(context, &call_tree, rows, &operations, error);
}

const EgCommand eg_top_command = {
    .name = "top",
    .summary = N_("Functions by weight, with the share of each that ran inlined"),
    .options = {eg_listing_option_entries, options},
    .input = EG_COMMAND_INPUT_VIEW,
    .validate_options = eg_listing_validate_options,
    .run = run_top,
};
