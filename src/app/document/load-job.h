#pragma once

#include "app/document/profile-source.h"
#include "loader/loader.h"

/* Loads a profile on a worker thread. */

/* A loaded profile and its diagnostics. It owns both members, which are NULL if it is empty. */
typedef struct {
  EgProfile *profile;
  GArray *diagnostics; /* EgDiagnosticGroup */
} EgLoadResult;

void eg_load_result_clear(EgLoadResult *self);

/* Each callback runs on the main thread. Only `on_finished` runs after the load has been cancelled. */
typedef struct {
  /* Runs a few times a second. `fraction` is negative if the progress of `stage` is unknown. */
  void (*on_progress)(gpointer owner, const char *stage, double fraction);
  /* Runs if debug information is slow to load, never for a comparison. Takes ownership of `result`. May be
   * NULL. */
  void (*on_partial_profile)(gpointer owner, EgLoadResult result);
  /* Runs once, with the owner as its source object. */
  GAsyncReadyCallback on_finished;
} EgLoadCallbacks;

/* Starts to load `source`, which it copies. If `allows_downloads` is true, queries debuginfod whatever the
 * command line says. Holds a reference to `owner`, a GObject, until the load has ended. */
void eg_load_async(gpointer owner, const EgProfileSource *source, bool allows_downloads,
                   GCancellable *cancellable, EgLoadCallbacks callbacks);

/* Replaces the contents of `loaded` with the outcome of the load. If the load failed or was cancelled,
 * returns false, sets `error` and leaves `loaded` unchanged. */
[[nodiscard]] bool eg_load_finish(GAsyncResult *result, EgLoadResult *loaded, GError **error);
