/* The part of `inlines` that lists a JIT compiler's decisions. */

#include "cli/inlines.h"

#include "describe/decision-text.h"
#include "describe/remark-text.h"
#include "model/inlining/decisions.h"

#include <glib/gi18n.h>
#include <stdio.h>

constexpr int MAX_INDENT = 200;

static bool is_listed(const EgInlinesReport *report, const EgRemark *decision) {
  return !report->function_name || g_str_equal(decision->callee, report->function_name);
}

/* Prints each distinct explanation once, after the list. */
static void print_explanations(const EgInlinesReport *report, const GPtrArray *decisions) {
  g_autoptr(GHashTable) explained = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < decisions->len; i++) {
    const EgRemark *decision = decisions->pdata[i];
    EgExplanation explanation = eg_explain_remark(decision);
    if (is_listed(report, decision) && explanation.meaning &&
        g_hash_table_add(explained, (char *)explanation.meaning))
      printf(explanation.advice ? "\n  “%s”: %s\n  %s\n" : "\n  “%s”: %s\n", decision->reason,
             explanation.meaning, explanation.advice);
  }
}

void eg_print_decisions_text(const EgInlinesReport *report) {
  g_autoptr(GPtrArray) decisions = eg_list_decisions(report->inlining->profile);
  bool is_tree = eg_profile_has_only_decisions(report->inlining->profile);
  if (decisions->len > 0)
    puts(is_tree ? _("Truffle’s decisions. A log holds no samples, so nothing here has a weight.")
                 : _("\nTruffle’s decisions, by tier\n"));
  for (guint i = 0; i < decisions->len; i++) {
    const EgRemark *decision = decisions->pdata[i];
    g_autofree char *title = is_tree ? eg_format_compilation_title(decisions, i) : NULL;
    g_autofree char *description = eg_describe_decision(decision);
    if (title)
      printf("\n%s\n", title);
    if (is_tree || (!decision->caller && is_listed(report, decision)))
      printf("%*s%s: %s\n", 2 * (int)CLAMP(decision->depth, 1, MAX_INDENT), "", decision->callee,
             description);
    else if (is_listed(report, decision))
      printf(_("  %s → %s, tier %u: %s\n"), decision->caller, decision->callee, decision->tier, description);
  }
  print_explanations(report, decisions);
}

void eg_write_decisions_json(EgJsonWriter *json, const EgInlinesReport *report) {
  g_autoptr(GPtrArray) decisions = eg_list_decisions(report->inlining->profile);
  eg_json_begin_array(json, "decisions");
  for (guint i = 0; i < decisions->len; i++) {
    const EgRemark *decision = decisions->pdata[i];
    if (!is_listed(report, decision))
      continue;
    EgExplanation explanation = eg_explain_remark(decision);
    eg_json_begin_object(json, NULL);
    eg_json_write_string(json, "caller", decision->caller);
    eg_json_write_string(json, "callee", decision->callee);
    eg_json_write_count(json, "tier", decision->tier);
    eg_json_write_count(json, "compilation", decision->compilation);
    eg_json_write_count(json, "depth", decision->depth);
    eg_json_write_boolean(json, "inlined", decision->kind == EG_REMARK_INLINED);
    eg_json_write_string(json, "reason", *decision->reason ? decision->reason : NULL);
    eg_json_write_string(json, "meaning", explanation.meaning);
    eg_json_write_string(json, "advice", explanation.advice);
    eg_json_end_object(json);
  }
  eg_json_end_array(json);
}
