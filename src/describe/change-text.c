#include "describe/change-text.h"

#include "base/error.h"
#include "describe/weight-text.h"
#include "model/diff/change.h"

#include <glib/gi18n.h>
#include <math.h>

static const char *get_sign(double value) {
  return value > 0 ? "+" : value < 0 ? "−" : "";
}

char *eg_format_difference(const EgScale *scale, const EgChange *change) {
  double growth = eg_change_get_growth(change);
  if (change->is_normalized && growth != 0 && fabs(growth) < 0.0005) /* Translators: percentage points */
    return g_strdup_printf(_("%s<%.1f pp"), get_sign(growth), 0.1);
  if (change->is_normalized) /* Translators: percentage points */
    return g_strdup_printf(_("%s%.1f pp"), get_sign(growth), fabs(100 * growth));
  g_autofree char *amount =
      eg_format_weight(scale, MAX(change->before, change->after) - MIN(change->before, change->after));
  return g_strconcat(get_sign(growth), amount, NULL);
}

char *eg_format_ratio(const EgChange *change) {
  if (eg_change_get_value(change, false) == eg_change_get_value(change, true))
    return g_strdup(_("same"));
  if (change->before == 0 || change->after == 0)
    return g_strdup(change->before == 0 ? _("new") : _("vanished"));
  double percent = 100 * (eg_change_get_value(change, true) / eg_change_get_value(change, false) - 1);
  if (fabs(percent) < 0.05)
    return g_strdup_printf("%s<%.1f%%", get_sign(percent), 0.1);
  return g_strdup_printf(fabs(percent) < 9.95 || percent < -99 ? "%s%.1f%%" : "%s%.0f%%", get_sign(percent),
                         fabs(percent));
}

char *eg_format_side(const EgScale *scale, const EgChange *change, bool is_after) {
  if (change->is_normalized)
    return eg_format_percentage(eg_change_get_value(change, is_after));
  return eg_format_weight(scale, is_after ? change->after : change->before);
}

char *eg_format_change(const EgScale *scale, const EgChange *change) {
  g_autofree char *before = eg_format_side(scale, change, false);
  g_autofree char *after = eg_format_side(scale, change, true);
  g_autofree char *ratio = eg_format_ratio(change);
  return g_strdup_printf("%s → %s (%s)", before, after, ratio);
}

static const struct {
  const char *id;
  const char *name;
} change_texts[] = {
    [EG_NOW_CALLED] = {"now_called", N_("inlined → called")},
    [EG_NOW_INLINED] = {"now_inlined", N_("called → inlined")},
    [EG_INLINING_CHANGE_PARTIAL | EG_NOW_CALLED] = {"partly_now_called", N_("partly inlined → called")},
    [EG_INLINING_CHANGE_PARTIAL | EG_NOW_INLINED] = {"partly_now_inlined", N_("partly called → inlined")},
    [EG_INLINING_CHANGE_PARTIAL | EG_NOW_CALLED | EG_NOW_INLINED] = {"both_ways", N_("inlined ↔ called")},
};

const char *eg_inlining_change_get_name(EgInliningChange change) {
  return change ? _(change_texts[change].name) : NULL;
}

const char *eg_inlining_change_get_id(EgInliningChange change) {
  return change_texts[change].id;
}

char *eg_status_tally_explain(const EgStatusTally *self) {
  EgInliningChange change = eg_status_tally_get_change(self);
  if (change == EG_NOW_CALLED)
    return g_strdup(_("Inlined here before, and a real call after."));
  if (change == EG_NOW_INLINED)
    return g_strdup(_("A real call here before, and inlined after."));
  double fractions[] = {eg_compute_inlined_fraction(self->weights[EG_EVENT_BEFORE]),
                        eg_compute_inlined_fraction(self->weights[EG_EVENT_AFTER])};
  g_autofree char *before = eg_format_percentage(fractions[0]);
  g_autofree char *after = eg_format_percentage(fractions[1]);
  if (fractions[0] < 0 && fractions[1] >= 0)
    return g_strdup_printf(_("Its inline status before is unknown; after, %s of it ran inlined."), after);
  if (fractions[1] < 0 && fractions[0] >= 0)
    return g_strdup_printf(_("Before, %s of it ran inlined; its inline status after is unknown."), before);
  return g_strdup_printf(_("%s of it ran inlined before, and %s after."), before, after);
}

char *eg_format_function_change_note(const EgFunctionTotal *row) {
  const char *change = eg_inlining_change_get_name(row->inlining_change);
  if (!row->is_total_inferred)
    return g_strdup(change);
  return g_strconcat(change ? change : "", change ? "; " : "", _("total inferred"), NULL);
}

bool eg_check_diff_plan(const EgDiffPlan *plan, GError **error) {
  switch (plan->status) {
  case EG_DIFF_POSSIBLE:
    return true;
  case EG_DIFF_INPUT_IS_DIFF:
    return eg_set_error(error, EG_ERROR_USAGE, _("A file with two counts a line is a comparison already."));
  case EG_DIFF_NO_SAMPLES:
    return eg_set_error(error, EG_ERROR_USAGE, _("One of the files holds no samples to compare."));
  case EG_DIFF_NO_COMMON_EVENT:
    return eg_set_error(error, EG_ERROR_USAGE,
                        _("The profiles have no event in common: one measures %s, the other %s."),
                        plan->event_names[0], plan->event_names[1]);
  case EG_DIFF_EVENT_MISSING:
    return eg_set_error(error, EG_ERROR_USAGE, _("The event “%s” is not in both profiles."),
                        plan->event_names[0]);
  case EG_DIFF_FLAT_REPORT:
    return eg_set_error(
        error, EG_ERROR_USAGE,
        _("A flat report has no stacks to compare. Print it as a tree, with “Profile.print()”."));
  case EG_DIFF_INCOMPATIBLE_UNITS:
    return eg_set_error(error, EG_ERROR_USAGE,
                        _("The profiles measure in different units, and one does not count samples."));
  }
  g_assert_not_reached();
}
