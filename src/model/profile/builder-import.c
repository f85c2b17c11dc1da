#include "model/profile/builder-import.h"

#include "model/profile/builder-private.h"

/* Imports all but the stacks and samples. Returns the builder's index of the first location; the others
 * follow in order. */
static guint32 import_code(EgBuilder *self, const EgProfile *source, const EgImportOptions *options) {
  g_autofree guint32 *diagnostics = g_new(guint32, source->n_diagnostics);
  for (guint32 i = 0; i < source->n_diagnostics; i++) {
    EgDiagnostic diagnostic = source->diagnostics[i];
    diagnostic.side = options->side;
    diagnostics[i] = eg_builder_add_diagnostic(self, &diagnostic);
  }
  g_autofree guint32 *modules = g_new(guint32, source->n_modules);
  for (guint32 i = 0; i < source->n_modules; i++)
    modules[i] = eg_builder_intern_module(self, &source->modules[i]);

  guint32 first_location = self->profile->n_locations;
  g_autoptr(GArray) frames = g_array_new(false, false, sizeof(EgFrame));
  for (guint32 i = 0; i < source->n_locations; i++) {
    const EgLocation *location = &source->locations[i];
    g_array_set_size(frames, 0);
    for (guint32 j = 0; j < location->n_frames; j++) {
      EgFrame frame = source->frames[source->location_frames[location->first + j]];
      const EgFunction *function = eg_frame_get_function(source, &frame);
      frame.function = options->function_map
                           ? options->function_map[frame.function]
                           : eg_builder_intern_function(self, function, function->file, function->line);
      if (frame.module != EG_INVALID_INDEX)
        frame.module = modules[frame.module];
      if (frame.diagnostic != EG_INVALID_INDEX)
        frame.diagnostic = diagnostics[frame.diagnostic];
      g_array_append_val(frames, frame);
    }
    guint32 copy = eg_builder_add_location(self);
    eg_builder_set_frames(self, copy, (EgFrame *)frames->data, frames->len);
    eg_builder_set_location_address(self, copy, location->address);
  }
  return first_location;
}

void eg_builder_import_profile(EgBuilder *self, const EgProfile *source, const EgImportOptions *options) {
  guint32 first_location = import_code(self, source, options);
  g_autofree guint32 *stacks = g_new0(guint32, source->n_stacks);
  for (guint32 i = 1; i < source->n_stacks; i++) {
    guint32 parent = stacks[source->stacks[i].parent];
    if (options->inserted_locations && options->inserted_locations[i] != EG_INVALID_INDEX)
      parent = eg_builder_extend_stack(self, parent, options->inserted_locations[i]);
    stacks[i] = eg_builder_extend_stack(self, parent, first_location + source->stacks[i].location);
  }
  const EgSamples *samples = &source->samples;
  for (guint32 row = 0; row < samples->count; row++) {
    EgSample sample = {samples->time[row],          samples->weight[row],
                       stacks[samples->stack[row]], samples->thread[row],
                       samples->event[row],         eg_samples_get_row_sample_count(samples, row) - 1};
    if (options->map_sample(source, row, &sample, options->data))
      eg_builder_add_sample(self, &sample);
  }
  eg_builder_add_recorded_count(self, source->metadata.n_recorded);
}

EgBuilder *eg_builder_new_partial(const EgBuilder *full_builder) {
  EgProfile *full = full_builder->profile;
  EgBuilder *self = eg_builder_new(NULL);
  import_code(self, full, &(EgImportOptions){0});

  /* The strings of the metadata, events and threads stay those of `full`. */
  EgProfile *partial = self->profile;
  partial->sample_owner = eg_profile_ref(full);
  partial->metadata = full->metadata;
  for (guint32 i = 0; i < full->n_events; i++)
    EG_APPEND(self, partial, events, full->events[i]);
  for (guint32 i = 0; i < full->n_threads; i++)
    EG_APPEND(self, partial, threads, full->threads[i]);
  g_free(EG_MUTABLE(partial->stacks));
  partial->stacks = full->stacks;
  partial->n_stacks = full->n_stacks;
  partial->samples = full->samples;
  return self;
}

EgProfile *eg_profile_new_overlay(EgProfile *base, const guint32 *entries, guint32 n_entries) {
  guint32 n_frames = base->n_frames + n_entries;
  guint32 *location_frames = g_memdup2(base->location_frames, base->n_location_frames * sizeof(guint32));
  EgFrame *frames = g_new(EgFrame, n_frames);
  EgFrameRank *ranks = g_new(EgFrameRank, n_frames);
  for (guint32 i = 0; i < n_frames; i++) {
    guint32 original = i < base->n_frames ? i : base->location_frames[entries[i - base->n_frames]];
    frames[i] = base->frames[original];
    ranks[i] = base->frame_ranks[original];
  }
  for (guint32 i = 0; i < n_entries; i++)
    location_frames[entries[i]] = base->n_frames + i;

  EgProfile *overlay = g_atomic_rc_box_dup(sizeof *base, base);
  overlay->overlay_base = eg_profile_ref(base);
  overlay->location_frames = location_frames;
  overlay->frames = frames;
  overlay->frame_ranks = ranks;
  overlay->n_frames = n_frames;
  return overlay;
}
