#include "describe/weight-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* Divides by 1000 until three digits suffice, at most `max_steps` times, and returns how often. */
static guint reduce_magnitude(double *value, guint max_steps) {
  guint steps = 0;
  for (; steps < max_steps && *value >= 999.5; steps++)
    *value /= 1000;
  return steps;
}

static char *format_duration(double value) {
  static const char *const units[] = {"ns", "µs", "ms", "s"};
  guint steps = reduce_magnitude(&value, G_N_ELEMENTS(units) - 1);
  return g_strdup_printf(value < 999.5 ? "%.3g %s" : "%'.0f %s", value, units[steps]);
}

/* `cycles` for `cycles:Pu` and `cpu_core/cycles/u`; a tracepoint keeps its colon. */
static char *get_event_noun(const char *event) {
  const char *slash = strchr(event, '/');
  bool in_slashes = slash && slash[1] != '/' && strcspn(slash + 1, "=") > strcspn(slash + 1, "/,");
  const char *start = in_slashes ? slash + 1 : event;
  char *noun = g_strndup(start, strcspn(start, "/,"));
  char *colon = strrchr(noun, ':');
  if (colon && colon[1 + strspn(colon + 1, "ukhIGHpPSDWeb")] == '\0')
    *colon = '\0';
  return noun;
}

static char *format_count(double value, const char *event) {
  static const char *const prefixes[] = {"", " k", " M", " G", " T", " P", " E"};
  guint steps = reduce_magnitude(&value, G_N_ELEMENTS(prefixes) - 1);
  g_autofree char *noun = get_event_noun(event);
  return g_strdup_printf("%.3g%s %s", value, prefixes[steps], noun);
}

static char *format_samples(double value) {
  bool is_whole = value == floor(value);
  g_autofree char *number = g_strdup_printf(is_whole || value >= 1e6 ? "%'.0f" : "%'.6g", value);
  return g_strdup_printf(ngettext("%s sample", "%s samples", is_whole ? (gulong)MIN(value, 1e9) : 2), number);
}

char *eg_format_weight(const EgScale *scale, guint64 weight) {
  double value = eg_convert_weight_to_double(scale, weight);
  if (scale->unit == EG_UNIT_NANOSECONDS)
    return format_duration(value);
  if (scale->unit == EG_UNIT_BYTES)
    return g_format_size((guint64)MIN(value, 0x1p63));
  return scale->unit == EG_UNIT_EVENTS ? format_count(value, scale->event) : format_samples(value);
}

char *eg_format_percentage(double fraction) {
  if (fraction < 0)
    return g_strdup("?");
  if (fraction > 0 && fraction < 0.0005)
    return g_strdup_printf("<%.1f%%", 0.1);
  if (fraction < 1 && fraction >= 0.9995)
    return g_strdup_printf(">%.1f%%", 99.9);
  return g_strdup_printf(fraction == 0 || fraction == 1 ? "%.0f%%" : "%.1f%%", 100 * fraction);
}

char *eg_format_amount(const EgScale *scale, guint64 weight, guint64 n_samples, guint64 total_weight) {
  g_autofree char *amount = eg_format_weight(scale, weight);
  g_autofree char *fraction = eg_format_percentage(eg_compute_fraction(weight, total_weight));
  if (scale->unit == EG_UNIT_SAMPLES || scale->is_uncounted)
    return g_strjoin(" · ", amount, fraction, NULL);
  g_autofree char *samples = format_samples((double)n_samples);
  return g_strjoin(" · ", amount, samples, fraction, NULL);
}
