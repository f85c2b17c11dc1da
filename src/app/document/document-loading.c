#include "app/document/document-loading.h"

#include "app/document/document-private.h"
#include "app/document/job.h"
#include "app/document/paste.h"
#include "app/document/settings.h"
#include "base/text.h"

GFile *eg_document_get_file(const EgDocument *self) {
  return self->loading.source.file;
}

GFile *eg_document_get_baseline(const EgDocument *self) {
  return self->loading.source.baseline;
}

const char *eg_document_get_name(const EgDocument *self) {
  return self->loading.name;
}

GFile *eg_document_get_directory(const EgDocument *self) {
  GFile *file = eg_document_get_file(self);
  return eg_paste_get_name(file) ? NULL : g_file_get_parent(file);
}

EgSymbolOptions eg_document_get_symbol_options(const EgDocument *self) {
  return eg_get_current_symbol_options(self->loading.source.symbol_paths);
}

bool eg_document_is_loading(const EgDocument *self) {
  return self->loading.cancellable != NULL;
}

const char *eg_document_get_progress_stage(const EgDocument *self) {
  return self->loading.progress_stage;
}

double eg_document_get_progress_fraction(const EgDocument *self) {
  return self->loading.progress_fraction;
}

const GError *eg_document_get_load_error(const EgDocument *self) {
  return self->loading.error;
}

EgProfile *eg_document_get_profile(const EgDocument *self) {
  return self->loading.current.profile;
}

const GArray *eg_document_get_diagnostics(const EgDocument *self) {
  return self->loading.current.diagnostics;
}

bool eg_document_has_remark_paths(const EgDocument *self) {
  return self->loading.requested_source.remark_paths != NULL;
}

bool eg_document_is_adding_remarks(const EgDocument *self) {
  return self->loading.is_adding_remarks;
}

static void on_file_event(EgDocument *self, GFile *, GFile *, GFileMonitorEvent event) {
  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT && eg_document_get_profile(self) &&
      !eg_document_is_loading(self))
    eg_document_emit_changed(self, EG_CHANGED_ON_DISK);
}

static void monitor_file(EgDocument *self) {
  GFile *file = eg_document_get_file(self);
  g_clear_object(&self->loading.monitor);
  if (g_file_is_native(file) && !eg_paste_get_name(file))
    self->loading.monitor = g_file_monitor(file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->loading.monitor)
    g_signal_connect_object(self->loading.monitor, "changed", G_CALLBACK(on_file_event), self,
                            G_CONNECT_SWAPPED);
}

/* Makes the requested source current. Returns EG_CHANGED_SOURCE if it has other files, else 0. */
static EgChanges commit_source(EgDocument *self) {
  EgLoadingState *loading = &self->loading;
  bool has_same_files = loading->source.file == loading->requested_source.file &&
                        loading->source.baseline == loading->requested_source.baseline;
  eg_profile_source_clear(&loading->source);
  loading->source = eg_profile_source_copy(&loading->requested_source);
  if (has_same_files)
    return 0;
  g_free(loading->name);
  loading->name = eg_profile_source_format_name(&loading->source);
  monitor_file(self);
  return EG_CHANGED_SOURCE;
}

static void emit_load_state(EgDocument *self, EgChanges other_changes) {
  eg_document_emit_changed(self, EG_CHANGED_LOAD_STATE | other_changes);
  if (!eg_document_is_loading(self))
    self->loading.is_adding_remarks = false;
}

void eg_document_commit_pending_profile(EgDocument *self, EgChanges view_changes) {
  EgLoadingState *loading = &self->loading;
  /* A widget may hold pointers into the previous profile until its handler has run. */
  EgLoadResult previous = loading->current;
  loading->current = loading->pending;
  loading->pending = (EgLoadResult){};
  if (!eg_profile_is_partial(loading->current.profile))
    g_clear_object(&loading->cancellable);
  emit_load_state(self, commit_source(self) | EG_CHANGED_PROFILE | view_changes);
  eg_load_result_clear(&previous);
}

/* Ends the load with `error`, of which it takes ownership, and rolls back the requested source. */
static void fail_load(EgDocument *self, GError *error) {
  EgLoadingState *loading = &self->loading;
  g_clear_object(&loading->cancellable);
  loading->error = error;
  eg_profile_source_clear(&loading->requested_source);
  loading->requested_source = eg_profile_source_copy(&loading->source);
  emit_load_state(self, 0);
}

static void on_load_finished(GObject *object, GAsyncResult *result, gpointer) {
  EgDocument *self = EG_DOCUMENT(object);
  if (g_task_get_cancellable(G_TASK(result)) != self->loading.cancellable)
    return;
  GError *error = NULL;
  if (eg_load_finish(result, &self->loading.pending, &error))
    eg_document_build_flame_graph(self);
  else
    fail_load(self, error);
}

static void on_partial_profile(gpointer owner, EgLoadResult result) {
  EG_DOCUMENT(owner)->loading.pending = result;
  eg_document_build_flame_graph(owner);
}

