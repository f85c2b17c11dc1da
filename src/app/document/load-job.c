#include "app/document/load-job.h"

#include "app/document/busy.h"
#include "app/document/settings.h"
#include "base/error.h"
#include "model/analysis/diagnostics.h"

#include <glib/gi18n.h>

constexpr guint PROGRESS_INTERVAL_MS = 120;

typedef struct {
  EgProfileSource source;
  EgLoadOptions options;
  EgLoadCallbacks callbacks;
  GTask *task;
  EgLoadResult partial_result;
  EgLoadResult loaded;

  GMutex lock; /* guards `stage` and `fraction` */
  char *stage;
  double fraction;
} Job;

void eg_load_result_clear(EgLoadResult *self) {
  g_clear_pointer(&self->diagnostics, g_array_unref);
  g_clear_pointer(&self->profile, eg_profile_unref);
}

static void free_job(gpointer data) {
  Job *job = data;
  eg_profile_source_clear(&job->source);
  eg_load_options_clear(&job->options);
  eg_load_result_clear(&job->partial_result);
  eg_load_result_clear(&job->loaded);
  g_mutex_clear(&job->lock);
  g_free(job->stage);
  g_free(job);
}

static void store_progress(const char *stage, double fraction, gpointer data) {
  Job *job = data;
  g_mutex_lock(&job->lock);
  if (g_strcmp0(stage, job->stage) != 0) {
    g_free(job->stage);
    job->stage = g_strdup(stage);
  }
  job->fraction = fraction;
  g_mutex_unlock(&job->lock);
}

static bool has_task_ended(GTask *task) {
  return g_task_get_completed(task) || g_cancellable_is_cancelled(g_task_get_cancellable(task));
}

static gboolean dispatch_partial_profile(gpointer task) {
  Job *job = g_task_get_task_data(task);
  if (!has_task_ended(task)) {
    job->callbacks.on_partial_profile(g_task_get_source_object(task), job->partial_result);
    job->partial_result = (EgLoadResult){};
  }
  return G_SOURCE_REMOVE;
}

static void on_loader_partial_profile(gpointer profile, gpointer data) {
  Job *job = data;
  job->partial_result = (EgLoadResult){profile, eg_collect_diagnostic_groups(profile)};
  g_idle_add_full(G_PRIORITY_DEFAULT, dispatch_partial_profile, g_object_ref(job->task), g_object_unref);
}

static gboolean dispatch_progress(gpointer task) {
  if (has_task_ended(task))
    return G_SOURCE_REMOVE;
  Job *job = g_task_get_task_data(task);
  g_mutex_lock(&job->lock);
  g_autofree char *stage = g_strdup(job->stage ? job->stage : _("Opening…"));
  double fraction = job->fraction;
  g_mutex_unlock(&job->lock);
  job->callbacks.on_progress(g_task_get_source_object(task), stage, fraction);
  return G_SOURCE_CONTINUE;
}

static EgProfile *load_file(Job *job, GFile *file, GCancellable *cancellable, GError **error) {
  g_autofree char *path = g_file_get_path(file);
  g_autofree char *name = g_file_get_parse_name(file);
  EgProgress progress = {cancellable, store_progress, job,
                         job->callbacks.on_partial_profile ? on_loader_partial_profile : NULL};
  EgProfile *profile = path ? eg_load_profile(path, &job->options, &progress, error) : NULL;
  if (!path)
    eg_set_error(error, EG_ERROR_UNREADABLE,
                 _("The file is not on this computer. Copy it here, then open the copy."));
  if (job->source.baseline)
    g_prefix_error(error, "%s: ", name);
  return profile;
}

static EgProfile *load_comparison(Job *job, GCancellable *cancellable, GError **error) {
  g_autoptr(EgProfile) before = load_file(job, job->source.baseline, cancellable, error);
  if (!before || g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  g_autoptr(EgProfile) after = load_file(job, job->source.file, cancellable, error);
  if (!after || g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  return eg_compare_profiles(before, after, job->source.compared_event, error);
}

static void run_load(GTask *task, gpointer, gpointer data, GCancellable *cancellable) {
  if (g_task_return_error_if_cancelled(task))
    return;
  Job *job = data;
  GError *error = NULL;
  job->loaded.profile = job->source.baseline ? load_comparison(job, cancellable, &error)
                                             : load_file(job, job->source.file, cancellable, &error);
  if (error) {
    g_task_return_error(task, error);
  } else if (!g_task_return_error_if_cancelled(task)) {
    job->loaded.diagnostics = eg_collect_diagnostic_groups(job->loaded.profile);
    g_task_return_boolean(task, true);
  }
}

void eg_load_async(gpointer owner, const EgProfileSource *source, bool allows_downloads,
                   GCancellable *cancellable, EgLoadCallbacks callbacks) {
  Job *job = g_new(Job, 1);
  *job = (Job){.source = eg_profile_source_copy(source),
               .options = {.symbols = eg_get_current_symbol_options(source->symbol_paths),
                           .binary = g_strdup(source->binary),
                           .remarks = g_strdupv(source->remark_paths),
                           .describes_calls = true,
                           .finds_tail_callers = source->baseline != NULL},
               .callbacks = callbacks,
               .fraction = -1};
  job->options.symbols.use_debuginfod |= allows_downloads;
  if (source->baseline)
    job->callbacks.on_partial_profile = NULL;
  g_mutex_init(&job->lock);
  GTask *task = job->task = g_task_new(owner, cancellable, callbacks.on_finished, NULL);
  g_task_set_task_data(task, job, free_job);
  eg_busy_track_task(task);
  g_task_run_in_thread(task, run_load);
  /* The timeout takes ownership of the reference to `task`. */
  g_timeout_add_full(G_PRIORITY_DEFAULT, PROGRESS_INTERVAL_MS, dispatch_progress, task, g_object_unref);
}

bool eg_load_finish(GAsyncResult *result, EgLoadResult *loaded, GError **error) {
  if (!g_task_propagate_boolean(G_TASK(result), error))
    return false;
  Job *job = g_task_get_task_data(G_TASK(result));
  eg_load_result_clear(loaded);
  *loaded = job->loaded;
  job->loaded = (EgLoadResult){};
  return true;
}
