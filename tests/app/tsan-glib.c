/* An LD_PRELOAD library that tells ThreadSanitizer how GLib synchronizes threads.
 *
 * Debian's GLib is not instrumented, and its locks are futexes, so ThreadSanitizer sees none of its
 * happens-before edges. These wrappers add the edges that GLib's API guarantees and the application relies
 * on, and no others: the internal locks of GLib and GTK stay invisible, and so cannot hide a race. */

#include <dlfcn.h>
#include <gio/gio.h>
#include <sanitizer/tsan_interface.h>
#include <sys/auxv.h>
#include <unistd.h>

#define REAL(name)                                                                                           \
  ({                                                                                                         \
    static void *_Atomic address;                                                                            \
    if (!address)                                                                                            \
      address = dlsym(RTLD_NEXT, #name);                                                                     \
    (typeof(name) *)address;                                                                                 \
  })

#define IS_CALLED_BY_APPLICATION() is_in_executable(__builtin_return_address(0))

static bool is_in_executable(void *address) {
  struct dl_find_object caller;
  struct dl_find_object executable;
  return _dl_find_object(address, &caller) == 0 &&
         _dl_find_object((void *)getauxval(AT_ENTRY), &executable) == 0 &&
         caller.dlfo_link_map == executable.dlfo_link_map;
}

/* GMutex and GOnce. */

void g_mutex_lock(GMutex *mutex) {
  REAL(g_mutex_lock)(mutex);
  if (IS_CALLED_BY_APPLICATION())
    __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex) {
  if (IS_CALLED_BY_APPLICATION())
    __tsan_release(mutex);
  REAL(g_mutex_unlock)(mutex);
}

typedef struct {
  GOnce *once;
  GThreadFunc function;
  gpointer data;
} OnceCall;

static gpointer run_once_function(gpointer data) {
  const OnceCall *call = data;
  gpointer result = call->function(call->data);
  __tsan_release((void *)&call->once->status);
  return result;
}

gpointer g_once_impl(GOnce *once, GThreadFunc function, gpointer data) {
  gpointer result = REAL(g_once_impl)(once, run_once_function, &(OnceCall){once, function, data});
  __tsan_acquire((void *)&once->status);
  return result;
}

gboolean(g_once_init_enter)(volatile void *location) {
  gboolean must_initialize = REAL(g_once_init_enter)(location);
  if (IS_CALLED_BY_APPLICATION())
    __tsan_acquire((void *)location);
  return must_initialize;
}

void(g_once_init_leave)(volatile void *location, gsize result) {
  if (IS_CALLED_BY_APPLICATION())
    __tsan_release((void *)location);
  REAL(g_once_init_leave)(location, result);
}

/* Reference counts: each release happens before the destructor. */

static thread_local GDestroyNotify pending_clear_function;

static void clear_box(gpointer box) {
  __tsan_acquire(box);
  if (pending_clear_function)
    pending_clear_function(box);
}

void g_atomic_rc_box_release_full(gpointer box, GDestroyNotify clear) {
  __tsan_release(box);
  pending_clear_function = clear;
  REAL(g_atomic_rc_box_release_full)(box, clear_box);
}

void g_object_unref(gpointer object) {
  if (G_IS_TASK(object))
    __tsan_release(object);
  REAL(g_object_unref)(object);
}

/* GTask: its start happens before its thread function, that before its callback, and that before its
 * finalization. */

static void on_task_disposed(gpointer, GObject *task) {
  __tsan_acquire(task);
}

static void run_task_callback(GObject *source, GAsyncResult *task, gpointer data) {
  __tsan_acquire(task);
  ((GAsyncReadyCallback)g_object_get_data(G_OBJECT(task), "tsan-callback"))(source, task, data);
  __tsan_release(task);
}

GTask *g_task_new(gpointer source, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data) {
  GTask *task = REAL(g_task_new)(source, cancellable, callback ? run_task_callback : NULL, data);
  g_object_set_data(G_OBJECT(task), "tsan-callback", callback);
  g_object_weak_ref(G_OBJECT(task), on_task_disposed, NULL);
  return task;
}

static void run_task_function(GTask *task, gpointer source, gpointer data, GCancellable *cancellable) {
  __tsan_acquire(task);
  ((GTaskThreadFunc)g_object_get_data(G_OBJECT(task), "tsan-function"))(task, source, data, cancellable);
  __tsan_release(task);
}

void g_task_run_in_thread(GTask *task, GTaskThreadFunc function) {
  g_object_set_data(G_OBJECT(task), "tsan-function", function);
  __tsan_release(task);
  REAL(g_task_run_in_thread)(task, run_task_function);
}

/* Idle sources that a worker thread adds. */

typedef struct {
  GSourceFunc function;
  gpointer data;
  GDestroyNotify destroy;
} IdleCall;

static gboolean run_idle_function(gpointer data) {
  const IdleCall *call = data;
  __tsan_acquire(data);
  return call->function(call->data);
}

static void free_idle_call(gpointer data) {
  g_autofree IdleCall *call = data;
  __tsan_acquire(data);
  if (call->destroy)
    call->destroy(call->data);
}

/* The loader passes its partial profile to the main thread this way. It is then paused, without a
 * happens-before edge, for as long as the file named by EMBERGLASS_TEST_PAUSE_FILE exists. */
guint g_idle_add_full(int priority, GSourceFunc function, gpointer data, GDestroyNotify destroy) {
  if (!IS_CALLED_BY_APPLICATION() || gettid() == getpid())
    return REAL(g_idle_add_full)(priority, function, data, destroy);
  IdleCall *call = g_memdup2(&(IdleCall){function, data, destroy}, sizeof *call);
  __tsan_release(call);
  guint source_id = REAL(g_idle_add_full)(priority, run_idle_function, call, free_idle_call);
  const char *pause_file = g_getenv("EMBERGLASS_TEST_PAUSE_FILE");
  while (pause_file && access(pause_file, F_OK) == 0)
    g_usleep(10'000);
  return source_id;
}
