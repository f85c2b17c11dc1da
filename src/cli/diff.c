#include "base/error.h"
#include "cli/listing.h"
#include "cli/text-table.h"
#include "describe/change-text.h"
#include "model/diff/change.h"
#include "model/view/call-tree-pipeline.h"

#include <glib/gi18n.h>
#include <stdio.h>

constexpr int RATIO_WIDTH = 8;

static double threshold = -1;

static gboolean set_threshold(const char *option, const char *value, gpointer, GError **error) {
  char *end;
  threshold = g_ascii_strtod(value, &end) / 100;
  return (end > value && (!*end || g_str_equal(end, "%")) && threshold >= 0) ||
         eg_set_error(error, EG_ERROR_USAGE, _("%s takes a percentage, such as 5."), option);
}

static const GOptionEntry options[] = {
    {"fail-above", 0, 0, G_OPTION_ARG_CALLBACK, set_threshold,
     N_("Exit with status 3 if the whole, or a function’s total, grew by more than this much of the earlier "
        "profile"),
     N_("PERCENT")},
    G_OPTION_ENTRY_NULL,
};

static void print_header(const EgCommandContext *, const EgCallTree *call_tree, int width) {
  EgChange total_change = eg_compute_change(call_tree, &(EgViewOptions){0}, call_tree->items[0].total_before,
                                            call_tree->items[0].total);
  g_autofree char *change = eg_format_change(&call_tree->scale, &total_change);
  printf("%s\n\n", change);
  const char *const titles[] = {_("Self change"), _("Total change"), _("Before"), _("After")};
  for (gsize i = 0; i < G_N_ELEMENTS(titles); i++)
    eg_print_cell(titles[i], MAX(width, 12));
  eg_print_cell("", RATIO_WIDTH);
}

static void print_cells(const EgCommandContext *context, const EgCallTree *call_tree,
                        const EgFunctionTotal *row, int width) {
  EgChange self_change = eg_compute_change(call_tree, &context->view, row->self_before, row->self);
  EgChange total = eg_compute_change(call_tree, &context->view, row->total_before, row->total);
  char *cells[] = {eg_format_difference(&call_tree->scale, &self_change),
                   eg_format_difference(&call_tree->scale, &total),
                   eg_format_side(&call_tree->scale, &total, false),
                   eg_format_side(&call_tree->scale, &total, true), eg_format_ratio(&total)};
  for (gsize i = 0; i < G_N_ELEMENTS(cells); i++) {
    eg_print_cell(cells[i], i + 1 < G_N_ELEMENTS(cells) ? MAX(width, 12) : RATIO_WIDTH);
    g_free(cells[i]);
  }
}

static void write_json_totals(EgJsonWriter *json, const EgProfile *, const EgCallTree *call_tree) {
  eg_json_write_weight(json, "before", &call_tree->scale, call_tree->items[0].total_before);
  eg_json_write_weight(json, "after", &call_tree->scale, call_tree->items[0].total);
}

static void write_json_weights(EgJsonWriter *json, const EgCallTree *call_tree, const EgFunctionTotal *row) {
  eg_json_write_weight(json, "before", &call_tree->scale, row->total_before);
  eg_json_write_weight(json, "after", &call_tree->scale, row->total);
  eg_json_write_weight(json, "self_before", &call_tree->scale, row->self_before);
  eg_json_write_weight(json, "self_after", &call_tree->scale, row->self);
  eg_json_write_fraction(json, "inlined_share_before", eg_compute_inlined_fraction(row->by_status_before));
  eg_json_write_fraction(json, "inlined_share_after", eg_compute_inlined_fraction(row->by_status));
  eg_json_write_string(json, "inlining", eg_inlining_change_get_id(row->inlining_change));
  eg_json_write_boolean(json, "is_total_inferred", row->is_total_inferred);
}

static bool check_threshold(const EgCommandContext *context, const EgCallTree *call_tree, const char *name,
                            guint64 before, guint64 after, GError **error) {
  EgChange change = eg_compute_change(call_tree, &context->view, before, after);
  if (threshold < 0 || eg_change_get_growth(&change) <= threshold + 1e-12)
    return true;
  g_autofree char *change_text = eg_format_change(&call_tree->scale, &change);
  return eg_set_error(error, EG_ERROR_THRESHOLD,
                      _("%s grew by %.1f%% of the earlier profile, which is above %g%%: %s."), name,
                      100 * eg_change_get_growth(&change), 100 * threshold, change_text);
}

static bool run_diff(const EgCommandContext *context, GError **error) {
  static const EgListingOperations operations = {print_header, print_cells, write_json_totals,
                                                 write_json_weights};
  g_auto(EgCallTree) call_tree = eg_build_call_tree(context->profile, &context->view);
  g_autoptr(GArray) rows = eg_build_function_table(context->profile, &call_tree);
  eg_function_table_sort_by_growth(rows, &call_tree, &context->view, eg_listing_is_text());
  g_autoptr(GArray) listed_rows = g_array_copy(rows);
  if (!eg_print_listing(context, &call_tree, listed_rows, &operations, error))
    return false;
  for (guint i = 0; i < rows->len; i++) {
    const EgFunctionTotal *row = &g_array_index(rows, EgFunctionTotal, i);
    if (!check_threshold(context, &call_tree, context->profile->functions[row->function].name,
                         row->total_before, row->total, error))
      return false;
  }
  return check_threshold(context, &call_tree, _("The whole"), call_tree.items[0].total_before,
                         call_tree.items[0].total, error);
}

const EgCommand eg_diff_command = {
    .name = "diff",
    .summary = N_("What changed between two profiles, for each function"),
    .options = {eg_listing_option_entries, options},
    .input = EG_COMMAND_INPUT_DIFF,
    .validate_options = eg_listing_validate_options,
    .run = run_diff,
};
