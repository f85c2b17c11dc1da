#include "model/view/view-options.h"

EgViewOptions eg_view_options_copy(const EgViewOptions *self) {
  EgViewOptions copy = *self;
  copy.threads = self->threads ? g_array_ref(self->threads) : NULL;
  copy.transforms = self->transforms ? g_array_ref(self->transforms) : NULL;
  return copy;
}

void eg_view_options_clear(EgViewOptions *self) {
  g_clear_pointer(&self->threads, g_array_unref);
  g_clear_pointer(&self->transforms, g_array_unref);
}

guint eg_view_options_count_transforms(const EgViewOptions *self) {
  return self->transforms ? self->transforms->len : 0;
}

static void transform_clear(gpointer transform) {
  g_free(((EgTransform *)transform)->name);
  g_free(((EgTransform *)transform)->file);
}

static void append_copy(GArray *transforms, const EgTransform *transform) {
  EgTransform copy = {transform->kind, g_strdup(transform->name), g_strdup(transform->file), transform->line};
  g_array_append_val(transforms, copy);
}

static void unshare_transforms(EgViewOptions *self) {
  g_autoptr(GArray) shared = self->transforms;
  self->transforms = g_array_new(false, false, sizeof(EgTransform));
  g_array_set_clear_func(self->transforms, transform_clear);
  for (guint i = 0; shared && i < shared->len; i++)
    append_copy(self->transforms, &g_array_index(shared, EgTransform, i));
}

void eg_view_options_add_transform(EgViewOptions *self, const EgTransform *transform) {
  unshare_transforms(self);
  append_copy(self->transforms, transform);
}

void eg_view_options_remove_transform(EgViewOptions *self, guint index) {
  unshare_transforms(self);
  if (index < self->transforms->len)
    g_array_remove_index(self->transforms, index);
}

bool eg_view_options_has_thread(const EgViewOptions *self, guint32 thread) {
  for (guint i = 0; self->threads && i < self->threads->len; i++)
    if (g_array_index(self->threads, guint32, i) == thread)
      return true;
  return false;
}

void eg_view_options_set_threads(EgViewOptions *self, GArray *threads) {
  g_clear_pointer(&self->threads, g_array_unref);
  self->threads = threads;
  if (threads && threads->len == 0)
    g_clear_pointer(&self->threads, g_array_unref);
}

static bool is_same_recording(const EgProfile *a, const EgProfile *b) {
  return a->n_threads == b->n_threads && a->samples.count == b->samples.count && a->samples.count > 0 &&
         a->samples.time[0] == b->samples.time[0];
}

EgViewOptions eg_view_options_remap(const EgViewOptions *self, const EgProfile *old,
                                    const EgProfile *profile) {
  EgViewOptions options = eg_view_options_copy(self);
  guint32 same = old ? eg_profile_find_event(profile, old->events[self->event].name) : EG_INVALID_INDEX;
  options.event = same != EG_INVALID_INDEX && profile->events[same].n_samples
                      ? same
                      : eg_profile_get_default_event(profile);
  options.is_diff = eg_profile_is_diff(profile) && (self->is_diff || !old || !eg_profile_is_diff(old));
  if (!old || !is_same_recording(old, profile)) {
    options.from = options.until = 0;
    eg_view_options_set_threads(&options, NULL);
  }
  return options;
}
