#include "app/document/job.h"
#include "support.h"

constexpr guint BURST_LENGTH = 50;

typedef struct {
  GCancellable *slot;
  GAsyncQueue *started;  /* a job pushes its GCancellable when it starts */
  GAsyncQueue *releases; /* a job returns when it has popped an item */
  guint completed_count;
  guint last_completed_index;
  guint cleared_count;
} Fixture;

typedef struct {
  Fixture *fixture;
  guint index;
} Job;

static void run_job(gpointer data, GCancellable *cancellable) {
  const Job *job = data;
  g_async_queue_push(job->fixture->started, g_object_ref(cancellable));
  g_async_queue_pop(job->fixture->releases);
}

static void complete_job(gpointer owner, gpointer data) {
  Fixture *fixture = owner;
  fixture->completed_count++;
  fixture->last_completed_index = ((const Job *)data)->index;
}

static void clear_job(gpointer data) {
  ((Job *)data)->fixture->cleared_count++;
}

static void start_job(Fixture *fixture, guint index) {
  static const EgJobClass job_class = {run_job, complete_job, clear_job, sizeof(Job)};
  eg_job_start(fixture, &fixture->slot, &job_class, &(Job){fixture, index});
}

/* Starts as many blocked jobs as the slot may run, then a burst of others. Returns the number of jobs. */
static guint start_burst(Fixture *fixture) {
  g_autoptr(GPtrArray) running = g_ptr_array_new_with_free_func(g_object_unref);
  for (guint i = 0; i < BURST_LENGTH; i++) {
    start_job(fixture, i);
    if (i < EG_MAX_RUNNING_JOBS_PER_SLOT)
      g_ptr_array_add(running, g_async_queue_pop(fixture->started));
  }
  for (guint i = 0; i < running->len; i++)
    g_assert_true(g_cancellable_is_cancelled(running->pdata[i]));
  return BURST_LENGTH;
}

static void release_all_jobs(Fixture *fixture, guint job_count) {
  for (guint i = 0; i < job_count; i++)
    g_async_queue_push(fixture->releases, fixture);
  while (fixture->cleared_count < job_count)
    g_main_context_iteration(NULL, true);
}

static void set_up(Fixture *fixture, gconstpointer) {
  *fixture = (Fixture){.started = g_async_queue_new_full(g_object_unref), .releases = g_async_queue_new()};
}

static void tear_down(Fixture *fixture, gconstpointer) {
  g_assert_null(fixture->slot);
  g_async_queue_unref(fixture->started);
  g_async_queue_unref(fixture->releases);
}

static void test_a_burst_runs_only_its_last_job(Fixture *fixture, gconstpointer) {
  guint job_count = start_burst(fixture);
  g_assert_cmpuint(fixture->cleared_count, ==, job_count - EG_MAX_RUNNING_JOBS_PER_SLOT - 1);
  release_all_jobs(fixture, job_count);
  g_assert_cmpint(g_async_queue_length(fixture->started), ==, 1);
  g_assert_cmpuint(fixture->completed_count, ==, 1);
  g_assert_cmpuint(fixture->last_completed_index, ==, job_count - 1);
}

static void test_a_cancelled_waiting_job_never_runs(Fixture *fixture, gconstpointer) {
  guint job_count = start_burst(fixture);
  eg_job_cancel(&fixture->slot);
  release_all_jobs(fixture, job_count);
  g_assert_cmpint(g_async_queue_length(fixture->started), ==, 0);
  g_assert_cmpuint(fixture->completed_count, ==, 0);
}

void add_tests(void) {
  g_test_add("/job/burst", Fixture, NULL, set_up, test_a_burst_runs_only_its_last_job, tear_down);
  g_test_add("/job/cancel", Fixture, NULL, set_up, test_a_cancelled_waiting_job_never_runs, tear_down);
}
