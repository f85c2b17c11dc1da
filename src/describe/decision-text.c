#include "describe/decision-text.h"

#include <glib/gi18n.h>

char *eg_format_compilation_title(const GPtrArray *decisions, guint index) {
  const EgRemark *decision = decisions->pdata[index];
  if (!decision->compilation ||
      (index > 0 && ((const EgRemark *)decisions->pdata[index - 1])->compilation == decision->compilation))
    return NULL;
  return g_strdup_printf(decision->is_in_loop ? _("%s (a loop), tier %u") : _("%s, tier %u"),
                         decision->caller, decision->tier);
}

char *eg_describe_decision(const EgRemark *decision) {
  const char *outcome = decision->kind == EG_REMARK_INLINED ? _("inlined") : _("not inlined");
  return *decision->reason && !g_str_equal(decision->reason, "Inlined")
             ? g_strdup_printf(_("%s (“%s”)"), outcome, decision->reason)
             : g_strdup(outcome);
}

#define SPLIT_OR_RAISE                                                                                       \
  N_("Move rare paths into functions of their own, or raise `--engine.InliningInliningBudget`.")

/* The first row whose phrase starts the reason, and whose tier fits if it has one, explains it. */
static const struct {
  const char *phrases[2];
  EgExplanation explanation;
  guint32 tier;
} explanations[] = {
    {{"trivialSize"}, {N_("The function is so small that inlining it always pays.")}},
    {{"forced", "Inlined, Forced"},
     {N_("The language’s implementation asks for this call to be inlined always.")}},
    {{"relevant", "Inlined"},
     {N_("The call runs often enough for its size, and fitted into the compilation’s budget.")}},
    {{"RecursiveInlining", "Cutoff, Recursion"},
     {N_("The function calls itself, and has been inlined into itself as often as is allowed."),
      N_("Turn the recursion into a loop, or raise `--engine.InliningRecursionDepth`.")}},
    {{"budgetExhausted"},
     {N_("Other calls had used up the compilation’s budget for inlining."), SPLIT_OR_RAISE}},
    {{"TooLarge"}, {N_("The function is too large to be inlined."), SPLIT_OR_RAISE}},
    {{"Expanded"},
     {N_("Truffle examined the function and left it a call: it was too large for its benefit, or for what "
         "remained of the budget."),
      SPLIT_OR_RAISE}},
    {{"TruffleBoundary"},
     {N_("The language’s implementation marks this code with `@TruffleBoundary`, beyond which Truffle does "
         "not inline."),
      N_("Use that operation less on the hot path; only the implementation can move the boundary.")}},
    {{"notRelevant"},
     {N_("The call was too rare, when its caller was compiled, to be worth inlining."),
      N_("If it is hot now, warm the program up with input like the real one.")}},
    {{"Cutoff"},
     {N_("The first tier compiles quickly, and examines hardly any call."),
      N_("Run for longer, so that the caller reaches tier 2, or look for `opt deopt` lines that keep it from "
         "staying there.")},
     1},
    {{"Cutoff"},
     {N_("Truffle did not examine the call: others were hotter, and its budget for exploring ran out."),
      N_("Split the caller, or raise `--engine.InliningExpansionBudget`.")}},
    {{"Removed"}, {N_("The call was optimised away.")}},
    {{"Indirect"},
     {N_("The call reaches too many different functions for Truffle to know its target."),
      N_("Call fewer different functions from this one place.")}},
    {{"BailedOut"},
     {N_("Truffle failed while it examined the function."),
      N_("Run with `--engine.CompilationFailureAction=Print` to see why.")}},
};

EgExplanation eg_explain_truffle_remark(const EgRemark *remark) {
  for (gsize i = 0; i < G_N_ELEMENTS(explanations); i++) {
    for (gsize j = 0; j < G_N_ELEMENTS(explanations[i].phrases); j++) {
      const char *phrase = explanations[i].phrases[j];
      if (phrase && g_ascii_strncasecmp(remark->reason, phrase, strlen(phrase)) == 0 &&
          (!explanations[i].tier || explanations[i].tier == remark->tier))
        return (EgExplanation){_(explanations[i].explanation.meaning),
                               explanations[i].explanation.advice ? _(explanations[i].explanation.advice)
                                                                  : NULL};
    }
  }
  return (EgExplanation){0};
}
