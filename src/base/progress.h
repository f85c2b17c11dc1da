#pragma once

#include <gio/gio.h>

/* The progress callbacks and cancellable of a long operation. Any member may be NULL. */
typedef struct {
  GCancellable *cancellable;
  /* Called from any thread. `fraction` is negative when unknown. */
  void (*report)(const char *stage, double fraction, gpointer data);
  gpointer data;
  /* Takes ownership of a reference to a partial EgProfile while loading continues. Called from any thread. */
  void (*on_partial_profile)(gpointer partial_profile, gpointer data);
} EgProgress;

/* Calls the `report` callback of `progress`, if any, with the translated `stage` and `fraction`. */
static inline void eg_progress_report(const EgProgress *progress, const char *stage, double fraction) {
  if (progress->report)
    progress->report(stage, fraction, progress->data);
}
