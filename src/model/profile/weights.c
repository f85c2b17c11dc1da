#include "model/profile/weights.h"

#include <math.h>

EgScale eg_event_get_scale(const EgProfile *profile, guint32 index) {
  const EgEvent *event = &profile->events[index];
  return (EgScale){event->unit, event->decimals,
                   profile->metadata.diff.event_name ? profile->metadata.diff.event_name : event->name,
                   event->is_uncounted};
}

const char *eg_unit_get_id(EgUnit unit) {
  static const char *const ids[] = {"samples", "nanoseconds", "events", "bytes"};
  return ids[unit];
}

double eg_convert_weight_to_double(const EgScale *scale, guint64 weight) {
  return (double)weight / pow(10, scale->decimals);
}

double eg_compute_fraction(guint64 part, guint64 total_weight) {
  return total_weight ? (double)part / (double)total_weight : 0;
}

void eg_append_exact_weight(GString *text, const EgScale *scale, guint64 weight) {
  guint decimals = scale->decimals;
  for (; decimals > 0 && weight % 10 == 0; decimals--)
    weight /= 10;
  char digits[48];
  g_snprintf(digits, sizeof digits, "%0*" G_GUINT64_FORMAT, (int)decimals + 1, weight);
  g_string_append(text, digits);
  if (decimals > 0)
    g_string_insert_c(text, (gssize)(text->len - decimals), '.');
}
