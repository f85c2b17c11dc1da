#include "cli/inlines.h"

#include "cli/text-table.h"
#include "describe/inlining-text.h"
#include "describe/node-description.h"
#include "describe/remark-text.h"
#include "describe/view-text.h"
#include "model/inlining/decisions.h"
#include "model/profile/names.h"

#include <glib/gi18n.h>
#include <stdio.h>

constexpr int WEIGHT_WIDTH = 14;
constexpr int INDENT = (WEIGHT_WIDTH + 2 + EG_PERCENTAGE_WIDTH + 2);

static void print_indented_line(const char *text) {
  if (text && *text)
    printf("%*s%s\n", INDENT + 2, "", text);
}

static void print_site(const EgInlining *inlining, const EgCallSite *site) {
  const EgProfile *profile = inlining->profile;
  g_autofree char *caller = eg_describe_caller(profile, site->caller, site->concrete_function);
  g_autofree char *position =
      site->caller == EG_INVALID_INDEX ? NULL : eg_format_call_position(&profile->frames[site->caller]);
  g_autofree char *flags = eg_describe_call_site_flags(site);
  eg_print_weight_cells(&inlining->call_tree, site->weight, WEIGHT_WIDTH);
  printf("%-8s %s", eg_inline_status_get_name(site->status), caller);
  if (position)
    printf("  (%s)", position);
  printf(*flags ? "  [%s]\n" : "\n", flags);
}

static void print_function(const EgInlinesReport *report, guint32 function) {
  const EgInlining *inlining = report->inlining;
  const EgFunction *subject = &inlining->profile->functions[function];
  g_autofree char *name = eg_function_get_short_name(subject, EG_NAME_SHORT);
  g_autofree char *position = eg_format_short_position(subject->file, subject->line);
  g_autofree char *summary = eg_describe_call_site_summary(inlining, function);
  printf("\n%s: %s", name, summary);
  printf(position ? "  (%s)\n" : "\n", position);
  guint n_sites = inlining->summaries[function].n_sites;
  for (guint i = 0; i < MIN(n_sites, report->max_sites); i++)
    print_site(inlining, eg_inlining_get_call_site(inlining, function, i));
  if (n_sites > report->max_sites)
    printf(_("%*sand %u more\n"), INDENT, "", n_sites - report->max_sites);
}

/* `explained` holds the explanations already printed, so each appears only at the first call that it applies
 * to. */
static void print_hot_call(const EgInlining *inlining, const EgHotCall *hot_call, GHashTable *explained) {
  g_autofree char *callee = eg_call_get_callee_short_name(&hot_call->call);
  g_autofree char *caller = eg_describe_origin(inlining->profile, hot_call);
  g_autofree char *size =
      hot_call->call.size ? g_format_size(hot_call->call.size) : g_strdup(_("size unknown"));
  g_autofree char *total = eg_format_weight(&inlining->call_tree.scale, hot_call->total);
  g_autofree char *flags = eg_describe_call_flags(&hot_call->call);
  eg_print_weight_cells(&inlining->call_tree, hot_call->callee_self_weight, WEIGHT_WIDTH);
  printf(_("%s, called from %s\n"), callee, caller);
  printf("%*s%s", INDENT + 2, "", size);
  if (hot_call->total > hot_call->callee_self_weight)
    printf(_("; %s with its callees"), total);
  printf(*flags ? "; %s\n" : "\n", flags);

  g_autofree char *quote = eg_quote_reason(&hot_call->reason);
  print_indented_line(quote);
  EgExplanation explanation = eg_explain_call(&hot_call->call, &hot_call->reason);
  if (explanation.meaning && g_hash_table_add(explained, (char *)explanation.meaning)) {
    print_indented_line(explanation.meaning);
    print_indented_line(explanation.advice);
  }
}

static void print_remark(const EgRemark *remark) {
  if (remark->file)
    printf("  %s:%u:%u:", remark->file, remark->line, remark->column);
  printf(" %s → %s: %s", remark->caller ? remark->caller : "?", remark->callee ? remark->callee : "?",
         remark->kind == EG_REMARK_INLINED ? _("inlined") : _("not inlined"));
  g_autofree char *quote = eg_quote_reason(&(EgReason){remark});
  printf(quote ? "; %s\n" : "\n", quote);
}

static void print_remarks(const EgInlinesReport *report) {
  const EgProfile *profile = report->inlining->profile;
  const EgRemarks *remarks = eg_profile_get_remarks(profile);
  if (!remarks && report->hot_calls->len > 0)
    printf(_("\n%s Name it with --remarks.\n"),
           eg_compiler_get_flag_advice(eg_inlining_get_compiler(report->inlining)));
  for (guint32 source = 0; remarks && source < remarks->sources->len; source++) {
    g_autofree char *description = eg_describe_remark_source(profile, source);
    printf("\n%s\n", description);
    for (guint32 i = 0; report->lists_unmatched && i < remarks->items->len; i++)
      if (eg_remarks_get_item(remarks, i)->source == source && !eg_profile_matches_remark(profile, i))
        print_remark(eg_remarks_get_item(remarks, i));
  }
}

static void print_lists(const EgInlinesReport *report) {
  const EgInlining *inlining = report->inlining;
  g_autofree char *view = eg_describe_view(inlining->profile, &report->context->view);
  g_autofree char *total = eg_format_weight(&inlining->call_tree.scale, inlining->call_tree.items[0].total);
  printf("%s: %s\n\n%s\n", view, total, _("Where functions were inlined"));
  for (guint i = 0; i < report->functions->len; i++)
    print_function(report, g_array_index(report->functions, guint32, i));
  if (report->functions->len == 0)
    printf("\n  %s\n",
           inlining->has_known_status ? _("No sample shows an inlined function.") : _("Unknown."));

  printf("\n%s\n\n", _("Hot calls that were not inlined, by the weight in the callee’s own code"));
  g_autoptr(GHashTable) explained = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < report->hot_calls->len; i++)
    print_hot_call(inlining, report->hot_calls->pdata[i], explained);
  if (report->hot_calls->len == 0)
    printf("  %s\n",
           inlining->hot_calls->len ? _("None to these functions.") : eg_explain_no_calls(inlining));
}

void eg_print_inlines_text(const EgInlinesReport *report) {
  if (!eg_profile_has_only_decisions(report->inlining->profile))
    print_lists(report);
  eg_print_decisions_text(report);
  print_remarks(report);
}
