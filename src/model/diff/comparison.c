#include "model/diff/comparison.h"

#include "model/diff/function-matching.h"
#include "model/diff/tail-calls.h"
#include "model/profile/builder-import.h"

#include <stdckdint.h>

/* How one side's samples become those of the comparison. */
typedef struct {
  guint32 source_event;
  guint32 event;
  bool weighs_by_samples;
  guint64 factor; /* to the comparison's number of decimal places */
} SampleMapping;

static bool map_sample(const EgProfile *source, guint32 row, EgSample *sample, gpointer data) {
  const SampleMapping *mapping = data;
  guint64 weight = mapping->weighs_by_samples ? (guint64)sample->repeats + 1 : sample->weight;
  if (ckd_mul(&sample->weight, weight, mapping->factor))
    sample->weight = G_MAXUINT64; /* The builder reports the overflow of the sum. */
  sample->time = 0;
  sample->thread = EG_INVALID_INDEX;
  sample->event = mapping->event;
  return eg_sample_matches_event(source, row, mapping->source_event);
}

static void import_side(EgBuilder *builder, const EgMatchedProfile sides[2], guint32 event) {
  const EgMatchedProfile *side = &sides[event];
  const EgEvent *source = &side->profile->events[side->event];
  const EgEvent *target = &eg_builder_peek_profile(builder)->events[event];
  SampleMapping mapping = {side->event, event, source->unit != target->unit, 1};
  for (guint decimals = source->decimals; decimals < target->decimals; decimals++)
    mapping.factor *= 10;
  g_autofree guint32 *restored = eg_restore_tail_calls(builder, side, &sides[!event]);
  eg_builder_import_profile(
      builder, side->profile,
      &(EgImportOptions){.function_map = side->functions,
                         .inserted_locations = restored,
                         .side = event == EG_EVENT_BEFORE ? EG_SIDE_BEFORE : EG_SIDE_AFTER,
                         .map_sample = map_sample,
                         .data = &mapping});
}

EgProfile *eg_build_diff_profile(const EgDiffPlan *plan, GError **error) {
  const EgProfile *before = plan->profiles[EG_EVENT_BEFORE];
  const EgProfile *after = plan->profiles[EG_EVENT_AFTER];
  const EgEvent *first = &before->events[plan->events[EG_EVENT_BEFORE]];
  const EgEvent *second = &after->events[plan->events[EG_EVENT_AFTER]];

  g_autoptr(EgBuilder) builder = eg_builder_new("comparison");
  eg_builder_set_diff(builder, (EgDiffInfo){(eg_profile_matches_any_event(after) ? first : second)->name,
                                            before->metadata.n_recorded});
  eg_builder_set_rows_are_totals(builder,
                                 before->metadata.rows_are_totals || after->metadata.rows_are_totals);
  g_autofree guint32 *functions_before = g_new(guint32, before->n_functions);
  g_autofree guint32 *functions_after = g_new(guint32, after->n_functions);
  eg_match_functions(builder, before, after, functions_before, functions_after);
  const EgMatchedProfile sides[] = {{before, plan->events[EG_EVENT_BEFORE], functions_before},
                                    {after, plan->events[EG_EVENT_AFTER], functions_after}};
  for (guint32 event = 0; event < 2; event++) {
    eg_builder_add_event(builder, event == EG_EVENT_BEFORE ? "before" : "after",
                         first->unit == second->unit ? first->unit : EG_UNIT_SAMPLES);
    eg_builder_set_decimals(builder, event, MAX(first->decimals, second->decimals));
    if (first->is_uncounted || second->is_uncounted)
      eg_builder_mark_event_uncounted(builder, event);
    import_side(builder, sides, event);
  }
  return eg_builder_finish(builder, error);
}
