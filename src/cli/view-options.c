#include "cli/view-options.h"

#include "base/error.h"
#include "base/options.h"
#include "model/view/transform.h"

#include <glib/gi18n.h>
#include <stdio.h>

static EgViewOptions parsed_view;
static EgQuery query;
static gboolean is_inverted;
static gboolean is_normalized;
static gboolean is_regex;
static char *event_name;
static char *time_range;
static char **threads;

bool eg_parse_option_choice(const char *option, const char *value, const char *const *choices, guint *index,
                            GError **error) {
  for (guint i = 0; choices[i]; i++) {
    if (g_str_equal(value, choices[i])) {
      *index = i;
      return true;
    }
  }
  g_autofree char *list = g_strjoinv(", ", (char **)choices);
  return eg_set_error(error, EG_ERROR_USAGE, _("%s takes one of %s; not “%s”."), option, list, value);
}

/* For an option callback. `index` points to a guint, never to an enum, whose size may differ. */
#define PARSE_CHOICE(index, ...)                                                                             \
  eg_parse_option_choice(option, value, (const char *const[]){__VA_ARGS__, NULL}, (index), error)

static gboolean set_weight(const char *option, const char *value, gpointer, GError **error) {
  guint index = 0;
  bool is_valid = PARSE_CHOICE(&index, "period", "samples");
  parsed_view.weigh_by_samples = index == 1;
  return is_valid;
}

static gboolean set_grouping(const char *option, const char *value, gpointer, GError **error) {
  guint index = 0;
  bool is_valid = PARSE_CHOICE(&index, "function", "line");
  parsed_view.grouping = index;
  return is_valid;
}

static gboolean set_recursion(const char *option, const char *value, gpointer, GError **error) {
  guint index = 0;
  bool is_valid = PARSE_CHOICE(&index, "keep", "repeats", "all");
  parsed_view.recursion = index;
  return is_valid;
}

static gboolean set_inline_mode(const char *option, const char *, gpointer, GError **) {
  parsed_view.inlined = g_str_equal(option, "--no-inlined") ? EG_INLINED_NONE : EG_INLINED_FOLDED;
  return true;
}

static gboolean set_search_field(const char *option, const char *value, gpointer, GError **error) {
  guint index = 0;
  bool is_valid = PARSE_CHOICE(&index, "all", "name", "file", "module");
  query.field = index;
  return is_valid;
}

static gboolean add_transform(const char *option, const char *name, gpointer, GError **error) {
  const char *value = option;
  guint kind = 0;
  if (!PARSE_CHOICE(&kind, "--focus", "--hide", "--hide-module", "--drop", "--drop-module"))
    return false;
  eg_view_options_add_transform(&parsed_view, &(EgTransform){.kind = kind, .name = (char *)name});
  return true;
}

/* Values are parsed as file names, which GLib does not convert, so they are accepted in any locale. */
#define TRANSFORM_OPTION(name, help, argument)                                                               \
  {name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, add_transform, help, argument}

const GOptionEntry eg_view_option_entries[] = {
    {"event", 'e', 0, G_OPTION_ARG_FILENAME, &event_name,
     N_("The event to show; the first with samples unless given"), N_("NAME")},
    {"weight", 0, 0, G_OPTION_ARG_CALLBACK, set_weight, N_("Weigh samples by their period, or count them"),
     "period|samples"},
    {"time", 0, 0, G_OPTION_ARG_STRING, &time_range,
     N_("Only samples in these seconds since the first; either may be left out"), N_("FROM,UNTIL")},
    {"thread", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &threads,
     N_("Only samples of this thread; may be repeated"), N_("TID|NAME")},
    TRANSFORM_OPTION("focus", N_("Only this function, all its copies merged, and what it calls"),
                     N_("FUNCTION")),
    TRANSFORM_OPTION("hide", N_("Give this function’s weight and callees to its caller"), N_("FUNCTION")),
    TRANSFORM_OPTION("hide-module", N_("The same for all functions of a module"), N_("MODULE")),
    TRANSFORM_OPTION("drop", N_("Leave out the samples that contain this function"), N_("FUNCTION")),
    TRANSFORM_OPTION("drop-module", N_("Leave out the samples that contain this module"), N_("MODULE")),
    {"fold-wrappers", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, set_inline_mode,
     N_("Fold each tower of inlined standard-library functions into its first"), NULL},
    {"no-inlined", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, set_inline_mode,
     N_("Give inlined functions’ weight to the real function"), NULL},
    {"recursion", 0, 0, G_OPTION_ARG_CALLBACK, set_recursion,
     N_("Fold exact repeats and cycles, or all recursion"), "keep|repeats|all"},
    EG_SWITCH_OPTION("bottom-up", &is_inverted, N_("Start each stack at its leaf")),
    {"group", 0, 0, G_OPTION_ARG_CALLBACK, set_grouping,
     N_("Give a bar to each function, or to each of its lines"), "function|line"},
    EG_SWITCH_OPTION("normalise", &is_normalized, N_("Compare shares rather than weights")),
    {"search", 0, 0, G_OPTION_ARG_FILENAME, &query.text,
     N_("List only matching functions, or light them up in a picture"), N_("TEXT")},
    EG_SWITCH_OPTION("regex", &is_regex, N_("Take the search as a regular expression")),
    {"search-in", 0, 0, G_OPTION_ARG_CALLBACK, set_search_field, N_("Where to search"),
     "all|name|file|module"},
    G_OPTION_ENTRY_NULL,
};

