#pragma once

#include "model/profile/profile.h"

/* Sample weight over time, for each process and thread. */

constexpr int EG_ACTIVITY_BINS = 1024;

typedef enum : uint8_t { EG_TRACK_ALL, EG_TRACK_PROCESS, EG_TRACK_THREAD } EgTrackKind;

typedef struct {
  EgTrackKind kind;
  GArray *threads; /* guint32 thread indices, by descending weight; empty for EG_TRACK_ALL */
  bool is_nested;  /* a thread whose process has a track too */
  guint64 weight;
  float bins[EG_ACTIVITY_BINS]; /* the weight in each equal part of the time span */
} EgTrack;

typedef struct {
  EgTimeSpan span;
  GPtrArray
      *tracks; /* EgTrack: all threads, then the processes by descending weight, each before its threads */
  guint n_omitted_threads;
} EgActivity;

/* Returns at most `max_tracks` tracks for the samples of `event`. The caller clears the result. */
EgActivity eg_compute_activity(const EgProfile *profile, guint32 event, guint max_tracks);
void eg_activity_clear(EgActivity *self);
