#include "app/panels/inlining-rows.h"

#include "app/widgets/reason-text.h"
#include "app/widgets/table-rows.h"
#include "describe/inlining-text.h"
#include "model/profile/names.h"

#include <glib/gi18n.h>

static char *describe_call_kind(const EgProfile *profile, const EgCallSite *site) {
  GString *text = g_string_new(eg_inline_status_get_name(site->status));
  const EgFrame *caller = site->caller == EG_INVALID_INDEX ? NULL : &profile->frames[site->caller];
  if (caller && caller->function != site->concrete_function && !(site->call.flags & EG_CALL_FLAG_SPLIT)) {
    g_autofree char *name = eg_function_get_short_name(eg_frame_get_function(profile, caller), EG_NAME_SHORT);
    g_string_append_printf(text, _(" by way of %s"), name);
  }
  g_autofree char *flags = eg_describe_call_site_flags(site);
  if (*flags)
    g_string_append_printf(text, "; %s", flags);
  return g_string_free(text, false);
}

EgTableData eg_build_call_sites_table(const EgInlining *inlining, guint32 function,
                                      GCancellable *cancellable) {
  const EgProfile *profile = inlining->profile;
  const EgCallSiteSummary *summary = &inlining->summaries[function];
  EgTableData data = eg_table_data_new(3);
  EG_ADD_TITLES(&data, _("Host"), _("Line"), _("How"), _("Weight"), _("Of Function"));
  for (guint32 i = 0; i < summary->n_sites && !g_cancellable_is_cancelled(cancellable); i++) {
    const EgCallSite *site = eg_inlining_get_call_site(inlining, function, i);
    EgTableRow *row = eg_table_row_new(
        function, 0,
        site->concrete_function == EG_INVALID_INDEX ? "" : profile->functions[site->concrete_function].name);
    row->id = i;
    eg_table_row_add_text(row, eg_describe_concrete_function(profile, site->concrete_function));
    eg_table_row_add_text(row, site->caller == EG_INVALID_INDEX
                                   ? NULL
                                   : eg_format_call_position(&profile->frames[site->caller]));
    eg_table_row_add_text(row, describe_call_kind(profile, site));
    eg_table_row_add_weight(row, &inlining->call_tree.scale, site->weight);
    eg_table_row_add_percentage(row, eg_compute_fraction(site->weight, summary->total));
    g_ptr_array_add(data.rows, row);
  }
  return data;
}

EgTableData eg_build_hot_calls_table(const EgInlining *inlining, GCancellable *cancellable) {
  EgTableData data = eg_table_data_new(3);
  EG_ADD_TITLES(&data, _("Callee"), _("Called From"), _("Why"), _("Size"), _("At Stake"), _("Share"));
  for (guint32 i = 0; i < inlining->hot_calls->len && !g_cancellable_is_cancelled(cancellable); i++) {
    const EgHotCall *hot_call = &g_array_index(inlining->hot_calls, EgHotCall, i);
    EgTableRow *row = eg_table_row_new(EG_INVALID_INDEX, 0, hot_call->call.callee);
    row->id = i;
    eg_table_row_add_text(row, eg_call_get_callee_short_name(&hot_call->call));
    eg_table_row_add_text(row, eg_describe_origin(inlining->profile, hot_call));
    eg_table_row_add_text(row, eg_format_reason_summary(&hot_call->call, &hot_call->reason));
    eg_table_row_add_number(row, hot_call->call.size ? g_format_size(hot_call->call.size) : g_strdup("?"),
                            hot_call->call.size);
    eg_table_row_add_weight(row, &inlining->call_tree.scale, hot_call->callee_self_weight);
    eg_table_row_add_percentage(
        row, eg_compute_fraction(hot_call->callee_self_weight, inlining->call_tree.items[0].total));
    g_ptr_array_add(data.rows, row);
  }
  return data;
}
