#include "describe/view-text.h"

#include "base/text.h"
#include "model/profile/call-counts.h"
#include "model/profile/names.h"
#include "model/view/transform.h"

#include <glib/gi18n.h>
#include <math.h>

static char *describe_time(const EgProfile *profile, const EgViewOptions *options) {
  double from = (double)(options->from - profile->time_span.start) / 1e9;
  double until = (double)(MIN(options->until, MAX(profile->time_span.end, options->from + 1)) -
                          profile->time_span.start) /
                 1e9;
  int decimals = (int)CLAMP(2 - floor(log10(MAX(until - from, 1e-9))), 1, 9);
  return g_strdup_printf(_("%.*f–%.*f s"), decimals, from, decimals, until);
}

static char *describe_threads(const EgProfile *profile, const GArray *threads) {
  const EgThread *first = &profile->threads[g_array_index(threads, guint32, 0)];
  return threads->len == 1
             ? g_strdup_printf(_("Thread: %s %d"), first->name, first->tid)
             : g_strdup_printf(ngettext("%'u thread", "%'u threads", threads->len), threads->len);
}

static char *describe_transform(const EgTransform *transform) {
  g_autofree char *printable = eg_text_make_printable(transform->name, strlen(transform->name));
  g_autofree char *name = eg_transform_targets_module(transform->kind)
                              ? g_strdup(eg_path_get_basename(printable))
                              : eg_function_get_short_name(&(EgFunction){printable}, EG_NAME_SHORT);
  if (transform->kind == EG_TRANSFORM_FOCUS)
    return g_strdup_printf(_("Focus: %s"), name);
  bool hides = transform->kind == EG_TRANSFORM_HIDE_FUNCTION || transform->kind == EG_TRANSFORM_HIDE_MODULE;
  return g_strdup_printf(hides ? _("Hidden: %s") : _("Dropped: %s"), name);
}

char *eg_describe_view_filter(const EgProfile *profile, const EgViewOptions *options, guint view_filter) {
  switch (view_filter) {
  case EG_VIEW_FILTER_TIME:
    return options->until ? describe_time(profile, options) : NULL;
  case EG_VIEW_FILTER_THREADS:
    return options->threads ? describe_threads(profile, options->threads) : NULL;
  case EG_VIEW_FILTER_HIDE_INLINED:
    if (options->inlined == EG_INLINED_ALL)
      return NULL;
    return g_strdup(options->inlined == EG_INLINED_NONE ? _("No inlined bars")
                                                        : _("Library wrappers folded"));
  case EG_VIEW_FILTER_RECURSION:
    if (options->recursion == EG_RECURSION_KEEP)
      return NULL;
    return g_strdup(options->recursion == EG_RECURSION_FOLD_ALL ? _("Recursion folded")
                                                                : _("Repeats folded"));
  case EG_VIEW_FILTER_INVERSION:
    return options->is_inverted ? g_strdup(_("Bottom-up")) : NULL;
  case EG_VIEW_FILTER_NORMALIZATION:
    return options->is_diff && options->is_normalized ? g_strdup(_("Normalised")) : NULL;
  default:
    return describe_transform(
        &g_array_index(options->transforms, EgTransform, view_filter - EG_VIEW_FILTER_FIRST_TRANSFORM));
  }
}

char *eg_describe_view(const EgProfile *profile, const EgViewOptions *options) {
  GString *text = g_string_new(eg_view_get_event_name(profile, options));
  if (eg_profile_has_estimated_callers(profile))
    g_string_append_printf(text, " · %s", _("Callers estimated"));
  for (guint view_filter = 0; view_filter < eg_count_view_filters(options); view_filter++) {
    g_autofree char *words = eg_describe_view_filter(profile, options, view_filter);
    if (words)
      g_string_append_printf(text, " · %s", words);
  }
  return g_string_free(text, false);
}

const char *eg_view_get_event_name(const EgProfile *profile, const EgViewOptions *options) {
  if (options->is_diff)
    return profile->metadata.diff.event_name ? profile->metadata.diff.event_name : "samples";
  return profile->events[options->event].name;
}