static void on_progress(gpointer owner, const char *stage, double fraction) {
  EgLoadingState *loading = &EG_DOCUMENT(owner)->loading;
  g_free(loading->progress_stage);
  loading->progress_stage = eg_text_make_printable(stage, strlen(stage));
  loading->progress_fraction = fraction;
  eg_document_emit_changed(owner, EG_CHANGED_PROGRESS);
}

static void stop_load(EgDocument *self) {
  EgLoadingState *loading = &self->loading;
  eg_job_cancel(&loading->cancellable);
  if (loading->pending.profile) {
    eg_load_result_clear(&loading->pending);
    eg_document_cancel_pending_build(self);
  }
  g_clear_pointer(&loading->progress_stage, g_free);
  g_clear_error(&loading->error);
}

static void start_load(EgDocument *self, bool allows_downloads) {
  EgLoadingState *loading = &self->loading;
  bool has_profile = eg_document_get_profile(self) != NULL;
  stop_load(self);
  loading->cancellable = g_cancellable_new();
  eg_load_async(self, &loading->requested_source, allows_downloads, loading->cancellable,
                (EgLoadCallbacks){on_progress, has_profile ? NULL : on_partial_profile, on_load_finished});
  /* Without a profile, the source has nothing to contradict, and a retry should use it. Added remarks remain
   * provisional, since they may be the cause of a failure. */
  EgChanges source_changes = has_profile || loading->is_adding_remarks ? 0 : commit_source(self);
  emit_load_state(self, source_changes | EG_CHANGED_PROGRESS);
}

void eg_document_reload(EgDocument *self) {
  start_load(self, false);
}

void eg_document_reload_with_downloads(EgDocument *self) {
  start_load(self, true);
}

void eg_document_reload_with_symbol_path(EgDocument *self, const char *path) {
  EgProfileSource *source = &self->loading.requested_source;
  g_auto(GStrv) previous_paths = source->symbol_paths;
  source->symbol_paths = eg_symbol_options_prepend_path(path, &(EgSymbolOptions){previous_paths});
  eg_document_reload(self);
}

void eg_document_reload_with_binary(EgDocument *self, const char *path) {
  g_free(self->loading.requested_source.binary);
  self->loading.requested_source.binary = g_strdup(path);
  eg_document_reload(self);
}

void eg_document_swap_sides(EgDocument *self) {
  EgProfileSource *source = &self->loading.requested_source;
  GFile *baseline = source->baseline;
  source->baseline = source->file;
  source->file = baseline;
  eg_document_reload(self);
}

void eg_document_add_remarks(EgDocument *self, const char *path) {
  eg_profile_source_add_remark_path(&self->loading.requested_source, path);
  self->loading.is_adding_remarks = true;
  eg_document_reload(self);
}

void eg_document_remove_remarks(EgDocument *self) {
  g_clear_pointer(&self->loading.requested_source.remark_paths, g_strfreev);
  eg_document_reload(self);
}

void eg_document_cancel_load(EgDocument *self) {
  stop_load(self);
  fail_load(self, g_error_new_literal(G_IO_ERROR, G_IO_ERROR_CANCELLED, ""));
}

/* Takes ownership of the members of `source`. */
static EgDocument *create_document(EgProfileSource source) {
  EgDocument *self = g_object_new(EG_TYPE_DOCUMENT, NULL);
  self->loading.requested_source = source;
  eg_document_reload(self);
  return self;
}

EgDocument *eg_document_new(GFile *file) {
  EgProfileSource source = {.file = g_object_ref(file)};
  if (eg_command_line_applies_to_file(file)) {
    source.binary = g_strdup(eg_get_command_line_options()->binary);
    source.remark_paths = g_strdupv(eg_get_command_line_options()->remarks);
  }
  return create_document(source);
}

EgDocument *eg_document_new_comparison(const EgDocument *original, GFile *other, bool other_is_after) {
  const EgProfileSource *source = &original->loading.source;
  const EgProfile *profile = eg_document_get_profile(original);
  guint32 event = original->view.options.event;
  return create_document((EgProfileSource){
      .file = g_object_ref(other_is_after ? other : source->file),
      .baseline = g_object_ref(other_is_after ? source->file : other),
      .compared_event =
          event == eg_profile_get_default_event(profile) ? NULL : g_strdup(profile->events[event].name),
      /* `other` may be of another build, so the binary becomes a symbol path, which is verified. */
      .symbol_paths =
          eg_symbol_options_prepend_path(source->binary, &(EgSymbolOptions){source->symbol_paths}),
  });
}

void eg_document_close_loading(EgDocument *self) {
  stop_load(self);
  g_clear_object(&self->loading.monitor);
}

void eg_document_clear_loading(EgDocument *self) {
  eg_load_result_clear(&self->loading.current);
  eg_profile_source_clear(&self->loading.source);
  eg_profile_source_clear(&self->loading.requested_source);
  g_clear_pointer(&self->loading.name, g_free);
}