const char *eg_get_event_option(void) {
  return event_name;
}

const EgQuery *eg_get_query_option(void) {
  query.is_regex = is_regex;
  return query.text ? &query : NULL;
}

/* Returns the names of the events with samples, except `selected_event` and the events merged into it. */
static char *format_event_list(const EgProfile *profile, guint32 selected_event) {
  GString *list = g_string_new(NULL);
  for (guint32 i = 0; i < profile->n_events; i++)
    if (profile->events[i].n_samples > 0 &&
        (selected_event == EG_INVALID_INDEX ||
         (i != selected_event && profile->events[i].merged_into != selected_event)))
      g_string_append_printf(list, "%s%s", list->len ? ", " : "", profile->events[i].name);
  return g_string_free(list, false);
}

static bool select_event(const EgProfile *profile, EgViewOptions *view, GError **error) {
  view->event =
      event_name ? eg_profile_find_event(profile, event_name) : eg_profile_get_default_event(profile);
  g_autofree char *other_events = format_event_list(profile, view->event);
  if (view->event == EG_INVALID_INDEX)
    return eg_set_error(error, EG_ERROR_USAGE, _("The profile has no event “%s”. It has: %s."), event_name,
                        other_events);
  if (!event_name && *other_events)
    fprintf(stderr, _("emberglass-cli: Showing %s. --event chooses another: %s.\n"),
            profile->events[view->event].name, other_events);
  return true;
}

static bool parse_seconds(const char *text, guint64 start, guint64 *time) {
  char *end;
  double seconds = g_ascii_strtod(text, &end);
  if (*text)
    *time = start + (guint64)(CLAMP(seconds, 0, 1e9) * 1e9 + 0.5);
  return !*end && seconds >= 0;
}

static bool select_time_range(const EgProfile *profile, EgViewOptions *view, GError **error) {
  g_auto(GStrv) bounds = g_strsplit(time_range, ",", -1);
  guint64 start = view->from = profile->time_span.start;
  view->until = G_MAXUINT64;
  if (!profile->time_span.end)
    return eg_set_error(error, EG_ERROR_USAGE, _("--time needs one recording with times."));
  if (g_strv_length(bounds) != 2 || !parse_seconds(bounds[0], start, &view->from) ||
      !parse_seconds(bounds[1], start, &view->until) || view->until <= view->from)
    return eg_set_error(error, EG_ERROR_USAGE,
                        _("--time takes two rising numbers of seconds, such as 1.5,2."));
  return true;
}

static bool select_threads(const EgProfile *profile, EgViewOptions *view, GError **error) {
  g_autoptr(GArray) selected = g_array_new(false, false, sizeof(guint32));
  for (char **requested = threads; *requested; requested++) {
    guint previous_count = selected->len;
    for (guint32 i = 0; i < profile->n_threads; i++) {
      g_autofree char *tid = g_strdup_printf("%d", profile->threads[i].tid);
      if (g_str_equal(*requested, tid) || g_str_equal(*requested, profile->threads[i].name))
        g_array_append_val(selected, i);
    }
    if (selected->len == previous_count)
      return eg_set_error(error, EG_ERROR_USAGE,
                          _("The profile has no thread “%s”; “emberglass-cli info” lists them."), *requested);
  }
  eg_view_options_set_threads(view, g_steal_pointer(&selected));
  return true;
}

bool eg_build_view_options(const EgProfile *profile, bool is_diff, EgViewOptions *view, GError **error) {
  *view = eg_view_options_copy(&parsed_view);
  view->is_inverted = is_inverted;
  view->is_normalized = is_normalized;
  view->is_diff = is_diff;
  view->event = EG_EVENT_AFTER;
  for (guint i = 0; i < eg_view_options_count_transforms(view); i++) {
    const EgTransform *transform = &g_array_index(view->transforms, EgTransform, i);
    g_autofree guint8 *frames = eg_transform_select_frames(profile, transform);
    if (!frames)
      return eg_set_error(error, EG_ERROR_USAGE,
                          eg_transform_targets_module(transform->kind)
                              ? _("The profile has no module “%s”.")
                              : _("The profile has no function “%s”."),
                          transform->name);
  }
  if (is_diff && (time_range || threads))
    return eg_set_error(error, EG_ERROR_USAGE, _("A comparison has no times or threads to choose from."));
  return (is_diff || select_event(profile, view, error)) &&
         (!time_range || select_time_range(profile, view, error)) &&
         (!threads || select_threads(profile, view, error));
}
