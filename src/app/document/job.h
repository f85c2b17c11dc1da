#pragma once

#include <gio/gio.h>

/* Background jobs, for work that can outlast a frame. Call these functions on the main thread.
 *
 * A slot is a `GCancellable *` member of the job's owner. It is non-NULL while a job is pending, which is
 * from eg_job_start() until that job completes or is cancelled. A new job cancels the slot's pending job. A
 * cancelled job never starts and never completes; if it is running, it should return early. */

/* The limit on the running jobs of one slot, including cancelled ones. With two, a job does not wait for its
 * predecessor to notice the cancellation, and a burst of requests still occupies only two threads. */
constexpr guint EG_MAX_RUNNING_JOBS_PER_SLOT = 2;

typedef struct {
  /* Runs on a worker thread, and must not access the owner. Once `cancellable` is cancelled, it may return
   * with incomplete results in `data`. */
  void (*run)(gpointer data, GCancellable *cancellable);
  /* Runs on the main thread after `run`, unless the job was cancelled. It may steal results from `data`. */
  void (*complete)(gpointer owner, gpointer data);
  /* Frees the members of `data` on the main thread, whether or not the job ran. May be NULL. */
  GDestroyNotify clear;
  gsize data_size;
} EgJobClass;

/* Cancels the pending job of `slot` and starts a new one, as soon as the slot is below its limit. Copies the
 * struct `data`, and takes ownership of its members. `job_class` must be static. Takes no reference to
 * `owner`, which must call eg_job_cancel() on `slot` before it is freed. */
void eg_job_start(gpointer owner, GCancellable **slot, const EgJobClass *job_class, gconstpointer data);

/* Cancels the pending job of `slot`, if there is one, and sets `*slot` to NULL. Does not wait for the job. */
void eg_job_cancel(GCancellable **slot);

/* Cancels the pending job of the heap-allocated `slot` (a `GCancellable **`), and frees `slot`. */
void eg_job_free_slot(gpointer slot);
