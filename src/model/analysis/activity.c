#include "model/analysis/activity.h"

typedef struct {
  guint64 process_weight;
  guint64 weight;
  gint32 pid;
  guint32 thread;
} RankedThread;

static int compare_by_weight_descending(gconstpointer a, gconstpointer b) {
  const RankedThread *first = a;
  const RankedThread *second = b;
  int order = EG_COMPARE(second->process_weight, first->process_weight);
  order = order ? order : EG_COMPARE(first->pid, second->pid);
  return order ? order : EG_COMPARE(second->weight, first->weight);
}

/* The threads that have samples of the event, those of a process together. */
static GArray *rank_threads(const EgProfile *profile, guint32 event) {
  g_autofree guint64 *weights = g_new0(guint64, profile->n_threads + 1);
  for (guint32 i = 0; i < profile->samples.count; i++)
    if (profile->samples.thread[i] != EG_INVALID_INDEX && eg_sample_matches_event(profile, i, event))
      weights[profile->samples.thread[i]] += MAX(profile->samples.weight[i], 1);

  g_autoptr(GHashTable) process_weights = g_hash_table_new(NULL, NULL);
  for (guint32 i = 0; i < profile->n_threads; i++) {
    gpointer pid = GINT_TO_POINTER(profile->threads[i].pid);
    g_hash_table_insert(
        process_weights, pid,
        GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(process_weights, pid)) + weights[i]));
  }
  GArray *ranked = g_array_new(false, false, sizeof(RankedThread));
  for (guint32 i = 0; i < profile->n_threads; i++) {
    gint32 pid = profile->threads[i].pid;
    if (weights[i] > 0)
      g_array_append_vals(
          ranked,
          &(RankedThread){GPOINTER_TO_SIZE(g_hash_table_lookup(process_weights, GINT_TO_POINTER(pid))),
                          weights[i], pid, i},
          1);
  }
  g_array_sort(ranked, compare_by_weight_descending);
  return ranked;
}

static void track_free(gpointer track) {
  g_array_unref(((EgTrack *)track)->threads);
  g_free(track);
}

static EgTrack *add_track(EgActivity *self, EgTrackKind kind, const RankedThread *threads, guint n_threads) {
  EgTrack *track = g_new0(EgTrack, 1);
  track->kind = kind;
  track->threads = g_array_new(false, false, sizeof(guint32));
  for (guint i = 0; i < n_threads; i++)
    g_array_append_val(track->threads, threads[i].thread);
  g_ptr_array_add(self->tracks, track);
  return track;
}

/* For each thread, its own track and its process's; either may be NULL. */
static EgTrack **assign_tracks(EgActivity *self, const EgProfile *profile, guint32 event, guint max_tracks) {
  EgTrack **tracks = g_new0(EgTrack *, 2 * (gsize)profile->n_threads + 1);
  g_autoptr(GArray) array = rank_threads(profile, event);
  const RankedThread *ranked = (const RankedThread *)array->data;
  for (guint first = 0, end = 0; first < array->len; first = end) {
    while (end < array->len && ranked[end].pid == ranked[first].pid)
      end++;
    bool needs_own_track = end - first > 1 && end - first < array->len && self->tracks->len < max_tracks;
    EgTrack *process =
        needs_own_track ? add_track(self, EG_TRACK_PROCESS, ranked + first, end - first) : NULL;
    for (guint i = first; i < end; i++) {
      /* One process must not crowd out the others. */
      bool has_capacity = self->tracks->len < max_tracks && (!process || i - first < max_tracks / 3);
      EgTrack *own = has_capacity ? add_track(self, EG_TRACK_THREAD, ranked + i, 1) : NULL;
      if (own)
        own->is_nested = process != NULL;
      self->n_omitted_threads += !own;
      tracks[2 * (gsize)ranked[i].thread] = own;
      tracks[2 * (gsize)ranked[i].thread + 1] = process;
    }
  }
  return tracks;
}

/* A sample of time stands for the time before it, which for a long wait spans many bins. */
static void add_to_track(EgTrack *track, double end, double length, guint64 weight) {
  if (!track)
    return;
  track->weight += weight;
  double start = MAX(end - length, 0);
  if ((int)start == (int)end) {
    track->bins[(int)end] += (float)weight;
    return;
  }
  for (int bin = (int)start; bin <= (int)end; bin++)
    track->bins[bin] += (float)((double)weight * (MIN(bin + 1, end) - MAX(bin, start)) / length);
}

EgActivity eg_compute_activity(const EgProfile *profile, guint32 event, guint max_tracks) {
  EgActivity self = {profile->time_span, g_ptr_array_new_with_free_func(track_free)};
  EgTrack *all = add_track(&self, EG_TRACK_ALL, NULL, 0);
  g_autofree EgTrack **tracks = assign_tracks(&self, profile, event, max_tracks);
  const EgSamples *samples = &profile->samples;
  double bins_per_nanosecond = EG_ACTIVITY_BINS / (double)MAX(self.span.end - self.span.start, 1);
  for (guint32 i = 0; self.span.end && i < samples->count; i++) {
    if (!eg_is_valid_timestamp(samples->time[i]) || !eg_sample_matches_event(profile, i, event))
      continue;
    double end =
        MIN((double)(samples->time[i] - self.span.start) * bins_per_nanosecond, EG_ACTIVITY_BINS - 1e-6);
    double length = profile->events[event].unit == EG_UNIT_NANOSECONDS
                        ? (double)samples->weight[i] * bins_per_nanosecond
                        : 0;
    add_to_track(all, end, length, samples->weight[i]);
    for (gsize j = 0; j < 2 && samples->thread[i] != EG_INVALID_INDEX; j++)
      add_to_track(tracks[2 * (gsize)samples->thread[i] + j], end, length, samples->weight[i]);
  }
  return self;
}

void eg_activity_clear(EgActivity *self) {
  g_clear_pointer(&self->tracks, g_ptr_array_unref);
}
