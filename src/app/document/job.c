#include "app/document/job.h"

#include "app/document/busy.h"

typedef struct {
  gpointer owner;
  GCancellable **slot; /* may dangle once `cancellable` is cancelled, and is then only compared */
  GCancellable *cancellable;
  const EgJobClass *class;
  gpointer data;
} Job;

static GQueue running_jobs;
static GQueue waiting_jobs; /* a job slot for each export */

static void dispatch_waiting_jobs(void);

static void free_job(Job *job) {
  if (job->class->clear)
    job->class->clear(job->data);
  g_free(job->data);
  g_object_unref(job->cancellable);
  g_free(job);
}

static void run_job(GTask *task, gpointer, gpointer task_data, GCancellable *cancellable) {
  const Job *job = task_data;
  if (!g_cancellable_is_cancelled(cancellable))
    job->class->run(job->data, cancellable);
  g_task_return_boolean(task, true);
}

static void on_job_finished(GObject *, GAsyncResult *, gpointer user_data) {
  Job *job = user_data;
  g_queue_remove(&running_jobs, job);
  if (!g_cancellable_is_cancelled(job->cancellable)) {
    g_clear_object(job->slot);
    job->class->complete(job->owner, job->data);
  }
  dispatch_waiting_jobs();
  free_job(job);
}

static guint count_running_jobs(GCancellable *const *slot) {
  guint count = 0;
  for (const GList *link = running_jobs.head; link; link = link->next)
    count += ((const Job *)link->data)->slot == slot;
  return count;
}

static void start_task(Job *job) {
  g_queue_push_tail(&running_jobs, job);
  g_autoptr(GTask) task = g_task_new(NULL, job->cancellable, on_job_finished, job);
  g_task_set_task_data(task, job, NULL);
  eg_busy_track_task(task);
  g_task_run_in_thread(task, run_job);
}

/* Frees the waiting jobs that were cancelled, and starts those whose slot is below the limit. */
static void dispatch_waiting_jobs(void) {
  for (guint remaining = waiting_jobs.length; remaining > 0; remaining--) {
    Job *job = g_queue_pop_head(&waiting_jobs);
    if (g_cancellable_is_cancelled(job->cancellable))
      free_job(job);
    else if (count_running_jobs(job->slot) < EG_MAX_RUNNING_JOBS_PER_SLOT)
      start_task(job);
    else
      g_queue_push_tail(&waiting_jobs, job);
  }
}

void eg_job_start(gpointer owner, GCancellable **slot, const EgJobClass *job_class, gconstpointer data) {
  eg_job_cancel(slot);
  *slot = g_cancellable_new();
  Job *job = g_new(Job, 1);
  *job = (Job){owner, slot, g_object_ref(*slot), job_class, g_memdup2(data, job_class->data_size)};
  g_queue_push_tail(&waiting_jobs, job);
  dispatch_waiting_jobs();
}

void eg_job_cancel(GCancellable **slot) {
  g_cancellable_cancel(*slot);
  g_clear_object(slot);
}

void eg_job_free_slot(gpointer slot) {
  eg_job_cancel(slot);
  g_free(slot);
}
