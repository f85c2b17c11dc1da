#include "base/tasks.h"

#include <pthread.h>

/* ThreadSanitizer cannot see GLib's mutexes and reference counts, so these use pthreads and atomics. */
struct EgTask {
  EgTaskFunc function;
  gpointer data;
  pthread_mutex_t mutex;
  gint ref_count;
  bool has_run;
};

static gpointer count_threads(gpointer) {
  const char *requested_count = g_getenv("EMBERGLASS_THREADS");
  guint64 count = requested_count ? g_ascii_strtoull(requested_count, NULL, 10) : g_get_num_processors();
  return GUINT_TO_POINTER(CLAMP(count, 1, 16));
}

guint eg_get_thread_count(void) {
  static GOnce once = G_ONCE_INIT;
  return GPOINTER_TO_UINT(g_once(&once, count_threads, NULL));
}

static void run_once_and_release(EgTask *task) {
  pthread_mutex_lock(&task->mutex);
  if (!task->has_run)
    task->function(task->data);
  task->has_run = true;
  pthread_mutex_unlock(&task->mutex);
  if (g_atomic_int_dec_and_test(&task->ref_count))
    g_free(task);
}

static void run_on_worker(gpointer task, gpointer) {
  (void)g_atomic_int_get(&((EgTask *)task)->ref_count); /* Synchronizes with the store in eg_task_start(). */
  run_once_and_release(task);
}

static gpointer create_pool(gpointer) {
  int n_threads = (int)eg_get_thread_count();
  return n_threads > 1 ? g_thread_pool_new(run_on_worker, NULL, n_threads, false, NULL) : NULL;
}

EgTask *eg_task_start(EgTaskFunc function, gpointer data) {
  static GOnce once = G_ONCE_INIT;
  GThreadPool *pool = g_once(&once, create_pool, NULL);
  EgTask *task = g_new(EgTask, 1);
  *task = (EgTask){function, data, PTHREAD_MUTEX_INITIALIZER};
  g_atomic_int_set(&task->ref_count, pool ? 2 : 1);
  if (pool)
    g_thread_pool_push(pool, task, NULL);
  return task;
}

void eg_task_join(EgTask *task) {
  run_once_and_release(task);
}

typedef struct {
  EgTaskFunc function;
  char *items;
  gsize n_items;
  gsize item_size;
  gsize next_index;
} Batch;

static void drain_batch(gpointer data) {
  Batch *batch = data;
  for (gsize i; (i = (gsize)g_atomic_pointer_add(&batch->next_index, 1)) < batch->n_items;)
    batch->function(batch->items + i * batch->item_size);
}

void eg_parallel_for(EgTaskFunc function, void *items, gsize n_items, gsize item_size) {
  Batch batch = {function, items, n_items, item_size, 0};
  g_autoptr(GPtrArray) workers = g_ptr_array_new_with_free_func((GDestroyNotify)eg_task_join);
  for (gsize i = 1; i < MIN(n_items, eg_get_thread_count()); i++)
    g_ptr_array_add(workers, eg_task_start(drain_batch, &batch));
  drain_batch(&batch);
}
