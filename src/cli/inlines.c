#include "cli/inlines.h"

#include "base/error.h"
#include "base/options.h"
#include "cli/listing.h"
#include "cli/view-options.h"
#include "model/profile/names.h"
#include "model/view/call-tree-pipeline.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

constexpr guint DEFAULT_TERMINAL_ROWS = 10;
constexpr guint DEFAULT_TERMINAL_SITES = 3;

static gboolean use_json;
static gboolean lists_unmatched;
static char *function_name;
static int limit = EG_LIMIT_UNSET;

static const GOptionEntry options[] = {
    EG_SWITCH_OPTION("json", &use_json, N_("Print JSON")),
    {"function", 0, 0, G_OPTION_ARG_FILENAME, &function_name,
     N_("Only this function’s sites, and the calls to it"), N_("NAME")},
    {"limit", 'n', 0, G_OPTION_ARG_INT, &limit, N_("List this many functions and calls; 0 for all"),
     N_("COUNT")},
    EG_SWITCH_OPTION("unmatched", &lists_unmatched, N_("Also list the remarks that match nothing")),
    G_OPTION_ENTRY_NULL,
};

static bool validate_options(GError **error) {
  return eg_validate_limit_option(limit, error);
}

static guint8 *select_functions_by_name(const EgProfile *profile, GError **error) {
  g_autofree guint8 *is_selected = g_new0(guint8, profile->n_functions + 1);
  bool is_found = false;
  for (guint32 i = 0; i < profile->n_functions; i++)
    is_found |= is_selected[i] = g_str_equal(profile->functions[i].name, function_name) ||
                                 eg_function_matches_name(&profile->functions[i], function_name);
  if (!is_found)
    eg_set_error(error, EG_ERROR_USAGE, _("The profile has no function “%s”."), function_name);
  return is_found ? g_steal_pointer(&is_selected) : NULL;
}

static int compare_by_inlined_weight_descending(gconstpointer a, gconstpointer b, gpointer data) {
  const EgCallSiteSummary *first = (EgCallSiteSummary *)data + *(const guint32 *)a;
  const EgCallSiteSummary *second = (EgCallSiteSummary *)data + *(const guint32 *)b;
  int order = EG_COMPARE(second->inlined, first->inlined);
  return order ? order : EG_COMPARE(second->total, first->total);
}

/* Excludes folded wrappers and hidden functions. --no-inlined is ignored, since it would leave nothing to
 * list. */
static guint8 *select_functions_in_view(const EgCommandContext *context) {
  EgViewOptions view = context->view;
  view.inlined = view.inlined == EG_INLINED_NONE ? EG_INLINED_ALL : view.inlined;
  g_auto(EgCallTree) call_tree = eg_build_call_tree(context->profile, &view);
  guint8 *is_in_view = g_new0(guint8, context->profile->n_functions + 1);
  for (guint32 i = 1; i < call_tree.count; i++)
    is_in_view[context->profile->frames[call_tree.items[i].frame].function] = true;
  return is_in_view;
}

/* If `is_selected` is NULL, selects the functions that were inlined at least once. */
static void select_rows(EgInlinesReport *report, const guint8 *is_selected) {
  const EgInlining *inlining = report->inlining;
  g_autofree guint8 *is_in_view = is_selected ? NULL : select_functions_in_view(report->context);
  for (guint32 i = 0; i < inlining->profile->n_functions; i++)
    if (is_selected ? is_selected[i] && inlining->summaries[i].n_sites
                    : is_in_view[i] && inlining->summaries[i].n_by_status[EG_STATUS_INLINED] > 0)
      g_array_append_val(report->functions, i);
  g_array_sort_with_data(report->functions, compare_by_inlined_weight_descending, inlining->summaries);
  for (guint i = 0; i < inlining->hot_calls->len; i++) {
    EgHotCall *hot_call = &g_array_index(inlining->hot_calls, EgHotCall, i);
    bool has_callee_frame =
        hot_call->callee != EG_INVALID_INDEX && !(hot_call->call.flags & EG_CALL_FLAG_TAIL);
    if (!is_selected ||
        (has_callee_frame && is_selected[inlining->profile->frames[hot_call->callee].function]))
      g_ptr_array_add(report->hot_calls, hot_call);
  }
}

static bool run_inlines(const EgCommandContext *context, GError **error) {
  const EgQuery *query = eg_get_query_option();
  if (function_name && query)
    return eg_set_error(error, EG_ERROR_USAGE, _("Choose either --function or --search."));
  g_autofree guint8 *is_selected = function_name ? select_functions_by_name(context->profile, error)
                                   : query       ? eg_search_functions(context->profile, query, error)
                                                 : NULL;
  if ((function_name || query) && !is_selected)
    return false;

  g_autoptr(EgInlining) inlining = eg_inlining_new(context->profile, &context->view);
  g_autoptr(GArray) functions = g_array_new(false, false, sizeof(guint32));
  g_autoptr(GPtrArray) hot_calls = g_ptr_array_new();
  bool is_brief = limit == EG_LIMIT_UNSET && !use_json && !function_name && isatty(STDOUT_FILENO);
  EgInlinesReport report = {
      context,         inlining,     functions, hot_calls, is_brief ? DEFAULT_TERMINAL_SITES : G_MAXUINT,
      lists_unmatched, function_name};
  select_rows(&report, is_selected);

  guint max_rows = is_brief ? DEFAULT_TERMINAL_ROWS : limit > 0 ? (guint)limit : G_MAXUINT;
  bool is_truncated = MAX(functions->len, hot_calls->len) > max_rows;
  g_array_set_size(functions, MIN(functions->len, max_rows));
  g_ptr_array_set_size(hot_calls, (int)MIN(hot_calls->len, max_rows));
  (use_json ? eg_print_inlines_json : eg_print_inlines_text)(&report);
  if (is_brief && is_truncated)
    printf("\n%s\n", _("These are the heaviest; --limit 0 lists all."));
  return true;
}

const EgCommand eg_inlines_command = {
    .name = "inlines",
    .summary = N_("Where functions were inlined, and the hot calls that were not"),
    .options = {options},
    .input = EG_COMMAND_INPUT_VIEW,
    .validate_options = validate_options,
    .run = run_inlines,
    .describes_calls = true,
};
