#include "cli/listing.h"

#include "base/error.h"
#include "base/options.h"
#include "cli/view-options.h"
#include "describe/node-description.h"
#include "describe/view-text.h"
#include "export/exporter.h"
#include "model/profile/call-counts.h"
#include "model/profile/names.h"

#include <glib/gi18n.h>
#include <unistd.h>

constexpr int DEFAULT_TERMINAL_ROWS = 30;

static gboolean use_json;
static gboolean use_csv;
static int limit = EG_LIMIT_UNSET;

const GOptionEntry eg_listing_option_entries[] = {
    EG_SWITCH_OPTION("json", &use_json, N_("Print JSON")),
    EG_SWITCH_OPTION("csv", &use_csv, N_("Print CSV")),
    {"limit", 'n', 0, G_OPTION_ARG_INT, &limit, N_("List this many functions; 0 for all"), N_("COUNT")},
    G_OPTION_ENTRY_NULL,
};

bool eg_listing_is_text(void) {
  return !use_json && !use_csv;
}

bool eg_listing_validate_options(GError **error) {
  if (use_json && use_csv)
    return eg_set_error(error, EG_ERROR_USAGE, _("Choose either --json or --csv."));
  return eg_validate_limit_option(limit, error);
}

bool eg_validate_limit_option(int row_limit, GError **error) {
  return row_limit == EG_LIMIT_UNSET || row_limit >= 0 ||
         eg_set_error(error, EG_ERROR_USAGE, _("--limit cannot be negative."));
}

static void print_json(const EgCommandContext *context, const EgCallTree *call_tree, const GArray *rows,
                       const EgListingOperations *operations) {
  const EgProfile *profile = context->profile;
  EgJsonWriter *json = eg_json_begin_document();
  eg_json_write_string(json, "event", eg_view_get_event_name(profile, &context->view));
  eg_json_write_string(json, "unit", eg_unit_get_id(call_tree->scale.unit));
  operations->write_json_totals(json, profile, call_tree);
  eg_json_begin_array(json, "functions");
  for (guint i = 0; i < rows->len; i++) {
    const EgFunctionTotal *row = &g_array_index(rows, EgFunctionTotal, i);
    const EgFunction *function = &profile->functions[row->function];
    eg_json_begin_object(json, NULL);
    eg_json_write_string(json, "name", function->name);
    eg_json_write_string(json, "file", function->file);
    if (function->file)
      eg_json_write_integer(json, "line", function->line);
    else
      eg_json_write_string(json, "line", NULL);
    eg_json_write_string(json, "module",
                         row->module == EG_INVALID_INDEX ? NULL : profile->modules[row->module].path);
    operations->write_json_weights(json, call_tree, row);
    if (profile->side_tables.n_call_counts > 0)
      eg_json_write_integer(json, "calls", (gint64)eg_count_calls(profile, row->function, EG_INVALID_INDEX));
    eg_json_end_object(json);
  }
  eg_json_end_array(json);
  eg_json_end_document(json);
}

/* A terminal gets short names, since a full C++ name can span many lines. */
static void print_text(const EgCommandContext *context, const EgCallTree *call_tree, const GArray *rows,
                       const EgListingOperations *operations, bool is_terminal) {
  g_autofree char *view = eg_describe_view(context->profile, &context->view);
  g_autofree char *max_weight_text =
      eg_format_weight(&call_tree->scale, MAX(call_tree->items[0].total, call_tree->items[0].total_before));
  int width = (int)g_utf8_strlen(max_weight_text, -1) + (call_tree->scale.unit == EG_UNIT_SAMPLES ? 1 : 4);
  printf("%s: ", view);
  operations->print_header(context, call_tree, width);
  puts(_("Function"));
  for (guint i = 0; i < rows->len; i++) {
    const EgFunctionTotal *row = &g_array_index(rows, EgFunctionTotal, i);
    const EgFunction *function = &context->profile->functions[row->function];
    g_autofree char *short_name = is_terminal ? eg_function_get_short_name(function, EG_NAME_SHORT) : NULL;
    g_autofree char *position = eg_format_short_position(function->file, function->line);
    operations->print_cells(context, call_tree, row, width);
    printf(position ? "%s  (%s)" : "%s", short_name ? short_name : function->name, position);
    g_autofree char *annotation = eg_format_function_change_note(row);
    printf(annotation ? "  [%s]\n" : "\n", annotation);
  }
}

bool eg_print_listing(const EgCommandContext *context, const EgCallTree *call_tree, GArray *rows,
                      const EgListingOperations *operations, GError **error) {
  const EgQuery *query = eg_get_query_option();
  g_autofree guint8 *is_listed = query ? eg_search_functions(context->profile, query, error) : NULL;
  if (query && !is_listed)
    return false;
  guint n_rows = 0;
  for (guint i = 0; i < rows->len; i++)
    if (!query || is_listed[g_array_index(rows, EgFunctionTotal, i).function])
      g_array_index(rows, EgFunctionTotal, n_rows++) = g_array_index(rows, EgFunctionTotal, i);

  bool is_terminal = eg_listing_is_text() && isatty(STDOUT_FILENO);
  guint max_rows = limit == EG_LIMIT_UNSET ? (guint)is_terminal * DEFAULT_TERMINAL_ROWS : (guint)limit;
  g_array_set_size(rows, max_rows ? MIN(n_rows, max_rows) : n_rows);
  if (use_csv) {
    EgExportRequest request = {
        .profile = context->profile, .view = &context->view, .calls = call_tree, .function_rows = rows};
    return eg_find_exporter_by_name("csv")->write(&request, stdout, error);
  }
  if (use_json)
    print_json(context, call_tree, rows, operations);
  else
    print_text(context, call_tree, rows, operations, is_terminal);
  if (limit == EG_LIMIT_UNSET && rows->len < n_rows)
    printf(_("and %u more, which --limit 0 lists\n"), n_rows - rows->len);
  return true;
}
