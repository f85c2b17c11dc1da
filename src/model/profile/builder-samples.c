/* The builder's events, threads, stacks and samples. */

#include "model/profile/builder-private.h"

#include "base/limits.h"

#include <stdckdint.h>

guint32 eg_builder_add_event(EgBuilder *self, const char *name, EgUnit unit) {
  EG_APPEND(self, self->profile, events,
            ((EgEvent){.name = eg_builder_intern_string(self, name),
                       .unit = unit,
                       .merged_into = EG_INVALID_INDEX}));
  return self->profile->n_events - 1;
}

static EgEvent *get_event(EgBuilder *self, guint32 event) {
  return &EG_MUTABLE(self->profile->events)[event];
}

void eg_builder_set_event_type(EgBuilder *self, guint32 event, const char *name, EgUnit unit) {
  get_event(self, event)->name = eg_builder_intern_string(self, name);
  get_event(self, event)->unit = unit;
}

void eg_builder_mark_event_uncounted(EgBuilder *self, guint32 event) {
  get_event(self, event)->is_uncounted = true;
}

void eg_builder_merge_event(EgBuilder *self, guint32 event, guint32 merged_event) {
  get_event(self, event)->merged_into = merged_event;
  get_event(self, merged_event)->is_merged = true;
}

guint32 eg_builder_add_thread(EgBuilder *self, gint32 pid, gint32 tid, const char *name) {
  EG_APPEND(self, self->profile, threads, ((EgThread){pid, tid, eg_builder_intern_string(self, name)}));
  return self->profile->n_threads - 1;
}

void eg_builder_set_thread_name(EgBuilder *self, guint32 thread, const char *name) {
  if (self->profile->threads[thread].name != name)
    EG_MUTABLE(self->profile->threads)[thread].name = eg_builder_intern_string(self, name);
}

void eg_builder_set_thread_sample_count(EgBuilder *self, guint32 thread, guint64 sample_count) {
  EG_MUTABLE(self->profile->threads)[thread].n_samples = sample_count;
}

guint32 eg_builder_extend_stack(EgBuilder *self, guint32 stack, guint32 location) {
  guint32 child = eg_child_index_intern(&self->stack_ids, stack, location, self->profile->n_stacks);
  if (child == self->profile->n_stacks)
    EG_APPEND(self, self->profile, stacks, ((EgStack){stack, location}));
  return child;
}

guint32 eg_builder_intern_stack(EgBuilder *self, const guint32 *locations, guint32 depth) {
  EgProfile *profile = self->profile;
  if (G_UNLIKELY(profile->n_stacks > EG_MAX_STACK_NODES && !self->error))
    eg_check_stack_node_limit(profile->n_stacks, &self->error);
  if (self->error)
    return 0;

  EG_RESERVE(self->previous_stack, self->previous_capacity, depth);
  guint32 stack = 0;
  guint32 i = 0;
  for (guint32 shared = MIN(depth, self->previous_depth);
       i < shared && profile->stacks[self->previous_stack[i]].location == locations[i]; i++)
    stack = self->previous_stack[i];
  for (; i < depth; i++)
    stack = self->previous_stack[i] = eg_builder_extend_stack(self, stack, locations[i]);
  self->previous_depth = depth;
  return stack;
}

static void add_to_event_totals(EgBuilder *self, EgEvent *event, guint64 n_samples, guint64 weight) {
  event->n_samples += n_samples;
  if (ckd_add(&event->total, event->total, weight) && !self->error)
    eg_set_weight_overflow_error(&self->error);
}

void eg_builder_sum_merged_events(EgBuilder *self) {
  for (guint32 i = 0; i < self->profile->n_events; i++) {
    const EgEvent *part = get_event(self, i);
    if (part->merged_into != EG_INVALID_INDEX)
      add_to_event_totals(self, get_event(self, part->merged_into), part->n_samples, part->total);
  }
}

/* Views count samples in 32 bits. An event that would exceed that becomes uncounted, and keeps its weights.
 */
static void set_repeats(EgBuilder *self, guint32 row, guint32 repeats) {
  EgSamples *samples = &self->profile->samples;
  EgEvent *event = get_event(self, samples->event[row]);
  if (!samples->repeats)
    samples->repeats = g_new0(guint32, self->capacity.samples);
  event->is_uncounted |= event->n_samples + repeats > G_MAXINT32 - EG_MAX_SAMPLES;
  EG_MUTABLE(samples->repeats)[row] = event->is_uncounted ? 0 : repeats;
}

void eg_builder_add_sample(EgBuilder *self, const EgSample *sample) {
  EgProfile *profile = self->profile;
  EgSamples *samples = &profile->samples;
  if (G_UNLIKELY(samples->count == EG_MAX_SAMPLES && !self->error))
    eg_check_sample_limit((guint64)samples->count + 1, &self->error);
  if (self->error)
    return;

  if (samples->count == self->capacity.samples) {
    EG_RESERVE(samples->time, self->capacity.samples, (gsize)samples->count + 1);
    samples->weight = g_realloc_n(EG_MUTABLE(samples->weight), self->capacity.samples, sizeof(guint64));
    samples->stack = g_realloc_n(EG_MUTABLE(samples->stack), self->capacity.samples, sizeof(guint32));
    samples->thread = g_realloc_n(EG_MUTABLE(samples->thread), self->capacity.samples, sizeof(guint32));
    samples->event = g_realloc_n(EG_MUTABLE(samples->event), self->capacity.samples, sizeof(guint16));
    if (samples->repeats)
      samples->repeats = g_realloc_n(EG_MUTABLE(samples->repeats), self->capacity.samples, sizeof(guint32));
  }
  guint32 i = samples->count++;
  EG_MUTABLE(samples->time)[i] = sample->time;
  EG_MUTABLE(samples->weight)[i] = sample->weight;
  EG_MUTABLE(samples->stack)[i] = sample->stack;
  EG_MUTABLE(samples->thread)[i] = sample->thread;
  EG_MUTABLE(samples->event)[i] = (guint16)sample->event;
  if (G_UNLIKELY(sample->repeats || samples->repeats))
    set_repeats(self, i, sample->repeats);

  add_to_event_totals(self, get_event(self, sample->event), eg_samples_get_row_sample_count(samples, i),
                      sample->weight);
  if (sample->thread != EG_INVALID_INDEX)
    EG_MUTABLE(profile->threads)[sample->thread].n_samples += eg_samples_get_row_sample_count(samples, i);
}

void eg_builder_set_decimals(EgBuilder *self, guint32 event, guint decimals) {
  EgEvent *scaled = get_event(self, event);
  EgSamples *samples = &self->profile->samples;
  scaled->total = 0;
  for (guint32 i = 0; i < samples->count; i++) {
    guint64 *weight = &EG_MUTABLE(samples->weight)[i];
    if (samples->event[i] != event)
      continue;
    *weight = decimals > scaled->decimals ? *weight * 10 : *weight / 10 + (*weight % 10 >= 5);
    scaled->total += *weight;
  }
  scaled->decimals = decimals;
}
