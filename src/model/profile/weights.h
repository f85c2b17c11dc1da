#pragma once

#include "model/profile/profile.h"

/* The unit of a weight. */
typedef struct {
  EgUnit unit;
  guint decimals;    /* see EgEvent */
  const char *event; /* the name of what EG_UNIT_EVENTS counts; the profile's string */
  bool is_uncounted; /* see EgEvent */
} EgScale;

/* Returns the scale of the event at index `event`. */
EgScale eg_event_get_scale(const EgProfile *profile, guint32 event);

/* Returns the id for JSON, such as "nanoseconds", as a static string. */
const char *eg_unit_get_id(EgUnit unit);

/* Returns `weight` in whole units of `scale`. */
double eg_convert_weight_to_double(const EgScale *scale, guint64 weight);

/* Returns `part` divided by `total_weight`, or 0 if that is 0. */
double eg_compute_fraction(guint64 part, guint64 total_weight);

/* Appends `weight` to `text` as an exact decimal number, independent of the locale. */
void eg_append_exact_weight(GString *text, const EgScale *scale, guint64 weight);
