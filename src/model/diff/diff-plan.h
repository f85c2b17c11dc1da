#pragma once

#include "model/profile/profile.h"

/* Decides whether two profiles can be compared, and by which events. */

typedef enum : uint8_t {
  EG_DIFF_POSSIBLE,
  EG_DIFF_INPUT_IS_DIFF,
  EG_DIFF_NO_SAMPLES,
  EG_DIFF_NO_COMMON_EVENT, /* `event_names` has each side's default event */
  EG_DIFF_EVENT_MISSING,   /* `event_names[0]` is the requested event */
  EG_DIFF_FLAT_REPORT,
  EG_DIFF_INCOMPATIBLE_UNITS,
} EgDiffStatus;

/* The arrays are indexed by EG_EVENT_BEFORE and EG_EVENT_AFTER. All pointers are borrowed. */
typedef struct {
  EgDiffStatus status;
  const EgProfile *profiles[2];
  guint32 events[2];          /* valid if `status` is EG_DIFF_POSSIBLE */
  const char *event_names[2]; /* the arguments of `status` */
} EgDiffPlan;

/* Selects the event called `event_name` in `before` and `after`, or if that is NULL, the first event that
 * both have. */
EgDiffPlan eg_plan_diff(const EgProfile *before, const EgProfile *after, const char *event_name);

/* Returns whether `profile` does not say what it counts, and so can be compared with any event. That holds
 * for collapsed stacks and for a single Julia report. */
bool eg_profile_matches_any_event(const EgProfile *profile);
