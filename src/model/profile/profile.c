#include "model/profile/profile.h"

EgProfile *eg_profile_ref(EgProfile *self) {
  return g_atomic_rc_box_acquire(self);
}

static void profile_clear(gpointer data) {
  EgProfile *self = data;
  if (self->overlay_base) {
    g_free((void *)self->location_frames);
    g_free((void *)self->frames);
    g_free((void *)self->frame_ranks);
    eg_profile_unref(self->overlay_base);
    return;
  }
  if (self->sample_owner) {
    self->samples = (EgSamples){0};
    self->stacks = NULL;
    eg_profile_unref(self->sample_owner);
  }
  const EgSamples *samples = &self->samples;
  const EgSideTables *tables = &self->side_tables;
  const void *arrays[] = {samples->time,         samples->weight,     samples->stack,
                          samples->thread,       samples->event,      samples->repeats,
                          self->stacks,          self->locations,     self->location_frames,
                          self->frames,          self->frame_ranks,   self->functions,
                          self->events,          self->threads,       self->modules,
                          self->diagnostics,     tables->call_counts, tables->reported_inclusive_counts,
                          tables->call_site_info};
  for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_free((void *)arrays[i]);
  if (self->call_index)
    self->free_call_index(self->call_index);
  eg_interner_free(self->strings);
}

void eg_profile_unref(EgProfile *self) {
  g_atomic_rc_box_release_full(self, profile_clear);
}

/* Switches are recorded for the waits that they time, not to be counted. */
static bool is_off_cpu_trigger(const EgProfile *self, const EgEvent *event) {
  return (g_str_has_prefix(event->name, "sched:sched_switch") ||
          g_str_has_prefix(event->name, "context-switches")) &&
         eg_profile_find_event(self, "off-cpu") != EG_INVALID_INDEX;
}

guint32 eg_profile_get_default_event(const EgProfile *self) {
  guint32 fallback = 0;
  for (guint32 i = 0; i < self->n_events; i++) {
    const EgEvent *event = &self->events[i];
    if (event->n_samples > 0 && !is_off_cpu_trigger(self, event))
      return event->merged_into == EG_INVALID_INDEX ? i : event->merged_into;
    fallback = event->n_samples > 0 ? i : fallback;
  }
  return fallback;
}

guint32 eg_profile_find_event(const EgProfile *self, const char *name) {
  guint32 found = EG_INVALID_INDEX;
  gsize length = strlen(name);
  for (guint32 i = 0; i < self->n_events; i++) {
    const char *candidate = self->events[i].name;
    if (g_str_equal(candidate, name))
      return i;
    if (found == EG_INVALID_INDEX && g_str_has_prefix(candidate, name) && strchr(":/", candidate[length]))
      found = i;
  }
  return found;
}

bool eg_module_is_same_build(const EgModule *first, const EgModule *second) {
  if (first->build_hash && second->build_hash)
    return first->build_hash == second->build_hash;
  return first->build_id && g_strcmp0(first->build_id, second->build_id) == 0;
}

const EgCallSiteInfo *eg_profile_get_call_site_info(const EgProfile *self, guint32 location) {
  static const EgCallSiteInfo unknown;
  return location < self->side_tables.n_call_site_info ? &self->side_tables.call_site_info[location]
                                                       : &unknown;
}
