#include "model/diff/diff-plan.h"

#include "model/diff/event-matching.h"

bool eg_profile_matches_any_event(const EgProfile *profile) {
  return profile->metadata.rows_are_totals && profile->n_events == 1;
}

static guint32 find_sampled_event(const EgProfile *profile, const char *name) {
  guint32 event = eg_profile_find_event(profile, name);
  return event != EG_INVALID_INDEX && profile->events[event].n_samples > 0 ? event : EG_INVALID_INDEX;
}

static bool select_named_event(EgDiffPlan *plan, const char *name) {
  guint32 *events = plan->events;
  plan->event_names[0] = name;
  for (guint side = 0; side < 2; side++)
    events[side] = find_sampled_event(plan->profiles[side], name);
  if (events[0] == EG_INVALID_INDEX && events[1] == EG_INVALID_INDEX)
    return false;
  for (guint side = 0; side < 2; side++)
    if (eg_profile_matches_any_event(plan->profiles[side]))
      events[side] = 0;
    else if (events[side] == EG_INVALID_INDEX)
      events[side] =
          eg_find_equivalent_event(plan->profiles[side], &plan->profiles[!side]->events[events[!side]]);
  return events[0] != EG_INVALID_INDEX && events[1] != EG_INVALID_INDEX;
}

/* Prefers the default event of the later profile. */
static bool select_common_event(EgDiffPlan *plan) {
  const EgProfile *before = plan->profiles[EG_EVENT_BEFORE];
  const EgProfile *after = plan->profiles[EG_EVENT_AFTER];
  guint32 *events = plan->events;
  for (guint side = 0; side < 2; side++) {
    events[side] = eg_profile_get_default_event(plan->profiles[side]);
    plan->event_names[side] = plan->profiles[side]->events[events[side]].name;
  }
  if (before->metadata.rows_are_totals || after->metadata.rows_are_totals)
    return true;
  events[EG_EVENT_BEFORE] = eg_find_equivalent_event(before, &after->events[events[EG_EVENT_AFTER]]);
  for (guint32 i = 0; events[EG_EVENT_BEFORE] == EG_INVALID_INDEX && i < after->n_events; i++) {
    events[EG_EVENT_AFTER] = i;
    if (after->events[i].n_samples > 0)
      events[EG_EVENT_BEFORE] = eg_find_equivalent_event(before, &after->events[i]);
  }
  return events[EG_EVENT_BEFORE] != EG_INVALID_INDEX;
}

static bool is_flat_report(const EgProfile *profile, guint32 event) {
  for (guint32 row = 0; eg_profile_has_flat_report(profile) && row < profile->samples.count; row++) {
    const EgLocation *leaf = &profile->locations[profile->stacks[profile->samples.stack[row]].location];
    if (eg_sample_matches_event(profile, row, event) &&
        eg_profile_get_reported_inclusive_count(profile, profile->location_frames[leaf->first]) > 0)
      return true;
  }
  return false;
}

static bool lacks_sample_counts(const EgEvent *event) {
  return event->is_uncounted && event->unit != EG_UNIT_SAMPLES;
}

static EgDiffStatus select_events(EgDiffPlan *plan, const char *event_name) {
  const EgProfile *before = plan->profiles[EG_EVENT_BEFORE];
  const EgProfile *after = plan->profiles[EG_EVENT_AFTER];
  if (eg_profile_is_diff(before) || eg_profile_is_diff(after))
    return EG_DIFF_INPUT_IS_DIFF;
  if (before->samples.count == 0 || after->samples.count == 0)
    return EG_DIFF_NO_SAMPLES;
  if (event_name && !select_named_event(plan, event_name))
    return EG_DIFF_EVENT_MISSING;
  if (!event_name && !select_common_event(plan))
    return EG_DIFF_NO_COMMON_EVENT;
  if (is_flat_report(before, plan->events[EG_EVENT_BEFORE]) ||
      is_flat_report(after, plan->events[EG_EVENT_AFTER]))
    return EG_DIFF_FLAT_REPORT;
  /* Events of different units are compared by their sample counts. */
  const EgEvent *first = &before->events[plan->events[EG_EVENT_BEFORE]];
  const EgEvent *second = &after->events[plan->events[EG_EVENT_AFTER]];
  if (first->unit != second->unit && (lacks_sample_counts(first) || lacks_sample_counts(second)))
    return EG_DIFF_INCOMPATIBLE_UNITS;
  return EG_DIFF_POSSIBLE;
}

EgDiffPlan eg_plan_diff(const EgProfile *before, const EgProfile *after, const char *event_name) {
  EgDiffPlan plan = {.profiles = {before, after}};
  plan.status = select_events(&plan, event_name);
  return plan;
}
