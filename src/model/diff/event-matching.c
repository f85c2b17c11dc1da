#include "model/diff/event-matching.h"

#include "base/text.h"

/* The modifiers of perf-list(1). The first ones select privilege levels; the others only affect how perf
 * samples. */
#define PRIVILEGE_MODIFIERS "ukhIGH"
#define MODIFIERS PRIVILEGE_MODIFIERS "pPSDWebRX"

typedef struct {
  char *base;
  guint privileges; /* a bit for each of PRIVILEGE_MODIFIERS */
} EventName;

static void clear_event_name(EventName *name) {
  g_free(name->base);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EventName, clear_event_name)

static bool is_cpu_time(const EgEvent *event, const char *base) {
  return event->unit == EG_UNIT_NANOSECONDS &&
         g_strv_contains((const char *const[]){"cpu-clock", "task-clock", NULL}, base);
}

static EventName parse_event_name(const EgEvent *event) {
  EventName name = {g_strdup(event->name)};
  char *separator = strrchr(name.base, strchr(name.base, '/') ? '/' : ':');
  if (separator && separator[1 + strspn(separator + 1, MODIFIERS)] == '\0') {
    for (guint i = 0; i < strlen(PRIVILEGE_MODIFIERS); i++)
      name.privileges |= strchr(separator, PRIVILEGE_MODIFIERS[i]) ? 1U << i : 0;
    *separator = '\0';
  }
  /* Between slashes, these terms set the sampling; any other term may select what is counted. */
  g_auto(GStrv) terms = g_strsplit_set(name.base, "/,", -1);
  GString *base = g_string_new(NULL);
  for (char **term = terms; *term; term++)
    if (**term && !eg_text_starts_with_any(*term, (const char *const[]){"freq=", "period=", "call-graph=",
                                                                        "stack-size=", "max-stack=", NULL}))
      g_string_append_printf(base, base->len ? "/%s" : "%s", *term);
  if (is_cpu_time(event, base->str))
    g_string_assign(base, "cpu");
  g_free(name.base);
  name.base = g_string_free(base, false);
  return name;
}

/* Returns 0 for different events, and otherwise a greater number for a closer match. */
static guint score_match(const EgEvent *event, const EgEvent *other, const EventName *other_name) {
  if (g_str_equal(event->name, other->name))
    return 3;
  g_auto(EventName) name = parse_event_name(event);
  if (!g_str_equal(name.base, other_name->base))
    return 0;
  return name.privileges == other_name->privileges ? 2 : !name.privileges || !other_name->privileges;
}

guint32 eg_find_equivalent_event(const EgProfile *profile, const EgEvent *other) {
  g_auto(EventName) other_name = parse_event_name(other);
  guint32 best = EG_INVALID_INDEX;
  guint best_score = 0;
  for (guint32 i = 0; i < profile->n_events; i++) {
    guint score = profile->events[i].n_samples > 0 ? score_match(&profile->events[i], other, &other_name) : 0;
    if (score > best_score) {
      best = i;
      best_score = score;
    }
  }
  return best;
}
